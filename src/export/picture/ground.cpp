#include <algorithm>
#include <array>
#include <cmath>

#include "base/parallel.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/rivers.hpp"
#include "export/covers.hpp"
#include "export/picture/terrain.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

/// The direction of sunlight, which comes from the north-west.
constexpr Vec sunlight{0.78F, 0.62F};
constexpr Rgb foam{226, 242, 240};
/// Heights are clamped to this, so that their sums and squares stay finite.
constexpr float tallest = 1e6F;

/// Directions a golden angle apart, so that covers near each other in the recipe differ most.
Vec next_direction(Vec way) {
  constexpr Vec turn{-0.7373689F, 0.6754903F};
  return {way.x * turn.x - way.y * turn.y, way.x * turn.y + way.y * turn.x};
}

float softly_limited(float value) { return value / std::sqrt(1 + value * value); }

/// A material, or a biome where the recipe has no materials.
struct Cover {
  Rgb color;
  Pattern pattern = Pattern::plain;
  /// Picks this cover's patches out of `Texture::Noise::patches`.
  Vec patches;
};

/// What is blended between cells.
struct Relief {
  /// Positive under water and negative on land, about 1 in size.
  float wet = 0;
  float depth = 0;
  float light = 0;
  /// How much of the rock pattern's relief shows, on steep ground of any material.
  float rough = 0;
};

struct GroundCell {
  MaterialMix covers;
  Relief relief;
};

struct RiverSegment {
  Stroke stroke;
  Rgb water;
  /// Whether it runs on past the shore, and parts the foam there.
  bool parts_foam = false;
};

struct RiverPixel {
  /// Above 0.5 in a river, and from 0 to 0.5 on its bank.
  float cover = 0;
  Rgb water;
  bool parts_foam = false;
};

/// The covers of the cells around a pixel, merged by index.
class Blend {
 public:
  void add(const MaterialMix& mix, float share) {
    for (std::size_t i = 0; i < mix.weights.size() && mix.weights[i] > 0; ++i) {
      float& weight = weights_[mix.materials[i]];
      if (weight == 0) present_[count_++] = mix.materials[i];
      // Never 0, which marks a cover as absent.
      weight += mix.weights[i] * share + 1e-6F;
    }
  }
  void clear() {
    for (const std::uint8_t cover : present()) weights_[cover] = 0;
    count_ = 0;
  }
  [[nodiscard]] std::span<const std::uint8_t> present() const { return {present_.data(), count_}; }
  [[nodiscard]] float weight(std::uint8_t cover) const { return weights_[cover]; }

 private:
  std::array<float, limits::materials + 1> weights_{};
  std::array<std::uint8_t, 27> present_{};
  std::size_t count_ = 0;
};

/// The land and water under a window, ready to paint.
class Ground {
 public:
  Ground(const WorldView& world, const Layout& layout, const Window& window,
         std::span<const EdgeStrokes> edges, Texture& texture, Look look)
      : look_(look),
        layout_(layout),
        window_(window),
        texture_(texture),
        shallow_(to_rgb(world.recipe().surface().shallow_color)),
        deep_(to_rgb(world.recipe().surface().deep_color)),
        cells_(window.size()) {
    read_covers(world);
    read_relief(world);
    read_rivers(world, edges);
  }

  void operator()(Canvas& canvas) const {
    const std::vector<RiverPixel> rivers = river_pixels(canvas);
    Blend blend;
    for (int y = canvas.top(); y < canvas.bottom(); ++y) {
      for (int x = 0; x < canvas.width(); ++x) {
        canvas.at(x, y) = color_at(x, y, rivers[canvas.index(x, y)], blend);
      }
    }
  }

 private:
  void read_covers(const WorldView& world) {
    Vec patches{1, 0};
    for (const MaterialInfo& cover : covers_of(world.recipe())) {
      covers_.push_back({to_rgb(cover.color), cover.pattern, patches});
      patches = next_direction(patches);
    }
    const std::vector<MaterialMix> mixes = read_cover_mixes(world, window_.cells());

    Texture::Patterns needed;
    for (const MaterialMix& mix : mixes) {
      for (std::size_t i = 0; i < mix.weights.size() && mix.weights[i] > 0; ++i) {
        needed[static_cast<std::size_t>(covers_[mix.materials[i]].pattern)] = true;
      }
    }
    // All steep ground shows the rock's relief.
    needed[static_cast<std::size_t>(Pattern::rock)] = true;
    texture_.prepare(needed, *world.executor());

    for (LocalCell local{0, window_.first_row()}; local.row < window_.end_row(); ++local.row) {
      for (local.column = 0; local.column < window_.columns(); ++local.column) {
        cells_[window_.index(local)].covers = mixes[window_.cell_index(local)];
      }
    }
  }

