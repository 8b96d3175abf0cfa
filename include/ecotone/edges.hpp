#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/recipe_info.hpp"
#include "ecotone/world_view.hpp"

/// Edges as lines to draw. Cells and positions are not wrapped: they use the requested region's
/// coordinates, so they may lie past a wrapped border. A region's cells off the map are skipped.
namespace ecotone {

/// The built-in look of one `EdgeLook`. Sizes are in cells.
struct EdgeStyle {
  /// For a kind that sets no `color`.
  Color color{};
  /// A `drainage` river widens from `width` to `widest`. One that is laid lies in between.
  float width = 0;
  float widest = 0;
  /// Above the ground; 0 for what lies flat.
  float height = 0;
  /// Whether it is drawn in curves, which pass through the middle of each edge.
  bool rounded = false;
};

[[nodiscard]] constexpr EdgeStyle edge_style(EdgeLook look) {
  switch (look) {
    case EdgeLook::road:
      return {.color = {0xc9, 0xab, 0x78}, .width = 0.16F, .widest = 0.16F, .rounded = true};
    case EdgeLook::wall:
      return {.color = {0xb4, 0xb0, 0xa6}, .width = 0.15F, .widest = 0.15F, .height = 0.3F};
    case EdgeLook::fence:
      return {.color = {0x8a, 0x62, 0x3c}, .width = 0.05F, .widest = 0.05F, .height = 0.14F};
    case EdgeLook::river:
      return {.color = {0x3f, 0x8f, 0xc4}, .width = 0.12F, .widest = 0.28F, .rounded = true};
    case EdgeLook::line:
    case EdgeLook::none: break;
  }
  return {.color = {0x30, 0x2c, 0x2a}, .width = 0.07F, .widest = 0.07F};
}

/// A run of edges of one kind. It ends at a junction, a dead end, or the side of the region.
struct EdgeLine {
  /// The centres of cells for links, and their corners for borders.
  std::vector<Point> points{};
  /// One for each point, in cells. They differ only along a `drainage` river.
  std::vector<float> widths{};
  /// Edge `i` lies between point `i` and the next. A link runs from `a` to `b`. A border has `a` on
  /// its left and `b` on its right, as seen on the map.
  std::vector<Edge> edges{};
  /// The last point joins the first, so there are as many edges as points.
  bool closed = false;
  /// Whether it is a `drainage` river. Its points then run downstream.
  bool flows = false;

  friend bool operator==(const EdgeLine&, const EdgeLine&) = default;
};

/// The edges of one kind that have a cell in the region, joined into the longest lines. Lines that
/// meet share a point exactly. They are cut at the region's side, even if the map wraps there.
[[nodiscard]] std::vector<EdgeLine> trace_edges(const WorldView& world, std::string_view kind,
                                                Region region);

/// Where a road crosses a river.
struct Bridge {
  /// On the straight line between the centres of the road's two cells.
  Point position{};
  /// A unit vector along the road, from `road.a` to `road.b`.
  Point direction{};
  /// From bank to bank along the road, in cells.
  float length = 0;
  Edge road{};
  /// The road's kind, as an index into `Recipe::edges()`.
  std::size_t kind = 0;

  friend bool operator==(const Bridge&, const Bridge&) = default;
};

/// The bridges on the roads that have a cell in the region. A road is a link with the look `road`.
/// A river is a border with the look `river` or with `drainage`, or a line of `trace_rivers`.
[[nodiscard]] std::vector<Bridge> find_bridges(const WorldView& world, Region region);

}  // namespace ecotone
