#include "surface/surface_tile.hpp"

#include <cmath>
#include <functional>
#include <limits>

#include "base/prefetch.hpp"

namespace ecotone::detail::surface {
namespace {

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

bool in_box(const LatticeNode& a, const LatticeNode& b, const LatticeNode& c, GridPoint place) {
  const auto within = [](float p, float q, float r, double at) {
    return std::min(p, std::min(q, r)) <= at + rim_tolerance &&
           std::max(p, std::max(q, r)) >= at - rim_tolerance;
  };
  return within(a.v, b.v, c.v, place.v) && within(a.u, b.u, c.u, place.u);
}

/// Finds the triangle that a place lies deepest in, and stops at the first that it is inside.
class TriangleSearch {
 public:
  explicit TriangleSearch(GridPoint place) : place_(place) {}

  /// Whether a triangle is worth an `offer`.
  bool operator()(const LatticeNode& a, const LatticeNode& b, const LatticeNode& c) const {
    return deepest_ < 0 && in_box(a, b, c, place_) &&
           distance_inside({a, b, c}, place_) > -rim_tolerance;
  }
  /// Whether it is the best so far.
  bool offer(const Triangle& triangle) {
    const double depth = distance_inside(triangle, place_);
    return depth > std::exchange(deepest_, std::max(deepest_, depth));
  }

 private:
  GridPoint place_;
  double deepest_ = -std::numeric_limits<double>::max();
};

}  // namespace

SurfaceTile::SurfaceTile(const WorldView& world, Cells cells, std::span<const RiverSegment> rivers,
                         std::uint64_t signature)
    : patches_(cells.patches()),
      odd_shift_(cells.layout().hex() ? 0.5F : 0),
      lattice_(cells),
      cells_(std::move(cells)),
      detail_(world, cells_, lattice_, rivers),
      signature_(signature) {
  for (int v = 0; v < patches_.height; ++v) {
    for (int u = 0; u < patches_.width; ++u) {
      const bool wet = cells_.at(u, v).wet() || cells_.at(u + 1, v).wet() ||
                       cells_.at(u, v + 1).wet() || cells_.at(u + 1, v + 1).wet();
      const bool regular = lattice_.is_regular(u, v, static_cast<float>(u) + shift_of(v),
                                               shift_of(v + 1) - shift_of(v));
      regular_[v] |= static_cast<std::uint16_t>(int{regular} << u);
      detailed_[v] |= static_cast<std::uint16_t>(int{detail_.reaches(u, v)} << u);
      wet_[v] |= static_cast<std::uint16_t>(int{wet} << u);
    }
  }
}

void SurfaceTile::prefetch() const {
  constexpr std::size_t line = 64;
  const auto* end = reinterpret_cast<const std::byte*>(&cells_);
  for (const auto* at = reinterpret_cast<const std::byte*>(this); at < end; at += line)
    prefetch_address(at);
}

void SurfaceTile::prefetch(const Spot& spot) const {
  const auto u = static_cast<int>(spot.u - patches_.u);
  const auto v = static_cast<int>(spot.v - patches_.v);
  const bool detailed = (detailed_[v] >> u & 1) != 0;
  lattice_.prefetch(u, v, quads_near(local(spot)), detailed);
  if (detailed) detail_.prefetch(u, v);
  if ((wet_[v] >> u & 1) == 0) return;
  for (int row = v - 1; row <= v + 2; ++row) prefetch_address(&cells_.at(u, row));
}

std::optional<SurfacePoint> SurfaceTile::at(Point point, const Spot& spot) const {
  const Layout& layout = cells_.layout();
  const Spot here = local(spot);
  std::optional<SurfacePoint> found;
  TriangleSearch search(here.place);
  for_each_ground_triangle(
      static_cast<int>(here.u), static_cast<int>(here.v), std::cref(search),
      [&](const auto& a, const auto& b, const auto& c, bool cliff) {
        const Triangle triangle{a, b, c};
        if (!search.offer(triangle)) return;
        const Barycentric shares = barycentric_at(triangle, here.place);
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
                 .cell = layout.cell_at(spot.place),
                 .rock = mix([](auto& at) { return at.rock; }),
                 .peak = mix([](auto& at) { return at.peak; })};
      },
      quads_near(here));
  if (found) found->water = water_over(here, found->height);
  return found;
}

std::optional<float> SurfaceTile::height(const Spot& spot, bool on_water) const {
  const Spot here = local(spot);
  const auto u = static_cast<int>(here.u);
  const auto v = static_cast<int>(here.v);
  std::optional<float> found;
  TriangleSearch search(here.place);
  const auto visit = [&](const LatticeNode& a, const LatticeNode& b, const LatticeNode& c, bool) {
    const Triangle triangle{a, b, c};
    if (search.offer(triangle))
      found = static_cast<float>(height_at(triangle, barycentric_at(triangle, here.place)));
  };
  if ((detailed_[v] >> u & 1) != 0) {
    for_each_ground_triangle(u, v, std::cref(search), visit, quads_near(here));
  } else {
    // Plain ground is the lattice itself.
    lattice_.for_each_triangle(
        u, v,
        [&](NodeId a, NodeId b, NodeId c, bool cliff) {
          if (search(lattice_.node(a), lattice_.node(b), lattice_.node(c)))
            visit(lattice_.node(a), lattice_.node(b), lattice_.node(c), cliff);
        },
        quads_near(here));
  }
  return found && on_water ? water_over(here, *found).value_or(*found) : found;
}

Spot SurfaceTile::local(const Spot& spot) const {
  return {{spot.place.u - static_cast<double>(patches().u),
           spot.place.v - static_cast<double>(patches().v)},
          spot.u - patches().u,
          spot.v - patches().v};
}

Lattice::Quads SurfaceTile::quads_near(const Spot& here) const {
  if ((regular_[here.v] >> here.u & 1) == 0) return Lattice::all_quads;
  const double t = here.place.v - static_cast<double>(here.v);
  const double s = here.place.u - static_cast<double>(here.u) - shift_of(here.v) * (1 - t) -
                   shift_of(here.v + 1) * t;
  const auto quad = [](double share) {
    return int{share > Lattice::third} + int{share > 1 - Lattice::third};
  };
  // Far more than any triangle's tolerance.
  constexpr double margin = 20 * rim_tolerance;
  return {quad(s - margin), quad(s + margin), quad(t - margin), quad(t + margin)};
}

std::optional<float> SurfaceTile::water_over(const Spot& here, float ground) const {
  std::optional<float> water;
  if ((wet_[here.v] >> here.u & 1) == 0) return water;
  for_each_water_triangle(static_cast<int>(here.u), static_cast<int>(here.v),
                          [&](const Triangle& triangle) {
                            const Barycentric shares = barycentric_at(triangle, here.place);
                            const auto level = static_cast<float>(height_at(triangle, shares));
                            if (inside(shares) && level > ground) water = level;
                          });
  return water;
}

}  // namespace ecotone::detail::surface
