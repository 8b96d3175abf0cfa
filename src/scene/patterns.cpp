#include <algorithm>
#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/look.hpp"
#include "scene/look_math.hpp"
#include "scene/tiling_noise.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::scene;

namespace {

/// One texel of a pattern, before it has a colour.
struct PatternTexel {
  /// From 0 to 1.
  float relief = 0.5F;
  /// Scales the colour.
  float light = 1;
  /// Shifts the hue towards orange, or below zero towards blue-green.
  float warmth = 0;
  float roughness = 0.95F;

  [[nodiscard]] std::array<float, 3> tint() const {
    return {light * (1 + warmth), light * (1 + warmth * 0.15F), light * (1 - warmth * 0.6F)};
  }
};

struct PatternImage {
  std::vector<PatternTexel> texels{};
  /// The height of a relief of 1, in texels.
  float depth = 0;
  bool may_be_enlarged = true;
};

/// `depth` is in 512ths of the side. `texel(k, x, y)` gets the texel's index, and its position from
/// 0 to 1.
template <class Function>
PatternImage draw_pattern(int side, float depth, Function texel) {
  const auto size = static_cast<float>(side);
  PatternImage image{.depth = depth * size / 512};
  image.texels.reserve(static_cast<std::size_t>(side) * side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      image.texels.push_back(
          texel(image.texels.size(), static_cast<float>(x) / size, static_cast<float>(y) / size));
    }
  }
  return image;
}

std::vector<float> square_noise(int side, std::uint32_t seed, int waves, int octaves,
                                float gain = 0.55F) {
  return tiling_noise({side, side}, seed, {waves, waves}, octaves, gain);
}

PatternImage grass_pattern(int side) {
  const auto patches = square_noise(side, 1, 4, 4, 0.6F);
  const auto tufts = square_noise(side, 2, 32, 3, 0.7F);
  const auto blades = tiling_noise({side, side}, 3, {200, 110}, 2, 0.7F);
  const auto dry = square_noise(side, 4, 5, 5, 0.6F);
  return draw_pattern(side, 3, [&](std::size_t k, float, float) {
    const float tuft = smoothstep(0.15F, 0.7F, tufts[k] + 0.5F * patches[k] + 0.3F * blades[k]);
    return PatternTexel{.relief = 0.5F + 0.2F * patches[k] + 0.14F * tufts[k] + 0.1F * blades[k],
                        .light = 1 + 0.025F * patches[k] - 0.12F * tuft + 0.095F * blades[k],
                        .warmth = 0.035F * dry[k] - 0.04F * tuft};
  });
}

PatternImage sand_pattern(int side) {
  const auto bend = square_noise(side, 5, 3, 3, 0.45F);
  const auto drifts = square_noise(side, 6, 4, 3);
  const auto grain = square_noise(side, 7, 128, 2, 1);
  return draw_pattern(side, 9, [&](std::size_t k, float x, float y) {
    const float phase = tau * (5 * x + 14 * y + 1.7F * bend[k]);
    const float ripple = sine(phase + 0.6F * cosine(phase)) * smoothstep(-0.7F, 0.6F, drifts[k]);
    return PatternTexel{.relief = 0.5F + 0.25F * drifts[k] + 0.09F * ripple + 0.008F * grain[k],
                        .light = 1 + 0.025F * ripple + 0.03F * drifts[k] + 0.035F * grain[k],
                        .warmth = 0.02F * bend[k]};
  });
}

