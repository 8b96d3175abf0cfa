// Compares known views with plain copies, made cell by cell whenever a cell is visible.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <map>
#include <random>

#include "base/hash.hpp"
#include "ecotone/save.hpp"
#include "fog/fog_world.hpp"

namespace ecotone {
namespace {

using detail::hash_of;

/// All that can be read of a region: for each kind of read, a number for each cell.
struct Reads {
  std::map<std::string, std::vector<std::uint64_t>> cells;
  std::map<std::string, std::vector<std::uint8_t>> edges;

  Reads(const Snapshot& view, Region area, const std::vector<std::string>& formulas) {
    const Recipe recipe = view.recipe();
    const auto add = [&](const std::string& name, const auto& values, auto number) {
      std::ranges::transform(values, std::back_inserter(cells[name]), number);
    };
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    const auto whole = [](int value) { return static_cast<std::uint64_t>(value); };
    for (const std::string& formula : formulas) add(formula, view.read_values(formula, area), bits);
    add("biome", view.read_biomes(area), whole);
    add("height", view.read_heights(area), bits);
    add("water level", view.read_values(recipe.surface().water_level, area), bits);
    add("materials", view.read_materials(area), [&](const MaterialMix& mix) {
      return hash_of(mix.materials[0], mix.materials[1], mix.materials[2], bits(mix.weights[0]),
                     bits(mix.weights[1]));
    });
    for (const ClassInfo& info : recipe.classes())
      add(info.name, view.read_class(info.name, area), whole);
    for (const LayerInfo& layer : recipe.layers()) {
      if (layer.owners > 0)
        add("owner of " + layer.name, view.read_owners(layer.name, area), whole);
    }
    std::vector<std::uint64_t>& scatter = cells["scatter"];
    scatter.resize(area.area());
    for (const ScatterItem& item : view.read_scatter(area))
      scatter[area.index(item.cell)] += hash_of(item.scatter, item.slot);
    for (const EdgeInfo& kind : recipe.edges())
      edges[kind.name] = view.read_edge_masks(kind.name, area);
  }
};

/// What one player should know.
struct PlainMemory {
  Reads known;
  std::vector<Visibility> fog;
};

class RandomPlay {
 public:
  /// `area` is the whole map, if that is finite.
  RandomPlay(World world, Region area, std::vector<std::string> formulas)
      : world_(std::move(world)),
        area_(area),
        formulas_(std::move(formulas)),
        blank_{read(world_.snapshot()), std::vector<Visibility>(area.area())},
        players_(2, blank_),
        checkpoint_(world_.snapshot(), players_) {}

  /// `change(play)` gives an event.
  template <class Change>
  void run(int turns, Change change) {
    for (int turn = 0; turn < turns && !testing::Test::HasFailure(); ++turn) {
      SCOPED_TRACE(turn);
      for (int i = 0; i < 5; ++i) world_.queue(change(*this));
      world_.step();
      const Reads truth = read(world_.snapshot());
      for (std::size_t player = 0; player < players_.size(); ++player) move(player, truth);
      if (turn % 7 == 2) checkpoint_ = {world_.snapshot(), players_};
      if (turn % 7 == 4) {
        world_.restore(checkpoint_.first);
        players_ = checkpoint_.second;
      }
      if (turn % 5 == 3) reload();
      for (std::size_t player = 0; player < players_.size(); ++player) check(player);
    }
  }

  int below(int end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }
  /// Mostly near the borders of chunks and of the map.
  Cell cell() {
    const auto along = [&](int first, int size) {
      const int border = below(3) == 0 ? 0 : (64 - first) % 64 + (first == 0 ? 64 : 0);
      return first + (border + below(11) - 5 + 8 * size) % size;
    };
    return {along(area_.x, area_.width), along(area_.y, area_.height)};
  }
  [[nodiscard]] const World& world() const { return world_; }

 private:
  [[nodiscard]] Reads read(const Snapshot& view) const { return {view, area_, formulas_}; }

  void reload() {
    const std::vector<std::byte> bytes = save_to_bytes(world_);
    world_ = load_from_bytes(bytes);
    EXPECT_EQ(save_to_bytes(world_), bytes);
  }

  std::vector<Cell> disc() {
    std::vector<Cell> cells = world_.grid().range(cell(), 1 + below(4));
    std::erase_if(cells, [&](Cell at) { return !area_.contains(at); });
    return cells;
  }

