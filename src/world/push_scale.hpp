#pragma once

#include <cstdint>

#include "world/state.hpp"

/// A push is a 32-bit integer, so it has either a fine step or a wide reach. A layer starts with
/// the finest step. One with a wide range takes a coarser step whenever a push would not fit.
namespace ecotone::detail {

/// The same pushes in the steps of another shift, cut toward zero and saturated.
[[nodiscard]] SharedPlane<std::int32_t> shifted(const SharedPlane<std::int32_t>& pushes, int from,
                                                int to);

/// The layers that have a coarser step left to take.
[[nodiscard]] LayerSet coarsenable_layers(const State& state);

/// The same moment, with the next coarser step in each of these layers.
[[nodiscard]] State coarsened(const State& state, LayerSet layers);

}  // namespace ecotone::detail
