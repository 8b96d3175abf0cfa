#pragma once

#include <cstdint>
#include <span>

#include "state/state.hpp"

/// Totals, owners and shares, computed from the pushes and claims on one layer of one chunk.
namespace ecotone::detail::state {

/// `scale` is `State::push_scale`.
void total_push(std::span<const Push> pushes, double scale, float* plane);
/// The owner that claimed the cell. Else the one with the largest push, or `nobody` if that is
/// below `threshold`, which is `State::claim`. On a tie, the lowest owner wins.
void find_owners(const ChunkState& chunk, std::size_t layer, double threshold, int* plane);
/// The same for one cell of the chunk.
[[nodiscard]] int find_owner(const ChunkState& chunk, std::size_t layer, double threshold,
                             std::size_t cell);
/// One owner's fraction of the sum of all owners' positive pushes; in a claimed cell, 1 or 0.
void find_share(const ChunkState& chunk, std::size_t layer, int owner, float* plane);

}  // namespace ecotone::detail::state
