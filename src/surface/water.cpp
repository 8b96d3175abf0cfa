#include "surface/water.hpp"

#include <algorithm>

#include "base/float_mode.hpp"

namespace ecotone {
namespace detail::surface {

std::optional<float> water_height(const Cells& cells, int u, int v) {
  const GroundCell& cell = cells.at(u, v);
  if (cell.wet()) return cell.water_level;
  constexpr float no_water = std::numeric_limits<float>::lowest();
  float level = no_water;
  for (int dv = -1; dv <= 1; ++dv) {
    for (int du = -1; du <= 1; ++du) {
      const GroundCell& other = cells.at(u + du, v + dv);
      if (other.wet()) level = std::max(level, other.water_level);
    }
  }
  if (level == no_water) return std::nullopt;
  // Where a lake spills over, its surface comes down to the ground and does not hang above it.
  // On a level top it must be under the ground by the cell's side.
  const float spill = cells.style() == SurfaceStyle::natural ? 0 : level - cell.height;
  return level > cell.height ? cell.height - spill : level;
}

LatticeNode water_node(const Cells& cells, int u, int v) {
  const GroundCell& cell = cells.at(u, v);
  return {cell.u, cell.v, water_height(cells, u, v).value_or(cell.height)};
}

}  // namespace detail::surface

WaterMesh water_mesh(const WorldView& world, Region region, const MeshOptions& options) {
  using namespace detail::surface;
  const detail::StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Layout layout(moment.grid());
  const Cells cells(moment, layout, layout.patches_of(region));
  return triangulate_water(
      cells, region, options.clockwise, [&](int u, int v) { return cells.at(u, v).wet(); },
      [&](int u, int v) { return water_node(cells, u, v).height; });
}

}  // namespace ecotone