  void copy(const Reads& truth, std::size_t i, Reads& known) const {
    for (auto& [name, values] : known.cells) values[i] = truth.cells.at(name)[i];
    const Grid grid = world_.grid();
    for (auto& [name, masks] : known.edges) {
      masks[i] = truth.edges.at(name)[i];
      for (int direction = 0; direction < grid.directions(); ++direction) {
        const std::optional<Cell> other = grid.neighbour(area_.cell(i), direction);
        if (!other || !area_.contains(*other)) continue;
        const std::size_t j = area_.index(*other);
        const int back = 1 << (direction + grid.directions() / 2) % grid.directions();
        masks[j] = static_cast<std::uint8_t>((masks[j] & ~back) | (truth.edges.at(name)[j] & back));
      }
    }
  }

  void move(std::size_t player, const Reads& truth) {
    PlainMemory& memory = players_[player];
    const int number = static_cast<int>(player);
    const auto look = [&] {
      for (std::size_t i = 0; i < area_.area(); ++i) {
        if (memory.fog[i] == Visibility::visible) copy(truth, i, memory.known);
      }
    };
    look();
    if (below(25) == 0) {
      world_.reset_fog(number);
      memory = blank_;
    }
    if (below(3) == 0) {
      const std::vector<Cell> traded = disc();
      world_.explore(number, traded);
      for (const Cell at : traded) {
        if (memory.fog[area_.index(at)] != Visibility::unseen) continue;
        memory.fog[area_.index(at)] = Visibility::explored;
        copy(truth, area_.index(at), memory.known);
      }
    }
    if (below(4) == 0) return;
    const std::vector<Cell> seen = disc();
    world_.set_visible_cells(number, seen);
    std::ranges::replace(memory.fog, Visibility::visible, Visibility::explored);
    for (const Cell at : seen) memory.fog[area_.index(at)] = Visibility::visible;
    look();
  }

  void check(std::size_t player) {
    const Snapshot view = world_.known_view(static_cast<int>(player));
    const Reads known = read(view);
    const auto compare = [&](const auto& got, const auto& wanted) {
      for (const auto& [name, values] : got) {
        const auto i = static_cast<std::size_t>(std::ranges::mismatch(values, wanted.at(name)).in1 -
                                                values.begin());
        ASSERT_EQ(i, values.size())
            << fmt::format("player {}: {} at {},{}, whose fog is {}", player, name, area_.cell(i).x,
                           area_.cell(i).y, static_cast<int>(players_[player].fog[i]));
      }
    };
    compare(known.cells, players_[player].known.cells);
    compare(known.edges, players_[player].known.edges);
    EXPECT_EQ(view.read_fog(static_cast<int>(player), area_), players_[player].fog);
    if (const auto last = last_.find(player); last != last_.end())
      check_changes(last->second.first, last->second.second, view, known);
    last_.insert_or_assign(player, std::pair(view, known));
  }

  /// The change lists must cover all that differs.
  void check_changes(const Snapshot& before, const Reads& was, const Snapshot& after,
                     const Reads& now) const {
    const auto differing = [&](const std::string& name) {
      std::vector<Cell> cells;
      for (std::size_t i = 0; i < area_.area(); ++i) {
        if (was.cells.at(name)[i] != now.cells.at(name)[i]) cells.push_back(area_.cell(i));
      }
      return cells;
    };
    const auto covers = [&](const std::vector<Region>& stale, const std::string& name) {
      for (const Cell at : differing(name))
        ASSERT_TRUE(std::ranges::any_of(stale, [&](Region r) { return r.contains(at); })) << name;
    };
    const Changes changes = changes_between(before, after);
    EXPECT_FALSE(changes.everything || changes.everywhere.any());
    EXPECT_EQ(changes.biomes.size(), differing("biome").size());
    EXPECT_EQ(changes.edges.empty(), was.edges == now.edges);
    covers(changes.stale_heights, "height");
    covers(changes.stale_water, "water level");
    covers(changes.stale_materials, "materials");
    covers(changes.stale_scatter, "scatter");
    for (const std::string& formula : formulas_)
      covers(stale_between(before, after, formula).value_or(std::vector<Region>()), formula);
  }

