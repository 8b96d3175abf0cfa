#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "surface/detail.hpp"
#include "surface/water.hpp"

namespace ecotone::detail::surface {

/// Stops points from falling between two triangles through rounding.
inline constexpr double tolerance = 1e-7;
/// Two billion cells out, rounding can leave a point this far outside its patch.
inline constexpr double rim_tolerance = 1e-4;

using Triangle = std::array<LatticeNode, 3>;
using Barycentric = std::array<double, 3>;

/// The barycentric coordinates of a point, seen from above.
[[nodiscard]] inline Barycentric barycentric_at(const Triangle& triangle, GridPoint place) {
  const auto& [a, b, c] = triangle;
  const double area = double{b.u - a.u} * (c.v - a.v) - double{b.v - a.v} * (c.u - a.u);
  const double of_b = ((place.u - a.u) * (c.v - a.v) - (place.v - a.v) * (c.u - a.u)) / area;
  const double of_c = ((place.v - a.v) * (b.u - a.u) - (place.u - a.u) * (b.v - a.v)) / area;
  return {1 - of_b - of_c, of_b, of_c};
}

[[nodiscard]] inline bool inside(const Barycentric& shares) {
  return std::ranges::min(shares) >= -tolerance;
}

[[nodiscard]] inline double height_at(const Triangle& triangle, const Barycentric& shares) {
  return triangle[0].height * shares[0] + triangle[1].height * shares[1] +
         triangle[2].height * shares[2];
}

/// A point in grid units, and the patch that it lies in.
struct Spot {
  GridPoint place;
  std::int64_t u = 0;
  std::int64_t v = 0;

  /// Nothing past the rim of the map.
  [[nodiscard]] static std::optional<Spot> of(const Layout& layout, Point point) {
    const GridPoint place = layout.place(point);
    const std::optional<Block> patch = layout.patch_at(place);
    return patch ? std::optional(Spot{place, patch->u, patch->v}) : std::nullopt;
  }
};

/// Ground and water over a block of patches, ready for queries. It never changes.
class SurfaceTile {
 public:
  /// A tile is this many patches a side, unless the map's rim cuts it short.
  static constexpr int shift = 4;
  static constexpr int side = 1 << shift;

  SurfaceTile(const WorldView& world, Cells cells, std::span<const RiverSegment> rivers,
              std::uint64_t signature);
  SurfaceTile(const SurfaceTile&) = delete;
  SurfaceTile& operator=(const SurfaceTile&) = delete;
  ~SurfaceTile() = default;

  [[nodiscard]] const Block& patches() const { return patches_; }
  /// A hash of all that decides its shape.
  [[nodiscard]] std::uint64_t signature() const { return signature_; }
  [[nodiscard]] std::size_t bytes() const {
    return sizeof(*this) + cells_.bytes() + lattice_.bytes() + detail_.bytes();
  }

  /// Starts to load the members that most queries read into the processor's cache.
  void prefetch() const;
  /// The same for what the two below will read. The spot's patch must be one of this tile's.
  void prefetch(const Spot& spot) const;
  [[nodiscard]] std::optional<SurfacePoint> at(Point point, const Spot& spot) const;
  /// The same as the `height` of that, or its `water`, in less time.
  [[nodiscard]] std::optional<float> height(const Spot& spot, bool on_water) const;

  /// Calls `visit(a, b, c, cliff)` for those of a patch's finest triangles that are `wanted(a, b,
  /// c)`. Both the patch and the corners are measured from the tile's first patch.
  template <class Wanted, class Visit>
  void for_each_ground_triangle(int u, int v, Wanted wanted, Visit visit,
                                Lattice::Quads quads = Lattice::all_quads) const {
    using Corner = const GroundVertex&;
    lattice_.for_each_triangle(
        u, v,
        [&](NodeId a, NodeId b, NodeId c, bool cliff) {
          if (!wanted(lattice_.node(a), lattice_.node(b), lattice_.node(c))) return;
          const std::array corners{detail_.vertex(a, cliff), detail_.vertex(b, cliff),
                                   detail_.vertex(c, cliff)};
          if (!detail_.reaches(u, v)) return visit(corners[0], corners[1], corners[2], cliff);
          refine(
              corners, [&](Corner p, Corner q, int) { return detail_.split(p, q); }, wanted,
              [&](Corner p, Corner q, Corner r) { visit(p, q, r, cliff); });
        },
        quads);
  }

  /// Calls `visit(triangle)` for the water over a patch.
  template <class Visit>
  void for_each_water_triangle(int u, int v, Visit visit) const {
    surface::for_each_water_triangle(cells_, u, v, [&](auto a, auto b, auto c) {
      visit(Triangle{water_node(cells_, a[0], a[1]), water_node(cells_, b[0], b[1]),
                     water_node(cells_, c[0], c[1])});
    });
  }

 private:
  /// The same, measured from the first patch.
  [[nodiscard]] Spot local(const Spot& spot) const;
  /// Those that it may lie in or beside.
  [[nodiscard]] Lattice::Quads quads_near(const Spot& here) const;
  /// How far a row's cells lie beside those of an even one.
  [[nodiscard]] float shift_of(std::int64_t row) const {
    return ((patches_.v + row) & 1) != 0 ? odd_shift_ : 0;
  }
  [[nodiscard]] std::optional<float> water_over(const Spot& here, float ground) const;

  // Most queries read only these, and a few of the lattice's nodes.
  Block patches_;
  float odd_shift_;
  /// For each row, a bit for each patch that is regular, has detail, or may have water.
  std::array<std::uint16_t, side> regular_{};
  std::array<std::uint16_t, side> detailed_{};
  std::array<std::uint16_t, side> wet_{};
  Lattice lattice_;
  Cells cells_;
  Detail detail_;
  std::uint64_t signature_;
};

}  // namespace ecotone::detail::surface
