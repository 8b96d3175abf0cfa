#include "surface/ray_walk.hpp"

#include <cmath>
#include <limits>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "surface/cliffs.hpp"

namespace ecotone::detail::surface {
namespace {

/// How many cells of ground a ray is tested against at a time.
constexpr double segment_cells = 6;
/// Curves between cells overshoot by less than the heights' whole range.
constexpr double surface_bound = 3.0 * greatest_height;

// These three are for rays that may never leave the map. `docs/meshes.md` states them.
/// About 1,200 cells, in which nothing is skipped. A ray that does not descend ends there.
constexpr int unskipped_segments = 200;
/// About 3,000 cells, not counting what is skipped.
constexpr int max_endless_segments = 500;
/// A skip assumes that the ground rises no more than this, plus one cell for each cell skipped.
constexpr double skip_headroom = 128;

RayPath path_of(const Layout& layout, const Ray& ray) {
  const double x = ray.direction.x;
  const double y = ray.direction.y;
  const double z = ray.direction.z;
  const double length = std::sqrt(x * x + y * y + z * z);
  if (length == 0 || !std::isfinite(length + ray.from.x + ray.from.y + ray.height)) {
    fail(ErrorKind::argument, "a ray needs a finite start and a direction that is not zero");
  }
  if (std::isnan(ray.length) || ray.length < 0) {
    fail(ErrorKind::argument, "a ray's length must be 0 or more, not {}", ray.length);
  }
  return {layout.place(ray.from), ray.height, layout.place({x / length, z / length}), y / length};
}

/// Narrows a range of lengths to where one of the ray's coordinates is between two values.
void clip(RayWalk::Segment& range, double from, double step, double low, double high) {
  if (step == 0) {
    if (from < low || from > high) range.end = -1;
    return;
  }
  const auto [enters, leaves] = std::minmax({(low - from) / step, (high - from) / step});
  range = {std::max(range.start, enters), std::min(range.end, leaves)};
}

void clip(RayWalk::Segment& range, double from, double step, const Axis& axis) {
  using Coordinate = std::numeric_limits<std::int32_t>;
  const auto first = static_cast<double>(axis.wraps ? Coordinate::min() : axis.first);
  const auto last = static_cast<double>(axis.wraps ? Coordinate::max() : axis.last);
  // The rim lies less than two cells out.
  clip(range, from, step, first - 2, last + 2);
}

bool is_endless(const Axis& axis) { return axis.wraps || axis.last >= limits::map_side; }

}  // namespace

RayWalk::RayWalk(const Layout& layout, const Ray& ray) : path_(path_of(layout, ray)) {
  Segment range{0, ray.length};
  clip(range, path_.from.u, path_.step.u, layout.along());
  clip(range, path_.from.v, path_.step.v, layout.across());
  clip(range, path_.height, path_.rise, -surface_bound, surface_bound);
  if (range.start > range.end || !std::isfinite(range.start)) return;

  path_.from = path_.place_at(range.start);
  path_.height = path_.height_at(range.start);
  length_ = range.end - range.start;
  cells_per_length_ = std::max(std::abs(path_.step.u), std::abs(path_.step.v));
  // No stretch of a vertical ray is longer than the range of heights.
  stride_ = segment_cells / std::max(cells_per_length_, 1 / surface_bound);
  may_skip_ =
      ray.length > limits::map_side && (is_endless(layout.along()) || is_endless(layout.across()));
  // Rounding cannot make a ray from very far away walk more than the widest map.
  max_segments_ = limits::map_side;
  if (may_skip_) max_segments_ = path_.rise < 0 ? max_endless_segments : unskipped_segments;
}

void RayWalk::advance(double clearance) {
  start_ += stride_;
  ++segments_;
  if (may_skip_ && segments_ >= unskipped_segments && clearance > skip_headroom) {
    start_ += (clearance - skip_headroom) / (cells_per_length_ + std::abs(path_.rise));
  }
}

}  // namespace ecotone::detail::surface
