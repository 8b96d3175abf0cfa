#include "export/picture/sprites.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "base/parallel.hpp"
#include "ecotone/look.hpp"
#include "export/picture/rasterize.hpp"
#include "scene/look_math.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

/// Sprites come in sizes that are powers of the square root of 2. These two avoid `std::exp2` and
/// `std::log2`, whose last bits differ between platforms.
float size_of_step(int step) { return std::sqrt(std::ldexp(1.0F, step)); }

/// The first step that is at least as large.
int step_of_size(float size) {
  int step = 0;
  return std::frexp(size * size, &step) == 0.5F ? step - 1 : step;
}

constexpr int sprite_rotations = 6;
constexpr float sprite_snow_steps = 4;
constexpr Rgb snow_white{214, 222, 232};
constexpr Ink sprite_shadow{{14, 22, 38}, 0.34F};

/// A mesh's vertex as the picture sees it.
struct SpriteVertex {
  Vec at{};
  /// Where its shadow falls.
  Vec shadow{};
  float nearness = 0;
  /// Above the ground.
  float height = 0;
  /// Snow lies where this is positive.
  float snow = 0;
  Rgb color{};
  Rgb snow_color{};
};

std::vector<SpriteVertex> project(const ScatterMesh& mesh, ScatterShape shape, float rotation,
                                  float snow) {
  const bool mountain = shape == ScatterShape::mountain;
  const bool rocky = mountain || shape == ScatterShape::rock;
  const bool thin = shape == ScatterShape::dead_tree || shape == ScatterShape::cactus ||
                    shape == ScatterShape::palm;
  // As on any map, small things are exaggerated so that they can be recognised.
  const float enlarged = mountain ? 1 : (thin ? 1.8F : (rocky ? 1.2F : 1.4F));
  const float thickened = thin ? 0.008F : 0;
  const float cosine = scene::cosine(rotation);
  const float sine = scene::sine(rotation);
  const auto turned = [&](Vec3 a) {
    return Vec3{a.x * cosine + a.z * sine, a.y, a.z * cosine - a.x * sine};
  };
  std::vector<SpriteVertex> vertices;
  vertices.reserve(mesh.positions.size());
  for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
    const Vec3 normal = turned(mesh.normals[k]);
    const Vec3 point = turned(mesh.positions[k]);
    const float x = (point.x + normal.x * thickened) * enlarged;
    // Deeper parts are not drawn, and would only make the sprite larger.
    const float y = std::max((point.y + normal.y * thickened) * enlarged, -0.3F);
    const float z = (point.z + normal.z * thickened) * enlarged;
    // The whole west side is lighter and the east darker, which shows the form at any size.
    const float east = x / (length({x, z}) + 0.1F);
    const float sun = -0.8F * normal.x + 0.58F * normal.y + 0.1F * normal.z;
    const float light =
        rocky ? std::clamp(0.85F * sun - 0.42F * std::clamp(5 * east, -1.0F, 1.0F) - 0.36F, -0.7F,
                           0.65F)
              : std::clamp(0.55F * sun - 0.4F * east - 0.16F, -0.55F, 0.6F);
    const float raised = std::max(y, 0.0F);
    // Stone has a snow line that sinks as the snow grows. Plants and roofs hold it on top.
    const float snowy = rocky ? y - 0.72F + 0.62F * std::sqrt(snow) + 0.25F * (normal.y - 0.6F)
                              : 0.1F * (snow * (normal.y + 0.3F) - 0.8F);
    vertices.push_back({.at = {x, 0.45F * z - 0.95F * y},
                        .shadow = {x + 0.5F * raised, 0.45F * z + 0.06F * raised},
                        .nearness = 0.95F * z + 0.45F * y,
                        .height = y,
                        .snow = snow > 0 ? snowy : -1,
                        .color = lit(to_rgb(mesh.colors[k]), light),
                        .snow_color = lit(snow_white, 0.6F * light + 0.25F)});
  }
  return vertices;
}

struct SpriteSample {
  float nearness = std::numeric_limits<float>::lowest();
  Color color{};
  std::uint8_t alpha = 0;
  bool shadowed = false;
};

