#pragma once

#include <cstddef>
#include <set>

#include "recipe/renaming.hpp"
#include "state/fog.hpp"
#include "state/state.hpp"

namespace ecotone::detail::state {

/// The values that a plan for `to` must read the edits of, to read the fog of `from`.
[[nodiscard]] std::set<std::size_t> edits_for_fog(const State& from, const State& to,
                                                  const recipe::Renaming& renamed);

/// Carries memory to another recipe by name. What that recipe lacks is forgotten, and so reads as
/// generated. Nothing is read from the true world.
[[nodiscard]] Fog carry_fog(const Fog& fog, const State& from, const State& to,
                            const recipe::Renaming& renamed);

}  // namespace ecotone::detail::state
