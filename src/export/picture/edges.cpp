#include "export/picture/edges.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace ecotone::detail::exporting::picture {
namespace {

/// Below this scale, in pixels a cell, edges are plain lines.
constexpr float least_scale_for_detail = 10;
/// How far up the picture a unit of height reaches.
constexpr float foreshortening = 0.62F;
constexpr Rgb deck_color{214, 206, 188};
constexpr Rgb parapet_color{92, 84, 76};
constexpr Rgb ground_shadow{14, 22, 38};

/// The strokes that may show on a canvas.
std::vector<Stroke> strokes_on(const Canvas& canvas, std::span<const Stroke> strokes, float reach) {
  std::vector<Stroke> near_canvas;
  for (const Stroke& stroke : strokes) {
    const auto [top, bottom] = std::minmax(stroke.from.y, stroke.to.y);
    if (canvas.touches(top - reach, bottom + reach)) near_canvas.push_back(stroke);
  }
  return near_canvas;
}

/// Paints all the strokes as one shape, so that they do not darken where they overlap. The outline
/// lies `grow` outside them, and fades over `blur` pixels.
void paint_together(Canvas& canvas, std::span<const Stroke> strokes, Ink ink, float grow = 0,
                    float blur = 1, Vec shift = {}) {
  if (strokes.empty()) return;
  std::vector<float> cover(canvas.pixels().size());
  for (const Stroke& stroke : strokes) {
    const float outer = stroke.radius + grow + blur / 2;
    canvas.for_each_pixel(
        min(stroke.from, stroke.to) + shift - Vec{outer, outer},
        max(stroke.from, stroke.to) + shift + Vec{outer, outer}, [&](int x, int y, Vec centre) {
          float& most = cover[canvas.index(x, y)];
          most =
              std::max(most, saturate(0.5F + (grow - distance_to(stroke, centre - shift)) / blur));
        });
  }
  for (int y = canvas.top(); y < canvas.bottom(); ++y) {
    for (int x = 0; x < canvas.width(); ++x)
      canvas.at(x, y) = mix(canvas.at(x, y), ink.color, ink.alpha * cover[canvas.index(x, y)]);
  }
}

void paint_road(Canvas& canvas, std::span<const Stroke> strokes, Rgb color, float scale) {
  const float verge = std::max(0.5F, 0.02F * scale);
  paint_together(canvas, strokes, {lit(color, -0.7F), 0.55F}, verge, std::max(1.0F, 2.5F * verge));
  // Some of the ground's texture shows through.
  paint_together(canvas, strokes, {lit(color, 0.2F), 0.84F}, 0, std::max(1.0F, verge));
}

/// The stroke is the middle of the deck.
void paint_bridge(Canvas& canvas, const Stroke& deck, float scale) {
  const Vec along = deck.to - deck.from;
  const Vec side = Vec{-along.y, along.x} * (deck.radius / length(along));
  const auto slab = [&](Vec shift) {
    return std::array{deck.from - side + shift, deck.to - side + shift, deck.to + side + shift,
                      deck.from + side + shift};
  };
  const Pen pen(canvas);
  pen.polygon(slab(Vec{0.035F, 0.06F} * scale), Ink{ground_shadow, 0.45F});
  // Lit as an arch.
  pen.polygon(slab({}), [&](Vec point) {
    const float from_middle = 2 * dot(point - deck.from, along) / dot(along, along) - 1;
    return Ink{lit(deck_color, 0.15F - 0.35F * from_middle * from_middle)};
  });
  for (const Vec edge : {side, side * -1})
    pen.line(deck.from + edge, deck.to + edge, std::max(0.5F, 0.024F * scale), Ink{parapet_color});
}

/// The point of a straight road, near `point`, that lies deepest in a river; else `point` itself.
Vec over_the_water(const StrokeIndex& rivers, Vec point, Vec reach) {
  constexpr int tries_each_way = 8;
  Vec best = point;
  float least = 0;
  for (int i = -tries_each_way; i <= tries_each_way; ++i) {
    const Vec tried = point + reach * (static_cast<float>(i) / tries_each_way);
    const Stroke* river = rivers.nearest(tried);
    if (river == nullptr || distance_to(*river, tried) >= least) continue;
    least = distance_to(*river, tried);
    best = tried;
  }
  return best;
}

/// The decks of the window's bridges, moved onto the curves of their roads and rivers.
std::vector<Stroke> read_decks(const WorldView& world, const Layout& layout, const Window& window,
                               std::span<const EdgeStrokes> kinds) {
  StrokeIndex roads(layout.scale());
  StrokeIndex rivers(layout.scale());
  for (const EdgeStrokes& kind : kinds) {
    if (kind.look == EdgeLook::road) roads.add(kind.strokes);
    if (kind.look == EdgeLook::river) rivers.add(kind.strokes);
  }
  std::vector<Stroke> decks;
  for (const Bridge& bridge : find_bridges(world, window.cells())) {
    const Vec point = layout.to_pixel(offset(layout.origin(), bridge.position));
    const Stroke* road = roads.nearest(point);
    if (road == nullptr) continue;
    const Vec along = (road->to - road->from) * (1 / length(road->to - road->from));
    const Vec middle = over_the_water(rivers, road->from + along * dot(point - road->from, along),
                                      along * (0.32F * layout.scale()));
    // It reaches past the banks.
    const Vec half = along * ((bridge.length / 2 + 0.13F) * layout.scale());
    decks.push_back({middle - half, middle + half, 1.3F * road->radius});
  }
  return decks;
}

void paint_fence(Canvas& canvas, std::span<const Stroke> strokes, Rgb color, float scale) {
  const Vec up{0, -foreshortening * edge_style(EdgeLook::fence).height * scale};
  paint_together(canvas, strokes, {ground_shadow, 0.28F}, 0, 0.05F * scale,
                 Vec{0.03F, 0.015F} * scale);
  for (const float rail : {0.35F, 0.95F})
    paint_together(canvas, strokes, {lit(color, 0.35F * rail)}, -0.011F * scale, 1, up * rail);
  const Pen pen(canvas);
  for (const Stroke& stroke : strokes) {
    const int spans = static_cast<int>(length(stroke.to - stroke.from) / (0.22F * scale));
    for (int post = 0; post <= spans; ++post) {
      const Vec foot = mix(stroke.from, stroke.to,
                           static_cast<float>(post) / static_cast<float>(std::max(spans, 1)));
      pen.line(foot, foot + up * 1.25F, stroke.radius, Ink{lit(color, -0.45F)});
      pen.disc(foot + up * 1.25F, 0.8F * stroke.radius, Ink{lit(color, 0.45F)});
    }
  }
}

/// Walls are stacks of their outline, painted from the ground up, so each part hides what is
/// behind.
void paint_wall(Canvas& canvas, std::span<const Stroke> strokes, std::span<const Vec> towers,
                Rgb color, float scale) {
  constexpr int courses = 8;
  constexpr int tower_courses = 11;
  const EdgeStyle style = edge_style(EdgeLook::wall);
  const Vec course{0, -foreshortening * style.height * scale / courses};
  const float tower_radius = 0.9F * style.width * scale;
  paint_together(canvas, strokes, {ground_shadow, 0.4F}, 0.03F * scale, 0.09F * scale,
                 Vec{0.07F, 0.025F} * scale);
  const Pen pen(canvas);
  for (int level = 0; level <= tower_courses; ++level) {
    const Vec up = course * static_cast<float>(level);
    const float shade = -0.62F + 0.025F * static_cast<float>(level) + (level % 3 == 0 ? -0.1F : 0);
    for (const Stroke& stroke : strokes) {
      const Vec along = stroke.to - stroke.from;
      // The face that shows is lighter the more it looks west.
      const float sun = 0.45F * along.x * along.y / dot(along, along);
      if (level <= courses) {
        pen.line(stroke.from + up, stroke.to + up, stroke.radius,
                 Ink{lit(color, level == courses ? -0.08F : shade + sun)});
      } else if (level <= courses + 2) {
        const int merlons = static_cast<int>(length(along) / (0.17F * scale));
        for (int i = 0; i < merlons; ++i) {
          const Vec at = mix(stroke.from, stroke.to,
                             (static_cast<float>(i) + 0.5F) / static_cast<float>(merlons)) +
                         up;
          const Vec half = along * (0.27F / static_cast<float>(merlons));
          const Vec side = Vec{-along.y, along.x} * (0.8F * stroke.radius / length(along));
          pen.polygon(
              std::array{at - half - side, at + half - side, at + half + side, at - half + side},
              Ink{lit(color, level == courses + 2 ? 0.4F : -0.45F)});
        }
      }
    }
    for (const Vec tower : towers) {
      pen.disc(tower + up, tower_radius, [&](Vec point) {
        return Ink{lit(color, level == tower_courses
                                  ? 0.4F
                                  : shade - 0.25F * (point.x - tower.x) / tower_radius)};
      });
      if (level == tower_courses) pen.disc(tower + up, 0.6F * tower_radius, Ink{lit(color, -0.3F)});
    }
  }
}

}  // namespace

