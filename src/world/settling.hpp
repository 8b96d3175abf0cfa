#pragma once

#include "world/evaluator.hpp"

namespace ecotone::detail {

/// Counts one win for the rule that wins each cell, and hands over the cells where it has won
/// `settle` times in a row; 0 or 1 hands them over at once. Returns whether any biome changed.
bool settle_biomes(Evaluator& evaluator, int settle, ChunkState& chunk);

}  // namespace ecotone::detail
