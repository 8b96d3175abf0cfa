#include "terrain/skirt.hpp"

#include <algorithm>
#include <vector>

namespace ecotone::godot {
namespace {

constexpr float base_height = -2.5F;
constexpr float least_thickness = 0.5F;

/// A straight border: the way out, and how far out it lies.
struct Rim {
  Vec3 outward;
  float distance;

  [[nodiscard]] float distance_of(Vec3 at) const { return at.x * outward.x + at.z * outward.z; }
};

std::vector<Rim> rims_of(const GroundMesh& ground, const Grid& grid, Region piece) {
  std::vector<Rim> rims;
  const auto add = [&](bool open, Vec3 outward) {
    if (!grid.finite() || !open) return;
    Rim& rim = rims.emplace_back(Rim{outward, 0});
    for (const Vec3 at : ground.positions)
      rim.distance = std::max(rim.distance, rim.distance_of(at));
  };
  add(!grid.wraps_x() && piece.x == 0, {-1, 0, 0});
  add(!grid.wraps_x() && piece.x + piece.width == grid.size().width, {1, 0, 0});
  add(!grid.wraps_y() && piece.y == 0, {0, 0, -1});
  add(!grid.wraps_y() && piece.y + piece.height == grid.size().height, {0, 0, 1});
  return rims;
}

/// Hangs a quad from each edge on a rim, down to `foot(vertex)`.
template <class Mesh, class Foot>
void hang_walls(Mesh& mesh, const Rim& rim, Foot foot) {
  const std::size_t count = mesh.indices.size();
  for (std::size_t k = 0; k < count; ++k) {
    const std::uint32_t from = mesh.indices[k];
    const std::uint32_t to = mesh.indices[k % 3 == 2 ? k - 2 : k + 1];
    const Vec3 a = mesh.positions[from];
    const Vec3 b = mesh.positions[to];
    if (rim.distance_of(a) != rim.distance || rim.distance_of(b) != rim.distance) continue;
    if (a.x == b.x && a.z == b.z) continue;
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(),
                          {b, a, {a.x, foot(from), a.z}, {b.x, foot(to), b.z}});
    mesh.indices.insert(mesh.indices.end(),
                        {first, first + 1, first + 2, first, first + 2, first + 3});
  }
}

}  // namespace

void add_skirt(GroundMesh& mesh, const Grid& grid, Region piece) {
  for (const Rim& rim : rims_of(mesh, grid, piece)) {
    hang_walls(mesh, rim, [&](std::uint32_t vertex) {
      return std::min(base_height, mesh.positions[vertex].y - least_thickness);
    });
    mesh.normals.resize(mesh.positions.size(), rim.outward);
    mesh.cliffs.resize(mesh.positions.size(), 1);
  }
}

void add_skirt(WaterMesh& mesh, const GroundMesh& ground, const Grid& grid, Region piece) {
  for (const Rim& rim : rims_of(ground, grid, piece)) {
    hang_walls(mesh, rim, [&](std::uint32_t vertex) {
      return mesh.positions[vertex].y - std::max(mesh.depths[vertex], 0.0F);
    });
    mesh.depths.resize(mesh.positions.size());
  }
}

}  // namespace ecotone::godot
