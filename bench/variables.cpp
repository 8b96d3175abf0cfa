#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

/// An infinite `living` with a sea that can rise, and a settled fortress at the origin.
World coast() {
  World world(Recipe::preset("living",
                             {.set = {"world.size=infinite", "variables.flood=0",
                                      "fields.land=elevation > flood", "influence.decay.feed=0"}}),
              one_thread());
  world.add_source("fortress", {0, 0}, {.owner = 0});
  world.step(2000);
  return world;
}

/// Reads what a camera would show.
void look_at(const World& world, std::int32_t x) {
  const Region view{x - chunk_side, -chunk_side, 2 * chunk_side, 2 * chunk_side};
  static_cast<void>(world.read_biomes(view));
  static_cast<void>(world.read_heights(view));
  static_cast<void>(world.read_materials(view));
}

Case flooding(World& world) {
  return mean_of(10, timed([&world] {
                   world.set_variable("flood", 0.2F - world.variable("flood"));
                   world.step();
                 }));
}

void run_variables(const Options& /*options*/) {
  World flown = coast();
  World fresh = coast();
  for (std::int32_t x = 0; x <= 100'000; x += chunk_side) look_at(flown, x);
  look_at(fresh, 0);
  print_cost(
      "Setting a variable in an infinite world after a flight of 100,000 cells, against none",
      compare(flooding(flown), flooding(fresh), 51), 1.1);
}

const Benchmark variables_benchmark("variables", run_variables);

}  // namespace
}  // namespace ecotone::bench