PatternImage dirt_pattern(int side) {
  const auto lumps = square_noise(side, 8, 5, 6, 0.68F);
  const auto stain = square_noise(side, 9, 4, 4);
  const WorleyNoise pebbles(10, {36, 36});
  return draw_pattern(side, 9, [&](std::size_t k, float x, float y) {
    const WorleyNoise::Nearest stone = pebbles.at(x, y);
    const float size = stone.random * stone.random * smoothstep(-0.3F, 0.6F, stain[k]) * 0.4F;
    const float pebble = smoothstep(size + 0.02F, size - 0.12F, stone.first);
    return PatternTexel{.relief = 0.48F + 0.35F * lumps[k] + 0.18F * pebble,
                        .light = 1 + 0.14F * lumps[k] + 0.2F * pebble,
                        .warmth = 0.05F * stain[k] - 0.06F * pebble};
  });
}

PatternImage mud_pattern(int side) {
  const auto banks = square_noise(side, 11, 6, 5);
  const auto moss = square_noise(side, 12, 16, 4, 0.75F);
  return draw_pattern(side, 8, [&](std::size_t k, float, float) {
    const float dry = smoothstep(-0.3F, -0.18F, banks[k]);
    return PatternTexel{.relief = 0.4F + dry * (0.1F + 0.3F * banks[k] + 0.15F * moss[k]),
                        .light = 0.8F + dry * (0.22F + 0.16F * moss[k]),
                        .warmth = -0.12F * (1 - dry) + 0.06F * moss[k] * dry,
                        .roughness = 0.35F + 0.55F * dry};
  });
}

PatternImage rock_pattern(int side) {
  const auto bend = square_noise(side, 13, 6, 4);
  const auto rough = square_noise(side, 14, 8, 6, 0.65F);
  const auto beds = tiling_noise({side, side}, 15, {2, 20}, 3, 0.7F);
  const WorleyNoise slabs(16, {5, 8});
  const WorleyNoise chips(17, {15, 21});
  return draw_pattern(side, 40, [&](std::size_t k, float x, float y) {
    const WorleyNoise::Nearest slab = slabs.at(x + 0.03F * bend[k], y + 0.012F * rough[k]);
    const WorleyNoise::Nearest chip = chips.at(x + 0.02F * bend[k], y + 0.008F * rough[k]);
    const float crack =
        smoothstep(0.09F, 0, slab.second - slab.first) * smoothstep(-0.5F, 0.4F, bend[k]);
    const float facets = 0.55F * slab.first + 0.22F * chip.first;
    return PatternTexel{
        .relief = 0.82F - facets + 0.12F * rough[k] + 0.05F * beds[k] - 0.05F * crack,
        .light = 1.12F - 0.35F * facets + 0.13F * rough[k] + 0.09F * beds[k] - 0.3F * crack +
                 0.07F * (chip.random - 0.5F),
        .warmth = 0.04F * beds[k] + 0.045F * bend[k] + 0.05F * (slab.random - 0.5F),
        .roughness = 0.85F};
  });
}

PatternImage snow_pattern(int side) {
  const auto drifts = tiling_noise({side, side}, 18, {3, 6}, 5, 0.5F);
  const auto grain = square_noise(side, 19, 20, 4, 0.7F);
  return draw_pattern(side, 6, [&](std::size_t k, float, float) {
    return PatternTexel{.relief = 0.5F + 0.42F * drifts[k] + 0.1F * grain[k],
                        .light = 1 + 0.02F * drifts[k] + 0.01F * grain[k],
                        .warmth = 0.012F * drifts[k],
                        .roughness = 0.7F};
  });
}

PatternImage ice_pattern(int side) {
  const auto frost = square_noise(side, 20, 4, 6, 0.65F);
  const WorleyNoise floes(21, {5, 5});
  return draw_pattern(side, 5, [&](std::size_t k, float x, float y) {
    const WorleyNoise::Nearest floe = floes.at(x + 0.02F * frost[k], y - 0.015F * frost[k]);
    const float crack = smoothstep(0.05F, 0, floe.second - floe.first);
    return PatternTexel{
        .relief = 0.45F + 0.15F * floe.random + 0.15F * frost[k] - 0.15F * crack,
        .light = 1 + 0.05F * frost[k] + 0.06F * (floe.random - 0.5F) - 0.06F * crack,
        .warmth = 0.03F * frost[k] - 0.06F * crack,
        .roughness = 0.4F + 0.2F * frost[k]};
  });
}

