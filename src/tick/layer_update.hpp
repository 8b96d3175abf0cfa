#pragma once

#include "tick/plane_pool.hpp"
#include "tick/schedule.hpp"

namespace ecotone::detail::tick {

/// Runs one tick of those layers in one chunk. Reads `state`, writes the pushes of `next`, and
/// returns the parts that changed. `saturated` gains the layers in which a target overflows.
recipe::StateParts update_layers(const state::State& state, state::LayerSet layers,
                                 ActiveChunk& active, PlanePool& pool, state::ChunkState& next,
                                 state::LayerSet& saturated);

}  // namespace ecotone::detail::tick
