#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "ecotone/limits.hpp"
#include "export/covers.hpp"
#include "export/picture/relief.hpp"
#include "export/picture/rivers.hpp"
#include "export/picture/shading.hpp"
#include "export/picture/terrain.hpp"
#include "scene/cell_cover.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr Rgb foam{226, 242, 240};
constexpr Rgb river_ice{184, 214, 232};
/// On a board, a cell blends with its neighbour up to this far from their side.
constexpr float board_rim = 0.13F;

/// Directions a golden angle apart, so that covers near each other in the recipe differ most.
Vec next_direction(Vec way) {
  constexpr Vec turn{-0.7373689F, 0.6754903F};
  return {way.x * turn.x - way.y * turn.y, way.x * turn.y + way.y * turn.x};
}

/// A material, or a biome where the recipe has no materials.
struct Cover {
  Rgb color;
  Pattern pattern = Pattern::plain;
  /// Picks this cover's patches out of `Texture::Noise::patches`.
  Vec patches;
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
        style_(world.recipe().surface().style),
        rim_(style_ == SurfaceStyle::board ? std::max(board_rim, 0.7F / layout.scale())
                                           : 0.7F / layout.scale()),
        mixes_(window.size()),
        cells_(world, layout, window, look),
        relief_(world, layout, window, cells_.levels(), look),
        rivers_(world, layout, window, edges) {
    read_covers(world);
  }

  void operator()(Canvas& canvas) const {
    const std::vector<RiverPixel> rivers = rivers_.pixels(canvas);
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
    const MaterialInfo rock = bare_rock_of(world.recipe());
    rock_ = {to_rgb(rock.color), rock.pattern, {}};
    const std::vector<MaterialMix> mixes = read_cover_mixes(world, window_.cells());

    Texture::Patterns needed;
    for (const MaterialMix& mix : mixes) {
      for (std::size_t i = 0; i < mix.weights.size() && mix.weights[i] > 0; ++i) {
        needed[static_cast<std::size_t>(covers_[mix.materials[i]].pattern)] = true;
      }
    }
    // All steep ground shows the rock's relief.
    needed[static_cast<std::size_t>(Pattern::rock)] = true;
    needed[static_cast<std::size_t>(rock_.pattern)] = true;
    texture_.prepare(needed, *world.executor());

    for (LocalCell local{0, window_.first_row()}; local.row < window_.end_row(); ++local.row) {
      for (local.column = 0; local.column < window_.columns(); ++local.column) {
        MaterialMix& covers = mixes_[window_.index(local)];
        covers = mixes[window_.cell_index(local)];
        if (style_ == SurfaceStyle::prism) covers.weights = {1, 0, 0};
      }
    }
  }

  /// Calls `add(index, share)` for the cells that show at a point, which is `from_home` from the
  /// centre of the nearest. Returns the sum of the shares.
  template <class Add>
  float blend_cells(LocalCell home, Vec from_home, const Add& add) const {
    const bool natural = style_ == SurfaceStyle::natural;
    // A cell's weight falls to 0 just before a cell outside `steps` would have any.
    const float tightness = natural ? (layout_.edges() == 6 ? 0.75F : 0.62F) : 0.5F / rim_;
    const float to_home = dot(from_home, from_home);
    // A level top has its full weight right up to its side.
    const float full = natural ? 1 : 1 + tightness * to_home;
    const float own = full - tightness * to_home;
    float total = own * own;
    add(window_.index(home), total);
    if (!natural && rim_ < 0.5F && to_home < (0.5F - rim_) * (0.5F - rim_)) return total;
    for (const Step& step : layout_.steps(home)) {
      const Vec away = from_home - step.way;
      const float closeness = full - tightness * dot(away, away);
      if (closeness <= 0) continue;
      add(window_.index(home + step), closeness * closeness);
      total += closeness * closeness;
    }
    return total;
  }

