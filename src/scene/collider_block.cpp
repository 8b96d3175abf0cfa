#include "scene/collider_block.hpp"

#include <cstddef>
#include <cstdint>

namespace ecotone::detail::scene {

std::vector<SceneMesh> collision_meshes(const WorldView& world, Region cells, Point origin,
                                        bool clockwise) {
  constexpr std::size_t collider_triangles = 900;
  const GroundMesh ground = ground_mesh(world, cells, {.clockwise = clockwise});
  const std::size_t triangles = ground.indices.size() / 3;
  std::vector<SceneMesh> meshes((triangles + collider_triangles - 1) / collider_triangles);
  for (std::size_t piece = 0; piece < meshes.size(); ++piece) {
    SceneMesh& mesh = meshes[piece];
    // One more than each vertex's index in this mesh.
    std::vector<std::uint32_t> copies(ground.positions.size());
    const std::size_t end = triangles * (piece + 1) / meshes.size() * 3;
    for (std::size_t k = triangles * piece / meshes.size() * 3; k < end; ++k) {
      std::uint32_t& copy = copies[ground.indices[k]];
      if (copy == 0) {
        const Vec3 at = ground.positions[ground.indices[k]];
        mesh.positions.push_back({static_cast<float>(at.x + (ground.origin.x - origin.x)), at.y,
                                  static_cast<float>(at.z + (ground.origin.y - origin.y))});
        copy = static_cast<std::uint32_t>(mesh.positions.size());
      }
      mesh.indices.push_back(copy - 1);
    }
  }
  return meshes;
}

}  // namespace ecotone::detail::scene
