#pragma once

#include <vector>

#include "strategy/fair_set.hpp"

namespace ecotone::detail::strategy {

/// The team of each start, from 0. The starts include their images, and divide evenly.
[[nodiscard]] std::vector<int> assign_teams(const Candidates& starts, const FairSetRules& rules,
                                            int teams, Teammates teammates);

}  // namespace ecotone::detail::strategy
