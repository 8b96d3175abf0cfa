#include "terrain/textures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "terrain/tiling_noise.hpp"
#include "terrain/window.hpp"

namespace ecotone::godot {
namespace {

constexpr int material_side = 512;
constexpr float turn = 2 * std::numbers::pi_v<float>;

/// One texel of a pattern, before it has a colour.
struct Texel {
  /// From 0 to 1.
  float relief = 0.5F;
  /// Scales the colour.
  float light = 1;
  /// Towards straw and rust, or below zero towards blue-green.
  float warmth = 0;
  float roughness = 0.95F;
};

struct Picture {
  std::vector<Texel> texels{};
  /// How high a relief of 1 stands, in texels.
  float depth = 0;
  float enlarges = 1;
};

float step(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

/// `texel(k, x, y)` gets the index into a plane, and the position from 0 to 1.
template <class Function>
Picture draw(float depth, Function texel) {
  Picture picture{.depth = depth};
  picture.texels.reserve(std::size_t{material_side} * material_side);
  for (int y = 0; y < material_side; ++y) {
    for (int x = 0; x < material_side; ++x) {
      picture.texels.push_back(texel(picture.texels.size(), static_cast<float>(x) / material_side,
                                     static_cast<float>(y) / material_side));
    }
  }
  return picture;
}

Plane clouds(std::uint32_t seed, int waves, int octaves, float gain = 0.55F) {
  return tiling_clouds(material_side, seed, {waves, waves}, octaves, gain);
}

Picture grass() {
  const Plane patches = clouds(1, 4, 4, 0.6F);
  const Plane tufts = clouds(2, 32, 3, 0.7F);
  const Plane blades = tiling_clouds(material_side, 3, {200, 110}, 2, 0.7F);
  const Plane dry = clouds(4, 5, 5, 0.6F);
  return draw(3, [&](std::size_t k, float, float) {
    const float tuft = step(0.15F, 0.7F, tufts[k] + 0.5F * patches[k] + 0.3F * blades[k]);
    return Texel{.relief = 0.5F + 0.2F * patches[k] + 0.14F * tufts[k] + 0.1F * blades[k],
                 .light = 1 + 0.025F * patches[k] - 0.12F * tuft + 0.095F * blades[k],
                 .warmth = 0.035F * dry[k] - 0.04F * tuft};
  });
}

Picture sand() {
  const Plane bend = clouds(5, 3, 3, 0.45F);
  const Plane drifts = clouds(6, 4, 3);
  const Plane grain = clouds(7, 128, 2, 1);
  return draw(9, [&](std::size_t k, float x, float y) {
    const float phase = turn * (5 * x + 14 * y + 1.7F * bend[k]);
    const float ripple = std::sin(phase + 0.6F * std::cos(phase)) * step(-0.7F, 0.6F, drifts[k]);
    return Texel{.relief = 0.5F + 0.25F * drifts[k] + 0.09F * ripple + 0.008F * grain[k],
                 .light = 1 + 0.025F * ripple + 0.03F * drifts[k] + 0.035F * grain[k],
                 .warmth = 0.02F * bend[k]};
  });
}

Picture dirt() {
  const Plane lumps = clouds(8, 5, 6, 0.68F);
  const Plane stain = clouds(9, 4, 4);
  const Stones pebbles(10, {36, 36});
  return draw(9, [&](std::size_t k, float x, float y) {
    const Stones::Nearest stone = pebbles.at(x, y);
    const float size = stone.luck * stone.luck * step(-0.3F, 0.6F, stain[k]) * 0.4F;
    const float pebble = step(size + 0.02F, size - 0.12F, stone.first);
    return Texel{.relief = 0.48F + 0.35F * lumps[k] + 0.18F * pebble,
                 .light = 1 + 0.14F * lumps[k] + 0.2F * pebble,
                 .warmth = 0.05F * stain[k] - 0.06F * pebble};
  });
}

Picture mud() {
  const Plane banks = clouds(11, 6, 5);
  const Plane moss = clouds(12, 16, 4, 0.75F);
  return draw(8, [&](std::size_t k, float, float) {
    const float dry = step(-0.3F, -0.18F, banks[k]);
    return Texel{.relief = 0.4F + dry * (0.1F + 0.3F * banks[k] + 0.15F * moss[k]),
                 .light = 0.8F + dry * (0.22F + 0.16F * moss[k]),
                 .warmth = -0.12F * (1 - dry) + 0.06F * moss[k] * dry,
                 .roughness = 0.35F + 0.55F * dry};
  });
}

Picture rock() {
  const Plane bend = clouds(13, 6, 4);
  const Plane rough = clouds(14, 8, 6, 0.65F);
  const Plane beds = tiling_clouds(material_side, 15, {2, 20}, 3, 0.7F);
  const Stones slabs(16, {5, 8});
  const Stones chips(17, {15, 21});
  return draw(40, [&](std::size_t k, float x, float y) {
    const Stones::Nearest slab = slabs.at(x + 0.03F * bend[k], y + 0.012F * rough[k]);
    const Stones::Nearest chip = chips.at(x + 0.02F * bend[k], y + 0.008F * rough[k]);
    const float crack = step(0.09F, 0, slab.second - slab.first) * step(-0.5F, 0.4F, bend[k]);
    const float facets = 0.55F * slab.first + 0.22F * chip.first;
    return Texel{.relief = 0.82F - facets + 0.12F * rough[k] + 0.05F * beds[k] - 0.05F * crack,
                 .light = 1.12F - 0.35F * facets + 0.13F * rough[k] + 0.09F * beds[k] -
                          0.3F * crack + 0.07F * (chip.luck - 0.5F),
                 .warmth = 0.04F * beds[k] + 0.045F * bend[k] + 0.05F * (slab.luck - 0.5F),
                 .roughness = 0.85F};
  });
}

Picture snow() {
  const Plane drifts = tiling_clouds(material_side, 18, {3, 6}, 5, 0.5F);
  const Plane grain = clouds(19, 20, 4, 0.7F);
  return draw(6, [&](std::size_t k, float, float) {
    return Texel{.relief = 0.5F + 0.42F * drifts[k] + 0.1F * grain[k],
                 .light = 1 + 0.02F * drifts[k] + 0.01F * grain[k],
                 .warmth = 0.012F * drifts[k],
                 .roughness = 0.7F};
  });
}

Picture ice() {
  const Plane frost = clouds(20, 4, 6, 0.65F);
  const Stones floes(21, {5, 5});
  return draw(5, [&](std::size_t k, float x, float y) {
    const Stones::Nearest floe = floes.at(x + 0.02F * frost[k], y - 0.015F * frost[k]);
    const float crack = step(0.05F, 0, floe.second - floe.first);
    return Texel{.relief = 0.45F + 0.15F * floe.luck + 0.15F * frost[k] - 0.15F * crack,
                 .light = 1 + 0.05F * frost[k] + 0.06F * (floe.luck - 0.5F) - 0.06F * crack,
                 .warmth = 0.03F * frost[k] - 0.06F * crack,
                 .roughness = 0.4F + 0.2F * frost[k]};
  });
}

Picture forest() {
  const Plane leaves = clouds(22, 48, 3, 0.8F);
  const Plane glades = clouds(23, 5, 3);
  const Stones shrubs(24, {22, 22});
  return draw(7, [&](std::size_t k, float x, float y) {
    const Stones::Nearest shrub = shrubs.at(x + 0.008F * leaves[k], y);
    const float dome = 0.5F - std::min(shrub.first * shrub.first * 1.8F, 1.0F);
    return Texel{.relief = 0.48F + 0.25F * dome + 0.25F * glades[k] + 0.1F * leaves[k],
                 .light = 1 + 0.13F * dome + 0.16F * leaves[k] + 0.07F * glades[k],
                 .warmth = 0.1F * (shrub.luck - 0.5F) + 0.07F * glades[k]};
  });
}

/// Hedged parcels, each cut into plots that lie its own way.
Picture field() {
  // The light and warmth of ripe, green and ploughed plots.
  constexpr std::array<std::array<float, 2>, 8> crops{{{1.1F, 0.05F},
                                                       {1.02F, 0.02F},
                                                       {0.84F, -0.27F},
                                                       {1.02F, -0.06F},
                                                       {0.68F, 0.12F},
                                                       {1.14F, 0.01F},
                                                       {0.94F, -0.19F},
                                                       {1.06F, 0.04F}}};
  const Plane bend = clouds(25, 4, 2);
  const Plane growth = clouds(26, 48, 3, 0.7F);
  const Stones parcels(27, {3, 3});
  Picture picture = draw(5, [&](std::size_t k, float x, float y) {
    const Stones::Nearest parcel = parcels.at(x + 0.006F * bend[k], y - 0.004F * bend[k]);
    const float cosine = std::cos(parcel.luck * turn * 3);
    const float sine = std::sin(parcel.luck * turn * 3);
    const float across = (parcel.x * cosine + parcel.y * sine) * 2.9F + 8.5F;
    const auto strip = static_cast<std::uint32_t>(across + 4096 * std::floor(parcel.luck * 256));
    const float along = (parcel.y * cosine - parcel.x * sine) * 1.5F + 8 + chance(strip, 1);
    const auto plot = static_cast<std::uint32_t>(along);
    const auto to_edge = [](float at) { return 0.5F - std::abs(at - std::floor(at) - 0.5F); };
    const float balk =
        step(0.016F, 0.004F, std::min(to_edge(across) / 2.9F, to_edge(along) / 1.5F));
    const float hedge = step(0.05F, 0.025F, parcel.second - parcel.first + 0.035F * growth[k]);
    const float furrow = std::sin(turn * across * 7) * (1 - hedge);
    const auto [light, warmth] =
        crops[static_cast<std::size_t>(chance(strip, plot) * crops.size())];
    return Texel{.relief = 0.45F + 0.04F * furrow + hedge * (0.25F + 0.25F * growth[k]) +
                           0.3F * (chance(plot, strip) - 0.5F),
                 .light = std::lerp(light + 0.045F * furrow - 0.14F * balk,
                                    0.66F + 0.15F * growth[k], hedge) +
                          0.04F * growth[k] + 0.03F * bend[k],
                 .warmth = std::lerp(warmth - 0.06F * balk, -0.3F, hedge)};
  });
  picture.enlarges = 0;
  return picture;
}

Picture picture_of(Pattern pattern) {
  switch (pattern) {
    case Pattern::grass: return grass();
    case Pattern::sand: return sand();
    case Pattern::dirt: return dirt();
    case Pattern::mud: return mud();
    case Pattern::rock: return rock();
    case Pattern::snow: return snow();
    case Pattern::ice: return ice();
    case Pattern::forest: return forest();
    case Pattern::field: return field();
    case Pattern::plain: break;
  }
  return {.texels = {Texel{}}};
}

std::array<float, 3> tint_of(const Texel& texel) {
  return {texel.light * (1 + texel.warmth), texel.light * (1 + texel.warmth * 0.15F),
          texel.light * (1 - texel.warmth * 0.6F)};
}

/// Half the difference between the neighbours along x, and along y.
template <class Value>
std::array<float, 2> slopes_at(int k, int side, Value value) {
  const int x = k % side;
  const int y = k / side;
  const auto at = [&](int column, int row) {
    return value((row + side) % side * side + (column + side) % side);
  };
  return {(at(x + 1, y) - at(x - 1, y)) / 2, (at(x, y + 1) - at(x, y - 1)) / 2};
}

}  // namespace

MaterialTextures make_material_textures(Pattern pattern, Color color) {
  const Picture picture = picture_of(pattern);
  const auto count = static_cast<int>(picture.texels.size());
  std::array<double, 3> sums{};
  for (const Texel& texel : picture.texels) {
    const auto tint = tint_of(texel);
    for (std::size_t channel = 0; channel < 3; ++channel) sums[channel] += tint[channel];
  }
  const std::array scales{color.r / 255.0 * count / sums[0], color.g / 255.0 * count / sums[1],
                          color.b / 255.0 * count / sums[2]};

  MaterialTextures textures{.side = count == 1 ? 1 : material_side};
  textures.albedo.resize(picture.texels.size() * 4);
  textures.normal.resize(picture.texels.size() * 4);
  for (int k = 0; k < count; ++k) {
    const Texel& texel = picture.texels[k];
    const auto tint = tint_of(texel);
    std::uint8_t* albedo = &textures.albedo[k * 4];
    for (std::size_t channel = 0; channel < 3; ++channel) {
      albedo[channel] = to_byte(static_cast<float>(tint[channel] * scales[channel]));
    }
    albedo[3] = to_byte(texel.relief);
    const auto [dx, dy] = slopes_at(
        k, textures.side, [&](int at) { return picture.texels[at].relief * picture.depth; });
    const float length = std::sqrt(dx * dx + dy * dy + 1);
    std::ranges::copy(std::array{to_byte(0.5F - dx / length / 2), to_byte(0.5F + dy / length / 2),
                                 to_byte(texel.roughness), to_byte(picture.enlarges)},
                      &textures.normal[k * 4]);
  }
  return textures;
}

std::vector<std::uint8_t> make_noise_texture() {
  const Plane ripples = tiling_clouds(noise_side, 31, {8, 12}, 4, 0.5F);
  const Plane first = tiling_clouds(noise_side, 32, {8, 8}, 5, 0.55F);
  const Plane second = tiling_clouds(noise_side, 33, {8, 8}, 5, 0.55F);
  std::vector<std::uint8_t> texels;
  for (int k = 0; k < noise_side * noise_side; ++k) {
    const auto [dx, dy] = slopes_at(k, noise_side, [&](int at) { return ripples[at]; });
    texels.insert(texels.end(), {to_byte(0.5F + 2.2F * dx), to_byte(0.5F + 2.2F * dy),
                                 to_byte(0.5F + first[k] / 2), to_byte(0.5F + second[k] / 2)});
  }
  return texels;
}

}  // namespace ecotone::godot
