// Repeats the choices of the add-on's blending.gdshaderinc. Change the two together.
#include "ecotone/ground_material.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/look.hpp"
#include "scene/cell_cover.hpp"
#include "scene/look_math.hpp"
#include "surface/cells.hpp"

namespace ecotone {
namespace detail::scene {
namespace {

/// One channel of the shaders' noise around 0, filtered as they read it.
float noise_at(double u, double v, int channel) {
  static const std::vector<std::uint8_t> texels = noise_texture();
  constexpr int side = noise_texture_side;
  const double x = (u - std::floor(u)) * side + (side - 0.5);
  const double y = (v - std::floor(v)) * side + (side - 0.5);
  const auto along = [&](int row) {
    const auto texel = [&](int column) {
      return texels[(row % side * side + column % side) * 4 + channel] / 255.0;
    };
    const auto column = static_cast<int>(x);
    return texel(column) + (texel(column + 1) - texel(column)) * (x - column);
  };
  const auto row = static_cast<int>(y);
  return static_cast<float>(along(row) + (along(row + 1) - along(row)) * (y - row) - 0.5);
}

/// Near enough to `std::pow` from 0 to 1, whose last bits differ between platforms.
float raised(float base, float power) {
  float result = 1;
  for (; power >= 1; --power) result *= base;
  for (int bit = 0; bit < 8; ++bit) {
    base = std::sqrt(base);
    power *= 2;
    if (power >= 1) result *= base;
    power -= std::floor(power);
  }
  return result;
}

/// By material, in the order of their indices.
using Weights = std::map<std::size_t, float>;

/// The materials of the cells around a point. A higher `power` favours the nearest.
Weights weights_around(const WorldView& world, Point point, float power, bool squared) {
  const surface::Layout layout(world.grid());
  const surface::GridPoint place = layout.place(point);
  const double row = std::floor(place.v);
  const auto t = static_cast<float>(place.v - row);
  const bool odd = std::fmod(row, 2) != 0;
  const double along = place.u - (layout.hex() ? (odd ? 1 - t : t) / 2 : 0);
  const std::array shares =
      layout.corner_shares(static_cast<float>(along - std::floor(along)), t, odd);

  const surface::Block corners{static_cast<std::int64_t>(std::floor(along)),
                               static_cast<std::int64_t>(row), 2, 2};
  const surface::BlockReader reader(layout, corners);
  const std::vector<MaterialMix> mixes = world.read_materials(reader.region());
  Weights weights;
  for (int corner = 0; corner < 4; ++corner) {
    const MaterialMix& mix = mixes[reader.index(corner % 2, corner / 2)];
    const auto [a, b, c] = mix.weights;
    const float share = raised(std::max(shares[corner], 0.0F), power);
    for (std::size_t k = 0; k < mix.weights.size(); ++k) {
      const float weight = mix.weights[k];
      if (weight > 0)
        weights[mix.materials[k]] +=
            share * weight * (squared ? weight / (a * a + b * b + c * c) : 1);
    }
  }
  return weights;
}

/// On slopes and mountains, snow lies on ledges and at summits.
float snow_gathered(float up, float peak) {
  const float ledge = 2.8284F * raised(0.5F, 1.5F - std::clamp(16 * (up - 0.78F), -5.0F, 1.5F));
  const float rugged = std::max(smoothstep(0, 0.1F, peak), 1 - smoothstep(0.7F, 0.9F, up));
  return 1 + (ledge - 1) * rugged + 40 * smoothstep(0.42F, 0.9F, peak);
}

/// From 0 to 1, and about evenly spread.
float choice_at(double u, double v) {
  const auto fine = [&](int channel) {
    return noise_at(u * 1.75 + v * 0.75, v * 1.75 - u * 0.75, channel);
  };
  return smoothstep(-0.32F, 0.32F,
                    0.5F * fine(2) + 0.75F * fine(1) + 0.6F * noise_at(u / 8, v / 8, 3));
}

/// From 0 for materials that lie side by side in a grain, to 1 for those that mix evenly.
float evenness(const Weights& weights, std::span<const MaterialInfo> materials,
               const GroundLook& look) {
  float total = 0;
  float soft = 0;
  float pairs = 0;
  float distances = 0;
  for (const auto& [index, weight] : weights) {
    total += weight;
    const bool own = std::ranges::count(look.own_textures, index) > 0;
    if (own || materials[index].pattern == Pattern::plain) soft += weight;
    for (const auto& [other, other_weight] : weights) {
      if (other == index) continue;
      const Color a = materials[index].color;
      const Color b = materials[other].color;
      const int squared =
          (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
      pairs += weight * other_weight;
      distances += weight * other_weight * static_cast<float>(squared);
    }
  }
  const float contrast = std::sqrt(distances / std::max(pairs, 1e-9F)) / 255;
  return std::max(soft / total, 0.45F * (1 - smoothstep(0.25F, 0.5F, contrast)));
}

/// Lays the weights end to end, and keeps the part of each that lies near `choice`.
void keep_near_choice(Weights& weights, float choice, float softness) {
  float total = 0;
  for (const auto& [material, weight] : weights) total += weight;
  const float low = std::max(choice - softness, 0.0F);
  const float high = std::min(choice + softness, 1.0F);
  float start = 0;
  for (auto& [material, weight] : weights) {
    const float end = start + weight / total;
    weight = std::max(std::min(end, high) - std::max(start, low), 0.0F) / (high - low);
    start = end;
  }
}

}  // namespace
}  // namespace detail::scene

std::optional<std::size_t> material_at(const WorldView& world, const SurfacePoint& point,
                                       const GroundLook& look) {
  using namespace detail::scene;
  const detail::StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const Recipe recipe = moment.recipe();
  const detail::surface::Layout layout(recipe.grid());
  if (!layout.patch_at(layout.place(point.at)) ||
      !std::isfinite(point.normal.x + point.normal.y + point.normal.z + point.peak))
    detail::fail(ErrorKind::argument,
                 "material_at needs a point that surface_at or pick has given");
  const auto materials = recipe.materials();
  if (materials.empty()) return std::nullopt;
  const SurfaceStyle style = recipe.surface().style;
  const float sharpness = look.blend_sharpness > 0 ? std::min(look.blend_sharpness, 16.0F) : 0;
  if (style == SurfaceStyle::prism) {
    // A wall belongs to the cell on top of it.
    const Point inside{point.at.x - 0.05 * point.normal.x, point.at.y - 0.05 * point.normal.z};
    const Cell cell = layout.cell_at(layout.place(inside));
    return moment.read_materials({cell.x, cell.y, 1, 1}).front().materials[0];
  }

  const bool board = style == SurfaceStyle::board;
  const double repeat = look.texture_cells > 0 ? std::max(look.texture_cells, 0.01F) : 4;
  const double u = point.at.x / repeat;
  const double v = point.at.y / repeat;
  const float roughness = look.border_roughness > 0 ? std::min(look.border_roughness, 1.0F) : 0;
  const auto push = [&](int channel) {
    return std::clamp(noise_at(u / 8, v / 8, channel) * 2.5F, -1.0F, 1.0F) * roughness *
           (board ? 0.2F : 1);
  };
  Weights weights = weights_around(moment, {point.at.x + push(2), point.at.y + push(3)},
                                   board ? 6 : 1 + sharpness, board);
  const float up = point.normal.y;
  const float peak = point.peak;
  for (auto& [index, weight] : weights) {
    if (materials[index].pattern == Pattern::field) weight *= 0.002F + smoothstep(0.86F, 0.95F, up);
    if (is_frozen(materials[index].pattern)) weight *= snow_gathered(up, peak);
  }
  const float even = std::max({evenness(weights, materials, look), 1 - sharpness,
                               board ? 1 - smoothstep(0.04F, 0.25F, peak) : 0});
  const float choice = choice_at(u, v);
  const float least = std::min(0.56F - std::abs(choice - 0.5F), 0.22F);
  keep_near_choice(weights, choice, least + (1 - least) * even);

  const auto most = std::ranges::max_element(weights, {}, &Weights::value_type::second);
  const bool steep = !board && up < cosine(look.rock_slope * (tau / 360));
  const bool snow_lies = is_frozen(materials[most->first].pattern) && up > 0.45F;
  if ((steep || point.rock > 0.4F) && !snow_lies) return recipe.surface().cliff_material;
  return most->first;
}

}  // namespace ecotone