  World world_;
  Region area_;
  std::vector<std::string> formulas_;
  PlainMemory blank_;
  std::vector<PlainMemory> players_;
  std::pair<Snapshot, std::vector<PlainMemory>> checkpoint_;
  std::map<std::size_t, std::pair<Snapshot, Reads>> last_;
  std::mt19937 random_{7};
};

Event board_event(RandomPlay& play) {
  const Cell at = play.cell();
  const double radius = play.below(4);
  const auto amount = static_cast<float>(play.below(9)) / 8;
  const Grid grid = play.world().grid();
  const std::string kind = std::array{"road", "wall", "ledge"}.at(play.below(3));
  switch (play.below(13)) {
    case 0: return AddSource{"town", {at}, {.owner = play.below(3)}};
    case 1: return Pulse{play.below(2) == 0 ? "spring" : "town", {at}};
    case 2: return Edit{play.below(2) == 0 ? "ground" : "water", at, radius, EditMode::set, amount};
    case 3: return Edit{"ground", at, 9, EditMode::erase};
    case 4: return Pin{"lake", at, radius};
    case 5: return Pin{.biome = "wood", .at = at, .radius = radius, .cell_class = "cover"};
    case 6: return SetVariable{"tide", amount / 4};
    case 7: return Claim{"realm", at, radius, play.below(4) - 1};
    case 8: return RemoveScatter{"tree", at, play.below(2)};
    case 9: return RemoveScatter{"weed", {at.x | 7, at.y & ~3}, play.below(40), 4};
    case 10:
      return LayEdges{.kind = "road", .along = {at, grid.neighbours(at).back(), play.cell()}};
    case 11: return LayEdges{.kind = "wall", .around = grid.range(at, radius)};
    default:
      if (kind == "road")
        return ClearEdges{.kind = kind, .along = {at, grid.neighbours(at).back()}};
      return ClearEdges{.kind = kind, .around = grid.range(at, radius)};
  }
}

void play_board(const std::vector<std::string>& set, Region area) {
  std::vector<std::string> formulas{"water", "realm", "ground", "near_farm",
                                    "paved", "loyal", "tide",   "owner(realm) + 2 * steep"};
  World world = test::fog_world(set);
  if (world.grid().finite()) {
    world = World(world.recipe().with(
        {"edge.river.drainage={ height = 'ground', sea = 'ground < 0.3', flow = 3 }",
         "fields.pond=area_size(water > 0.7) + rank(ground)"}));
    formulas.emplace_back("pond");
  }
  RandomPlay(std::move(world), area, std::move(formulas)).run(20, board_event);
}

TEST(RandomFog, MatchesPlainCopiesOnWrappedSquares) {
  play_board({"world.grid=square", "world.wrap=xy"}, {0, 0, 72, 10});
}

TEST(RandomFog, MatchesPlainCopiesOnHexes) {
  play_board({"world.grid=hex", "world.size=[16,70]"}, {0, 0, 16, 70});
}

TEST(RandomFog, MatchesPlainCopiesOnWrappedFlatHexes) {
  play_board({"world.grid=hex-flat", "world.wrap=x"}, {0, 0, 72, 10});
}

TEST(RandomFog, MatchesPlainCopiesWhereTwoDirectionsLeadToOneCell) {
  play_board({"world.grid=square", "world.wrap=xy", "world.size=[24,2]"}, {0, 0, 24, 2});
}

TEST(RandomFog, MatchesPlainCopiesInAnInfiniteWorld) {
  play_board({"world.grid=hex", "world.size=infinite"}, {-12, -12, 24, 24});
}

TEST(RandomFog, MatchesPlainCopiesWithDamsAndSeasons) {
  World world(Recipe::preset("frontier", {.set = {"world.size=[80,40]", "params.year_length=20",
                                                  "variables.winter.every=1"}}));
  const Region map = world.grid().bounds();
  RandomPlay play(std::move(world), map,
                  {"flow", "river", "lake", "snow", "fire", "banks", "downstream_x", "water"});
  play.run(22, [](RandomPlay& game) -> Event {
    const Cell near = game.cell();
    const Cell at{near.x, (near.y + game.below(2) * 8) % 40};
    switch (game.below(5)) {
      case 0: return AddSource{"dam", {at}};
      case 1: return AddSource{"fortress", {at}, {.owner = game.below(8)}};
      case 2: return Pulse{"wildfire", {at}};
      case 3: return Edit{"bedrock", at, 3, EditMode::add, 0.5F, Falloff::smooth};
      default: return SetVariable{"flood", static_cast<float>(game.below(3)) / 16};
    }
  });
}

}  // namespace
}  // namespace ecotone
