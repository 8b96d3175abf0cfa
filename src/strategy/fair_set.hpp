#pragma once

#include <cstddef>
#include <vector>

#include "ecotone/placement.hpp"

namespace ecotone::detail::strategy {

/// Cells that may be combined in one set, best first. All score above 0.
using Candidates = std::vector<ScoredCell>;

struct FairSetRules {
  std::size_t count = 0;
  /// The worst scores at least this share of the best.
  double fairness = 0;
  double least_spacing = 0;
  /// Wider spacing is not tried: it would only drive the set to the far corners.
  double wanted_spacing = 0;
};

/// A set from one of the groups. It prefers spacing up to `wanted_spacing`, then high scores.
/// Empty if none is found; the search is exhaustive only for small groups.
[[nodiscard]] Candidates find_fair_set(const Grid& grid, const std::vector<Candidates>& groups,
                                       const FairSetRules& rules);

}  // namespace ecotone::detail::strategy
