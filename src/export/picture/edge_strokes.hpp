#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "ecotone/edges.hpp"
#include "export/picture/layout.hpp"

/// The lines of `trace_edges` as straight pieces, in pixels.
namespace ecotone::detail::exporting::picture {

struct Stroke {
  Vec from;
  Vec to;
  float radius = 0;
};

/// One kind of edge under a window.
struct EdgeStrokes {
  EdgeLook look = EdgeLook::line;
  Color color{};
  /// One for each edge, or several where the look is rounded.
  std::vector<Stroke> strokes{};
  /// Where lines end or meet.
  std::vector<Vec> ends{};
};

/// Every kind that is drawn, in written order.
[[nodiscard]] std::vector<EdgeStrokes> read_edge_strokes(const WorldView& world,
                                                         const Layout& layout,
                                                         const Window& window);

/// Finds the stroke that is nearest to a point, if it is within about half a cell.
class StrokeIndex {
 public:
  explicit StrokeIndex(float pixels_per_cell) : side_(1.5F * pixels_per_cell) {}

  /// Keeps pointers to the strokes.
  void add(std::span<const Stroke> strokes);
  /// Null if there is none.
  [[nodiscard]] const Stroke* nearest(Vec point) const;

 private:
  using Square = std::pair<int, int>;

  [[nodiscard]] Square square_of(Vec point) const;

  float side_;
  /// Sorted by the square that holds each stroke's middle.
  std::vector<std::pair<Square, const Stroke*>> strokes_;
};

/// Negative inside the stroke.
inline float distance_to(const Stroke& stroke, Vec point) {
  return distance_to_segment(point, stroke.from, stroke.to) - stroke.radius;
}

}  // namespace ecotone::detail::exporting::picture
