#include "seed_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

namespace ecotone::cli {
namespace {

constexpr std::size_t worst_listed = 5;

/// One number, from every seed or every player that has it.
struct Figure {
  std::string name;
  std::vector<double> values{};

  [[nodiscard]] double mean() const {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  }
};

class FigureTable {
 public:
  explicit FigureTable(std::string_view title) : name(title) {}

  void add(std::string_view figure, std::convertible_to<double> auto value) {
    auto found = std::ranges::find(figures_, figure, &Figure::name);
    if (found == figures_.end()) found = figures_.insert(found, {std::string(figure)});
    found->values.push_back(static_cast<double>(value));
  }

  [[nodiscard]] std::string text() const {
    if (figures_.empty()) return "";
    std::string lines = fmt::format("\n{:<26}{:>9}{:>9}{:>9}\n", name, "lowest", "mean", "highest");
    for (const Figure& figure : figures_) {
      const auto [low, high] = std::ranges::minmax(figure.values);
      lines += fmt::format("  {:<24}{:>9}{:>9}{:>9}\n", figure.name, brief(low),
                           brief(figure.mean()), brief(high));
    }
    return lines;
  }

  [[nodiscard]] Json json() const {
    return Json::by_name(figures_, [](const Figure& figure) {
      const auto [low, high] = std::ranges::minmax(figure.values);
      return Json::object({{"lowest", low}, {"mean", figure.mean()}, {"highest", high}});
    });
  }

  std::string name;

 private:
  static std::string brief(double number) {
    return number >= 100 ? fmt::format("{:.0f}", number)
                         : fmt::format("{:.3g}", number < 0.0005 && number > 0 ? 0 : number);
  }

