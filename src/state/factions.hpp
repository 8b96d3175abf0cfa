#pragma once

#include <cstdint>
#include <span>

#include "state/state.hpp"

/// Totals, owners and shares, computed from the pushes on one layer of one chunk.
namespace ecotone::detail::state {

/// `scale` is `State::push_scale`.
void total_push(std::span<const Push> pushes, double scale, float* plane);
/// The owner with the largest push, or `nobody` if that is below `State::claim`. On a tie, the
/// lowest owner wins.
void find_owners(std::span<const Push> pushes, double claim, int* plane);
/// The same for one cell of the chunk.
[[nodiscard]] int find_owner(std::span<const Push> pushes, double claim, std::size_t cell);
/// One owner's fraction of the sum of all owners' positive pushes.
void find_share(std::span<const Push> pushes, int owner, float* plane);

}  // namespace ecotone::detail::state
