#include "terrain_2d/canvas_buffers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "terrain_2d/decals.hpp"

namespace ecotone::godot {
namespace {

/// As in `common.gdshaderinc` and `cells.gdshaderinc`.
constexpr double seconds_per_lap = 32768;
constexpr Region texel_cells{-3, -3, 38, 38};

/// A 2D transform, a colour and custom data.
using SpriteInstance = std::array<float, 16>;
constexpr std::size_t sprite_y = 7;

using Triangle = std::array<std::uint32_t, 3>;

/// A canvas has no depth buffer, so what lies further south is drawn later.
std::vector<Triangle> from_north_to_south(const SceneMesh& mesh) {
  constexpr float bands_per_cell = 8;
  constexpr int bands = 320;
  std::vector<std::vector<Triangle>> by_band(bands);
  for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
    const Triangle corners{mesh.indices[k], mesh.indices[k + 1], mesh.indices[k + 2]};
    // A skirt at the map's rim cannot be seen from above.
    if (mesh.normals[corners[0]].y == 0) continue;
    float z = 0;
    for (const std::uint32_t corner : corners) z += mesh.positions[corner].z / 3;
    by_band[std::clamp(static_cast<int>((z + 2) * bands_per_cell), 0, bands - 1)].push_back(
        corners);
  }
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.indices.size() / 3);
  for (const auto& band : by_band) triangles.insert(triangles.end(), band.begin(), band.end());
  return triangles;
}

Dictionary ground_buffers(const SceneMesh& mesh) {
  std::vector<Vector2> points;
  std::vector<Vector2> uvs;
  std::vector<float> custom;
  points.reserve(mesh.positions.size());
  uvs.reserve(mesh.positions.size());
  custom.reserve(4 * mesh.positions.size());
  for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
    const Vec3 at = mesh.positions[k];
    points.push_back({at.x, at.z});
    uvs.push_back({mesh.uvs[k][0], mesh.uvs[k][1]});
    custom.insert(custom.end(), {mesh.normals[k].x, mesh.normals[k].z, at.y,
                                 mesh.peaks.empty() ? 0 : mesh.peaks[k]});
  }
  std::vector<std::uint32_t> indices;
  indices.reserve(mesh.indices.size());
  for (const Triangle& corners : from_north_to_south(mesh)) {
    indices.insert(indices.end(), corners.begin(), corners.end());
  }
  return {{"points", points},
          {"uvs", uvs},
          {"custom", custom},
          {"indices", indices},
          {"shade", cliff_shade(mesh)}};
}

/// The water's vertices lie at the centres of cells, so they fit in the texture that
/// `water.gdshaderinc` describes.
Dictionary water_buffers(const Grid& grid, const SceneUpdate& update) {
  const SceneMesh& mesh = update.mesh;
  if (mesh.positions.empty()) return {};
  const Grid plane(grid.shape());
  std::vector<std::size_t> vertex_at(texel_cells.area(), mesh.positions.size());
  // Backwards, because skirts come last and repeat the vertices above them.
  for (std::size_t k = mesh.positions.size(); k-- > 0;) {
    const Point at{mesh.positions[k].x, mesh.positions[k].z};
    const Cell cell = plane.cell_at(at);
    const Point centre = plane.position(cell);
    if (std::abs(at.x - centre.x) + std::abs(at.y - centre.y) < 0.01 && texel_cells.contains(cell))
      vertex_at[texel_cells.index(cell)] = k;
  }
  const auto on_map = [](std::int32_t local, std::int32_t first, std::int32_t side, bool wraps) {
    return wraps || side == 0 ? local : std::clamp(local, -first, side - 1 - first);
  };
  std::vector<Rgba> texels(texel_cells.area() * (mesh.water_moves.empty() ? 1 : 3), {0, 0, 0, 0});
  for (std::size_t k = 0; k < texel_cells.area(); ++k) {
    const auto [x, y] = texel_cells.cell(k);
    const std::size_t vertex = vertex_at[texel_cells.index(
        {on_map(x, update.chunk.x, grid.size().width, grid.wraps_x()),
         on_map(y, update.chunk.y, grid.size().height, grid.wraps_y())})];
    if (vertex == mesh.positions.size()) continue;
    texels[k] = {mesh.positions[vertex].y, mesh.uvs[vertex][0], 0, 1};
    for (std::size_t i = 0; i < 2 && !mesh.water_moves.empty(); ++i) {
      const SceneWaterMove& move = mesh.water_moves[vertex][i];
      texels[k + (i + 1) * texel_cells.area()] = {
          move.rise, static_cast<float>(std::fmod(move.start, seconds_per_lap)), move.seconds, 0};
    }
  }
  const auto rows = static_cast<std::int32_t>(texels.size()) / texel_cells.width;
  return {{"levels", std::as_bytes(std::span(texels))}, {"size", Size{texel_cells.width, rows}}};
}

