#pragma once

#include <cstdint>
#include <span>

#include "state/state.hpp"

/// What the owners' pushes on one layer of one chunk add up to.
namespace ecotone::detail::state {

/// `scale` is `State::push_scale`.
void total_push(std::span<const Push> pushes, double scale, float* plane);
/// The owner with the largest push, if that reaches `State::claim`; the lowest on a tie; else -1.
void find_owners(std::span<const Push> pushes, double claim, int* plane);
/// The same for one cell of the chunk.
[[nodiscard]] int find_owner(std::span<const Push> pushes, double claim, std::size_t cell);
/// One owner's part of the owners' positive pushes.
void find_share(std::span<const Push> pushes, int owner, float* plane);

}  // namespace ecotone::detail::state
