#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "surface/lattice.hpp"

namespace ecotone::detail::surface {

/// The water's surface over a cell's centre. In a dry cell next to water, the surface continues
/// under the ground. Nothing for a cell further from water.
[[nodiscard]] std::optional<float> water_height(const Cells& cells, int u, int v);
/// At `water_height`, or else on the ground.
[[nodiscard]] LatticeNode water_node(const Cells& cells, int u, int v);

/// Calls `visit(a, b, c)` with the cells of each of a patch's two triangles that touches a cell for
/// which `is_wet(u, v)` holds, counter-clockwise from above.
template <class IsWet, class Visit>
void for_each_water_triangle(const Cells& cells, int u, int v, IsWet is_wet, Visit visit) {
  using At = std::array<int, 2>;
  const auto visit_if_wet = [&](At p, At q, At r) {
    const auto wet = [&](At cell) { return is_wet(cell[0], cell[1]); };
    // On squares the ground may dip below the water past the diagonal.
    const bool square_patch_wet = !cells.layout().hex() && (wet({u, v}) || wet({u + 1, v + 1}));
    if (wet(p) || wet(q) || wet(r) || square_patch_wet) visit(p, q, r);
  };
  const At a{u, v};
  const At b{u + 1, v};
  const At c{u, v + 1};
  const At d{u + 1, v + 1};
  const bool falling = cells.layout().hex() && cells.odd_row(v);
  visit_if_wet(a, c, falling ? d : b);
  visit_if_wet(b, falling ? a : c, d);
}

template <class Visit>
void for_each_water_triangle(const Cells& cells, int u, int v, Visit visit) {
  for_each_water_triangle(cells, u, v, [&](int i, int j) { return cells.at(i, j).wet(); }, visit);
}

/// The water of `region`, whose patches `cells` must hold, around the cells for which
/// `is_wet(u, v)` holds. Calls `height_of(u, v)` once for each vertex, in order.
template <class IsWet, class HeightOf>
[[nodiscard]] WaterMesh triangulate_water(const Cells& cells, Region region, bool clockwise,
                                          IsWet is_wet, HeightOf height_of) {
  const Layout& layout = cells.layout();
  const Block& patches = cells.patches();
  const GridPoint origin = origin_of(layout, region);
  const MeshSpace space(layout, patches, origin);

  WaterMesh mesh{.origin = layout.point(origin)};
  constexpr auto unused = std::numeric_limits<std::uint32_t>::max();
  const auto corners_per_row = static_cast<std::size_t>(patches.width) + 1;
  std::vector<std::uint32_t> indices(corners_per_row * (patches.height + 1), unused);
  const auto add_corner = [&](std::array<int, 2> corner) {
    const auto [u, v] = corner;
    std::uint32_t& index = indices[v * corners_per_row + u];
    if (index == unused) {
      index = static_cast<std::uint32_t>(mesh.positions.size());
      const GroundCell& cell = cells.at(u, v);
      const float height = height_of(u, v);
      mesh.positions.push_back(space.position(cell.u, cell.v, height));
      mesh.depths.push_back(height - cell.height);
    }
    mesh.indices.push_back(index);
  };
  const bool reversed = clockwise != layout.swapped();
  for (int v = 0; v < patches.height; ++v) {
    for (int u = 0; u < patches.width; ++u) {
      for_each_water_triangle(cells, u, v, is_wet, [&](auto a, auto b, auto c) {
        for (const auto& corner : {a, reversed ? c : b, reversed ? b : c}) add_corner(corner);
      });
    }
  }
  return mesh;
}

}  // namespace ecotone::detail::surface
