#pragma once

#include <vector>

#include "state/state.hpp"

/// The events that write on cells. Each returns the new states of the chunks that it touches.
namespace ecotone::detail::tick {

/// `saturated` gains the layers in which the pulse does not fit.
[[nodiscard]] std::vector<state::ChunkState> brushed(const state::State& state, const Pulse& pulse,
                                                     state::LayerSet& saturated);
[[nodiscard]] std::vector<state::ChunkState> brushed(const state::State& state, const Edit& edit);
[[nodiscard]] std::vector<state::ChunkState> brushed(const state::State& state, const Pin& pin);
[[nodiscard]] std::vector<state::ChunkState> brushed(const state::State& state, const Unpin& unpin);

}  // namespace ecotone::detail::tick
