#include <algorithm>
#include <any>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "binding/class.hpp"
#include "binding/convert.hpp"
#include "ecotone/error.hpp"
#include "ecotone/scene.hpp"
#include "objects.hpp"
#include "terrain/colors.hpp"
#include "terrain/queries.hpp"
#include "terrain/scene_object.hpp"

namespace ecotone::godot {
namespace {

/// The shaders' clock starts again after this many seconds.
constexpr double clock_period = 32768;
/// Compatibility keeps custom data in half floats, so a time goes as whole steps and a remainder.
constexpr double clock_step = 16;

Aabb box_between(Vec3 low, Vec3 high) {
  return {{low.x, low.y, low.z}, {high.x - low.x, high.y - low.y, high.z - low.z}};
}

/// The custom arrays that `water_level.gdshaderinc` reads, and a box around everywhere the water
/// goes.
void add_water_moves(const SceneMesh& mesh, Dictionary& arrays) {
  std::array<std::vector<float>, 2> custom;
  Vec3 low = mesh.positions.front();
  Vec3 high = low;
  for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
    const Vec3 at = mesh.positions[k];
    float reach = 0;
    for (std::size_t i = 0; i < custom.size(); ++i) {
      const auto [start, seconds, rise] = mesh.water_moves[k][i];
      custom[i].insert(custom[i].end(),
                       {rise, static_cast<float>(std::fmod(start, clock_period)), seconds});
      reach += std::abs(rise);
    }
    low = {std::min(low.x, at.x), std::min(low.y, at.y - reach), std::min(low.z, at.z)};
    high = {std::max(high.x, at.x), std::max(high.y, at.y + reach), std::max(high.z, at.z)};
  }
  arrays.set("first_moves", custom[0]);
  arrays.set("second_moves", custom[1]);
  arrays.set("bounds", box_between(low, high));
}

Dictionary mesh_arrays(const SceneMesh& mesh) {
  Dictionary arrays{{"positions", mesh.positions}, {"indices", mesh.indices}};
  if (!mesh.normals.empty()) arrays.set("normals", mesh.normals);
  // The two layouts match, and the span is only copied as bytes.
  const std::span uvs(reinterpret_cast<const Vector2*>(mesh.uvs.data()), mesh.uvs.size());
  if (!uvs.empty()) arrays.set("uvs", uvs);
  std::vector<Vector2> peaks;
  peaks.reserve(mesh.peaks.size());
  for (const float peak : mesh.peaks) peaks.push_back({peak, 0});
  if (!peaks.empty()) arrays.set("peaks", peaks);
  if (!mesh.colors.empty()) arrays.set("colors", to_rgba(mesh.colors));
  if (!mesh.water_moves.empty()) add_water_moves(mesh, arrays);
  return arrays;
}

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
  const Aabb bounds = box_between(scatter.bounds_min, scatter.bounds_max);
  return {{"instances", buffer},
          {"variant_counts", scatter.variant_counts},
          {"bounds", bounds},
          {"max_scale", scatter.max_scale}};
}

Dictionary texture_arrays(const SceneTexture& texture) {
  return {{"rgba", texture.rgba},
          {"size", texture.size},
          {"material_bits", texture.material_bits},
          {"has_edges", texture.has_edges},
          {"has_rivers", texture.has_rivers},
          {"has_old_rivers", texture.has_old_rivers}};
}

Dictionary take_buffers(SceneUpdate& update) {
  switch (update.kind) {
    case SceneUpdateKind::texture: return texture_arrays(std::exchange(update.texture, {}));
    case SceneUpdateKind::ground:
    case SceneUpdateKind::structures:
    case SceneUpdateKind::water: return mesh_arrays(std::exchange(update.mesh, {}));
    case SceneUpdateKind::cell_models:
    case SceneUpdateKind::scatter: return scatter_arrays(std::exchange(update.scatter, {}));
    case SceneUpdateKind::collider: return collider_arrays(std::exchange(update.mesh, {}));
    default: return {};
  }
}

/// The update as `chunk.gd` takes it. Frees the update's buffers, so that the main thread need not.
std::any convert_update(SceneUpdate& update) {
  Dictionary converted = take_buffers(update);
  converted.set("kind", static_cast<int>(update.kind));
  converted.set("chunk", update.chunk);
  converted.set("index", update.index);
  converted.set("fades", update.fades);
  return converted;
}

/// The native half of `EcotoneTerrain3D`. Positions are in cells, from the centre of `origin`.
struct TerrainObject : SceneObject {
  static constexpr const char* godot_name = "EcotoneNativeTerrain";

  /// Collected before the start.
  SceneModels models;
};

using Self = TerrainObject&;

