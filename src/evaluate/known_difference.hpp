#pragma once

#include "state/difference.hpp"

namespace ecotone::detail::evaluate {

/// Whether both are true worlds, or both are known views of one player.
[[nodiscard]] bool have_one_viewer(const state::State& before, const state::State& after);

/// For two states that `have_one_viewer`. Between known views it compares values, so it tells
/// nothing of what changed out of sight.
[[nodiscard]] state::Difference difference_between(const state::State& before,
                                                   const state::State& after);

}  // namespace ecotone::detail::evaluate
