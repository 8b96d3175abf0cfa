#include "terrain/queries.hpp"

#include <algorithm>
#include <optional>

#include "describe.hpp"
#include "ecotone/ground_material.hpp"
#include "ecotone/scatter.hpp"
#include "keys.hpp"

namespace ecotone::godot {
namespace {

std::string material_name(const WorldView& world, const SurfacePoint& point, Keys& keys) {
  GroundLook look;
  keys.take("texture_cells", look.texture_cells);
  keys.take("border_roughness", look.border_roughness);
  keys.take("blend_sharpness", look.blend_sharpness);
  keys.take("rock_slope", look.rock_slope);
  std::vector<std::string> own;
  keys.take("own_textures", own);
  const Recipe recipe = world.recipe();
  const auto materials = recipe.materials();
  for (std::size_t index = 0; index < materials.size(); ++index) {
    if (std::ranges::count(own, materials[index].name) > 0) look.own_textures.push_back(index);
  }
  const std::optional<std::size_t> index = material_at(world, point, look);
  return index ? materials[*index].name : "";
}

Dictionary describe_point(const WorldView& world, Cell origin,
                          const std::optional<SurfacePoint>& point, bool on_water,
                          const Dictionary& look) {
  if (!point) return {};
  const Point centre = world.grid().position(origin);
  const float height = on_water ? point->water.value_or(point->height) : point->height;
  const Vec3 normal = on_water && point->water ? Vec3{0, 1, 0} : point->normal;
  Dictionary described{{"position", Vector3{static_cast<float>(point->at.x - centre.x), height,
                                            static_cast<float>(point->at.y - centre.y)}},
                       {"normal", Vector3{normal.x, normal.y, normal.z}},
                       {"cell", point->cell},
                       {"cliff", point->cliff},
                       {"water", point->water.has_value()}};
  if (Keys keys(look, "shader"); keys.has_unread("texture_cells"))
    described.set("material", material_name(world, *point, keys));
  return described;
}

}  // namespace

Dictionary describe_surface(View view, Cell origin, Vector3 position, bool on_water,
                            const Dictionary& look) {
  const Point at = map_point(view.get().grid(), origin, position);
  return describe_point(view.get(), origin, surface_at(view.get(), at), on_water, look);
}

Dictionary describe_hit(View view, Cell origin, Vector3 from, Vector3 direction, double length,
                        bool on_water, const Dictionary& look) {
  const Ray ray{.from = map_point(view.get().grid(), origin, from),
                .height = from.y,
                .direction = {direction.x, direction.y, direction.z},
                .length = length,
                .stops_at_water = on_water};
  return describe_point(view.get(), origin, pick(view.get(), ray), on_water, look);
}

std::vector<Dictionary> scatter_around(View view, Cell origin, Vector3 position, double radius,
                                       const std::vector<std::string>& scatters) {
  const Grid grid = view.get().grid();
  const Point centre = grid.position(origin);
  const auto items = scatter_near(view.get(), map_point(grid, origin, position), radius, scatters);
  return collect(items, [&](const NearbyItem& item) {
    const PlacedItem& placed = item.placed;
    Dictionary described = describe_item(view.get(), item);
    described.set("position", Vector3{static_cast<float>(placed.at.x - centre.x), placed.height,
                                      static_cast<float>(placed.at.y - centre.y)});
    return described;
  });
}

}  // namespace ecotone::godot
