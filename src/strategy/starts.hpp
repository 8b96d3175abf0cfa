#pragma once

#include "ecotone/placement.hpp"

namespace ecotone::detail::strategy {

/// Whether any resource is `near_starts`.
[[nodiscard]] bool guarantees_resources(const Recipe& recipe);

/// As `fair_starts`, but a start may lack a resource that is `near_starts` if one could be added.
[[nodiscard]] Starts starts_of_new_map(const Snapshot& world, int players);

}  // namespace ecotone::detail::strategy
