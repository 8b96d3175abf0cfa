// Where a ray meets the surface.
#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/mesh.hpp"
#include "surface/tile_reader.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::surface;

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

/// Two lengths along a path.
struct Segment {
  double start = 0;
  double end = 0;
};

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
void clip(Segment& range, double from, double step, double low, double high) {
  if (step == 0) {
    if (from < low || from > high) range.end = -1;
    return;
  }
  const auto [enters, leaves] = std::minmax({(low - from) / step, (high - from) / step});
  range = {std::max(range.start, enters), std::min(range.end, leaves)};
}

void clip(Segment& range, double from, double step, const Axis& axis) {
  using Coordinate = std::numeric_limits<std::int32_t>;
  const auto first = static_cast<double>(axis.wraps ? Coordinate::min() : axis.first);
  const auto last = static_cast<double>(axis.wraps ? Coordinate::max() : axis.last);
  // The rim lies less than two cells out.
  clip(range, from, step, first - 2, last + 2);
}

bool is_endless(const Axis& axis) { return axis.wraps || axis.last >= limits::map_side; }

/// Cuts the part of a ray that is over the map into segments a few cells wide, nearest first.
///
/// A ray may never leave a wrapped or infinite map, and nothing says how high the ground ahead is.
/// There, a ray longer than `limits::map_side` skips ahead while it is far from the ground, and
/// finally counts as a miss.
class RayWalk {
 public:
  /// Throws for a ray that has no start, direction or length.
  RayWalk(const Layout& layout, const Ray& ray) : path_(path_of(layout, ray)) {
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
    may_skip_ = ray.length > limits::map_side &&
                (is_endless(layout.along()) || is_endless(layout.across()));
    // Rounding cannot make a ray from very far away walk more than the widest map.
    max_segments_ = limits::map_side;
    if (may_skip_) max_segments_ = path_.rise < 0 ? max_endless_segments : unskipped_segments;
  }

  /// Starts where the ray comes over the map.
  [[nodiscard]] const RayPath& path() const { return path_; }
  [[nodiscard]] bool done() const { return start_ > length_ || segments_ == max_segments_; }
  [[nodiscard]] Segment segment() const { return {start_, std::min(start_ + stride_, length_)}; }

  /// `clearance` is how far this segment stayed above or below the surface.
  void advance(double clearance) {
    start_ += stride_;
    ++segments_;
    if (may_skip_ && segments_ >= unskipped_segments && clearance > skip_headroom) {
      start_ += (clearance - skip_headroom) / (cells_per_length_ + std::abs(path_.rise));
    }
  }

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

/// Whether the straight way between two places may pass over a triangle.
bool may_cross(const Triangle& triangle, GridPoint from, GridPoint to) {
  const auto& [a, b, c] = triangle;
  const auto apart = [](std::initializer_list<double> ours, double p, double q) {
    return std::min(ours) > std::max(p, q) + rim_tolerance ||
           std::max(ours) < std::min(p, q) - rim_tolerance;
  };
  const auto side = [&](const LatticeNode& node) {
    return (node.u - from.u) * (to.v - from.v) - (node.v - from.v) * (to.u - from.u);
  };
  return !apart({a.u, b.u, c.u}, from.u, to.u) && !apart({a.v, b.v, c.v}, from.v, to.v) &&
         !apart({side(a), side(b), side(c)}, 0, 0);
}

/// The first distance along a segment at which the path enters a front face over these patches.
std::optional<double> first_hit(TileReader& tiles, const Block& patches, RayPath path,
                                Segment segment, bool stops_at_water) {
  const double start = segment.start;
  const double end = segment.end;
  path.from = {path.from.u - static_cast<double>(patches.u),
               path.from.v - static_cast<double>(patches.v)};
  std::optional<double> nearest;
  const auto test = [&](const Triangle& triangle) {
    const auto clearance = [&](double t) {
      return path.height_at(t) - height_at(triangle, barycentric_at(triangle, path.place_at(t)));
    };
    const double before = clearance(start);
    const double after = clearance(end);
    if (before < -tolerance || after > tolerance || before <= after) return;
    const double t = start + (end - start) * before / (before - after);
    if (inside(barycentric_at(triangle, path.place_at(t))))
      nearest = std::min(t, nearest.value_or(t));
  };
  const GridPoint from = path.place_at(start);
  const GridPoint to = path.place_at(end);
  for (int row = 0; row < patches.height; ++row) {
    for (int column = 0; column < patches.width; ++column) {
      // No triangle of a patch leaves this box. Rows of hexes lean by half a cell.
      const auto corner = [&](float u, float v) {
        return LatticeNode{static_cast<float>(column) + u, static_cast<float>(row) + v};
      };
      if (!may_cross({corner(0, 0), corner(1.5F, 0), corner(0, 1)}, from, to) &&
          !may_cross({corner(1.5F, 1), corner(1.5F, 0), corner(0, 1)}, from, to))
        continue;

      const SurfaceTile& tile = tiles.tile_at(patches.u + column, patches.v + row);
      const auto u = static_cast<int>(patches.u + column - tile.patches().u);
      const auto v = static_cast<int>(patches.v + row - tile.patches().v);
      using Node = const LatticeNode&;
      const auto placed = [&](Node a, Node b, Node c) {
        Triangle triangle{a, b, c};
        for (LatticeNode& node : triangle) {
          node.u += static_cast<float>(column - u);
          node.v += static_cast<float>(row - v);
        }
        return triangle;
      };
      tile.for_each_ground_triangle(
          u, v, [&](Node a, Node b, Node c) { return may_cross(placed(a, b, c), from, to); },
          [&](Node a, Node b, Node c, bool) { test(placed(a, b, c)); });
      if (!stops_at_water) continue;
      tile.for_each_water_triangle(
          u, v, [&](const Triangle& water) { test(placed(water[0], water[1], water[2])); });
    }
  }
  return nearest;
}

}  // namespace

std::optional<SurfacePoint> pick(const WorldView& world, const Ray& ray) {
  const StandardFloats floats;
  TileReader tiles(world);
  const Layout& layout = tiles.layout();
  for (RayWalk walk(layout, ray); !walk.done();) {
    const RayPath& path = walk.path();
    const auto [start, end] = walk.segment();
    double clearance = 0;
    if (const auto patches = layout.patches_between(path.place_at(start), path.place_at(end))) {
      const Cells cells(tiles.world(), layout, *patches);
      const auto [low, high] = std::minmax({path.height_at(start), path.height_at(end)});
      clearance = std::max(low - cells.ceiling(), cells.floor() - high);
      if (clearance <= 0) {
        if (const auto t = first_hit(tiles, *patches, path, {start, end}, ray.stops_at_water))
          return tiles.surface_at(layout.point(path.place_at(*t)));
      }
    }
    walk.advance(clearance);
  }
  return std::nullopt;
}

}  // namespace ecotone
