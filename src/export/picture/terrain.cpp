#include "export/picture/terrain.hpp"

#include <algorithm>

#include "ecotone/look.hpp"
#include "export/picture/marks.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

/// Below these scales, in pixels a cell, these would only add noise.
constexpr float least_scale_for_scatter = 3;
constexpr float least_scale_for_outlines = 6;
constexpr float least_scale_for_inset = 16;

/// A larger item could reach into the picture from outside the window.
constexpr float largest_item = (Layout::margin - 1.5F) / Sprites::reach;

/// `owners` is over the window's cells, or empty. Borders lie `inset` cells inside their land.
void paint_outlines(Canvas& canvas, const Layout& layout, const Window& window,
                    std::span<const int> owners, float inset) {
  const float scale = layout.scale();
  const float darkness = scale < least_scale_for_outlines ? 0 : std::min(0.1F, 0.005F * scale);
  if (darkness == 0 && owners.empty()) return;
  // Pixels this near to a centre are not on any edge.
  const float clear = std::max(0.0F, 0.5F - 1 / scale);
  const auto owner = [&](LocalCell local) {
    return owners.empty() ? nobody : owners[window.cell_index(local)];
  };
  for (int y = canvas.top(); y < canvas.bottom(); ++y) {
    for (int x = 0; x < canvas.width(); ++x) {
      const Vec position = layout.position(x, y);
      const LocalCell home = layout.nearest(position);
      const Vec from_home = position - layout.centre(home);
      const int holder = owner(home);
      if (holder == nobody && dot(from_home, from_home) < clear * clear) continue;
      float to_edge = 1;
      float to_border = 1;
      for (const Step& step : layout.steps(home).first(layout.edges())) {
        const float distance = 0.5F - dot(from_home, step.way);
        to_edge = std::min(to_edge, distance);
        if (holder != nobody && owner(home + step) != holder) {
          to_border = std::min(to_border, distance);
        }
      }
      // On squares, an inset border turns a corner in a cell that only touches the foreign one.
      for (const Step& step : layout.steps(home).subspan(layout.edges())) {
        if (inset == 0 || holder == nobody || owner(home + step) == holder) continue;
        to_border = std::min(to_border,
                             0.5F - std::min(from_home.x * step.way.x, from_home.y * step.way.y));
      }
      Rgb& color = canvas.at(x, y);
      color = color * (1 - darkness * saturate(1 - to_edge * scale));
      if (to_border == 1) continue;
      const float outer = inset == 0 ? 1 : saturate(0.5F + (to_border - inset) * scale);
      const float line = saturate(std::max(1.6F, std::max(0.12F, inset + 0.08F) * scale) + 0.5F -
                                  to_border * scale);
      const float glow = 0.4F * saturate(1 - 2 * to_border);
      color = mix(color, owner_color(holder), outer * std::max(0.92F * line, glow));
    }
  }
}

/// `foot` and `size` are as in `SpriteItem`.
bool hides_an_edge(const StrokeIndex& edges, ScatterShape shape, Vec foot, float size) {
  const auto covers = [&](float up, float radius) {
    const Vec point = foot - Vec{0, up * size};
    const Stroke* edge = edges.nearest(point);
    return edge != nullptr && distance_to(*edge, point) < radius * size;
  };
  const bool low =
      shape == ScatterShape::bush || shape == ScatterShape::rock || shape == ScatterShape::house;
  return covers(0, 0.1F) || (!low && covers(0.45F, 0.16F));
}

}  // namespace

Painter outline_painter(const WorldView& world, const Layout& layout, const Window& window) {
  const Recipe recipe = world.recipe();
  const auto owned = std::ranges::find_if(recipe.layers(),
                                          [](const LayerInfo& layer) { return layer.owners > 0; });
  std::vector<int> owners;
  if (owned != recipe.layers().end()) owners = world.read_owners(owned->name, window.cells());
  // A border that lay on the cells' sides would hide the rivers there.
  const bool makes_room =
      layout.scale() >= least_scale_for_inset &&
      std::ranges::count(recipe.edges(), EdgeShape::border, &EdgeInfo::shape) > 0;
  return [&layout, &window, makes_room, by_cell = std::move(owners)](Canvas& canvas) {
    paint_outlines(canvas, layout, window, by_cell, makes_room ? 0.11F : 0);
  };
}

Painter scatter_painter(const WorldView& world, const Layout& layout, const Window& window,
                        std::span<const EdgeStrokes> edges, Sprites& sprites) {
  if (layout.scale() < least_scale_for_scatter) return [](Canvas&) {};
  const Recipe recipe = world.recipe();
  StrokeIndex taken(layout.scale());
  for (const EdgeStrokes& kind : edges) {
    if (kind.look != EdgeLook::line) taken.add(kind.strokes);
  }
  std::vector<SpriteItem> items;
  for (const PlacedItem& placed : place_scatter(world, window.cells())) {
    const ScatterItem& item = placed.item;
    const ScatterInfo& scatter = recipe.scatters()[item.scatter];
    // A little nearer to the centre, because the painted shore cuts the corners of cells.
    const Vec foot =
        layout.centre(layout.to_local(item.cell)) + Vec{item.offset_x, item.offset_y} * 0.85F;
    const float size = std::min(item.scale, largest_item) * layout.scale();
    const Vec pixel = layout.to_pixel(foot);
    const float reach = size * Sprites::reach + 1;
    const bool shows = pixel.x > -reach && pixel.x < static_cast<float>(layout.width()) + reach &&
                       pixel.y > -reach && pixel.y < static_cast<float>(layout.height()) + reach;
    if (size < 0.5F || !shows) continue;
    if (hides_an_edge(taken, scatter.shape, pixel, size)) continue;
    items.push_back({scatter.shape,
                     scatter.color,
                     pixel,
                     size,
                     item.rotation,
                     placed.snow,
                     {placed.tint[0], placed.tint[1], placed.tint[2]}});
  }
  sprites.set_items(std::move(items), *world.executor());
  return [&sprites](Canvas& canvas) { sprites.paint(canvas); };
}

}  // namespace ecotone::detail::exporting::picture
