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

/// A river's way through one cell. It ends on the very point where the next reach starts, and a
/// cell where rivers meet has a reach for each. Cells are named as the read named them, so past
/// the border where a region or a river crosses a wrap.
struct RiverReach {
  Cell cell{};
  /// Where the water comes from: `cell` itself at a spring or where a river leaves a lake.
  Cell upstream{};
  /// Where it goes: `cell` itself at a mouth, which is the first cell past the river's end.
  Cell downstream{};
  /// A smooth curve, from upstream down. Its banks reach no further than the cells that touch this
  /// one.
  std::vector<RiverPoint> points{};

  friend bool operator==(const RiverReach&, const RiverReach&) = default;
};

/// The rivers that `[surface]` describes, as winding lines, for the region's cells row by row.
/// A reach is the same whatever region is asked for. To draw a region, ask for one cell more on
/// each side: what lies past an open border is left out. A river whose downstream cell doesn't
/// touch its own leads nowhere.
[[nodiscard]] std::vector<RiverReach> trace_rivers(const WorldView& world, Region region);

}  // namespace ecotone
