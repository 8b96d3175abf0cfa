#include <fmt/format.h>

#include <stdexcept>

#include "ecotone/placement.hpp"
#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

/// What a lobby does for each new seed: all that it needs to draw the map, and the starts if there
/// are players. Each run takes the next seed.
Case new_map(const Recipe& recipe, int players) {
  return timed([recipe, players, options = one_thread(), seed = std::uint64_t{0}]() mutable {
    options.seed = ++seed;
    const World world(recipe, options);
    const Region map = world.grid().bounds();
    static_cast<void>(world.read_biomes(map));
    static_cast<void>(world.read_heights(map));
    static_cast<void>(world.read_materials(map));
    if (players > 0 && fair_starts(world, players).cells.empty())
      throw std::runtime_error(fmt::format("seed {} has no fair starts", seed));
  });
}

void run_maps(const Options& /*options*/) {
  const Recipe empire = Recipe::preset("empire");
  const Recipe skirmish = Recipe::preset("skirmish");
  print_cost("`empire` with 8 starts, against `continents` without",
             compare(new_map(empire, 8), new_map(Recipe::preset("continents"), 0), 41), 1);
  print_cost("`empire` with 8 starts, at 266 × 171 against 84 × 54",
             compare(new_map(resized(empire, {266, 171}), 8), new_map(empire, 8)), 14);
  print_cost(
      "The same at 840 × 540 against 266 × 171",
      compare(new_map(resized(empire, {840, 540}), 8), new_map(resized(empire, {266, 171}), 8), 5),
      14);
  print_cost("`skirmish` with its starts, at 404 × 406 against 128 × 128",
             compare(new_map(resized(skirmish, {404, 406}), 2), new_map(skirmish, 2), 7), 14);
}

const Benchmark maps_benchmark("maps", run_maps);

}  // namespace
}  // namespace ecotone::bench
