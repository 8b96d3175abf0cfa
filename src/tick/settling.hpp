#pragma once

#include "evaluate/evaluator.hpp"

namespace ecotone::detail::tick {

/// Runs the biome rules for one tick. A cell changes biome once the same new rule has won `settle`
/// ticks in a row, or at once if `settle` is 0 or 1. Returns whether any biome changed.
bool settle_biomes(evaluate::Evaluator& evaluator, int settle, state::ChunkState& chunk);

}  // namespace ecotone::detail::tick
