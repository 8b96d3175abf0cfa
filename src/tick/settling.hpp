#pragma once

#include "evaluate/evaluator.hpp"

namespace ecotone::detail::tick {

/// Counts one win for the rule that wins each cell, and hands over the cells where it has won
/// `settle` times in a row; 0 or 1 hands them over at once. Returns whether any biome changed.
bool settle_biomes(evaluate::Evaluator& evaluator, int settle, state::ChunkState& chunk);

}  // namespace ecotone::detail::tick