  std::vector<Figure> figures_;
};

double fraction(std::size_t part, std::size_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

/// The least of the players' numbers, as a fraction of the greatest.
template <class Member>
double balance_of(const MapReport& map, Member member) {
  if (map.players.empty()) return 1;
  const auto [least, most] = std::ranges::minmax(map.players, {}, member);
  return most.*member > 0 ? static_cast<double>(least.*member) / static_cast<double>(most.*member)
                          : 1;
}

std::vector<FigureTable> tables_of(const Recipe& recipe, const std::vector<SeedReport>& seeds) {
  FigureTable maps("map");
  FigureTable biomes("biome_share");
  FigureTable players("each_player");
  FigureTable resources("each_players_resources");
  for (const auto& [seed, tries, map] : seeds) {
    if (tries == 0) continue;
    const std::size_t land =
        std::accumulate(map.landmasses.begin(), map.landmasses.end(), std::size_t{0});
    const auto large = std::ranges::count_if(map.landmasses,
                                             [&](std::size_t cells) { return 10 * cells >= land; });
    maps.add("tries", tries);
    maps.add("land_share", fraction(land, map.cells));
    maps.add("large_landmasses", large);
    maps.add("islands", std::ssize(map.landmasses) - large);
    maps.add("largest_share_of_land", fraction(land > 0 ? map.landmasses.front() : 0, land));
    for (std::size_t i = 0; i < map.biomes.size(); ++i)
      biomes.add(recipe.biomes()[i].name, fraction(map.biomes[i], map.cells));
    if (map.players.empty()) continue;
    maps.add("score_balance", balance_of(map, &PlayerReport::score));
    maps.add("land_balance", balance_of(map, &PlayerReport::land));
    for (const PlayerReport& player : map.players) {
      players.add("score", player.score);
      players.add("land", player.land);
      if (player.rival_distance) players.add("rival_distance", *player.rival_distance);
      for (std::size_t i = 0; i < player.resources.size(); ++i)
        resources.add(recipe.resources()[i].name, player.resources[i]);
    }
  }
  return {maps, biomes, players, resources};
}

std::string players_text(const Recipe& recipe, const SeedReport& seed) {
  std::string lines =
      fmt::format("\nseed {}\n  {:<8}{:<10}{:>9}{:>7}{:>7}{:>7}  resources\n", seed.seed, "player",
                  "start", "landmass", "score", "land", "rival");
  for (int number = 1; const PlayerReport& player : seed.map.players) {
    std::string owned;
    for (std::size_t i = 0; i < player.resources.size(); ++i) {
      if (player.resources[i] == 0) continue;
      owned += fmt::format("{}{} {}", owned.empty() ? "  " : ", ", player.resources[i],
                           recipe.resources()[i].name);
    }
    lines += fmt::format(
        "  {:<8}{:<10}{:>9}{:>7.3g}{:>7}{:>7}{}\n", number++,
        fmt::format("{},{}", player.start.x, player.start.y),
        player.landmass ? std::to_string(*player.landmass + 1) : "-", player.score, player.land,
        player.rival_distance ? fmt::format("{:.0f}", *player.rival_distance) : "-", owned);
  }
  return lines;
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// An object from the name of each of a recipe's items to its number.
template <class Info, class Number>
Json by_item(std::span<const Info> items, const std::vector<Number>& numbers) {
  return Json::by_name(items.first(numbers.size()), [&](const Info& item) {
    return numbers[static_cast<std::size_t>(&item - items.data())];
  });
}

Json seed_json(const Recipe& recipe, const SeedReport& seed) {
  const MapReport& map = seed.map;
  const Json players = Json::array(map.players, [&](const PlayerReport& player) {
    return Json::object({{"start", player.start},
                         {"score", player.score},
                         {"team", or_null(player.team)},
                         {"landmass", or_null(player.landmass)},
                         {"land", player.land},
                         {"resources", by_item(recipe.resources(), player.resources)},
                         {"rival_distance", or_null(player.rival_distance)}});
  });
  // The seed is text, because many readers of JSON round numbers past 2^53.
  return Json::object({{"seed", std::to_string(seed.seed)},
                       {"tries", seed.tries > 0 ? Json(seed.tries) : Json()},
                       {"failure", map.failure.empty() ? Json() : Json(map.failure)},
                       {"cells", map.cells},
                       {"landmasses", Json::array(map.landmasses)},
                       {"biomes", by_item(recipe.biomes(), map.biomes)},
                       {"players", players}});
}

bool has_failed(const SeedReport& seed) { return !seed.map.failure.empty(); }

}  // namespace

std::vector<const SeedReport*> worst_first(const std::vector<SeedReport>& seeds) {
  std::vector<const SeedReport*> order;
  order.reserve(seeds.size());
  for (const SeedReport& seed : seeds) order.push_back(&seed);
  std::ranges::stable_sort(order, {}, [](const SeedReport* seed) {
    return std::tuple(!has_failed(*seed), balance_of(seed->map, &PlayerReport::land), -seed->tries);
  });
  return order;
}

std::string report_text(const Recipe& recipe, const std::vector<SeedReport>& seeds) {
  std::string text =
      fmt::format("{} seed{}: {} made a map at the first try, {} failed\n", seeds.size(),
                  seeds.size() == 1 ? "" : "s", std::ranges::count(seeds, 1, &SeedReport::tries),
                  std::ranges::count_if(seeds, has_failed));
  for (const FigureTable& table : tables_of(recipe, seeds)) text += table.text();
  const std::vector<const SeedReport*> order = worst_first(seeds);
  text += "\nworst seeds\n";
  for (const SeedReport* seed : std::span(order).first(std::min(order.size(), worst_listed))) {
    std::string why = fmt::format("{} {}", seed->tries, seed->tries == 1 ? "try" : "tries");
    if (!seed->map.players.empty()) {
      const auto [least, most] = std::ranges::minmax(seed->map.players, {}, &PlayerReport::land);
      why += fmt::format("; players have from {} to {} cells of land", least.land, most.land);
    }
    text += fmt::format("  {:<7} {}\n", seed->seed, has_failed(*seed) ? seed->map.failure : why);
  }
  const auto played = std::ranges::find_if(
      order, [](const SeedReport* seed) { return !seed->map.players.empty(); });
  return played == order.end() ? text : text + players_text(recipe, **played);
}

Json report_json(const Recipe& recipe, const std::vector<SeedReport>& seeds) {
  std::vector<const SeedReport*> worst = worst_first(seeds);
  worst.resize(std::min(worst.size(), worst_listed));
  return Json::object(
      {{"first_try", std::ranges::count(seeds, 1, &SeedReport::tries)},
       {"failed", std::ranges::count_if(seeds, has_failed)},
       {"summary", Json::by_name(tables_of(recipe, seeds), &FigureTable::json)},
       {"worst", Json::array(worst, [](const auto* seed) { return std::to_string(seed->seed); })},
       {"seeds", Json::array(seeds, [&](const auto& seed) { return seed_json(recipe, seed); })}});
}

}  // namespace ecotone::cli
