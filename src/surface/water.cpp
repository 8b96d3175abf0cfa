#include "surface/water.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "base/float_mode.hpp"

namespace ecotone {
namespace detail::surface {

LatticeNode water_node(const Cells& cells, int u, int v) {
  const GroundCell& cell = cells.at(u, v);
  if (cell.wet()) return {cell.u, cell.v, cell.water_level};
  float level = std::numeric_limits<float>::lowest();
  for (int dv = -1; dv <= 1; ++dv) {
    for (int du = -1; du <= 1; ++du) {
      const GroundCell& other = cells.at(u + du, v + dv);
      if (other.wet()) level = std::max(level, other.water_level);
    }
  }
  // Where a lake spills over, its surface comes down to the ground and does not hang above it.
  return {cell.u, cell.v, std::min(level, cell.height)};
}

}  // namespace detail::surface

WaterMesh water_mesh(const WorldView& world, Region region, const MeshOptions& options) {
  using namespace detail::surface;
  const detail::StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Layout layout(moment.grid());
  const Block patches = layout.patches_of(region);
  const Cells cells(moment, layout, patches);
  const GridPoint origin = origin_of(layout, region);
  const MeshSpace space(layout, patches, origin);

  WaterMesh mesh{.origin = layout.point(origin)};
  constexpr auto unused = std::numeric_limits<std::uint32_t>::max();
  const auto corners_per_row = static_cast<std::size_t>(patches.width) + 1;
  std::vector<std::uint32_t> indices(corners_per_row * (patches.height + 1), unused);
  const auto add_corner = [&](std::array<int, 2> cell) {
    const auto [u, v] = cell;
    std::uint32_t& index = indices[v * corners_per_row + u];
    if (index == unused) {
      index = static_cast<std::uint32_t>(mesh.positions.size());
      const LatticeNode node = water_node(cells, u, v);
      mesh.positions.push_back(space.position(node.u, node.v, node.height));
      mesh.depths.push_back(node.height - cells.at(u, v).height);
    }
    mesh.indices.push_back(index);
  };
  const bool reversed = options.clockwise != layout.swapped();
  for (int v = 0; v < patches.height; ++v) {
    for (int u = 0; u < patches.width; ++u) {
      for_each_water_triangle(cells, u, v, [&](auto a, auto b, auto c) {
        for (const auto& cell : {a, reversed ? c : b, reversed ? b : c}) add_corner(cell);
      });
    }
  }
  return mesh;
}

}  // namespace ecotone
