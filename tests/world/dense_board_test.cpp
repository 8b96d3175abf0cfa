#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "ecotone/save.hpp"
#include "world/dense_world.hpp"
#include "world/random_events.hpp"

namespace ecotone::test {
namespace {

void expect_same_board(const World& world, const DenseWorld& dense, Region region) {
  const Grid grid = world.grid();
  const Recipe recipe = world.recipe();
  const auto expect_cells = [&](const std::string& what, const auto& found, const auto& expected) {
    for (std::size_t i = 0; i < found.size(); ++i) {
      const Cell cell = region.cell(i);
      if (found[i] == expected(dense.index(cell))) continue;
      FAIL() << fmt::format("{} at {},{} is {}, not {}, at tick {}", what, cell.x, cell.y, found[i],
                            expected(dense.index(cell)), world.tick());
    }
  };
  for (std::size_t layer = 0; layer < recipe.layers().size(); ++layer) {
    const std::string& name = recipe.layers()[layer].name;
    expect_cells(name, world.read_values(name, region), [&](std::size_t i) {
      return dense.value(i, static_cast<DenseWorld::Layer>(layer));
    });
  }
  expect_cells("the owner", world.read_owners("realm", region),
               [&](std::size_t i) { return dense.owner(i); });
  expect_cells("the biome", world.read_biomes(region),
               [&](std::size_t i) { return dense.biome(i); });
  for (std::size_t set = 1; set <= recipe.classes().size(); ++set) {
    const std::string& name = recipe.classes()[set - 1].name;
    expect_cells(name, world.read_class(name, region),
                 [&](std::size_t i) { return dense.choice(i, static_cast<DenseWorld::Set>(set)); });
  }
  for (std::size_t kind = 0; kind < recipe.edges().size(); ++kind) {
    const std::string& name = recipe.edges()[kind].name;
    expect_cells(name, world.read_edge_masks(name, region), [&](std::size_t i) {
      unsigned mask = 0;
      for (const std::size_t other : dense.joined(i, static_cast<DenseWorld::EdgeKind>(kind))) {
        for (int direction = 0; direction < grid.directions(); ++direction) {
          if (grid.neighbour(dense.cell_at(i), direction) == dense.cell_at(other))
            mask |= 1U << direction;
        }
      }
      return mask;
    });
  }
  std::vector<unsigned> slots(region.area());
  for (const ScatterItem& item : world.read_scatter(region))
    slots[region.index(item.cell)] |= 1U << item.slot;
  const std::vector<unsigned> trees = dense.trees();
  expect_cells("the trees", slots, [&](std::size_t i) { return trees[i]; });
}

/// The lists must hold exactly what differs between the two moments.
void expect_board_changes(const WorldView& before, const WorldView& after, const Changes& changes,
                          Region region) {
  // A class and its cell's old and new members; or a kind, an edge and whether it was added.
  using Entry = std::tuple<std::size_t, std::size_t, int, int>;
  const Recipe recipe = after.recipe();
  std::multiset<Entry> listed;
  std::multiset<Entry> differing;
  for (const ClassChange& change : changes.classes)
    listed.emplace(change.cell_class, region.index(change.cell), change.from.index(),
                   change.to.index());
  for (std::size_t set = 0; set < recipe.classes().size(); ++set) {
    const auto from = before.read_class(recipe.classes()[set].name, region);
    const auto to = after.read_class(recipe.classes()[set].name, region);
    for (std::size_t i = 0; i < region.area(); ++i) {
      if (from[i] != to[i]) differing.emplace(set, i, from[i], to[i]);
    }
  }
  EXPECT_EQ(listed, differing) << "classes at tick " << after.tick();

  listed.clear();
  differing.clear();
  for (const auto& [edge, kind, added] : changes.edges) {
    listed.emplace(kind, region.index(edge.a), region.index(edge.b), added);
    listed.emplace(kind, region.index(edge.b), region.index(edge.a), added);
  }
  const Grid grid = after.grid();
  for (std::size_t kind = 0; kind < recipe.edges().size(); ++kind) {
    const auto from = before.read_edge_masks(recipe.edges()[kind].name, region);
    const auto to = after.read_edge_masks(recipe.edges()[kind].name, region);
    for (std::size_t i = 0; i < region.area(); ++i) {
      for (int bit = 0; (from[i] ^ to[i]) >> bit != 0; ++bit) {
        if (((from[i] ^ to[i]) >> bit & 1) == 0) continue;
        const Cell other = grid.neighbour(region.cell(i), bit).value_or(region.cell(i));
        differing.emplace(kind, i, region.index(other), to[i] >> bit & 1);
      }
    }
  }
  EXPECT_EQ(listed, differing) << "edges at tick " << after.tick();
}

struct BoardGame {
  std::vector<std::string> set;
  unsigned seed = 0;
  int settle = 0;
  int ticks = 0;
  /// For an infinite world: the cells that are played plainly.
  std::optional<Region> window{};
};

/// Returns the names of the classes and edges that changed in a tick without events.
std::set<std::string> play_board(BoardGame game) {
  game.set.push_back(fmt::format("world.settle={}", game.settle));
  SCOPED_TRACE(fmt::format("seed {}: {}", game.seed, fmt::join(game.set, " ")));
  const Runtime runtime{.threads = 1 + game.seed % 3};
  World world(dense_board(game.set), {.seed = game.seed, .runtime = runtime});
  DenseWorld dense(world, game.settle, game.window);
  const Region whole = game.window ? *game.window : world.grid().bounds();
  const auto inset = [&](int by) {
    return game.window
               ? Region{whole.x + by, whole.y + by, whole.width - 2 * by, whole.height - 2 * by}
               : whole;
  };
  RandomEvents random(inset(24), game.seed, world.recipe().variables().empty() ? "" : "tide");
  random.add_board(world.grid());
  expect_same_board(world, dense, inset(8));
  std::set<std::string> living;
  for (int tick = 0; tick < game.ticks && !::testing::Test::HasFailure(); ++tick) {
    if (tick % 7 == 4) {
      const Snapshot kept = world.snapshot();
      RandomEvents detour(inset(24), game.seed + 1000 + tick);
      detour.add_board(world.grid());
      for (Event& event : detour.next_tick()) {
        if (auto* add = std::get_if<AddSource>(&event)) add->options.id.clear();
        if (!std::holds_alternative<ChangeSource>(event) &&
            !std::holds_alternative<RemoveSource>(event))
          world.queue(event);
      }
      world.step(2);
      world.restore(kept);
    }
    // The last ticks have no events, so that cells settle and trees regrow by themselves.
    const std::vector<Event> events =
        tick < game.ticks * 3 / 4 ? random.next_tick() : std::vector<Event>();
    for (const Event& event : events) world.queue(event);
    if (tick % 5 == 3) world.step(0);
    if (tick % 7 == 2) {
      const std::uint64_t hash = world.state_hash();
      world = load_from_bytes(save_to_bytes(world), runtime);
      EXPECT_EQ(world.state_hash(), hash);
    }
    const Snapshot before = world.snapshot();
    const Changes changes = world.step();
    dense.step(events);
    expect_same_board(world, dense, inset(8));
    if (!game.window) expect_board_changes(before, world, changes, whole);
    if (!events.empty()) continue;
    const Recipe recipe = world.recipe();
    for (const ClassChange& change : changes.classes)
      living.insert(recipe.classes()[change.cell_class].name);
    for (const EdgeChange& change : changes.edges) living.insert(recipe.edges()[change.kind].name);
  }
  return living;
}

TEST(DenseBoard, RandomPlayEqualsThePlainReference) {
  unsigned seed = 0;
  std::set<std::string> living;
  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    for (const auto& [wrap, size] : std::vector<std::pair<std::string, std::string>>{
             {"none", "[6, 68]"}, {"x", "[68, 6]"}, {"xy", "[6, 68]"}, {"xy", "[8, 6]"}}) {
      ++seed;
      std::vector<std::string> set =
          (seed + seed / 4) % 2 == 0 ? dense_variables() : std::vector<std::string>();
      set.insert(set.end(), {"world.grid=" + grid, "world.wrap=" + wrap, "world.size=" + size});
      living.merge(play_board({set, seed, std::array{0, 2, 3}[seed % 3], 20}));
      if (HasFailure()) return;
    }
  }
  EXPECT_EQ(living, (std::set<std::string>{"cover", "hedge", "relief", "trail", "use"}));
}

TEST(DenseBoard, InfiniteWorldsEqualThePlainReferenceWhereFourChunksMeet) {
  unsigned seed = 0;
  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    const int corner = -28 - 64'000 * static_cast<int>(seed++);
    play_board({{"world.grid=" + grid, "world.size=infinite"},
                seed,
                static_cast<int>(seed),
                10,
                Region{corner, corner, 56, 56}});
  }
}

}  // namespace
}  // namespace ecotone::test
