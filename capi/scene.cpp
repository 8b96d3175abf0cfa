#include "ecotone/scene.hpp"

#include <cstddef>
#include <limits>

#include "convert.hpp"
#include "ecotone_scene.h"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

struct ecotone_scene : Handle<Tag::scene, TerrainScene> {};
struct ecotone_scene_update : Handle<Tag::scene_update, SceneUpdate> {};

namespace {

static_assert(ECOTONE_SCENE_CHUNK_SIDE == scene_chunk_side);
static_assert(ECOTONE_SCENE_REMOVE_CHUNK == static_cast<int>(SceneUpdateKind::remove_chunk));
static_assert(ECOTONE_SCENE_STRUCTURES == static_cast<int>(SceneUpdateKind::structures));
// These buffers go to the caller as they are.
static_assert(sizeof(ecotone_color) == sizeof(Color));
static_assert(sizeof(ecotone_vec3) == sizeof(Vec3));
static_assert(sizeof(ecotone_scene_instance) == sizeof(SceneInstance));
static_assert(offsetof(ecotone_scene_instance, growth) == offsetof(SceneInstance, growth));
static_assert(2 * sizeof(ecotone_scene_water_move) == sizeof(SceneWaterMoves));
static_assert(offsetof(ecotone_scene_water_move, rise) == offsetof(SceneWaterMove, rise));

template <class C, class T>
const C* buffer_as(const std::vector<T>& items) {
  return items.empty() ? nullptr : reinterpret_cast<const C*>(items.data());
}

template <class Take>
ecotone_status take_update(ecotone_scene* scene, ecotone_scene_update** update, const Take& take) {
  return guarded([&] {
    required(update, "update") = nullptr;
    auto handle = std::make_unique<ecotone_scene_update>();
    handle->value = take(held(scene, "scene"));
    if (handle->value) *update = handle.release();
  });
}

}  // namespace

ecotone_status ecotone_scene_create(const ecotone_world* world,
                                    const ecotone_scene_options* options, ecotone_scene** scene) {
  return create(scene, "scene", [&] {
    const ecotone_scene_options theirs = read_struct(options, "options");
    SceneOptions ours{.clockwise = theirs.clockwise != 0};
    if (const auto threads = given(theirs.has_threads, theirs.threads, "threads")) {
      ours.threads = static_cast<unsigned>(
          std::min<std::size_t>(*threads, std::numeric_limits<unsigned>::max()));
    }
    return TerrainScene(view_of(world), std::move(ours));
  });
}

void ecotone_scene_free(const ecotone_scene* scene) { destroy(scene); }

ecotone_status ecotone_scene_set_world(ecotone_scene* scene, const ecotone_world* world) {
  return guarded([&] { held(scene, "scene").set_world(view_of(world)); });
}

ecotone_status ecotone_scene_set_overlays(ecotone_scene* scene,
                                          const ecotone_scene_overlays* overlays) {
  return guarded([&] {
    const ecotone_scene_overlays theirs = read_struct(overlays, "overlays");
    if (theirs.reserved != 0) refuse("reserved must be 0");
    held(scene, "scene")
        .set_overlays(
            {.heat = theirs.heat != nullptr ? theirs.heat : "",
             .heat_min = theirs.heat_min,
             .heat_max = theirs.heat_min == 0 && theirs.heat_max == 0 ? 1 : theirs.heat_max,
             .territory = theirs.territory != nullptr ? theirs.territory : "",
             .fog_player =
                 given(theirs.has_fog_player, theirs.fog_player, "fog_player").value_or(nobody),
             .highlighted = from_c(theirs.highlighted, theirs.highlighted_count, "highlighted"),
             .show_live_land = theirs.show_live_land != 0});
  });
}

ecotone_status ecotone_scene_set_view(ecotone_scene* scene, const ecotone_scene_view* view,
                                      double seconds) {
  return guarded([&] {
    const ecotone_scene_view theirs = read_struct(&required(view, "view"), "view");
    const SceneView ours{.eye = from_c(theirs.eye),
                         .eye_height = theirs.eye_height,
                         .focus = from_c(theirs.focus),
                         .view_distance = theirs.view_distance,
                         .detail_distance = theirs.detail_distance,
                         .scatter_distance = theirs.scatter_distance,
                         .collision_distance = theirs.collision_distance,
                         .fade_seconds = theirs.fade_seconds,
                         .water_seconds = theirs.water_seconds};
    held(scene, "scene").set_view(ours, seconds);
  });
}

