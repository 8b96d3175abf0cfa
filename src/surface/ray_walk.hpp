#pragma once

#include "surface/layout.hpp"

namespace ecotone::detail::surface {

/// A ray in grid units and heights. Lengths along it are in cells.
struct RayPath {
  GridPoint from;
  double height = 0;
  GridPoint step;
  double rise = 0;

  [[nodiscard]] GridPoint place_at(double t) const {
    return {from.u + step.u * t, from.v + step.v * t};
  }
  [[nodiscard]] double height_at(double t) const { return height + rise * t; }
};

/// Cuts the part of a ray that is over the map into segments a few cells wide, nearest first.
///
/// A ray may never leave a wrapped or infinite map, and nothing says how high the ground ahead is.
/// There, a ray longer than `limits::map_side` skips ahead while it is far from the ground, and
/// finally counts as a miss.
class RayWalk {
 public:
  /// Two lengths along the path.
  struct Segment {
    double start = 0;
    double end = 0;
  };

  /// Throws for a ray that has no start, direction or length.
  RayWalk(const Layout& layout, const Ray& ray);

  /// Starts where the ray comes over the map.
  [[nodiscard]] const RayPath& path() const { return path_; }
  [[nodiscard]] bool done() const { return start_ > length_ || segments_ == max_segments_; }
  [[nodiscard]] Segment segment() const { return {start_, std::min(start_ + stride_, length_)}; }
  /// `clearance` is how far this segment stayed above or below the surface.
  void advance(double clearance);

 private:
  RayPath path_;
  double length_ = 0;
  /// Columns or rows crossed in a length of 1.
  double cells_per_length_ = 0;
  double stride_ = 0;
  bool may_skip_ = false;
  int max_segments_ = 0;
  double start_ = 0;
  int segments_ = 0;
};

}  // namespace ecotone::detail::surface
