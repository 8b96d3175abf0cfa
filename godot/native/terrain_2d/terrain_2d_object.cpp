#include <any>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "binding/class.hpp"
#include "ecotone/scene.hpp"
#include "ecotone/sprites.hpp"
#include "keys.hpp"
#include "objects.hpp"
#include "terrain/scene_object.hpp"
#include "terrain_2d/canvas_buffers.hpp"

namespace ecotone::godot {
namespace {

/// The native half of `EcotoneTerrain2D`.
struct Terrain2DObject : SceneObject {
  static constexpr const char* godot_name = "EcotoneNativeTerrain2D";
};

void start_canvas_scene(Terrain2DObject& self, View view) {
  const auto convert = [grid = view.get().grid()](SceneUpdate& update) -> std::any {
    Dictionary buffers = canvas_buffers(grid, update);
    // Frees them here, so that the main thread need not.
    update.mesh = {};
    update.texture = {};
    update.scatter = {};
    return buffers;
  };
  self.start(view.get(), {.convert = convert});
}

/// `centre` is in cells from `origin`.
void look_at(Terrain2DObject& self, double now, Cell origin, Point centre, double radius,
             double pixels_per_cell, bool scatter, double fade_seconds, double water_seconds) {
  // The zoom stands in for a camera's height. Meshes are finest above this many pixels a cell, and
  // coarsest below half as many.
  constexpr double fine_pixels = 6;
  constexpr double fine_height = 300;
  if (!std::isfinite(centre.x + centre.y + fade_seconds + water_seconds)) return;
  const Point first = self.grid().position(origin);
  const Point focus{first.x + centre.x, first.y + centre.y};
  const double height = fine_height * fine_pixels / (pixels_per_cell > 1 ? pixels_per_cell : 1);
  self.get().set_view({.eye = focus,
                       .eye_height = height,
                       .focus = focus,
                       .view_distance = radius,
                       .detail_distance = std::hypot(fine_height, radius),
                       .scatter_distance = scatter ? 1024.0 : 0.0,
                       .fade_seconds = fade_seconds,
                       .water_seconds = water_seconds},
                      now);
}

void set_canvas_overlays(Terrain2DObject& self, const Dictionary& entries) {
  SceneOverlays overlays;
  Vector2 range;
  Keys keys(entries, "overlay");
  keys.take("heat_map", overlays.heat);
  keys.take("heat_range", range);
  keys.take("territory_layer", overlays.territory);
  keys.take("fog_player", overlays.fog_player);
  keys.take("highlighted_cells", overlays.highlighted);
  keys.take("show_live_land", overlays.show_live_land);
  keys.take("dim_explored", overlays.dim_explored);
  keys.refuse_unread();
  if (range.x != range.y && std::isfinite(range.y - range.x)) {
    overlays.heat_min = range.x;
    overlays.heat_max = range.y;
  }
  self.get().set_overlays(std::move(overlays));
}

Dictionary make_sprites(View view, std::size_t scatter, int side) {
  const Recipe recipe = view.get().recipe();
  if (scatter >= recipe.scatters().size()) refuse("the recipe has no such scatter");
  const ScatterInfo& info = recipe.scatters()[scatter];
  const SpriteSheet sheet = scatter_sprites(info.shape, info.color, side);
  return {{"size", sheet.size},
          {"rgba", sheet.rgba},
          {"top_left", sheet.top_left},
          {"bottom_right", sheet.bottom_right}};
}

const Declaration terrain_2d_declaration([] {
  using Terrain = Terrain2DObject&;
  Class<Terrain2DObject> terrain("Internal: builds what an [EcotoneTerrain2D] shows.");
  terrain.method("start(view)", "", &start_canvas_scene);
  terrain.method("set_world(view)", "",
                 [](Terrain self, View view) { self.get().set_world(view.get()); });
  terrain.method("set_overlays(overlays)", "", &set_canvas_overlays);
  terrain.method(
      "advance(now, origin, centre, radius, pixels_per_cell, scatter, fade_seconds, water_seconds)",
      "", &look_at);
  terrain.method("take()", "", [](Terrain self) {
    auto update = self.get().take();
    return update ? std::any_cast<Dictionary>(std::move(update->converted)) : Dictionary();
  });
  terrain.method("get_water_clock()", "", [](Terrain self) { return self.get().water_clock(); });
  terrain.method("work()", "", [](Terrain self) { self.work(); });
  terrain.method("is_idle()", "", [](Terrain self) { return self.get().idle(); });
  terrain.static_method("make_sprites(view, scatter, side)", "", &make_sprites);
  terrain.static_method("merge_sprites(buffers)", "", &merge_sprites);
});

}  // namespace
}  // namespace ecotone::godot
