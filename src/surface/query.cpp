#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/mesh.hpp"
#include "surface/detail.hpp"
#include "surface/water.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::surface;

namespace {

/// Stops points from falling between two triangles through rounding.
constexpr double tolerance = 1e-7;
/// Two billion cells out, rounding can leave a point this far outside its patch.
constexpr double rim_tolerance = 1e-4;
/// Points within a square of this many patches share one lattice.
constexpr int batch_shift = 6;
/// The lattice of one patch takes about as long to build as this many patches of a large one.
constexpr std::size_t lone_patch_cost = 16;
/// The same for reading the cells and rivers of one patch from the world.
constexpr std::size_t lone_read_cost = 48;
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

using Triangle = std::array<LatticeNode, 3>;
using Barycentric = std::array<double, 3>;

/// The barycentric coordinates of a point, seen from above.
Barycentric barycentric_at(const Triangle& triangle, GridPoint place) {
  const auto& [a, b, c] = triangle;
  const double area = double{b.u - a.u} * (c.v - a.v) - double{b.v - a.v} * (c.u - a.u);
  const double of_b = ((place.u - a.u) * (c.v - a.v) - (place.v - a.v) * (c.u - a.u)) / area;
  const double of_c = ((place.v - a.v) * (b.u - a.u) - (place.u - a.u) * (b.v - a.v)) / area;
  return {1 - of_b - of_c, of_b, of_c};
}

bool inside(const Barycentric& shares) { return std::ranges::min(shares) >= -tolerance; }

/// About how far a point is from the triangle's nearest side; negative outside it.
double distance_inside(const Triangle& triangle, GridPoint place) {
  double least = std::numeric_limits<double>::max();
  for (std::size_t k = 0; k < triangle.size(); ++k) {
    const LatticeNode& from = triangle[k];
    const double du = triangle[(k + 1) % 3].u - from.u;
    const double dv = triangle[(k + 1) % 3].v - from.v;
    least = std::min(
        least, ((place.u - from.u) * dv - (place.v - from.v) * du) / (std::abs(du) + std::abs(dv)));
  }
  return least;
}

double height_at(const Triangle& triangle, const Barycentric& shares) {
  return triangle[0].height * shares[0] + triangle[1].height * shares[1] +
         triangle[2].height * shares[2];
}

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

/// Ground and water over a block of patches.
class Surface {
 public:
  Surface(const WorldView& world, const Cells& cells, std::span<const RiverSegment> rivers)
      : cells_(cells), lattice_(cells), detail_(world, cells, lattice_, rivers) {}

  [[nodiscard]] std::optional<SurfacePoint> at(Point point) const {
    const Layout& layout = cells_.layout();
    const GridPoint place = layout.place(point);
    const auto patch = layout.patch_at(place);
    if (!patch) return std::nullopt;
    const Block& block = cells_.patches();
    const int u = std::clamp(static_cast<int>(patch->u - block.u), 0, block.width - 1);
    const int v = std::clamp(static_cast<int>(patch->v - block.v), 0, block.height - 1);

    std::optional<SurfacePoint> found;
    double deepest = -std::numeric_limits<double>::max();
    const GridPoint here = local(place);
    const auto near = [&](const Triangle& triangle) {
      return deepest < 0 && may_cross(triangle, here, here) &&
             distance_inside(triangle, here) > -rim_tolerance;
    };
    for_each_ground_triangle(
        u, v, near, [&](const auto& a, const auto& b, const auto& c, bool cliff) {
          const Triangle triangle{a, b, c};
          const double depth = distance_inside(triangle, here);
          if (depth <= deepest) return;
          deepest = depth;
          const Barycentric shares = barycentric_at(triangle, here);
          const auto mix = [&](auto value) {
            return static_cast<float>(value(a) * shares[0] + value(b) * shares[1] +
                                      value(c) * shares[2]);
          };
          const Vec3 normal{mix([](auto& at) { return at.normal.x; }),
                            mix([](auto& at) { return at.normal.y; }),
                            mix([](auto& at) { return at.normal.z; })};
          found = {.at = point,
                   .height = static_cast<float>(height_at(triangle, shares)),
                   .normal = layout.unswapped(unit_vector(normal)),
                   .cliff = cliff,
                   .cell = layout.cell_at(place),
                   .rock = mix([](auto& at) { return at.rock; }),
                   .peak = mix([](auto& at) { return at.peak; })};
        });
    if (!found) return std::nullopt;
    for_each_water_triangle(cells_, u, v, [&](auto a, auto b, auto c) {
      const Triangle triangle = water(a, b, c);
      const Barycentric shares = barycentric_at(triangle, here);
      const auto level = static_cast<float>(height_at(triangle, shares));
      if (inside(shares) && level > found->height) found->water = level;
    });
    return found;
  }

  /// The first distance along the path, from `start` to `end`, at which it enters a front face.
  [[nodiscard]] std::optional<double> first_hit(RayPath path, double start, double end,
                                                bool stops_at_water) const {
    path.from = local(path.from);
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
    const auto under_path = [&](const Triangle& triangle) {
      return may_cross(triangle, path.place_at(start), path.place_at(end));
    };
    for (int v = 0; v < cells_.patches().height; ++v) {
      for (int u = 0; u < cells_.patches().width; ++u) {
        for_each_ground_triangle(
            u, v, under_path,
            [&](const auto& a, const auto& b, const auto& c, bool) { test({a, b, c}); });
        if (!stops_at_water) continue;
        for_each_water_triangle(cells_, u, v,
                                [&](auto a, auto b, auto c) { test(water(a, b, c)); });
      }
    }
    return nearest;
  }