  [[nodiscard]] Rgb color_at(int x, int y, const RiverPixel& river, Blend& blend) const {
    const bool natural = style_ == SurfaceStyle::natural;
    const Texture::Noise noise = texture_.noise(x, y);
    ReliefPixel relief = relief_.at(x, y);
    const float bend = natural ? 1 : (style_ == SurfaceStyle::board ? 0.12F : 0);
    const Vec bent = layout_.position(x, y) + noise.warp * bend + Vec{0, relief.lean};
    const LocalCell home = layout_.nearest(bent);
    const Vec from_home = bent - layout_.centre(home);
    const ShadedCell& own = cells_[window_.index(home)];
    Shading shading;
    if (own.open_water && !own.has_sides) {
      const float total = blend_cells(home, from_home, [&](std::size_t cell, float share) {
        shading.depth += cells_[cell].shading.depth * share;
      });
      return open_water_color(shading.depth / total, noise.patches);
    }
    blend.clear();
    const float total = blend_cells(home, from_home, [&](std::size_t cell, float share) {
      shading = shading + cells_[cell].shading * share;
      if (cells_[cell].shading.wet < 0 || look_ == Look::bare) blend.add(mixes_[cell], share);
    });
    shading = shading * (1 / total);
    const float sides = own.has_sides ? cells_.light_at_sides(home, from_home) : 0;

    // A model's water has its own shoreline, so its texture turns blue only further out.
    const float to_shore = shading.wet * (natural ? 0.42F : rim_);
    const float flooded =
        look_ == Look::bare
            ? saturate(2.5F * shading.wet - 0.75F) * saturate(0.3F + 2 * shading.depth)
            : saturate(0.5F + to_shore * std::max(layout_.scale(), 2.0F));
    const auto water = [&] {
      const float surf = 1 - river.cover * saturate(1 - 2.5F * shading.wet);
      return lit(water_color(shading, noise.patches, surf), 0.5F * sides - 0.2F * relief.shadow);
    };
    if (flooded == 1) return water();

    float light = (shading.light + sides) * (1 - relief.cover) + relief.light;
    light += 0.15F * shading.light * saturate(4 * relief.peak) - 0.36F * relief.shadow;
    if (shading.mountain > 0) {
      // Noise stands in for the peaks.
      const float crag = texture_.sample(Pattern::rock, x, y).light;
      relief.rock = natural ? shading.mountain : 0;
      relief.peak = shading.mountain * (0.42F + 0.12F * noise.patches.y + 0.3F * crag);
      light += shading.mountain * (0.5F * crag - 0.1F);
    }
    const float rough = shading.rough * (1 - 0.75F * std::max(relief.cover, shading.mountain));
    const float damp = natural ? saturate(1 + 2.2F * shading.wet) : 0;
    const auto [ground, frozen] = land_color(x, y, noise.patches, blend, relief);
    Rgb land = lit(ground, std::max(light, -0.8F) +
                               rough * texture_.sample(Pattern::rock, x, y).light - 0.16F * damp);
    if (river.cover > 0) {
      const Rgb flowing = mix(river.water, river_ice, 0.7F * saturate(4 * frozen - 2));
      land = mix(lit(land, -0.5F * river.cover), lit(flowing, 0.3F * shading.light),
                 saturate(2 * river.cover - 1));
    }
    return flooded == 0 ? land : mix(land, water(), flooded);
  }

  /// With the share of snow and ice in the cells around.
  [[nodiscard]] std::pair<Rgb, float> land_color(int x, int y, Vec patches, const Blend& blend,
                                                 const ReliefPixel& relief) const {
    const bool natural = style_ == SurfaceStyle::natural;
    // A bold pattern would hide the shape of a mountain, or pass for a hill on a board.
    const float boldness = (natural ? 1 : 0.7F) * (1 - 0.7F * saturate(8 * relief.peak));
    const auto color_of = [&](const Cover& cover) {
      return mix(cover.color, texture_.sample(cover.pattern, x, y).on(cover.color), boldness);
    };
    Rgb sum;
    float total = 0;
    float all = 0;
    float frozen = 0;
    Rgb snow;
    for (const std::uint8_t index : blend.present()) {
      const Cover& cover = covers_[index];
      float strength = blend.weight(index) *
                       std::max(0.2F, 1 + (natural ? 0.5F : 0.1F) * dot(cover.patches, patches));
      all += blend.weight(index);
      if (scene::is_frozen(cover.pattern)) {
        frozen += blend.weight(index);
        snow = snow + cover.color * blend.weight(index);
        // A mountain's snow gathers at its top.
        strength *= 1 - 0.8F * saturate(5 * relief.peak);
      }
      // Cubing lets the stronger cover show in patches, where a plain mean would turn muddy. A
      // board's cell has one even colour, in which a weaker cover still shows.
      const float weight = strength * strength * (natural ? strength : 1);
      sum = sum + color_of(cover) * weight;
      total += weight;
    }
    if (total == 0) return {covers_.front().color, 0};
    Rgb color = sum * (1 / total);
    const float cold = frozen / all;
    if (relief.rock > 0) {
      const float bare = saturate(0.5F + 4 * (relief.rock * (1 + 0.15F * patches.y) - 0.5F));
      color = mix(color, color_of(rock_), bare);
    }
    if (relief.peak > 0 && frozen > 0) {
      // The snow line sinks as the snow grows.
      const float line = 0.68F - 0.56F * std::sqrt(cold) - 0.3F * cold * cold + 0.05F * patches.x;
      color = mix(color, snow * (1 / frozen),
                  saturate(0.5F + 9 * (relief.peak - line)) * saturate(30 * cold) *
                      saturate(40 * relief.peak));
    }
    return {color, cold};
  }

  [[nodiscard]] Rgb open_water_color(float depth, Vec patches) const {
    return mix(shallow_, deep_, saturate(1.3F * depth * (1 + 0.05F * patches.x)));
  }

  [[nodiscard]] Rgb water_color(const Shading& shading, Vec patches, float surf) const {
    if (look_ == Look::bare) return mix(shallow_, deep_, saturate(1.3F * shading.depth));
    const float shore = saturate(1 - (style_ == SurfaceStyle::natural ? 1.45F : 1) * shading.wet);
    return mix(open_water_color(shading.depth, patches), foam,
               0.62F * shore * shore * saturate(layout_.scale() / 8) * surf);
  }

  Look look_;
  const Layout& layout_;
  const Window& window_;
  Texture& texture_;
  Rgb shallow_;
  Rgb deep_;
  SurfaceStyle style_;
  /// How far from its side a level top blends with the next, in cells.
  float rim_;
  std::vector<Cover> covers_;
  Cover rock_;
  /// Over the window.
  std::vector<MaterialMix> mixes_;
  CellShading cells_;
  ReliefImage relief_;
  Rivers rivers_;
};

}  // namespace

Painter ground_painter(const WorldView& world, const Layout& layout, const Window& window,
                       std::span<const EdgeStrokes> edges, Texture& texture, Look look) {
  return Ground(world, layout, window, edges, texture, look);
}

}  // namespace ecotone::detail::exporting::picture
