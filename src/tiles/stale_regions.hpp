#pragma once

#include <vector>

#include "ecotone/grid.hpp"

namespace ecotone::detail::tiles {

/// Collects the parts of an area whose tiles depend on changed cells.
class StaleRegions {
 public:
  /// A tile depends on the cells up to `reach` columns and rows away.
  StaleRegions(const Grid& grid, Region area, int reach)
      : grid_(grid), area_(area), reach_(reach) {}

  /// Cells that follow each other in a row are joined.
  void add(Cell cell);
  void add(Region changed);
  [[nodiscard]] std::vector<Region> finish();

 private:
  Grid grid_;
  Region area_;
  int reach_;
  Region run_{};
  std::vector<Region> regions_;
};

}  // namespace ecotone::detail::tiles
