#include "recipe/palette.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/hash.hpp"

namespace ecotone::detail::recipe {
namespace {

/// Of middling saturation and brightness, with a hue among `hues` degrees around that of grass.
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
  // Each try asks for a little less room, and the last for none. The first tries are the greens
  // and browns of land, and later ones take in all hues.
  for (int room = 100, hues = 70;; --room, hues = std::min(hues + 10, 360)) {
    const Color color = muted_color(hash_of(hash_text(name), room), hues);
    const auto crowds = [&](Color other) { return difference(color, other) < room; };
    if (std::ranges::none_of(taken, crowds)) return color;
  }
}

}  // namespace ecotone::detail::recipe
