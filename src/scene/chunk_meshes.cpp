#include "scene/chunk_meshes.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

constexpr float skirt_bottom = -2.5F;
constexpr float min_skirt_height = 0.5F;

/// One of the map's straight, open borders, as a vertical plane.
struct Rim {
  Vec3 outward;
  float distance;

  [[nodiscard]] float distance_of(Vec3 at) const { return at.x * outward.x + at.z * outward.z; }
};

std::vector<Rim> rims_of(const GroundMesh& ground, const Grid& grid, Region chunk) {
  std::vector<Rim> rims;
  const auto add = [&](bool open, Vec3 outward) {
    if (!grid.finite() || !open) return;
    Rim& rim = rims.emplace_back(Rim{outward, 0});
    for (const Vec3 at : ground.positions) {
      rim.distance = std::max(rim.distance, rim.distance_of(at));
    }
  };
  add(!grid.wraps_x() && chunk.x == 0, {-1, 0, 0});
  add(!grid.wraps_x() && chunk.x + chunk.width == grid.size().width, {1, 0, 0});
  add(!grid.wraps_y() && chunk.y == 0, {0, 0, -1});
  add(!grid.wraps_y() && chunk.y + chunk.height == grid.size().height, {0, 0, 1});
  return rims;
}

/// Adds a quad from each edge on the rim down to `bottom(vertex)`, wound as the mesh is.
template <class Mesh, class Bottom>
void add_skirt(Mesh& mesh, const Rim& rim, Bottom bottom) {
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
                          {b, a, {a.x, bottom(from), a.z}, {b.x, bottom(to), b.z}});
    mesh.indices.insert(mesh.indices.end(),
                        {first, first + 1, first + 2, first, first + 2, first + 3});
  }
}

/// The mean height of the land around any point of a chunk. Shaders darken ground below it.
class MeanHeights {
 public:
  MeanHeights(const WorldView& world, Region chunk) : spacing_(world.grid().spacing()) {
    const Region window = window_of(chunk, window_margin + 1);
    const std::vector<float> heights =
        read_window(world.grid(), window, [&](Region area) { return world.read_heights(area); });
    for (int y = 0; y < window_side; ++y) {
      for (int x = 0; x < window_side; ++x) {
        float sum = 0;
        for (int k = 0; k < 9; ++k) sum += heights[(y + k / 3) * window.width + x + k % 3] / 9;
        means_.push_back(sum);
      }
    }
    // On hexes every other row or column is shifted by half a cell.
    if (world.grid().shape() == GridShape::hex) start_.x -= 0.25;
    if (world.grid().shape() == GridShape::hex_flat) start_.y -= 0.25;
  }

  [[nodiscard]] float at(Vec3 position) const {
    const auto x = static_cast<float>(position.x / spacing_.x + start_.x);
    const auto y = static_cast<float>(position.z / spacing_.y + start_.y);
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const auto along = [&](int first) {
      return means_[first] + (means_[first + 1] - means_[first]) * (x - static_cast<float>(column));
    };
    const float upper = along(row * window_side + column);
    const float lower = along((row + 1) * window_side + column);
    return upper + (lower - upper) * (y - static_cast<float>(row));
  }

 private:
  Point spacing_;
  Point start_{window_margin, window_margin};
  std::vector<float> means_;
};

}  // namespace

ChunkMeshes chunk_meshes(const WorldView& world, Region chunk, const MeshOptions& options) {
  GroundMesh ground = ground_mesh(world, chunk, options);
  WaterMesh water = water_mesh(world, chunk, options);
  for (const Rim& rim : rims_of(ground, world.grid(), chunk)) {
    add_skirt(ground, rim, [&](std::uint32_t vertex) {
      return std::min(skirt_bottom, ground.positions[vertex].y - min_skirt_height);
    });
    ground.normals.resize(ground.positions.size(), rim.outward);
    ground.cliffs.resize(ground.positions.size(), 1);
    add_skirt(water, rim, [&](std::uint32_t vertex) {
      return water.positions[vertex].y - std::max(water.depths[vertex], 0.0F);
    });
    water.depths.resize(water.positions.size());
  }

  ChunkMeshes meshes{
      {std::move(ground.positions), std::move(ground.normals), {}, std::move(ground.indices)},
      {std::move(water.positions), {}, {}, std::move(water.indices)}};
  const std::vector<Vec3>& positions = meshes.ground.positions;
  const MeanHeights means(world, chunk);
  meshes.ground.uvs.reserve(positions.size());
  for (std::size_t k = 0; k < positions.size(); ++k) {
    // Some rock shows at a cliff's lip and foot too, where the next vertex is the cliff's copy.
    const bool beside_cliff = k + 1 < positions.size() && positions[k + 1] == positions[k];
    const float rock = ground.cliffs[k] != 0 ? 1 : (beside_cliff ? 0.7F : 0);
    meshes.ground.uvs.push_back({rock, positions[k].y - means.at(positions[k])});
  }
  meshes.water.uvs.reserve(water.depths.size());
  for (const float depth : water.depths) meshes.water.uvs.push_back({depth, 0});
  return meshes;
}

SceneMesh collision_mesh(const WorldView& world, Region cells, Point origin, bool clockwise) {
  GroundMesh mesh = ground_mesh(world, cells, {.clockwise = clockwise});
  for (Vec3& at : mesh.positions) {
    at.x = static_cast<float>(at.x + (mesh.origin.x - origin.x));
    at.z = static_cast<float>(at.z + (mesh.origin.y - origin.y));
  }
  return {.positions = std::move(mesh.positions), .indices = std::move(mesh.indices)};
}

}  // namespace ecotone::detail::scene
