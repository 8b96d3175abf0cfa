#pragma once

#include <cstddef>
#include <vector>

#include "ecotone/placement.hpp"

namespace ecotone::detail::strategy {

/// Cells from any of which a set may be made, best first. All score above 0.
using Sites = std::vector<ScoredCell>;

struct FairSetRules {
  std::size_t count = 0;
  /// The worst scores at least this share of the best.
  double fairness = 0;
  double least_spacing = 0;
  /// Wider spacing than this is not sought: it would only drive the set to the far corners.
  double wanted_spacing = 0;
};

/// A set from one of the groups: as widely spaced as wanted if it can be, and then as good as it
/// can be. Empty if none is found; the search is exhaustive only for small groups.
[[nodiscard]] Sites find_fair_set(const Grid& grid, const std::vector<Sites>& groups,
                                  const FairSetRules& rules);

}  // namespace ecotone::detail::strategy
