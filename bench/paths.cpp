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
    total += finder.path(world, map.cell(ends[i]), map.cell(ends[i + 1])).value_or(Path{}).cost;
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

/// The same map with 40 roads and 40 walled towns, for a movement that knows of them and one that
/// does not.
void run_board_paths() {
  World world(script_recipe().with({"edge.road.shape=link", "edge.wall.shape=border"}),
              one_thread());
  const Grid grid = world.grid();
  std::mt19937 random(2);
  for (int town = 0; town < 40; ++town) {
    const Cell centre = random_cell(grid, random);
    world.queue(LayEdges{.kind = "wall", .around = grid.range(centre, 2)});
    world.queue(LayEdges{.kind = "road", .along = {centre, random_cell(grid, random)}});
  }
  world.step(0);
  const MovementInfo plain{.cost = biome_cost};
  const MovementInfo board{
      .cost =
          fmt::format("if(has_edge(road), 0.5, {} + (is(swamp) != from(is(swamp))))", biome_cost),
      .blocked = "has_edge(wall) and not has_edge(road)"};
  std::vector<std::size_t> ends(2 * path_count);
  for (std::size_t& end : ends) end = grid.bounds().index(random_cell(grid, random));

  const auto searches = [&](Pathfinder& finder) {
    return seconds_of([&] { total_cost(finder, world, ends); }) / path_count;
  };
  const auto first = [&](const MovementInfo& movement) -> Case {
    return [&] {
      Pathfinder fresh(movement);
      return searches(fresh);
    };
  };
  print_cost("A path with roads, walls and step formulas against one without: the first 100",
             compare(first(board), first(plain), 7), 1.5);

  Pathfinder board_finder(board);
  Pathfinder plain_finder(plain);
  const auto prepared = [&](Pathfinder& finder) -> Case {
    return [&] {
      finder.prepare(world);
      return searches(finder);
    };
  };
  print_cost("The same after `prepare`", compare(prepared(board_finder), prepared(plain_finder)),
             1.5);

  const auto after_a_road = [&](Pathfinder& finder, std::size_t paths) -> Case {
    return [&, paths] {
      finder.prepare(world);
      const Cell cell = random_cell(grid, random);
      world.queue(LayEdges{.kind = "road", .along = {cell, grid.ring(cell, 4).front()}});
      world.step(0);
      std::vector<std::size_t> some = ends;
      some.resize(2 * paths);
      return seconds_of([&] { total_cost(finder, world, some); }) / static_cast<double>(paths);
    };
  };
  print_cost(
      "The same for the 100 just after a road of 4 steps is laid",
      compare(after_a_road(board_finder, path_count), after_a_road(plain_finder, path_count), 7),
      1.5);
  print_cost("The first of those, which reads the changed steps",
             compare(after_a_road(board_finder, 1), after_a_road(plain_finder, 1), 7));
}

void run_paths(const Options& /*options*/) {
  run_board_paths();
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
