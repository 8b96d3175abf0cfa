#pragma once

#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/world_view.hpp"

namespace ecotone {

struct DamOptions {
  /// How far from the given cell the river may be.
  double reach = 3;
  /// Each end stops at ground that stands this far above the river, in cell widths.
  double height = 1.5;
  /// The most cells from the river to each end.
  int half_length = 6;
};

/// The two ends of a straight dam across the nearest river, as a route for a source such as the
/// `dam` of `frontier`. Empty if no river of `[surface]` is in reach.
[[nodiscard]] std::vector<Cell> dam_across(const WorldView& world, Cell cell,
                                           const DamOptions& options = {});

}  // namespace ecotone
