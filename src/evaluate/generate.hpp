#pragma once

#include "ecotone/world.hpp"
#include "state/state.hpp"

namespace ecotone::detail::evaluate {

/// The state of a new world, before any event or tick. Runs the recipe's whole-map functions.
[[nodiscard]] state::State generate(const Recipe& recipe, WorldOptions options);

}  // namespace ecotone::detail::evaluate
