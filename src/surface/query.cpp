#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "base/float_mode.hpp"
#include "ecotone/mesh.hpp"
#include "surface/lattice.hpp"
#include "surface/ray_walk.hpp"
#include "surface/water.hpp"

namespace ecotone {
namespace detail::surface {
namespace {

/// Stops points from falling between two triangles through rounding.
constexpr double tolerance = 1e-7;
/// Two billion cells out, rounding can leave a point this far outside its patch.
constexpr double rim_tolerance = 1e-4;
/// Points within a square of this many patches share one lattice.
constexpr int batch_shift = 6;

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

double height_at(const Triangle& triangle, const Barycentric& shares) {
  return triangle[0].height * shares[0] + triangle[1].height * shares[1] +
         triangle[2].height * shares[2];
}

/// Ground and water over a block of patches.
class Surface {
 public:
  explicit Surface(const Cells& cells) : cells_(cells), lattice_(cells) {}

  [[nodiscard]] std::optional<SurfacePoint> at(Point point) const {
    const Layout& layout = cells_.layout();
    const GridPoint place = layout.place(point);
    const auto patch = layout.patch_at(place);
    if (!patch) return std::nullopt;
    const Block& block = cells_.patches();
    const int u = std::clamp(static_cast<int>(patch->u - block.u), 0, block.width - 1);
    const int v = std::clamp(static_cast<int>(patch->v - block.v), 0, block.height - 1);

    std::optional<SurfacePoint> found;
    double deepest = -rim_tolerance;
    lattice_.for_each_triangle(u, v, [&](NodeId a, NodeId b, NodeId c, bool cliff) {
      if (deepest >= 0) return;
      const Triangle triangle = ground(a, b, c);
      const Barycentric shares = barycentric_at(triangle, local(place));
      if (std::ranges::min(shares) <= deepest) return;
      deepest = std::ranges::min(shares);
      found = {.at = point,
               .height = static_cast<float>(height_at(triangle, shares)),
               .normal = layout.unswapped(normal_at({a, b, c}, shares, cliff)),
               .cliff = cliff,
               .cell = layout.cell_at(place)};
    });
    if (!found) return std::nullopt;
    for_each_water_triangle(cells_, u, v, [&](auto a, auto b, auto c) {
      const Triangle triangle = water(a, b, c);
      const Barycentric shares = barycentric_at(triangle, local(place));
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
    for (int v = 0; v < cells_.patches().height; ++v) {
      for (int u = 0; u < cells_.patches().width; ++u) {
        lattice_.for_each_triangle(
            u, v, [&](NodeId a, NodeId b, NodeId c, bool) { test(ground(a, b, c)); });
        if (!stops_at_water) continue;
        for_each_water_triangle(cells_, u, v,
                                [&](auto a, auto b, auto c) { test(water(a, b, c)); });
      }
    }
    return nearest;
  }

 private:
  using At = std::array<int, 2>;

  [[nodiscard]] GridPoint local(GridPoint place) const {
    return {place.u - static_cast<double>(cells_.patches().u),
            place.v - static_cast<double>(cells_.patches().v)};
  }
  [[nodiscard]] Triangle ground(NodeId a, NodeId b, NodeId c) const {
    return {lattice_.node(a), lattice_.node(b), lattice_.node(c)};
  }
  [[nodiscard]] Triangle water(At a, At b, At c) const {
    return {water_node(cells_, a[0], a[1]), water_node(cells_, b[0], b[1]),
            water_node(cells_, c[0], c[1])};
  }
  [[nodiscard]] Vec3 normal_at(std::array<NodeId, 3> ids, const Barycentric& shares,
                               bool cliff) const {
    Vec3 sum;
    for (std::size_t k = 0; k < ids.size(); ++k) {
      const Vec3 normal = lattice_.normal(ids[k], cliff);
      const auto share = static_cast<float>(shares[k]);
      sum = {sum.x + normal.x * share, sum.y + normal.y * share, sum.z + normal.z * share};
    }
    const float length = std::sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z);
    return {sum.x / length, sum.y / length, sum.z / length};
  }

  const Cells& cells_;
  Lattice lattice_;
};

Block joined(const Block& a, const Block& b) {
  const std::int64_t u = std::min(a.u, b.u);
  const std::int64_t v = std::min(a.v, b.v);
  return {u, v, static_cast<int>(std::max(a.u + a.width, b.u + b.width) - u),
          static_cast<int>(std::max(a.v + a.height, b.v + b.height) - v)};
}

}  // namespace
}  // namespace detail::surface

std::optional<SurfacePoint> surface_at(const WorldView& world, Point at) {
  return surface_at(world, std::span(&at, 1)).front();
}

std::vector<std::optional<SurfacePoint>> surface_at(const WorldView& world,
                                                    std::span<const Point> points) {
  using namespace detail::surface;
  const detail::StandardFloats floats;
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
    const Cells cells(moment, layout, batch.patches);
    const Surface surface(cells);
    for (const std::size_t k : batch.points) found[k] = surface.at(points[k]);
  }
  return found;
}

std::optional<SurfacePoint> pick(const WorldView& world, const Ray& ray) {
  using namespace detail::surface;
  const detail::StandardFloats floats;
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
        const Surface surface(cells);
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
