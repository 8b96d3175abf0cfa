#pragma once

#include <vector>

#include "world/state.hpp"

/// The events that write on cells. Each returns the new states of the chunks that it touches.
namespace ecotone::detail {

/// `saturated` gains the layers in which the pulse does not fit.
[[nodiscard]] std::vector<ChunkState> brushed(const State& state, const Pulse& pulse,
                                              LayerSet& saturated);
[[nodiscard]] std::vector<ChunkState> brushed(const State& state, const Edit& edit);
[[nodiscard]] std::vector<ChunkState> brushed(const State& state, const Pin& pin);
[[nodiscard]] std::vector<ChunkState> brushed(const State& state, const Unpin& unpin);

}  // namespace ecotone::detail
