#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "ecotone/sight.hpp"
#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

constexpr std::int32_t fog_side = 256;
constexpr Region fog_map{0, 0, fog_side, fog_side};
constexpr int fog_players = 8;

/// Every layer and the ground move all over it, for hundreds of ticks.
World changing_world(const Recipe& recipe, const WorldOptions& options) {
  World world(resized(recipe, {fog_side, fog_side}), options);
  add_every_source(world, 1, {.strength = 0.3, .radius = 48});
  world.step(2);
  return world;
}

void read_to_draw(const WorldView& view) {
  static_cast<void>(view.read_biomes(fog_map));
  static_cast<void>(view.read_heights(fog_map));
  static_cast<void>(view.read_materials(fog_map));
}

/// Units that each walk one cell a tick.
class Scouts {
 public:
  Scouts(const Grid& grid, std::size_t count) : grid_(grid), viewers_(count, Viewer{.radius = 6}) {
    for (Viewer& viewer : viewers_) viewer.at = random_cell(grid_, random_);
  }

  const std::vector<Viewer>& walk() {
    for (Viewer& viewer : viewers_) {
      const std::vector<Cell> around = grid_.neighbours(viewer.at);
      viewer.at = around[random_() % around.size()];
    }
    return viewers_;
  }

 private:
  Grid grid_;
  std::mt19937 random_{1};
  std::vector<Viewer> viewers_;
};

void run_fog(const Options& /*options*/) {
  World world = changing_world(living_board(), one_thread());
  World plain = changing_world(living_board(), one_thread());
  world.explore(0, world.grid().range({fog_side / 2, fog_side / 2}, fog_side));
  Scouts scouts(world.grid(), 100);
  Scouts plain_scouts(world.grid(), 100);

  const Case revealing = [&] {
    world.step();
    const std::vector<Viewer>& viewers = scouts.walk();
    return seconds_of([&] { reveal(world, 0, viewers); });
  };
  const Case looking = [&] {
    plain.step();
    const std::vector<Viewer>& viewers = plain_scouts.walk();
    return seconds_of([&] {
      for (const Viewer& viewer : viewers) static_cast<void>(field_of_view(plain, viewer));
    });
  };
  print_cost("`reveal` for 100 moving units on a changing 256², against their fields of view alone",
             compare(revealing, looking));

  const auto then = [](const Case& first, const Case& second) {
    return [first, second] {
      first();
      return second();
    };
  };
  print_cost("A tick of that world, against one with no fog",
             compare(then(revealing, timed([&] { world.step(); })),
                     then(looking, timed([&] { plain.step(); }))));
  print_cost("Then making the known view and reading all of it, against reading the world",
             compare(then(revealing, timed([&] { read_to_draw(world.known_view(0)); })),
                     then(looking, timed([&] { read_to_draw(plain); }))));
}

double heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// Gives a band of the map a road, a wall, an owner, a class pin and a felled tree.
void build_across(World& world, std::int32_t y) {
  const std::vector<Cell> row{{0, y}, {fog_side - 1, y}};
  world.queue(LayEdges{.kind = "road", .along = row});
  world.queue(LayEdges{.kind = "wall", .around = world.grid().line(row[0], {fog_side / 4, y})});
  world.queue(Claim{.layer = "civilization", .owner = y % fog_players, .along = row});
  world.queue(Pin{.biome = "wood", .along = row, .cell_class = "feature"});
  for (std::int32_t x = 0; x < fog_side; x += 8) world.queue(RemoveScatter{"tree", {x, y}, 0});
}

/// What stays allocated after a game in which each of the players sweeps the map with a band of
/// sight. The bands are apart, so no two players last saw a cell at the same tick.
double bytes_after_exploring(const Recipe& recipe, int players) {
  constexpr std::int32_t band = 4;
  const double before = heap_bytes();
  // The cache has a budget of its own, and is not what players remember.
  World world = changing_world(recipe, {.runtime = {.threads = 1, .cache_bytes = 1 << 20}});
  Edit uplift{"elevation", {fog_side / 2, fog_side / 2}, fog_side, EditMode::add, 0.001F};
  for (std::int32_t walked = 0; walked < fog_side; walked += band) {
    for (int player = 0; player < players; ++player) {
      const Region seen{(walked + player * fog_side / fog_players) % fog_side, 0, band, fog_side};
      std::vector<Cell> cells(seen.area());
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = seen.cell(i);
      world.set_visible_cells(player, cells);
    }
    if (!recipe.edges().empty()) build_across(world, walked);
    world.queue(uplift);
    world.step();
  }
  for (int player = 0; player < players; ++player) world.set_visible_cells(player, {});
  // More than any source has sunk the ground, so that no cell is back at a remembered height.
  uplift.amount = 20;
  world.queue(uplift);
  world.step(2);
  read_to_draw(world);
  for (int player = 0; player < players; ++player) read_to_draw(world.known_view(player));
  const double bytes = heap_bytes() - before;

  const std::vector<float> ground = world.read_values("elevation", fog_map);
  for (int player = 0; player < players; ++player) {
    if (!std::ranges::equal(world.known_view(player).read_values("elevation", fog_map), ground,
                            std::not_equal_to{}) ||
        std::ranges::min(world.read_fog(player, fog_map)) != Visibility::explored) {
      throw std::runtime_error("a cell is unexplored, or has not changed since it was seen");
    }
  }
  return bytes;
}

void print_fog_memory(const std::string& work, const Recipe& recipe) {
  constexpr double most = 64;
  const double bytes =
      bytes_after_exploring(recipe, fog_players) - bytes_after_exploring(recipe, 0);
  const double each = bytes / fog_players / static_cast<double>(fog_map.area());
  print_row({.work = work,
             .ours = fmt::format("{:.1f} MiB", bytes / (1 << 20)),
             .result = fmt::format("{:.0f} bytes a cell each", each),
             .target = fmt::format("at most {}", most),
             .missed = each > most});
}

void run_fog_memory(const Options& /*options*/) {
  print_fog_memory(
      "Eight players' memory of a 256² `living` with a board, all explored and all changed",
      living_board());
  print_fog_memory("The same on `frontier`", Recipe::preset("frontier"));
}

const Benchmark fog_benchmark("fog", run_fog);
const Benchmark fog_memory_benchmark("fog-memory", run_fog_memory);

}  // namespace
}  // namespace ecotone::bench
