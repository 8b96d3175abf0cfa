#pragma once

#include <array>

#include "surface/lattice.hpp"

namespace ecotone::detail::surface {

/// The water's surface over a cell's centre. In a dry cell next to water, the surface continues
/// under the ground.
[[nodiscard]] LatticeNode water_node(const Cells& cells, int u, int v);

/// Calls `visit(a, b, c)` with the cells of each of a patch's two triangles that touches water,
/// counter-clockwise from above.
template <class Visit>
void for_each_water_triangle(const Cells& cells, int u, int v, Visit visit) {
  using At = std::array<int, 2>;
  const auto visit_if_wet = [&](At p, At q, At r) {
    const auto wet = [&](At cell) { return cells.at(cell[0], cell[1]).wet(); };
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

}  // namespace ecotone::detail::surface
