#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ecotone/placement.hpp"
#include "grid/symmetry.hpp"

/// The search for cells that are far apart and score alike.
namespace ecotone::detail::strategy {

struct StartCandidate : ScoredCell {
  std::int32_t landmass = 0;
  /// An index into `FairSetRules::quotas`.
  std::int32_t quota = 0;
  bool on_coast = false;
  /// As in `Homelands`.
  float off_middle = 0;
};

/// Cells that may be combined in one set, best first. All score above 0.
using Candidates = std::vector<StartCandidate>;

struct FairSetRules {
  Grid grid;
  /// Each candidate comes with its images by these `parts` of the symmetry.
  MapSymmetry symmetry{};
  std::vector<int> parts{0};
  /// These three count candidates, without their images.
  std::size_t count = 0;
  std::size_t on_coast = 0;
  std::vector<int> quotas{};
  /// The worst scores at least this share of the best.
  double fairness = 0;
  double least_spacing = 0;
  /// Wider spacing is not tried: it would only drive the set to the far corners.
  double wanted_spacing = 0;
};

/// The set at `least_spacing` whose candidates are least `off_middle`, or nothing.
[[nodiscard]] Candidates find_central_set(const std::vector<Candidates>& groups,
                                          const FairSetRules& rules);

/// A set from one of the groups, without its images. It prefers spacing up to `wanted_spacing`,
/// then high scores. Empty if none is found; the search is exhaustive only for small groups.
[[nodiscard]] Candidates find_fair_set(const std::vector<Candidates>& groups,
                                       const FairSetRules& rules);

}  // namespace ecotone::detail::strategy