/// The vertices are in samples. The mesh fades out over `fade` units below the ground.
std::vector<SpriteSample> draw_samples(std::span<const SpriteVertex> vertices,
                                       std::span<const std::uint32_t> indices, Size size,
                                       float fade) {
  std::vector<SpriteSample> samples(static_cast<std::size_t>(size.width) * size.height);
  for (std::size_t first = 0; first < indices.size(); first += 3) {
    const SpriteVertex& a = vertices[indices[first]];
    const SpriteVertex& b = vertices[indices[first + 1]];
    const SpriteVertex& c = vertices[indices[first + 2]];
    const auto blend = [&](auto member, const std::array<float, 3>& weights) {
      return a.*member * weights[0] + b.*member * weights[1] + c.*member * weights[2];
    };
    rasterize(a.shadow, b.shadow, c.shadow, size, [&](int x, int y, const auto& weights) {
      samples[y * size.width + x].shadowed |= blend(&SpriteVertex::height, weights) > 0;
    });
    rasterize(a.at, b.at, c.at, size, [&](int x, int y, const auto& weights) {
      SpriteSample& sample = samples[y * size.width + x];
      const float nearness = blend(&SpriteVertex::nearness, weights);
      const float alpha = saturate(1 + blend(&SpriteVertex::height, weights) / fade);
      if (nearness <= sample.nearness || alpha == 0) return;
      sample.nearness = nearness;
      sample.color = to_color(mix(blend(&SpriteVertex::color, weights),
                                  blend(&SpriteVertex::snow_color, weights),
                                  saturate(25 * blend(&SpriteVertex::snow, weights))));
      sample.alpha = to_byte(255 * alpha);
    });
  }
  return samples;
}

}  // namespace

Sprites::Sprite Sprites::render(const Key& key) {
  const bool mountain = key.shape == ScatterShape::mountain;
  const ScatterMesh mesh = scatter_mesh(key.shape, {key.color[0], key.color[1], key.color[2]});
  std::vector<SpriteVertex> vertices =
      project(mesh, key.shape,
              0.3F + static_cast<float>(key.rotation_step) * 2 * std::numbers::pi_v<float> /
                         sprite_rotations,
              static_cast<float>(key.snow_step) / sprite_snow_steps);

  Vec low;
  Vec high;
  for (const SpriteVertex& vertex : vertices) {
    for (const Vec point : {vertex.at, vertex.shadow}) {
      low = min(low, point);
      high = max(high, point);
    }
  }
  // A little finer than any of its items, which keeps it sharp when it is filtered.
  const float scale = 1.1F * size_of_step(key.size_step);
  Sprite sprite{.width = static_cast<int>((high.x - low.x) * scale) + 3,
                .height = static_cast<int>((high.y - low.y) * scale) + 3,
                .foot = Vec{1, 1} - low * scale,
                .texels_per_unit = scale};

  // Samples along the side of a texel. Large sprites need less anti-aliasing.
  const int fine = std::clamp(static_cast<int>(64 / scale), scale > 120 ? 1 : 2, 4);
  for (SpriteVertex& vertex : vertices) {
    for (Vec* point : {&vertex.at, &vertex.shadow}) {
      *point = (sprite.foot + *point * scale) * static_cast<float>(fine);
    }
  }
  const std::vector<SpriteSample> samples = draw_samples(
      vertices, mesh.indices, {sprite.width * fine, sprite.height * fine}, mountain ? 0.2F : 0.01F);

  sprite.texels.reserve(static_cast<std::size_t>(sprite.width) * sprite.height);
  const float share = 1 / static_cast<float>(fine * fine);
  for (int y = 0; y < sprite.height; ++y) {
    for (int x = 0; x < sprite.width; ++x) {
      Rgb sum;
      float cover = 0;
      float shadow = 0;
      for (int row = y * fine; row < (y + 1) * fine; ++row) {
        for (int column = x * fine; column < (x + 1) * fine; ++column) {
          const SpriteSample& sample = samples[row * sprite.width * fine + column];
          shadow += sample.shadowed ? share : 0;
          if (sample.alpha == 0) continue;
          const float weight = static_cast<float>(sample.alpha) * (share / 255);
          sum = sum + to_rgb(sample.color) * weight;
          cover += weight;
        }
      }
      // Partly covered texels count for more, which keeps outlines and thin parts distinct.
      const float gain = 1 + 0.6F * (1 - cover);
      const float shade = shadow * sprite_shadow.alpha * (1 - cover * gain);
      sprite.texels.push_back(
          to_rgba(sum * gain + sprite_shadow.color * shade, cover * gain + shade));
    }
  }
  return sprite;
}

