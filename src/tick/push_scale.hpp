#pragma once

#include "state/state.hpp"

/// A push is a 32-bit integer, so it trades precision against range. Every layer starts with the
/// finest unit. A layer with a wide range moves to a coarser unit whenever a push would overflow.
namespace ecotone::detail::tick {

/// The layers that can still move to a coarser unit.
[[nodiscard]] state::LayerSet coarsenable_layers(const state::State& state);

/// The same state, with the next coarser unit in each of these layers.
[[nodiscard]] state::State coarsened(const state::State& state, state::LayerSet layers);

}  // namespace ecotone::detail::tick