PatternImage forest_pattern(int side) {
  const auto leaves = square_noise(side, 22, 48, 3, 0.8F);
  const auto glades = square_noise(side, 23, 5, 3);
  const WorleyNoise shrubs(24, {22, 22});
  return draw_pattern(side, 7, [&](std::size_t k, float x, float y) {
    const WorleyNoise::Nearest shrub = shrubs.at(x + 0.008F * leaves[k], y);
    const float dome = 0.5F - std::min(shrub.first * shrub.first * 1.8F, 1.0F);
    return PatternTexel{.relief = 0.48F + 0.25F * dome + 0.25F * glades[k] + 0.1F * leaves[k],
                        .light = 1 + 0.13F * dome + 0.16F * leaves[k] + 0.07F * glades[k],
                        .warmth = 0.1F * (shrub.random - 0.5F) + 0.07F * glades[k]};
  });
}

/// Hedged fields. Each is cut into plots at an angle of its own.
PatternImage field_pattern(int side) {
  // The light and warmth of ripe, green and ploughed plots.
  constexpr std::array<std::array<float, 2>, 8> crops{{{1.1F, 0.05F},
                                                       {1.02F, 0.02F},
                                                       {0.84F, -0.27F},
                                                       {1.02F, -0.06F},
                                                       {0.68F, 0.12F},
                                                       {1.14F, 0.01F},
                                                       {0.94F, -0.19F},
                                                       {1.06F, 0.04F}}};
  const auto bend = square_noise(side, 25, 4, 2);
  const auto growth = square_noise(side, 26, 48, 3, 0.7F);
  const WorleyNoise fields(27, {3, 3});
  PatternImage image = draw_pattern(side, 5, [&](std::size_t k, float x, float y) {
    const WorleyNoise::Nearest field = fields.at(x + 0.006F * bend[k], y - 0.004F * bend[k]);
    const float way_x = cosine(field.random * tau * 3);
    const float way_y = sine(field.random * tau * 3);
    const float across = (field.x * way_x + field.y * way_y) * 2.9F + 8.5F;
    const auto strip = static_cast<std::uint32_t>(across + 4096 * std::floor(field.random * 256));
    const float along = (field.y * way_x - field.x * way_y) * 1.5F + 8 + random_unit(strip, 1);
    const auto plot = static_cast<std::uint32_t>(along);
    const auto to_edge = [](float at) { return 0.5F - std::abs(at - std::floor(at) - 0.5F); };
    const float path =
        smoothstep(0.016F, 0.004F, std::min(to_edge(across) / 2.9F, to_edge(along) / 1.5F));
    const float hedge = smoothstep(0.05F, 0.025F, field.second - field.first + 0.035F * growth[k]);
    const float furrow = sine(tau * across * 7) * (1 - hedge);
    const auto [light, warmth] =
        crops[static_cast<std::size_t>(random_unit(strip, plot) * crops.size())];
    return PatternTexel{.relief = 0.45F + 0.04F * furrow + hedge * (0.25F + 0.25F * growth[k]) +
                                  0.3F * (random_unit(plot, strip) - 0.5F),
                        .light = (light + 0.045F * furrow - 0.14F * path) * (1 - hedge) +
                                 (0.66F + 0.15F * growth[k]) * hedge + 0.04F * growth[k] +
                                 0.03F * bend[k],
                        .warmth = (warmth - 0.06F * path) * (1 - hedge) - 0.3F * hedge};
  });
  image.may_be_enlarged = false;
  return image;
}

