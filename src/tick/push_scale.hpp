#pragma once

#include <cstdint>

#include "state/state.hpp"

/// A push is a 32-bit integer, so it has either a fine step or a wide reach. A layer starts with
/// the finest step. One with a wide range takes a coarser step whenever a push would not fit.
namespace ecotone::detail::tick {

/// The same pushes in the steps of another shift, cut toward zero and saturated.
[[nodiscard]] SharedPlane<std::int32_t> shifted(const SharedPlane<std::int32_t>& pushes, int from,
                                                int to);

/// The layers that have a coarser step left to take.
[[nodiscard]] state::LayerSet coarsenable_layers(const state::State& state);

/// The same moment, with the next coarser step in each of these layers.
[[nodiscard]] state::State coarsened(const state::State& state, state::LayerSet layers);

}  // namespace ecotone::detail::tick
