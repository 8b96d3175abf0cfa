#include "ecotone/look.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "convert.hpp"
#include "ecotone/ground_material.hpp"
#include "ecotone/structures.hpp"
#include "ecotone_look.h"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

ScatterMesh mesh_of_scatter(const ecotone_recipe* recipe, std::int32_t scatter, bool clockwise) {
  const ScatterInfo& info = recipe_entry(held(recipe, "recipe").scatters(), scatter, "scatter");
  return scatter_mesh(info.shape, info.color, clockwise);
}

template <class Mesh>
std::vector<ecotone_scatter_vertex> vertices_of(const Mesh& mesh) {
  std::vector<ecotone_scatter_vertex> vertices;
  for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
    const auto [r, g, b] = mesh.colors[k];
    vertices.push_back({to_c(mesh.positions[k]), to_c(mesh.normals[k]), {r, g, b}});
  }
  return vertices;
}

}  // namespace

ecotone_status ecotone_get_faction_colors(ecotone_color* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [] {
    std::vector<ecotone_color> colors;
    colors.reserve(faction_colors.size());
    for (const auto& [r, g, b] : faction_colors) colors.push_back({r, g, b});
    return colors;
  });
}

ecotone_status ecotone_place_scatter(const ecotone_world* world, ecotone_region region,
                                     ecotone_placed_item* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return place_scatter(view_of(world), from_c(region)); });
}

ecotone_status ecotone_get_scatter_id(const ecotone_world* world, const ecotone_scatter_item* item,
                                      char* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    const WorldView& view = view_of(world);
    const ecotone_scatter_item& theirs = required(item, "item");
    recipe_entry(view.recipe().scatters(), theirs.scatter, "scatter");
    if (theirs.slot < 0 || theirs.slot >= limits::scatter_per_cell) {
      refuse("no item has the slot " + std::to_string(theirs.slot));
    }
    return scatter_id(view, {.cell = from_c(theirs.cell),
                             .scatter = static_cast<std::uint8_t>(theirs.scatter),
                             .slot = static_cast<std::uint8_t>(theirs.slot)}) +
           '\0';
  });
}

ecotone_status ecotone_find_scatter(const ecotone_world* world, const char* id,
                                    ecotone_placed_item* item, ecotone_bool* found) {
  return answer(found, "found", [&] {
    const std::optional placed = find_scatter(view_of(world), text_of(id, "id"));
    required(item, "item") = placed ? to_c(*placed) : ecotone_placed_item{};
    return placed.has_value();
  });
}

ecotone_status ecotone_get_scatter_near(const ecotone_world* world, ecotone_point point,
                                        double radius, const char* const* scatters,
                                        size_t scatter_count, ecotone_nearby_item* out,
                                        size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return scatter_near(view_of(world), from_c(point), radius,
                        texts_of(scatters, scatter_count, "scatters", "a scatter's name"));
  });
}

ecotone_status ecotone_changes_get_stale_placed_scatter(const ecotone_changes* changes,
                                                        ecotone_region* out, size_t capacity,
                                                        size_t* count) {
  return list(out, capacity, count,
              [&] { return std::span(held(changes, "changes").stale_placed_scatter); });
}

ecotone_status ecotone_get_scatter_vertices(const ecotone_recipe* recipe, int32_t scatter,
                                            ecotone_scatter_vertex* out, size_t capacity,
                                            size_t* count) {
  return list(out, capacity, count,
              [&] { return vertices_of(mesh_of_scatter(recipe, scatter, false)); });
}

ecotone_status ecotone_get_scatter_indices(const ecotone_recipe* recipe, int32_t scatter,
                                           ecotone_bool distant, ecotone_bool clockwise,
                                           uint32_t* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    ScatterMesh mesh = mesh_of_scatter(recipe, scatter, clockwise != 0);
    return std::move(distant != 0 ? mesh.far_indices : mesh.indices);
  });
}

ecotone_status ecotone_get_structure_vertices(const ecotone_world* world, ecotone_region region,
                                              ecotone_scatter_vertex* out, size_t capacity,
                                              size_t* count) {
  return list(out, capacity, count,
              [&] { return vertices_of(structure_mesh(view_of(world), from_c(region))); });
}

ecotone_status ecotone_get_structure_indices(const ecotone_world* world, ecotone_region region,
                                             ecotone_bool clockwise, uint32_t* out, size_t capacity,
                                             size_t* count) {
  return list(out, capacity, count, [&] {
    return structure_mesh(view_of(world), from_c(region), clockwise != 0).indices;
  });
}

ecotone_status ecotone_get_material_at(const ecotone_world* world, ecotone_point point,
                                       int32_t* material) {
  return answer(material, "material", [&] {
    const Snapshot moment = view_of(world).snapshot();
    const std::optional surface = surface_at(moment, from_c(point));
    const std::optional index = surface ? material_at(moment, *surface) : std::nullopt;
    return index ? static_cast<std::int32_t>(*index) : -1;
  });
}

ecotone_status ecotone_get_material_textures(const ecotone_recipe* recipe, int32_t material,
                                             int32_t side, uint8_t* albedo, uint8_t* normal,
                                             size_t capacity) {
  return guarded([&] {
    const MaterialInfo& info =
        recipe_entry(held(recipe, "recipe").materials(), material, "material");
    const PatternTextures textures = pattern_textures(info.pattern, info.color, side);
    const std::span albedo_room = room_for(textures.albedo.size(), albedo, capacity);
    const std::span normal_room = room_for(textures.normal.size(), normal, capacity);
    std::ranges::copy(textures.albedo, albedo_room.begin());
    std::ranges::copy(textures.normal, normal_room.begin());
  });
}
