#include "export/picture/terrain.hpp"

#include <algorithm>

#include "ecotone/look.hpp"
#include "ecotone/rivers.hpp"
#include "export/picture/marks.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

/// Below these scales, in pixels a cell, these would only add noise.
constexpr float least_scale_for_scatter = 3;
constexpr float least_scale_for_edges = 6;

/// A larger item could reach into the picture from outside the window.
constexpr float largest_item = (Layout::margin - 1.5F) / Sprites::reach;

}  // namespace

Terrain::Terrain(const WorldView& world, const Layout& layout, const Window& window,
                 Texture& texture, Sprites& sprites, Look look)
    : look_(look),
      layout_(layout),
      window_(window),
      sprites_(sprites),
      ground_(world, layout, window, texture, look) {
  read_rivers(world);
  if (look == Look::bare) return;
  const Recipe recipe = world.recipe();
  const auto owned = std::ranges::find_if(recipe.layers(),
                                          [](const LayerInfo& layer) { return layer.owners > 0; });
  if (owned != recipe.layers().end()) owners_ = world.read_owners(owned->name, window.cells());
  if (layout.scale() >= least_scale_for_scatter) {
    sprites.set_items(read_items(world), *world.executor());
  }
}

std::vector<SpriteItem> Terrain::read_items(const WorldView& world) const {
  const Recipe recipe = world.recipe();
  std::vector<SpriteItem> items;
  for (const PlacedItem& placed : place_scatter(world, window_.cells())) {
    const ScatterItem& item = placed.item;
    const ScatterInfo& scatter = recipe.scatters()[item.scatter];
    // A little nearer to the centre, because the painted shore cuts the corners of cells.
    const Vec foot =
        layout_.centre(layout_.to_local(item.cell)) + Vec{item.offset_x, item.offset_y} * 0.85F;
    const float size = std::min(item.scale, largest_item) * layout_.scale();
    const Vec pixel = layout_.to_pixel(foot);
    const float reach = size * Sprites::reach + 1;
    const bool shows = pixel.x > -reach && pixel.x < static_cast<float>(layout_.width()) + reach &&
                       pixel.y > -reach && pixel.y < static_cast<float>(layout_.height()) + reach;
    if (size < 0.5F || !shows) continue;
    items.push_back({scatter.shape,
                     scatter.color,
                     pixel,
                     size,
                     item.rotation,
                     placed.snow,
                     {placed.tint[0], placed.tint[1], placed.tint[2]}});
  }
  return items;
}

void Terrain::read_rivers(const WorldView& world) {
  const Point origin = layout_.origin();
  const auto pixel = [&](const RiverPoint& point) {
    return layout_.to_pixel({static_cast<float>(point.position.x - origin.x),
                             static_cast<float>(point.position.y - origin.y)});
  };
  for (const RiverReach& reach : trace_rivers(world, window_.cells())) {
    for (std::size_t i = 1; i < reach.points.size(); ++i) {
      rivers_.push_back({pixel(reach.points[i - 1]), pixel(reach.points[i]),
                         0.5F * reach.points[i].width * layout_.scale()});
    }
  }
}

/// For each pixel: above 0.5 in a river, and from 0 to 0.5 on its bank.
std::vector<float> Terrain::river_cover(const Canvas& canvas) const {
  std::vector<float> cover(canvas.pixels().size());
  for (const RiverSegment& reach : rivers_) {
    const float outer = reach.radius + 1.5F;
    const Vec low{std::min(reach.from.x, reach.to.x) - outer,
                  std::min(reach.from.y, reach.to.y) - outer};
    const Vec high{std::max(reach.from.x, reach.to.x) + outer,
                   std::max(reach.from.y, reach.to.y) + outer};
    canvas.for_each_pixel(low, high, [&](int x, int y, Vec centre) {
      float& most = cover[canvas.index(x, y)];
      most = std::max(most,
                      saturate(0.5F * (outer - distance_to_segment(centre, reach.from, reach.to))));
    });
  }
  return cover;
}

void Terrain::paint_edges(Canvas& canvas) const {
  const float scale = layout_.scale();
  const float darkness = scale < least_scale_for_edges ? 0 : std::min(0.1F, 0.005F * scale);
  if (darkness == 0 && owners_.empty()) return;
  // Pixels this near to a centre are not on any edge.
  const float clear = std::max(0.0F, 0.5F - 1 / scale);
  const auto owner = [&](LocalCell local) {
    return owners_.empty() ? nobody : owners_[window_.cell_index(local)];
  };
  for (int y = canvas.top(); y < canvas.bottom(); ++y) {
    for (int x = 0; x < canvas.width(); ++x) {
      const Vec position = layout_.position(x, y);
      const LocalCell home = layout_.nearest(position);
      const Vec from_home = position - layout_.centre(home);
      const int holder = owner(home);
      if (holder == nobody && dot(from_home, from_home) < clear * clear) continue;
      float to_edge = 1;
      float to_border = 1;
      for (const Step& step : layout_.steps(home).first(layout_.edges())) {
        const float distance = 0.5F - dot(from_home, step.way);
        to_edge = std::min(to_edge, distance);
        if (holder != nobody &&
            owner({home.column + step.by.column, home.row + step.by.row}) != holder) {
          to_border = std::min(to_border, distance);
        }
      }
      Rgb& color = canvas.at(x, y);
      color = color * (1 - darkness * saturate(1 - to_edge * scale));
      if (to_border == 1) continue;
      const float line = saturate(std::max(1.6F, 0.12F * scale) + 0.5F - to_border * scale);
      const float glow = 0.4F * saturate(1 - 2 * to_border);
      color = mix(color, owner_color(holder), std::max(0.92F * line, glow));
    }
  }
}

void Terrain::paint(Canvas& canvas) const {
  ground_.paint(canvas, river_cover(canvas));
  if (look_ == Look::bare) return;
  paint_edges(canvas);
  sprites_.paint(canvas);
}

}  // namespace ecotone::detail::exporting::picture
