#pragma once

#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/world.hpp"
#include "harness.hpp"

/// What several benchmarks work on.
namespace ecotone::bench {

[[nodiscard]] inline WorldOptions one_thread() { return {.runtime = {.threads = 1}}; }

[[nodiscard]] Recipe resized(const Recipe& recipe, Size size);

/// The world of baselines/script_terrain.gd.
[[nodiscard]] Recipe script_recipe();

/// 1024² hexes with eight spreading layers, each on its own noise, and sixteen biome rules. Source
/// `one_N` has a radius of 8 and pushes layer N. `resistance` is a formula, or empty for none.
[[nodiscard]] Recipe eight_layers(const std::string& resistance = "");

/// A world of `eight_layers` in which every layer moves in every cell, for hundreds of ticks.
[[nodiscard]] World awake_world(const Recipe& recipe, WorldOptions options);

/// `living` with roads, walls, edge rivers and two classes.
[[nodiscard]] Recipe living_board();

/// Every kind of source stands in every chunk, once for each of `factions` owners.
void add_every_source(World& world, int factions, SourceOptions options);

/// Throws unless the next tick has to look at every chunk.
void require_all_awake(const World& world);

/// The mean of many ticks, each too short to time alone.
[[nodiscard]] Case resting(World& world);

[[nodiscard]] Cell random_cell(const Grid& grid, std::mt19937& random);
/// Random cells of those where a formula holds.
[[nodiscard]] std::vector<Cell> sites(const World& world, std::string_view where,
                                      std::size_t count);

}  // namespace ecotone::bench
