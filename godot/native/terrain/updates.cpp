#include "terrain/updates.hpp"

#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "binding/convert.hpp"

namespace ecotone::godot {
namespace {

/// The shaders' clock starts again after this many seconds.
constexpr double clock_period = 32768;
/// Compatibility keeps custom data in half floats, so a time is split into steps of this and a
/// rest.
constexpr double clock_step = 16;

/// `ConcavePolygonShape3D` takes no indices.
Dictionary collider_arrays(const SceneMesh& mesh) {
  std::vector<Vec3> faces;
  faces.reserve(mesh.indices.size());
  for (const std::uint32_t vertex : mesh.indices) faces.push_back(mesh.positions[vertex]);
  return {{"faces", faces}};
}

/// A `MultiMesh` buffer with colours, and the custom data that `growth.gdshaderinc` reads.
Dictionary scatter_arrays(const SceneScatter& scatter) {
  std::vector<float> buffer;
  buffer.reserve(scatter.instances.size() * 20);
  for (const SceneInstance& instance : scatter.instances) {
    const double time = std::fmod(instance.fade_start + clock_period, clock_period);
    buffer.insert(buffer.end(), instance.transform.begin(), instance.transform.end());
    buffer.insert(buffer.end(), instance.tint.begin(), instance.tint.end());
    buffer.insert(buffer.end(), {static_cast<float>(std::floor(time / clock_step)),
                                 static_cast<float>(std::fmod(time, clock_step)), instance.growth,
                                 instance.snow});
  }
  const Vec3 low = scatter.bounds_min;
  const Vec3 high = scatter.bounds_max;
  const Aabb bounds{{low.x, low.y, low.z}, {high.x - low.x, high.y - low.y, high.z - low.z}};
  return {{"instances", buffer}, {"bounds", bounds}, {"max_scale", scatter.max_scale}};
}

Dictionary texture_arrays(const SceneTexture& texture) {
  return {{"rgba", texture.rgba},
          {"size", texture.size},
          {"weight_planes", texture.weight_planes},
          {"has_rivers", texture.has_rivers}};
}

Dictionary take_buffers(SceneUpdate& update) {
  switch (update.kind) {
    case SceneUpdateKind::texture: return texture_arrays(std::exchange(update.texture, {}));
    case SceneUpdateKind::ground:
    case SceneUpdateKind::water: return mesh_arrays(std::exchange(update.mesh, {}));
    case SceneUpdateKind::scatter: return scatter_arrays(std::exchange(update.scatter, {}));
    case SceneUpdateKind::collider: return collider_arrays(std::exchange(update.mesh, {}));
    default: return {};
  }
}

}  // namespace

Dictionary mesh_arrays(const SceneMesh& mesh) {
  Dictionary arrays{{"positions", mesh.positions}, {"indices", mesh.indices}};
  if (!mesh.normals.empty()) arrays.set("normals", mesh.normals);
  // The two layouts match, and the span is only copied as bytes.
  const std::span uvs(reinterpret_cast<const Vector2*>(mesh.uvs.data()), mesh.uvs.size());
  if (!uvs.empty()) arrays.set("uvs", uvs);
  return arrays;
}

Dictionary convert_update(SceneUpdate& update) {
  Dictionary converted = take_buffers(update);
  converted.set("kind", static_cast<int>(update.kind));
  converted.set("chunk", update.chunk);
  converted.set("index", update.index);
  converted.set("fades", update.fades);
  return converted;
}

}  // namespace ecotone::godot