Painter road_painter(const WorldView& world, const Layout& layout, const Window& window,
                     std::span<const EdgeStrokes> kinds, Look look) {
  const float scale = layout.scale();
  std::vector<Stroke> decks;
  if (look == Look::map && scale >= least_scale_for_detail)
    decks = read_decks(world, layout, window, kinds);
  return [kinds, scale, bridges = std::move(decks)](Canvas& canvas) {
    for (const EdgeStrokes& kind : kinds) {
      if (kind.look == EdgeLook::road)
        paint_road(canvas, strokes_on(canvas, kind.strokes, scale), to_rgb(kind.color), scale);
    }
    for (const Stroke& deck : strokes_on(canvas, bridges, scale)) paint_bridge(canvas, deck, scale);
    for (const EdgeStrokes& kind : kinds) {
      if (kind.look == EdgeLook::line)
        paint_together(canvas, strokes_on(canvas, kind.strokes, scale), {to_rgb(kind.color)});
    }
  };
}

Painter wall_painter(const Layout& layout, std::span<const EdgeStrokes> kinds) {
  return [kinds, scale = layout.scale()](Canvas& canvas) {
    for (const EdgeStrokes& kind : kinds) {
      if (kind.look != EdgeLook::fence && kind.look != EdgeLook::wall) continue;
      const std::vector<Stroke> strokes = strokes_on(canvas, kind.strokes, scale);
      const Rgb color = to_rgb(kind.color);
      if (scale < least_scale_for_detail) {
        if (kind.look == EdgeLook::wall) paint_together(canvas, strokes, {lit(color, -0.9F)}, 0.6F);
        paint_together(canvas, strokes, {color});
      } else if (kind.look == EdgeLook::fence) {
        paint_fence(canvas, strokes, color, scale);
      } else {
        std::vector<Vec> towers = kind.ends;
        std::erase_if(towers, [&](Vec at) { return !canvas.touches(at.y - scale, at.y + scale); });
        paint_wall(canvas, strokes, towers, color, scale);
      }
    }
  };
}

}  // namespace ecotone::detail::exporting::picture
