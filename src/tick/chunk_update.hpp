#pragma once

#include "tick/plane_pool.hpp"
#include "tick/schedule.hpp"

/// What a tick does to one chunk.
namespace ecotone::detail::tick {

/// Runs one tick of those layers in one chunk. Reads `state`, writes the pushes of `next`, and
/// returns the parts that changed. `saturated` gains the layers in which a target overflows.
recipe::StateParts update_layers(const State& state, LayerSet layers, ActiveChunk& active,
                                 PlanePool& pool, ChunkState& next, LayerSet& saturated);

/// Runs the biome rules for one tick. A cell changes biome once the same new rule has won `settle`
/// ticks in a row, or at once if `settle` is 0 or 1. Returns whether any biome changed.
bool settle_biomes(evaluate::Evaluator& evaluator, int settle, ChunkState& chunk);

/// For two states that differ in their variables: each cell whose winning rule differs takes its
/// new biome without settling.
void turn_biomes(evaluate::Evaluator& before, evaluate::Evaluator& after, ChunkState& chunk);

}  // namespace ecotone::detail::tick
