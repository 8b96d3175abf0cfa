#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ecotone/recipe_info.hpp"

namespace ecotone::detail::exporting::picture {

struct Indexed {
  std::vector<Color> palette;
  /// One for each pixel.
  std::vector<std::uint8_t> indices;
};

/// The squared distance between two colours.
inline int difference(Color a, Color b) {
  return (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
}

/// Reduces pixels to at most `most_colors`, up to 256. An image with no more is kept exactly.
[[nodiscard]] Indexed reduce_colors(std::span<const Color> pixels, std::size_t most_colors);

}  // namespace ecotone::detail::exporting::picture
