#include "godot_script.hpp"
#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

double generation(const Recipe& recipe, std::vector<std::uint8_t>& biomes) {
  return seconds_of(
      [&] { World(recipe, one_thread()).read_biomes(recipe.grid().bounds(), biomes); });
}

/// The mean of the first three, with the placing and flooding of the sources.
double tick(const Recipe& recipe, std::vector<std::uint8_t>& biomes) {
  constexpr int ticks = 3;
  const Region map = recipe.grid().bounds();
  World world(recipe, one_thread());
  world.read_biomes(map, biomes);
  std::mt19937 random(1);
  const double seconds = seconds_of([&] {
    for (std::size_t i = 0; i < 200; ++i) {
      world.add_source(recipe.source_kinds()[i % 4].name, random_cell(recipe.grid(), random));
    }
    for (int i = 0; i < ticks; ++i) {
      world.step();
      world.read_biomes(map, biomes);
    }
  });
  return seconds / ticks;
}

void run_script(const Options& /*options*/) {
  const Recipe recipe = script_recipe();
  std::vector<std::uint8_t> biomes(recipe.grid().bounds().area());
  std::vector<double> generations, ticks, script_generations, script_ticks;
  for (int round = 0; round < 3; ++round) {
    const std::optional<ScriptTimes> script = run_godot_script();
    if (!script) return skip("script_terrain.gd needs GODOT to name a Godot 4 program");
    script_generations.push_back(script->generation);
    script_ticks.push_back(script->tick);
    for (int i = 0; i < 51; ++i) {
      generations.push_back(generation(recipe, biomes));
      ticks.push_back(tick(recipe, biomes));
    }
  }
  print_faster("Generating a 256² world against GDScript",
               {median(generations), median(script_generations)}, 500);
  print_faster("Its tick with 200 sources against GDScript", {median(ticks), median(script_ticks)},
               3000);
}

const Benchmark script_benchmark("script", run_script);

}  // namespace
}  // namespace ecotone::bench
