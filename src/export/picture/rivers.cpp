#include "export/picture/rivers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "base/hash.hpp"
#include "surface/river_segments.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr Rgb gravel{196, 216, 196};
constexpr Rgb ford_stone{132, 120, 100};
/// In pixels. A thinner river would fade from a small map.
constexpr float least_river_radius = 0.3F;
constexpr float least_scale_for_stones = 14;
/// In cells.
constexpr float stone_radius = 0.04F;

/// Random bits for a point. They are the same in any region, and on both sides of a wrap.
std::uint64_t dice_at(const Grid& grid, Point point) {
  const auto steps = [](double cells, std::int64_t size, bool wraps) {
    // Points on the sides of cells are well away from a tie.
    const std::int64_t count = std::llround(24 * cells + 0.21);
    return wraps ? floor_mod(count, 24 * size) : count;
  };
  return hash_of(steps(point.x / grid.spacing().x, grid.size().width, grid.wraps_x()),
                 steps(point.y / grid.spacing().y, grid.size().height, grid.wraps_y()));
}

/// Calls `visit(index, distance)` for the pixels that may lie within `reach` of a stroke's outline.
template <class Visit>
void for_each_pixel_near(const Canvas& canvas, const Stroke& stroke, float reach,
                         const Visit& visit) {
  const Vec outer{stroke.radius + reach, stroke.radius + reach};
  const Vec low = min(stroke.from, stroke.to) - outer;
  const Vec high = max(stroke.from, stroke.to) + outer;
  if (!canvas.touches(low.y, high.y)) return;
  canvas.for_each_pixel(low, high, [&](int x, int y, Vec centre) {
    visit(canvas.index(x, y), distance_to(stroke, centre));
  });
}

}  // namespace

Rivers::Rivers(const WorldView& world, const Layout& layout, const Window& window,
               std::span<const EdgeStrokes> edges) {
  const Recipe recipe = world.recipe();
  const float scale = layout.scale();
  // Without a colour of its own, a river has that of the water that it joins.
  const Rgb usual =
      mix(to_rgb(recipe.surface().shallow_color), to_rgb(recipe.surface().deep_color), 0.16F);
  std::vector<std::pair<StrokeIndex, Rgb>> colored;
  for (const EdgeStrokes& kind : edges) {
    if (kind.look != EdgeLook::river || kind.color == edge_style(kind.look).color) continue;
    colored.emplace_back(StrokeIndex(scale), to_rgb(kind.color)).first.add(kind.strokes);
  }
  const auto water_at = [&](Vec point) {
    for (const auto& [strokes, color] : colored) {
      const Stroke* stroke = strokes.nearest(point);
      if (stroke != nullptr && distance_to(*stroke, point) < 0.1F * scale) return color;
    }
    return usual;
  };

  const Point origin = layout.origin();
  for (const auto& [from, to] : surface::river_segments(world, window.cells())) {
    const Stroke stroke{layout.to_pixel(offset(origin, from.at)),
                        layout.to_pixel(offset(origin, to.at)),
                        std::max(least_river_radius, (from.width + to.width) / 4 * scale)};
    const float ford = (from.ford + to.ford) / 2;
    channels_.push_back(
        {stroke, mix(water_at(mix(stroke.from, stroke.to, 0.5F)), gravel, 0.55F * ford)});
    if (ford < 0.6F || scale < least_scale_for_stones) continue;
    const Vec along = stroke.to - stroke.from;
    const Vec side = Vec{-along.y, along.x} * (stroke.radius / std::max(length(along), 1e-3F));
    const std::uint64_t bits = dice_at(layout.grid(), from.at);
    const float across = static_cast<float>(bits & 255) / 170 - 0.75F;
    const float size = 0.7F + static_cast<float>(bits >> 8 & 255) / 512;
    const Vec at = stroke.from + along * 0.5F + side * across;
    stones_.push_back({at, at, stone_radius * size * scale});
  }
}

std::vector<RiverPixel> Rivers::pixels(const Canvas& canvas) const {
  std::vector<RiverPixel> pixels(canvas.pixels().size());
  for (const Channel& channel : channels_) {
    for_each_pixel_near(canvas, channel.stroke, 1.5F, [&](std::size_t k, float distance) {
      const float cover = saturate(0.5F * (1.5F - distance));
      if (cover > pixels[k].cover) pixels[k] = {cover, channel.water};
    });
  }
  for (const Stroke& pebble : stones_) {
    for_each_pixel_near(canvas, pebble, 0.5F, [&](std::size_t k, float distance) {
      pixels[k].water = mix(pixels[k].water, ford_stone, saturate(0.5F - distance));
    });
  }
  return pixels;
}

}  // namespace ecotone::detail::exporting::picture
