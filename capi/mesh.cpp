#include "convert.hpp"
#include "ecotone_scene.h"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

MeshOptions mesh_options(const ecotone_mesh_options* theirs) {
  const ecotone_mesh_options options = read_struct(theirs, "options");
  if (options.reserved != 0) refuse("reserved must be 0");
  return {.level = options.level,
          .materials = options.materials != 0,
          .clockwise = options.clockwise != 0};
}

NavigationOptions navigation_options(const ecotone_navigation_options* theirs) {
  const ecotone_navigation_options options = read_struct(theirs, "options");
  NavigationOptions ours{.origin = from_c(options.origin),
                         .on_water = options.under_water == 0,
                         .clockwise = options.clockwise != 0};
  ours.height_error = given(options.has_height_error, options.height_error, "height_error")
                          .value_or(ours.height_error);
  return ours;
}

template <class T, class Items>
ecotone_status list_of_mesh(const ecotone_mesh* mesh, Items GroundMesh::* part, T* out,
                            std::size_t capacity, std::size_t* count) {
  return list(out, capacity, count,
              [&]() -> const Items& { return held(mesh, "mesh").ground.*part; });
}

ecotone_surface_point surface_point(const std::optional<SurfacePoint>& point) {
  if (!point) return {};
  return {.at = to_c(point->at),
          .cell = to_c(point->cell),
          .height = point->height,
          .normal = to_c(point->normal),
          .found = 1,
          .cliff = point->cliff,
          .has_water = point->water.has_value(),
          .water = point->water.value_or(0)};
}

}  // namespace

ecotone_status ecotone_make_ground_mesh(const ecotone_world* world, ecotone_region region,
                                        const ecotone_mesh_options* options, ecotone_mesh** mesh) {
  return create(mesh, "mesh", [&] {
    return AnyMesh{ground_mesh(view_of(world), from_c(region), mesh_options(options))};
  });
}

ecotone_status ecotone_make_water_mesh(const ecotone_world* world, ecotone_region region,
                                       const ecotone_mesh_options* options, ecotone_mesh** mesh) {
  return create(mesh, "mesh", [&] {
    WaterMesh water = water_mesh(view_of(world), from_c(region), mesh_options(options));
    return AnyMesh{{.origin = water.origin,
                    .positions = std::move(water.positions),
                    .indices = std::move(water.indices)},
                   std::move(water.depths)};
  });
}

ecotone_status ecotone_make_navigation_mesh(const ecotone_world* world, const char* movement,
                                            ecotone_region region,
                                            const ecotone_navigation_options* options,
                                            ecotone_mesh** mesh) {
  return create(mesh, "mesh", [&] {
    const NavigationOptions chosen = navigation_options(options);
    NavigationMesh made =
        navigation_mesh(view_of(world), text_of(movement, "movement"), from_c(region), chosen);
    return AnyMesh{.ground = {.origin = chosen.origin,
                              .positions = std::move(made.positions),
                              .indices = std::move(made.indices)},
                   .links = std::move(made.links)};
  });
}

void ecotone_mesh_free(const ecotone_mesh* mesh) { destroy(mesh); }

ecotone_status ecotone_mesh_get_origin(const ecotone_mesh* mesh, ecotone_point* origin) {
  return answer(origin, "origin", [&] { return to_c(held(mesh, "mesh").ground.origin); });
}

ecotone_status ecotone_mesh_get_positions(const ecotone_mesh* mesh, ecotone_vec3* out,
                                          size_t capacity, size_t* count) {
  return list_of_mesh(mesh, &GroundMesh::positions, out, capacity, count);
}

ecotone_status ecotone_mesh_get_indices(const ecotone_mesh* mesh, uint32_t* out, size_t capacity,
                                        size_t* count) {
  return list_of_mesh(mesh, &GroundMesh::indices, out, capacity, count);
}

ecotone_status ecotone_mesh_get_normals(const ecotone_mesh* mesh, ecotone_vec3* out,
                                        size_t capacity, size_t* count) {
  return list_of_mesh(mesh, &GroundMesh::normals, out, capacity, count);
}

