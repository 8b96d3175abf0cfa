#include <algorithm>
#include <vector>

#include "command.hpp"
#include "ecotone/limits.hpp"
#include "outputs.hpp"
#include "parse.hpp"
#include "seed_reports.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

constexpr std::size_t most_reported_seeds = 100'000;
/// More would be too small to judge.
constexpr std::size_t most_drawn_seeds = 36;

class ReportCommand final : public Command {
 public:
  Syntax syntax() override {
    using Text = const std::string&;
    const Options own{
        {"--seeds", "FIRST..LAST", "The seeds to try; by default, only the recipe's",
         [this](Text text) { seeds_ = parse_seeds(text, most_reported_seeds); }},
        {"--players", "N", "How many starts to choose; by default, starts.players",
         [this](Text text) { players_ = static_cast<int>(parse_number(text, 1, limits::starts)); }},
        {"--land", "FORMULA", "What counts as land; by default the value 'land', or dry ground",
         [this](Text text) { land_ = text; }}};
    return {.name = "report",
            .summary = "Say how a recipe's maps turn out over many seeds",
            .examples = {"empire --seeds 1..100 --players 8",
                         "skirmish --seeds 1..16 --players 2 -o sheet.png",
                         "mine.toml --seeds 1..1000 --players 6 --json"},
            .options = joined({own, outputs_.sheet_options(), world_.recipe_options()})};
  }

  void run(Console& console) override {
    if (world_.names_save()) throw UsageError("report makes new maps, so WORLD cannot be a save");
    if (seeds_ && world_.seed) throw UsageError("give either --seed or --seeds");
    outputs_.check_writable_files();
    const Recipe recipe = open_recipe(world_);
    if (land_.empty() && std::ranges::count(recipe.values(), "land") > 0) land_ = "land";
    const SeedRange range = seeds_.value_or(SeedRange{world_.seed.value_or(recipe.seed()), 1});
    const Runtime runtime{.executor = make_thread_pool(world_.threads)};
    std::vector<SeedReport> seeds;
    seeds.reserve(range.count);
    for (std::size_t i = 0; i < range.count; ++i) {
      console.show_progress("making maps",
                            static_cast<double>(i) / static_cast<double>(range.count));
      seeds.push_back(report_on(recipe, range.first + i, runtime));
    }
    const std::string result =
        world_.json ? report_json(recipe, seeds).text() : report_text(recipe, seeds);
    if (!outputs_.empty()) draw(seeds, console);
    console.print(world_.json ? result : result + outputs_.report());
  }

 private:
  [[nodiscard]] SeedReport report_on(const Recipe& recipe, std::uint64_t seed,
                                     const Runtime& runtime) const {
    std::optional<World> world;
    try {
      world.emplace(recipe, WorldOptions{.seed = seed, .runtime = runtime});
    } catch (const Error& error) {
      // The recipe has been checked, so only its requirements can still be at fault.
      if (error.kind() != ErrorKind::text) throw;
      return {.seed = seed, .map = {.failure = error.cause()}};
    }
    const int players = players_.value_or(recipe.starts().players.value_or(0));
    return {seed, world->tries(), report_map(*world, players, land_)};
  }

  void draw(const std::vector<SeedReport>& seeds, Console& console) {
    std::vector<const SeedReport*> drawn = worst_first(seeds);
    std::erase_if(drawn, [](const SeedReport* seed) { return seed->tries == 0; });
    if (drawn.empty()) throw Error(ErrorKind::argument, seeds.front().map.failure);
    drawn.resize(std::min(drawn.size(), most_drawn_seeds));
    std::ranges::sort(drawn, {}, &SeedReport::seed);
    std::vector<SheetSeed> pictures;
    for (const SeedReport* seed : drawn) {
      SheetSeed& picture = pictures.emplace_back(SheetSeed{seed->seed});
      for (const PlayerReport& player : seed->map.players) picture.starts.push_back(player.start);
    }
    outputs_.write_contact_sheet(world_, pictures, console);
  }

  WorldArguments world_;
  Outputs outputs_;
  std::optional<SeedRange> seeds_;
  std::optional<int> players_;
  std::string land_;
};

const bool report_registered = register_command(std::make_unique<ReportCommand>());

}  // namespace
}  // namespace ecotone::cli
