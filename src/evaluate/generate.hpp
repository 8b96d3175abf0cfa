#pragma once

#include <set>

#include "ecotone/world.hpp"
#include "state/state.hpp"

namespace ecotone::detail::evaluate {

/// The state of a new world, before any event or tick. Runs the recipe's whole-map functions.
/// It makes the seed's map number `tries`, and does not check the requirements.
[[nodiscard]] state::State generate(const Recipe& recipe, WorldOptions options, int tries);

/// Gives a state the plan that reads the edits of these values, and the maps that the plan follows.
void plan_for_edits(state::State& state, const std::set<std::size_t>& edited);

}  // namespace ecotone::detail::evaluate