  void read_relief(const WorldView& world) {
    const std::vector<float> heights = world.read_heights(window_.cells());
    const std::vector<float> levels =
        world.read_values(world.recipe().surface().water_level, window_.cells());
    const auto top = [&](LocalCell local) {
      const std::size_t index = window_.cell_index(local);
      return std::clamp(std::max(heights[index], levels[index]), -tallest, tallest);
    };
    const auto edges = static_cast<float>(layout_.edges());
    // A pattern with fewer pixels has gentler slopes, so it needs more weight.
    const float roughness = std::min(1.1F, 3.4F / std::sqrt(layout_.scale()));

    const int inner_rows = window_.end_row() - window_.first_row() - 2;
    parallel_for(*world.executor(), inner_rows, [&](std::size_t i) {
      for (LocalCell local{1, window_.first_row() + 1 + static_cast<int>(i)};
           local.column + 1 < window_.columns(); ++local.column) {
        Vec slope;
        float hollow = 0;
        for (const Step& step : layout_.steps(local).first(layout_.edges())) {
          const float rise = top(local + step) - top(local);
          slope = slope + step.way * (2 * rise / edges);
          hollow += rise / edges;
        }
        const std::size_t index = window_.cell_index(local);
        const float depth = std::clamp(levels[index] - heights[index], -tallest, tallest);
        const float size = 0.7F + 0.3F * saturate(std::abs(depth) * 8);
        Relief& relief = cells_[window_.index(local)].relief;
        relief.wet = depth > 0 ? size : -size;
        relief.depth = depth > 0 ? depth / (depth + 0.8F) : 0;
        relief.rough = roughness * saturate(2.2F * length(slope) - 0.1F);
        const float sun = look_ == Look::bare ? 0 : 1.9F * dot(slope, sunlight);
        relief.light = depth > 0 ? 0 : 0.62F * softly_limited(sun - 1.1F * hollow);
      }
    });
  }

  void read_rivers(const WorldView& world, std::span<const EdgeStrokes> edges) {
    const Rgb water = mix(shallow_, deep_, 0.1F);
    const Point origin = layout_.origin();
    const auto pixel = [&](const RiverPoint& point) {
      return layout_.to_pixel(offset(origin, point.position));
    };
    for (const RiverReach& reach : trace_rivers(world, window_.cells())) {
      for (std::size_t i = 1; i < reach.points.size(); ++i) {
        rivers_.push_back({{pixel(reach.points[i - 1]), pixel(reach.points[i]),
                            0.5F * reach.points[i].width * layout_.scale()},
                           water});
      }
    }
    for (const EdgeStrokes& kind : edges) {
      if (kind.look != EdgeLook::river) continue;
      // Without a colour of its own, a river has that of the water that it joins.
      const Rgb color = kind.color == edge_style(kind.look).color ? water : to_rgb(kind.color);
      for (const Stroke& stroke : kind.strokes) rivers_.push_back({stroke, color, true});
    }
  }

  [[nodiscard]] std::vector<RiverPixel> river_pixels(const Canvas& canvas) const {
    std::vector<RiverPixel> pixels(canvas.pixels().size());
    for (const RiverSegment& river : rivers_) {
      const Stroke& segment = river.stroke;
      const float outer = segment.radius + 1.5F;
      const Vec low = min(segment.from, segment.to) - Vec{outer, outer};
      const Vec high = max(segment.from, segment.to) + Vec{outer, outer};
      canvas.for_each_pixel(low, high, [&](int x, int y, Vec centre) {
        const float distance = distance_to_segment(centre, segment.from, segment.to);
        const float cover = saturate(0.5F * (outer - distance));
        RiverPixel& pixel = pixels[canvas.index(x, y)];
        if (cover > pixel.cover) pixel = {cover, river.water, river.parts_foam};
      });
    }
    return pixels;
  }

