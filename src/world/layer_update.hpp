#pragma once

#include "world/plane_pool.hpp"
#include "world/schedule.hpp"

namespace ecotone::detail {

/// Runs one tick of those layers in one chunk. Reads `state`, writes the pushes of `next`, and
/// returns the parts that changed. `saturated` gains the layers in which a target does not fit.
StateParts update_layers(const State& state, LayerSet layers, Site& site, PlanePool& pool,
                         ChunkState& next, LayerSet& saturated);

}  // namespace ecotone::detail
