#pragma once

#include "tick/plane_pool.hpp"
#include "tick/schedule.hpp"

/// What a tick does to one chunk.
namespace ecotone::detail::tick {

/// Runs one tick of those layers in one chunk. Reads `state`, writes the pushes of `next`, and
/// returns the parts that changed. `saturated` gains the layers in which a target overflows.
recipe::StateParts update_layers(const State& state, LayerSet layers, ActiveChunk& active,
                                 PlanePool& pool, ChunkState& next, LayerSet& saturated);

/// Runs the rules of the biomes or of a class for one tick. A cell changes once the same new rule
/// has won `settle` ticks in a row, or at once if `settle` is 0 or 1. Returns whether any cell
/// changed.
bool settle_choices(evaluate::Evaluator& evaluator, std::size_t set, int settle, ChunkState& chunk);

/// For two states that differ in their variables: each cell whose winning rule differs takes its
/// new member without settling.
void turn_choices(evaluate::Evaluator& before, evaluate::Evaluator& after, std::size_t set,
                  ChunkState& chunk);

}  // namespace ecotone::detail::tick