  [[nodiscard]] Rgb color_at(int x, int y, const RiverPixel& river, Blend& blend) const {
    const Texture::Noise noise = texture_.noise(x, y);
    const Vec bent = layout_.position(x, y) + noise.warp;
    const LocalCell home = layout_.nearest(bent);
    const Vec from_home = bent - layout_.centre(home);
    // A cell's weight falls to 0 just before a cell outside `steps` would have any.
    const float tightness = layout_.edges() == 6 ? 0.75F : 0.62F;

    Relief relief;
    float total = 0;
    blend.clear();
    const auto add = [&](const Step& step) {
      const Vec away = from_home - step.way;
      const float closeness = 1 - tightness * dot(away, away);
      if (closeness <= 0) return;
      const float share = closeness * closeness;
      const GroundCell& cell = cells_[window_.index(home + step)];
      relief.wet += share * cell.relief.wet;
      relief.depth += share * cell.relief.depth;
      relief.light += share * cell.relief.light;
      relief.rough += share * cell.relief.rough;
      total += share;
      if (cell.relief.wet < 0 || look_ == Look::bare) blend.add(cell.covers, share);
    };
    add({});
    for (const Step& step : layout_.steps(home)) add(step);
    relief = {relief.wet / total, relief.depth / total, relief.light / total, relief.rough / total};

    // A model's water has its own shoreline, so its texture turns blue only further out.
    const float flooded =
        look_ == Look::bare
            ? saturate(2.5F * relief.wet - 0.75F) * saturate(0.3F + 2 * relief.depth)
            : saturate(0.5F + 0.42F * relief.wet * std::max(layout_.scale(), 2.0F));
    const float surf = river.parts_foam ? 1 - river.cover * saturate(1 - 2.5F * relief.wet) : 1;
    if (flooded == 1) return water_color(relief, noise.patches, surf);
    const float damp = saturate(1 + 2.2F * relief.wet);
    Rgb land = lit(
        land_color(x, y, noise.patches, blend),
        relief.light + relief.rough * texture_.sample(Pattern::rock, x, y).light - 0.16F * damp);
    if (river.cover > 0) {
      const Rgb water = lit(river.water, 0.3F * relief.light);
      land = mix(lit(land, -0.5F * river.cover), water, saturate(2 * river.cover - 1));
    }
    if (flooded == 0) return land;
    return mix(land, water_color(relief, noise.patches, surf), flooded);
  }

  [[nodiscard]] Rgb land_color(int x, int y, Vec patches, const Blend& blend) const {
    Rgb sum;
    float total = 0;
    for (const std::uint8_t index : blend.present()) {
      const Cover& cover = covers_[index];
      // Cubing lets the stronger cover show in patches, where a plain mean would turn muddy.
      const float strength =
          blend.weight(index) * std::max(0.2F, 1 + 0.5F * dot(cover.patches, patches));
      const float weight = strength * strength * strength;
      sum = sum + texture_.sample(cover.pattern, x, y).on(cover.color) * weight;
      total += weight;
    }
    return total > 0 ? sum * (1 / total) : covers_.front().color;
  }

  [[nodiscard]] Rgb water_color(const Relief& relief, Vec patches, float surf) const {
    if (look_ == Look::bare) return mix(shallow_, deep_, saturate(1.3F * relief.depth));
    const float depth = saturate(1.3F * relief.depth * (1 + 0.05F * patches.x));
    const float shore = saturate(1 - 1.45F * relief.wet);
    const Rgb water = mix(shallow_, deep_, depth);
    return mix(water, foam, 0.62F * shore * shore * saturate(layout_.scale() / 8) * surf);
  }

  Look look_;
  const Layout& layout_;
  const Window& window_;
  Texture& texture_;
  Rgb shallow_;
  Rgb deep_;
  std::vector<Cover> covers_;
  std::vector<GroundCell> cells_;
  std::vector<RiverSegment> rivers_;
};

}  // namespace

Painter ground_painter(const WorldView& world, const Layout& layout, const Window& window,
                       std::span<const EdgeStrokes> edges, Texture& texture, Look look) {
  return Ground(world, layout, window, edges, texture, look);
}

}  // namespace ecotone::detail::exporting::picture