ecotone_status ecotone_scene_get_water_clock(const ecotone_scene* scene, double* seconds) {
  return answer(seconds, "seconds", [&] { return held(scene, "scene").water_clock(); });
}

ecotone_status ecotone_scene_work(ecotone_scene* scene, ecotone_bool* worked) {
  return answer(worked, "worked", [&] { return held(scene, "scene").work(); });
}

ecotone_status ecotone_scene_is_idle(const ecotone_scene* scene, ecotone_bool* idle) {
  return answer(idle, "idle", [&] { return held(scene, "scene").idle(); });
}

ecotone_status ecotone_scene_take(ecotone_scene* scene, size_t max_vertices,
                                  ecotone_scene_update** update) {
  return take_update(scene, update, [&](TerrainScene& ours) {
    return max_vertices == 0 ? ours.take() : ours.take(max_vertices);
  });
}

ecotone_status ecotone_scene_take_collider(ecotone_scene* scene, ecotone_scene_update** update) {
  return take_update(scene, update, [](TerrainScene& ours) { return ours.take_collider(); });
}

ecotone_status ecotone_scene_require_colliders(
    ecotone_scene* scene, const ecotone_point* points, size_t point_count, double radius,
    double seconds, void (*receive)(void* context, ecotone_scene_update* update), void* context) {
  return guarded([&] {
    const auto& deliver = required(receive, "receive");
    std::vector<CollisionArea> areas;
    for (const Point at : from_c(points, point_count, "points"))
      areas.push_back({at, radius, seconds});
    for (SceneUpdate& update : held(scene, "scene").require_colliders(areas)) {
      auto handle = std::make_unique<ecotone_scene_update>();
      handle->value = std::move(update);
      deliver(context, handle.release());
    }
  });
}

ecotone_status ecotone_scene_update_get(const ecotone_scene_update* update,
                                        ecotone_scene_buffers* buffers) {
  return guarded([&] {
    const SceneUpdate& ours = held(update, "update");
    const ecotone_scene_buffers theirs{
        .struct_size = 0,
        .kind = static_cast<std::int32_t>(ours.kind),
        .index = static_cast<std::int32_t>(ours.index),
        .chunk = to_c(ours.chunk),
        .origin = to_c(ours.origin),
        .positions = buffer_as<ecotone_vec3>(ours.mesh.positions),
        .normals = buffer_as<ecotone_vec3>(ours.mesh.normals),
        .uvs = buffer_as<float>(ours.mesh.uvs),
        .vertex_count = ours.mesh.positions.size(),
        .indices = buffer_as<std::uint32_t>(ours.mesh.indices),
        .index_count = ours.mesh.indices.size(),
        .rgba = buffer_as<std::uint8_t>(ours.texture.rgba),
        .width = ours.texture.size.width,
        .height = ours.texture.size.height,
        .material_bits = ours.texture.material_bits,
        .has_edges = ours.texture.has_edges,
        .has_rivers = ours.texture.has_rivers,
        .instances = buffer_as<ecotone_scene_instance>(ours.scatter.instances),
        .instance_count = ours.scatter.instances.size(),
        .bounds_min = to_c(ours.scatter.bounds_min),
        .bounds_max = to_c(ours.scatter.bounds_max),
        .max_scale = ours.scatter.max_scale,
        .fades = ours.fades,
        .has_old_rivers = ours.texture.has_old_rivers,
        .water_moves = buffer_as<ecotone_scene_water_move>(ours.mesh.water_moves),
        .peaks = buffer_as<float>(ours.mesh.peaks),
        .colors = buffer_as<ecotone_color>(ours.mesh.colors)};
    write_struct(theirs, &required(buffers, "buffers"), "buffers");
  });
}

void ecotone_scene_update_free(const ecotone_scene_update* update) { destroy(update); }
