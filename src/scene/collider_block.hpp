#pragma once

#include <vector>

#include "ecotone/scene.hpp"

/// The collision meshes of a few cells.
namespace ecotone::detail::scene {

/// Physics engines often build a mesh's search tree on the main thread, so each must be small.
inline constexpr Size collider_cells{8, 4};

/// The finest triangles of some cells, measured from `origin`. Mountains need several meshes.
[[nodiscard]] std::vector<SceneMesh> collision_meshes(const WorldView& world, Region cells,
                                                      Point origin, bool clockwise);

}  // namespace ecotone::detail::scene
