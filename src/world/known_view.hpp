#pragma once

#include <string_view>

#include "recipe/renaming.hpp"
#include "state/fog.hpp"
#include "state/state.hpp"

namespace ecotone::detail::world {

/// Throws for a known view. `action` continues "a known view cannot".
void require_true_world(const state::State& state, std::string_view action);

/// The state itself, unless it is a known view.
[[nodiscard]] inline const state::State& truth_of(const state::State& state) {
  return state.known ? *state.known->truth : state;
}

/// Gives `to` a plan that can read the fog of `from`.
void plan_for_fog(const state::State& from, state::State& to, const recipe::Renaming& renamed);

}  // namespace ecotone::detail::world