void advance(Self self, double now, Cell origin, Vector3 eye, Vector3 focus,
             std::span<const float> distances, double fade_seconds, double water_seconds) {
  if (distances.size() != 4) refuse("expected four distances");
  if (!std::isfinite(eye.x + eye.y + eye.z + focus.x + focus.z + now + fade_seconds +
                     water_seconds))
    return;
  self.get().set_view({.eye = map_point(self.grid(), origin, eye),
                       .eye_height = eye.y,
                       .focus = map_point(self.grid(), origin, focus),
                       .view_distance = distances[0],
                       .detail_distance = distances[1],
                       .scatter_distance = distances[2],
                       .collision_distance = distances[3],
                       .fade_seconds = fade_seconds,
                       .water_seconds = water_seconds},
                      now);
}

void set_overlays(Self self, const std::string& heat, Vector2 range, const std::string& territory,
                  int fog_player, const std::vector<Cell>& highlighted, bool show_live_land) {
  if (range.x == range.y || !std::isfinite(range.y - range.x)) range = {0, 1};
  self.get().set_overlays(
      {heat, range.x, range.y, territory, fog_player, highlighted, show_live_land});
}

Dictionary take_update(Self self, bool collider, double max_vertices) {
  const auto limit = static_cast<std::size_t>(max_vertices > 0 ? std::min(max_vertices, 1e9) : 0);
  auto update = collider ? self.get().take_collider() : self.get().take(limit);
  return update ? std::any_cast<Dictionary>(std::move(update->converted)) : Dictionary();
}

std::vector<Dictionary> require_colliders(Self self, Cell origin,
                                          std::span<const Vector3> positions, double radius,
                                          double seconds) {
  std::vector<CollisionArea> areas;
  areas.reserve(positions.size());
  for (const Vector3 at : positions)
    areas.push_back({map_point(self.grid(), origin, at), radius, seconds});
  std::vector<Dictionary> updates;
  for (SceneUpdate& update : self.get().require_colliders(areas))
    updates.push_back(std::any_cast<Dictionary>(std::move(update.converted)));
  return updates;
}

/// Why the heat map or the territory cannot be drawn, by the name of its property.
Dictionary check_overlays(View view, const std::string& heat, const std::string& territory) {
  Dictionary problems;
  const auto check = [&](const char* property, const std::string& value, auto read) {
    try {
      if (!value.empty()) read();
    } catch (const Error& error) {
      problems.set(property, error.cause());
    }
  };
  check("heat_map", heat, [&] { return view.get().value(heat, {}); });
  check("territory_layer", territory, [&] { return view.get().owner(territory, {}); });
  return problems;
}

void declare_streaming(Class<TerrainObject>& terrain) {
  terrain.method("add_scatter_variants(weights)", "",
                 [](Self self, std::span<const float> weights) {
                   self.models.scatter_variants.emplace_back(weights.begin(), weights.end());
                 });
  terrain.method(
      "add_cell_model(cell_class, member, weights)", "",
      [](Self self, const std::string& cell_class, const std::string& member,
         std::span<const float> weights) {
        self.models.cells.push_back({cell_class, member, {weights.begin(), weights.end()}});
      });
  terrain.method("start(view)", "", [](Self self, View view) {
    self.start(view.get(), {.clockwise = true, .convert = convert_update, .models = self.models});
  });
  terrain.method("set_world(view)", "",
                 [](Self self, View view) { self.get().set_world(view.get()); });
  terrain.method("set_overlays(heat, heat_range, territory, fog_player, highlighted, live_land)",
                 "", &set_overlays);
  terrain.method("advance(now, origin, eye, focus, distances, fade_seconds, water_seconds)", "",
                 &advance, {0.0});
  terrain.method("get_water_clock()", "", [](Self self) { return self.get().water_clock(); });
  terrain.method("take(collider, max_vertices)", "", &take_update);
  terrain.method("require_colliders(origin, positions, radius, seconds)", "", &require_colliders);
  terrain.static_method("check_overlays(view, heat, territory)", "", &check_overlays);
  terrain.method("work()", "", [](Self self) { self.work(); });
  terrain.method("is_idle()", "", [](Self self) { return self.get().idle(); });
}

void declare_queries(Class<TerrainObject>& terrain) {
  terrain.static_method("surface_at(view, origin, position, on_water, look)", "", &describe_surface,
                        {Dictionary()});
  terrain.static_method("pick(view, origin, from, direction, length, on_water, look)", "",
                        &describe_hit, {Dictionary()});
  terrain.static_method("scatter_near(view, origin, position, radius, scatters)", "",
                        &scatter_around);
  terrain.static_method(
      "make_ground(view, region, level)", "", [](View view, Region region, int level) {
        GroundMesh mesh = ground_mesh(view.get(), region, {.level = level, .clockwise = true});
        return mesh_arrays(
            {std::move(mesh.positions), std::move(mesh.normals), {}, std::move(mesh.indices)});
      });
}

const Declaration terrain_declaration([] {
  Class<TerrainObject> terrain("Internal: builds what an [EcotoneTerrain3D] shows.");
  declare_streaming(terrain);
  declare_queries(terrain);
});

}  // namespace
}  // namespace ecotone::godot