ecotone_status ecotone_mesh_get_cliffs(const ecotone_mesh* mesh, uint8_t* out, size_t capacity,
                                       size_t* count) {
  return list_of_mesh(mesh, &GroundMesh::cliffs, out, capacity, count);
}

ecotone_status ecotone_mesh_get_materials(const ecotone_mesh* mesh, ecotone_material_mix* out,
                                          size_t capacity, size_t* count) {
  return list_of_mesh(mesh, &GroundMesh::materials, out, capacity, count);
}

ecotone_status ecotone_mesh_get_rock(const ecotone_mesh* mesh, float* out, size_t capacity,
                                     size_t* count) {
  return list_of_mesh(mesh, &GroundMesh::rock, out, capacity, count);
}

ecotone_status ecotone_mesh_get_peaks(const ecotone_mesh* mesh, float* out, size_t capacity,
                                      size_t* count) {
  return list_of_mesh(mesh, &GroundMesh::peaks, out, capacity, count);
}

ecotone_status ecotone_mesh_get_depths(const ecotone_mesh* mesh, float* out, size_t capacity,
                                       size_t* count) {
  return list(out, capacity, count, [&] { return std::span(held(mesh, "mesh").depths); });
}

ecotone_status ecotone_mesh_get_links(const ecotone_mesh* mesh, ecotone_navigation_link* out,
                                      size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return std::span(held(mesh, "mesh").links); });
}

ecotone_status ecotone_get_stale_navigation(const ecotone_world* before, const ecotone_world* after,
                                            const char* movement, const ecotone_region* baked,
                                            size_t baked_count, ecotone_region* out,
                                            size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return stale_navigation(view_of(before, "before"), view_of(after, "after"),
                            text_of(movement, "movement"), from_c(baked, baked_count, "baked"));
  });
}

ecotone_status ecotone_get_stale_meshes(const ecotone_world* world, const ecotone_changes* changes,
                                        int32_t side, ecotone_region* out, size_t capacity,
                                        size_t* count) {
  return list(out, capacity, count,
              [&] { return stale_meshes(view_of(world), held(changes, "changes"), side); });
}

ecotone_status ecotone_get_stale_meshes_for(const ecotone_world* world,
                                            const ecotone_changes* changes, int32_t side,
                                            const ecotone_mesh_options* options,
                                            ecotone_region* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return stale_meshes(view_of(world), held(changes, "changes"), side, mesh_options(options));
  });
}

ecotone_status ecotone_get_stale_meshes_among(const ecotone_world* world,
                                              const ecotone_changes* changes,
                                              const ecotone_region* loaded, size_t loaded_count,
                                              const ecotone_mesh_options* options,
                                              ecotone_region* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return stale_meshes(view_of(world), held(changes, "changes"),
                        from_c(loaded, loaded_count, "loaded"), mesh_options(options));
  });
}

ecotone_status ecotone_get_surface_at(const ecotone_world* world, const ecotone_point* points,
                                      size_t point_count, ecotone_surface_point* out,
                                      size_t capacity) {
  return guarded([&] {
    const std::span room = room_for(point_count, out, capacity);
    std::ranges::transform(surface_at(view_of(world), from_c(points, point_count, "points")),
                           room.begin(), surface_point);
  });
}

ecotone_status ecotone_pick(const ecotone_world* world, const ecotone_ray* ray,
                            ecotone_surface_point* point) {
  return answer(point, "point", [&] {
    const ecotone_ray theirs = read_struct(&required(ray, "ray"), "ray");
    Ray ours{.from = from_c(theirs.from),
             .height = theirs.height,
             .direction = {theirs.direction.x, theirs.direction.y, theirs.direction.z},
             .stops_at_water = theirs.through_water == 0};
    if (theirs.length != 0) ours.length = theirs.length;
    return surface_point(pick(view_of(world), ours));
  });
}
