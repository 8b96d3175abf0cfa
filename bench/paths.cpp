#include "ecotone/paths.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "godot_script.hpp"
#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

constexpr int path_count = 100;
/// As in script_terrain.gd: 1 plus the biome's number.
constexpr const char* biome_cost =
    "1 + is(farmland) + 2 * is(desert) + 3 * is(tundra) + 4 * is(swamp)";

double total_cost(Pathfinder& finder, const World& world, const std::vector<std::size_t>& ends) {
  const Region map = world.grid().bounds();
  double total = 0;
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    total += finder.path(world, map.cell(ends[i]), map.cell(ends[i + 1]))->cost;
  }
  return total;
}

/// Gives Godot the same map and the same queries.
std::optional<AStarRun> astar(const World& world, const std::vector<std::size_t>& ends) {
  const Region map = world.grid().bounds();
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / fmt::format("ecotone-paths-{}.json", getpid());
  std::ofstream(file) << fmt::format(R"({{"side": {}, "costs": [{}], "ends": [{}]}})", map.width,
                                     fmt::join(world.read_values(biome_cost, map), ","),
                                     fmt::join(ends, ","));
  const std::optional<AStarRun> run = run_godot_astar(file);
  std::filesystem::remove(file);
  return run;
}

void run_paths(const Options& /*options*/) {
  const World world(script_recipe(), one_thread());
  const Grid grid = world.grid();
  const MovementInfo movement{.cost = biome_cost};
  std::mt19937 random(1);
  std::vector<std::size_t> ends(2 * path_count);
  for (std::size_t& end : ends) end = grid.bounds().index(random_cell(grid, random));

  std::vector<double> first, prepared, preparing, godot;
  for (int round = 0; round < 5; ++round) {
    const std::optional<AStarRun> run = astar(world, ends);
    if (!run) return skip("paths need GODOT to name a Godot 4 program");
    godot.push_back(run->seconds / path_count);
    const auto search = [&](Pathfinder& finder) {
      if (total_cost(finder, world, ends) != run->cost) {
        throw std::runtime_error("AStar2D found ways of other costs");
      }
    };
    for (int i = 0; i < 3; ++i) {
      Pathfinder fresh(movement);
      first.push_back(seconds_of([&] { search(fresh); }) / path_count);
      Pathfinder ready(movement);
      preparing.push_back(seconds_of([&] { ready.prepare(world); }));
      prepared.push_back(seconds_of([&] { search(ready); }) / path_count);
    }
  }
  print_faster("A path on 256² hexes against AStar2D: the first 100, all set-up included",
               {median(first), median(godot)}, 8);
  print_faster("The same after `prepare`", {median(prepared), median(godot)}, 20);
  print_cost("`prepare` against one path of AStar2D", {median(preparing), median(godot)});
}

const Benchmark paths_benchmark("paths", run_paths);

}  // namespace
}  // namespace ecotone::bench
