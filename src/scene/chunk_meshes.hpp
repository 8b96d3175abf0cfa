#pragma once

#include "ecotone/scene.hpp"

namespace ecotone::detail::scene {

struct ChunkMeshes {
  SceneMesh ground{};
  SceneMesh water{};
};

/// Adds shading data, and skirts that close the map's open borders like the base of a model.
[[nodiscard]] ChunkMeshes chunk_meshes(const WorldView& world, Region chunk,
                                       const MeshOptions& options);

/// The finest triangles of some cells, measured from `origin`.
[[nodiscard]] SceneMesh collision_mesh(const WorldView& world, Region cells, Point origin,
                                       bool clockwise);

}  // namespace ecotone::detail::scene
