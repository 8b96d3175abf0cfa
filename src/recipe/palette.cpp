#include "recipe/palette.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/hash.hpp"

namespace ecotone::detail::recipe {
namespace {

/// Medium saturation and brightness, with a hue in a range of `hues` degrees around grass green.
Color muted_color(std::uint64_t bits, int hues) {
  constexpr int grass_hue = 80;
  const int hue = (360 + grass_hue - hues / 2 + static_cast<int>(bits & 0xffff) % hues) % 360;
  const int brightest = 120 + static_cast<int>((bits >> 16 & 0xffff) % 90);
  const int chroma = brightest * (30 + static_cast<int>((bits >> 32 & 0xffff) % 30)) / 100;
  const auto channel = [&](int peak) {
    const int away = 180 - std::abs(std::abs(hue - peak) - 180);
    return static_cast<std::uint8_t>(brightest - chroma * std::clamp(away - 60, 0, 60) / 60);
  };
  return {channel(0), channel(120), channel(240)};
}

int difference(Color a, Color b) {
  return std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b);
}

}  // namespace

Color default_color(std::string_view name, std::span<const Color> taken) {
  // Each attempt accepts a smaller difference from the taken colours, down to none. Early attempts
  // use only greens and browns, and later ones all hues.
  for (int gap = 100, hues = 70;; --gap, hues = std::min(hues + 10, 360)) {
    const Color color = muted_color(hash_of(hash_text(name), gap), hues);
    const auto too_close = [&](Color other) { return difference(color, other) < gap; };
    if (std::ranges::none_of(taken, too_close)) return color;
  }
}

}  // namespace ecotone::detail::recipe