void Sprites::set_items(std::vector<SpriteItem> items, Executor& executor) {
  std::ranges::stable_sort(items, {}, [](const SpriteItem& item) { return item.foot.y; });
  std::map<Key, Sprite> old = std::exchange(sprites_, {});
  std::vector<std::pair<Key, Sprite*>> to_render;
  items_.clear();
  largest_ = 0;
  for (const SpriteItem& item : items) {
    const float turns = item.rotation / (2 * std::numbers::pi_v<float>);
    const Key key{item.shape,
                  {item.color.r, item.color.g, item.color.b},
                  step_of_size(item.size),
                  static_cast<int>(turns * sprite_rotations) % sprite_rotations,
                  static_cast<int>(std::ceil(item.snow * sprite_snow_steps))};
    const auto [entry, added] = sprites_.try_emplace(key);
    if (added) entry->second = std::move(old[key]);
    if (added && entry->second.texels.empty()) to_render.emplace_back(key, &entry->second);
    items_.emplace_back(item, &entry->second);
    largest_ = std::max(largest_, item.size);
  }
  parallel_for(executor, to_render.size(),
               [&](std::size_t k) { *to_render[k].second = render(to_render[k].first); });
}

void Sprites::paint(Canvas& canvas) const {
  const float margin = largest_ * reach + 2;
  const auto foot_y = [](const auto& entry) { return entry.first.foot.y; };
  auto entry =
      std::ranges::lower_bound(items_, static_cast<float>(canvas.top()) - margin, {}, foot_y);
  for (; entry != items_.end() && foot_y(*entry) < static_cast<float>(canvas.bottom()) + margin;
       ++entry) {
    paint_item(canvas, entry->first, *entry->second);
  }
}

void Sprites::paint_item(Canvas& canvas, const SpriteItem& item, const Sprite& sprite) {
  // The full tint looks patchy on a map.
  const Rgb tint = mix(Rgb{1, 1, 1}, item.tint, 0.6F);
  const float texels_per_pixel = sprite.texels_per_unit / item.size;
  // Measured between the centres of texels.
  const Vec corner = item.foot - (sprite.foot - Vec{0.5F, 0.5F}) * (1 / texels_per_pixel);
  const Vec end{static_cast<float>(sprite.width - 1), static_cast<float>(sprite.height - 1)};
  canvas.for_each_pixel(
      corner, corner + end * (1 / texels_per_pixel), [&](int x, int y, Vec centre) {
        const Vec at = (centre - corner) * texels_per_pixel;
        if (at.x < 0 || at.y < 0 || at.x >= end.x || at.y >= end.y) return;
        const auto column = static_cast<int>(at.x);
        const auto row = static_cast<int>(at.y);
        const auto* upper = &sprite.texels[row * sprite.width + column];
        const auto* lower = upper + sprite.width;
        if ((upper[0][3] | upper[1][3] | lower[0][3] | lower[1][3]) == 0) return;
        const Vec part = at - Vec{static_cast<float>(column), static_cast<float>(row)};
        std::array<float, 4> rgba{};
        for (std::size_t k = 0; k < rgba.size(); ++k) {
          rgba[k] = mix(mix<float>(upper[0][k], upper[1][k], part.x),
                        mix<float>(lower[0][k], lower[1][k], part.x), part.y);
        }
        Rgb& color = canvas.at(x, y);
        color = color * (1 - rgba[3] * (1.0F / 255)) + Rgb{rgba[0], rgba[1], rgba[2]} * tint;
      });
}

}  // namespace ecotone::detail::exporting::picture