/// As `sprites.gdshader` reads them. Compatibility keeps custom data in half floats, so a time goes
/// as steps of 16 seconds and a remainder.
Dictionary sprite_buffers(const SceneUpdate& update) {
  std::vector<SpriteInstance> sprites;
  sprites.reserve(update.scatter.instances.size());
  for (const SceneInstance& item : update.scatter.instances) {
    const auto& rows = item.transform;
    const float width = std::sqrt(rows[0] * rows[0] + rows[2] * rows[2]);
    const float turn = (rows[0] < 0 ? 2.0F : 0.0F) + (rows[2] < 0 ? 1.0F : 0.0F);
    const auto time =
        static_cast<float>(std::fmod(item.fade_start + seconds_per_lap, seconds_per_lap));
    const auto [red, green, blue, alpha] = item.tint;
    sprites.push_back({width, 0, 0, rows[3], 0, rows[5], 0, rows[11], red, green, blue, alpha,
                       std::floor(time / 16), std::fmod(time, 16.0F),
                       4 * static_cast<float>(update.index) + item.growth + 1,
                       16 * turn + std::round(item.snow * 8)});
  }
  std::ranges::stable_sort(sprites, {}, [](const auto& sprite) { return sprite[sprite_y]; });
  std::vector<float> buffer;
  buffer.reserve(sprites.size() * SpriteInstance().size());
  for (const auto& sprite : sprites) buffer.insert(buffer.end(), sprite.begin(), sprite.end());
  return {{"sprites", buffer}, {"max_scale", update.scatter.max_scale}};
}

}  // namespace

Dictionary canvas_buffers(const Grid& grid, const SceneUpdate& update) {
  const auto named = [&](const char* kind, Dictionary buffers) {
    buffers.set("kind", kind);
    buffers.set("chunk", update.chunk);
    buffers.set("index", update.index);
    buffers.set("fades", update.fades);
    return buffers;
  };
  const SceneTexture& texture = update.texture;
  switch (update.kind) {
    case SceneUpdateKind::texture:
      return named("texture", {{"size", texture.size},
                               {"rgba", texture.rgba},
                               {"material_bits", texture.material_bits},
                               {"has_rivers", texture.has_rivers},
                               {"has_old_rivers", texture.has_old_rivers},
                               {"has_edges", texture.has_edges}});
    case SceneUpdateKind::ground: return named("ground", ground_buffers(update.mesh));
    case SceneUpdateKind::water: return named("water", water_buffers(grid, update));
    case SceneUpdateKind::scatter: return named("scatter", sprite_buffers(update));
    case SceneUpdateKind::structures: return named("structures", flat_structures(update.mesh));
    case SceneUpdateKind::remove_chunk: return named("remove", {});
    default: return named("unused", {});
  }
}

std::vector<float> merge_sprites(const std::vector<Variant>& buffers) {
  constexpr std::size_t stride = SpriteInstance().size();
  std::vector<const float*> order;
  for (const Variant& buffer : buffers) {
    if (buffer.type() != packed<float> || buffer.size() % stride != 0)
      refuse("expected the sprites of scatter updates");
    const auto floats = buffer.as<std::span<const float>>();
    const auto merged = std::ssize(order);
    for (std::size_t k = 0; k < floats.size(); k += stride) order.push_back(&floats[k]);
    std::ranges::inplace_merge(order, order.begin() + merged, {},
                               [](const float* sprite) { return sprite[sprite_y]; });
  }
  std::vector<float> all;
  all.reserve(order.size() * stride);
  for (const float* sprite : order) all.insert(all.end(), sprite, sprite + stride);
  return all;
}

}  // namespace ecotone::godot
