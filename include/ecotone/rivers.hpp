#pragma once

#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/world_view.hpp"

namespace ecotone {

struct RiverPoint {
  Point position{};
  /// From bank to bank, in cells.
  float width = 0;

  friend bool operator==(const RiverPoint&, const RiverPoint&) = default;
};

/// The stretch of a river inside one cell. It ends exactly where the next reach starts. A cell
/// where rivers join has a reach for each. On a wrapping map, cells are not wrapped: they use the
/// requested region's coordinates, so they may lie past the border.
struct RiverReach {
  Cell cell{};
  /// Where the water comes from: `cell` itself at a spring or where a river leaves a lake.
  Cell upstream{};
  /// Where the water goes: `cell` itself at a mouth, the first cell after the river's last.
  Cell downstream{};
  /// A smooth curve, in the direction of flow. Its banks stay within this cell and its neighbours.
  std::vector<RiverPoint> points{};

  friend bool operator==(const RiverReach&, const RiverReach&) = default;
};

/// The rivers that `[surface]` describes, as winding lines, for the region's cells row by row.
/// A reach does not depend on the region requested. To draw a region, request one more cell on each
/// side; cells off the map are skipped. A river whose downstream cell is not adjacent is ignored.
[[nodiscard]] std::vector<RiverReach> trace_rivers(const WorldView& world, Region region);

}  // namespace ecotone