 private:
  using At = std::array<int, 2>;

  /// Calls `visit(a, b, c, cliff)` for those of a patch's finest triangles that are `wanted`.
  template <class Wanted, class Visit>
  void for_each_ground_triangle(int u, int v, Wanted wanted, Visit visit) const {
    using Corner = const GroundVertex&;
    lattice_.for_each_triangle(u, v, [&](NodeId a, NodeId b, NodeId c, bool cliff) {
      if (!wanted({lattice_.node(a), lattice_.node(b), lattice_.node(c)})) return;
      const std::array corners{detail_.vertex(a, cliff), detail_.vertex(b, cliff),
                               detail_.vertex(c, cliff)};
      if (!detail_.reaches(u, v)) return visit(corners[0], corners[1], corners[2], cliff);
      refine(
          corners, [&](Corner p, Corner q, int) { return detail_.split(p, q); },
          [&](Corner p, Corner q, Corner r) { return wanted({p, q, r}); },
          [&](Corner p, Corner q, Corner r) { visit(p, q, r, cliff); });
    });
  }

  [[nodiscard]] GridPoint local(GridPoint place) const {
    return {place.u - static_cast<double>(cells_.patches().u),
            place.v - static_cast<double>(cells_.patches().v)};
  }
  [[nodiscard]] Triangle water(At a, At b, At c) const {
    return {water_node(cells_, a[0], a[1]), water_node(cells_, b[0], b[1]),
            water_node(cells_, c[0], c[1])};
  }

  const Cells& cells_;
  Lattice lattice_;
  Detail detail_;
};

Block joined(const Block& a, const Block& b) {
  const std::int64_t u = std::min(a.u, b.u);
  const std::int64_t v = std::min(a.v, b.v);
  return {u, v, static_cast<int>(std::max(a.u + a.width, b.u + b.width) - u),
          static_cast<int>(std::max(a.v + a.height, b.v + b.height) - v)};
}

}  // namespace

std::optional<SurfacePoint> surface_at(const WorldView& world, Point at) {
  return surface_at(world, std::span(&at, 1)).front();
}

std::vector<std::optional<SurfacePoint>> surface_at(const WorldView& world,
                                                    std::span<const Point> points) {
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Layout layout(moment.grid());

  struct Batch {
    Block patches;
    std::vector<std::size_t> points{};
  };
  std::map<std::pair<std::int64_t, std::int64_t>, Batch> batches;
  for (std::size_t k = 0; k < points.size(); ++k) {
    const auto patch = layout.patch_at(layout.place(points[k]));
    if (!patch) continue;
    const std::pair key{patch->v >> batch_shift, patch->u >> batch_shift};
    Batch& batch = batches.try_emplace(key, Batch{*patch}).first->second;
    batch.patches = joined(batch.patches, *patch);
    batch.points.push_back(k);
  }

  std::vector<std::optional<SurfacePoint>> found(points.size());
  for (const auto& [key, batch] : batches) {
    const auto area = static_cast<std::size_t>(batch.patches.width) * batch.patches.height;
    if (batch.points.size() * lone_read_cost < area) {
      for (const std::size_t k : batch.points) {
        const Cells under(moment, layout,
                          layout.patch_at(layout.place(points[k])).value_or(batch.patches));
        found[k] = Surface(moment, under, rivers_over(moment, under)).at(points[k]);
      }
      continue;
    }
    const Cells cells(moment, layout, batch.patches);
    const std::vector<RiverSegment> rivers = rivers_over(moment, cells);
    if (batch.points.size() * lone_patch_cost >= area) {
      const Surface surface(moment, cells, rivers);
      for (const std::size_t k : batch.points) found[k] = surface.at(points[k]);
      continue;
    }
    // A scattered army stands on few of the patches.
    for (const std::size_t k : batch.points) {
      const Cells under(cells, layout.patch_at(layout.place(points[k])).value_or(batch.patches));
      found[k] = Surface(moment, under, rivers).at(points[k]);
    }
  }
  return found;
}

std::optional<SurfacePoint> pick(const WorldView& world, const Ray& ray) {
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Layout layout(moment.grid());
  for (RayWalk walk(layout, ray); !walk.done();) {
    const RayPath& path = walk.path();
    const auto [start, end] = walk.segment();
    double clearance = 0;
    if (const auto patches = layout.patches_between(path.place_at(start), path.place_at(end))) {
      const Cells cells(moment, layout, *patches);
      const auto [low, high] = std::minmax({path.height_at(start), path.height_at(end)});
      clearance = std::max(low - cells.ceiling(), cells.floor() - high);
      if (clearance <= 0) {
        const Surface surface(moment, cells, rivers_over(moment, cells));
        if (const auto t = surface.first_hit(path, start, end, ray.stops_at_water)) {
          return surface.at(layout.point(path.place_at(*t)));
        }
      }
    }
    walk.advance(clearance);
  }
  return std::nullopt;
}

}  // namespace ecotone