PatternImage pattern_image(Pattern pattern, int side) {
  switch (pattern) {
    case Pattern::grass: return grass_pattern(side);
    case Pattern::sand: return sand_pattern(side);
    case Pattern::dirt: return dirt_pattern(side);
    case Pattern::mud: return mud_pattern(side);
    case Pattern::rock: return rock_pattern(side);
    case Pattern::snow: return snow_pattern(side);
    case Pattern::ice: return ice_pattern(side);
    case Pattern::forest: return forest_pattern(side);
    case Pattern::field: return field_pattern(side);
    case Pattern::plain: break;
  }
  return {.texels = std::vector<PatternTexel>(static_cast<std::size_t>(side) * side)};
}

/// Calls `visit(k, dx, dy)` for each texel of a tiling square, with the slopes of `height(k)`.
template <class Height, class Visit>
void for_each_slope(int side, Height height, Visit visit) {
  for (int y = 0; y < side; ++y) {
    const int row = y * side;
    const int above = (y + side - 1) % side * side;
    const int below = (y + 1) % side * side;
    for (int x = 0; x < side; ++x) {
      const int left = x > 0 ? x - 1 : side - 1;
      const int right = x + 1 < side ? x + 1 : 0;
      visit(static_cast<std::size_t>(row) + x, (height(row + right) - height(row + left)) / 2,
            (height(below + x) - height(above + x)) / 2);
    }
  }
}

}  // namespace

PatternTextures pattern_textures(Pattern pattern, Color color, int side) {
  if (side < 1 || side > max_pattern_side) {
    fail(ErrorKind::argument, "a texture's side must be from 1 to {}, not {}", max_pattern_side,
         side);
  }
  const StandardFloats floats;
  const PatternImage image = pattern_image(pattern, side);
  std::array<double, 3> sums{};
  for (const PatternTexel& texel : image.texels) {
    const auto tint = texel.tint();
    for (std::size_t channel = 0; channel < 3; ++channel) sums[channel] += tint[channel];
  }
  const double count = static_cast<double>(image.texels.size()) / 255;
  const std::array scales{color.r * count / sums[0], color.g * count / sums[1],
                          color.b * count / sums[2]};

  PatternTextures textures;
  textures.albedo.resize(image.texels.size() * 4);
  textures.normal.resize(image.texels.size() * 4);
  const auto height = [&](int k) { return image.texels[k].relief * image.depth; };
  for_each_slope(side, height, [&](std::size_t k, float dx, float dy) {
    const PatternTexel& texel = image.texels[k];
    const auto tint = texel.tint();
    std::uint8_t* albedo = &textures.albedo[k * 4];
    for (std::size_t channel = 0; channel < 3; ++channel) {
      albedo[channel] = to_byte(static_cast<float>(tint[channel] * scales[channel]));
    }
    albedo[3] = to_byte(texel.relief);
    const float scale = 0.5F / std::sqrt(dx * dx + dy * dy + 1);
    std::uint8_t* normal = &textures.normal[k * 4];
    normal[0] = to_byte(0.5F - dx * scale);
    normal[1] = to_byte(0.5F + dy * scale);
    normal[2] = to_byte(texel.roughness);
    normal[3] = image.may_be_enlarged ? 255 : 0;
  });
  return textures;
}

std::vector<std::uint8_t> noise_texture() {
  const StandardFloats floats;
  constexpr int side = noise_texture_side;
  const auto ripples = tiling_noise({side, side}, 31, {8, 12}, 4, 0.5F);
  const auto first = square_noise(side, 32, 8, 5);
  const auto second = square_noise(side, 33, 8, 5);
  std::vector<std::uint8_t> texels;
  const auto height = [&](int k) { return ripples[k]; };
  for_each_slope(side, height, [&](std::size_t k, float dx, float dy) {
    texels.insert(texels.end(), {to_byte(0.5F + 2.2F * dx), to_byte(0.5F + 2.2F * dy),
                                 to_byte(0.5F + first[k] / 2), to_byte(0.5F + second[k] / 2)});
  });
  return texels;
}

}  // namespace ecotone
