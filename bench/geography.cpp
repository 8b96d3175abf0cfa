#include <fmt/format.h>

#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

constexpr const char* hills_recipe = R"(
[world]
size = [324, 324]
wrap = "x"
[noise.hills]
wavelength = 64
octaves = 6
[biome.all]
)";

constexpr const char* geography_recipe = R"toml(
[world]
size = [324, 324]
wrap = "x"
[input.hills]
[fields]
sea = "rank(hills) < 0.5"
ground = "erode(hills, sea)"
rain = "rainfall(ground, sea, latitude)"
flow = "water_flow(ground, sea, rain)"
level = "water_surface(ground, sea)"
landmass = "area_id(sea)"
[biome.all]
)toml";

/// Creating a world runs its whole-map functions and nothing else. The hills are made beforehand.
Case shaping(Size size) {
  const World source(resized(Recipe::parse(hills_recipe), size));
  WorldOptions options = one_thread();
  options.inputs["hills"] = source.read_values("hills", source.grid().bounds());
  return timed([recipe = resized(Recipe::parse(geography_recipe), size), options] {
    const World world(recipe, options);
  });
}

/// What an editor does each time that a slider moves.
void follow_a_slider() {
  constexpr double quick_enough = 0.1;
  const Recipe continents = resized(Recipe::preset("continents"), {256, 160});
  const Region map = continents.grid().bounds();
  std::vector<double> times;
  for (int percent = 30; percent <= 50; ++percent) {
    times.push_back(seconds_of([&] {
      const World world(continents.with({fmt::format("params.land_share=0.{}", percent)}));
      static_cast<void>(world.read_biomes(map));
      static_cast<void>(world.read_heights(map));
      static_cast<void>(world.read_materials(map));
    }));
  }
  print_row({.work = "`continents` at 256 × 160 with a new param: biomes, heights and materials",
             .ours = fmt::format("{:.0f} ms", 1000 * median(times)),
             .target = fmt::format("at most {:.0f} ms", 1000 * quick_enough),
             .missed = median(times) > quick_enough});
}

void run_geography(const Options& /*options*/) {
  print_cost("All geography at 1024² against 324²",
             compare(shaping({1024, 1024}), shaping({324, 324}), 7), 15);
  follow_a_slider();
}

const Benchmark geography_benchmark("geography", run_geography);

}  // namespace
}  // namespace ecotone::bench
