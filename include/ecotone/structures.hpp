#pragma once

#include <cstdint>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/mesh.hpp"
#include "ecotone/recipe_info.hpp"
#include "ecotone/world_view.hpp"

/// Walls, fences and bridges in three dimensions. Axes and units are those of `mesh.hpp`.
/// `docs/look.md` describes them.
namespace ecotone {

struct StructureMesh {
  /// Positions are measured from here: the centre of the region's first cell.
  Point origin{};
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
  std::vector<Color> colors{};
  std::vector<std::uint32_t> indices{};

  friend bool operator==(const StructureMesh&, const StructureMesh&) = default;
};

/// The edges with the look `wall` or `fence`, and the bridges of `find_bridges`, standing on the
/// ground of mesh level 0. Regions that tile the map give each piece once, and a piece may reach a
/// cell past its region. Cells off the map are skipped. `clockwise` is as in `MeshOptions`.
[[nodiscard]] StructureMesh structure_mesh(const WorldView& world, Region region,
                                           bool clockwise = false);

}  // namespace ecotone
