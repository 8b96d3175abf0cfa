#pragma once

#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone::detail::surface {

struct RiverNode {
  Point at{};
  /// From bank to bank, in cells.
  float width = 0;
  /// The height to which the ground is cut down.
  float bed = 0;
  /// 1 in a ford, and 0 away from one.
  float ford = 0;

  friend bool operator==(const RiverNode&, const RiverNode&) = default;
};

/// A short, straight part of a river. It runs downstream, if the river has a direction.
struct RiverSegment {
  RiverNode from{};
  RiverNode to{};

  friend bool operator==(const RiverSegment&, const RiverSegment&) = default;
};

/// The rivers of some cells as they are drawn, both those through cells and those along edges.
/// Beds, shaders and scatter all go by these. Request one more cell on each side than you draw.
[[nodiscard]] std::vector<RiverSegment> river_segments(const WorldView& world, Region cells);

}  // namespace ecotone::detail::surface
