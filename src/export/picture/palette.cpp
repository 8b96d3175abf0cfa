#include "export/picture/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ecotone::detail::exporting::picture {
namespace {

constexpr std::array channels{&Color::r, &Color::g, &Color::b};

std::uint32_t packed(Color color) { return color.r << 16 | color.g << 8 | color.b; }

struct Shade {
  Color color;
  double weight = 0;
};

/// Shades that will share one entry of the palette.
struct Box {
  std::span<Shade> shades;
  std::array<double, 3> mean{};
  std::array<double, 3> error{};

  explicit Box(std::span<Shade> members) : shades(members) {
    double total = 0;
    for (const Shade& shade : shades) total += shade.weight;
    for (std::size_t c = 0; c < channels.size(); ++c) {
      for (const Shade& shade : shades)
        mean[c] += shade.weight / total * (shade.color.*channels[c]);
      for (const Shade& shade : shades) {
        const double off = shade.color.*channels[c] - mean[c];
        error[c] += shade.weight * off * off;
      }
    }
  }

  [[nodiscard]] double total_error() const {
    return shades.size() == 1 ? 0 : error[0] + error[1] + error[2];
  }
  [[nodiscard]] Color color() const {
    const auto byte = [&](std::size_t c) {
      return static_cast<std::uint8_t>(std::lround(mean[c]));
    };
    return {byte(0), byte(1), byte(2)};
  }
};

/// Repeatedly splits the box with the most error, along the channel that varies most.
std::vector<Color> choose_palette(std::vector<Shade> shades, std::size_t most_colors) {
  std::vector<Box> boxes{Box(shades)};
  while (boxes.size() < most_colors) {
    Box& worst = *std::ranges::max_element(boxes, {}, &Box::total_error);
    if (worst.total_error() == 0) break;
    const auto c =
        static_cast<std::size_t>(std::ranges::max_element(worst.error) - worst.error.begin());
    const std::span<Shade> upper = std::ranges::stable_partition(
        worst.shades,
        [&](const Shade& shade) { return shade.color.*channels[c] <= worst.mean[c]; });
    worst = Box(worst.shades.first(worst.shades.size() - upper.size()));
    boxes.emplace_back(upper);
  }
  std::vector<Color> palette;
  palette.reserve(boxes.size());
  for (const Box& box : boxes) palette.push_back(box.color());
  return palette;
}

std::uint8_t nearest(std::span<const Color> palette, Color color) {
  // The index is packed in the low byte, so that the loop is a plain minimum and vectorises.
  int best = difference(palette[0], color) << 8;
  for (std::size_t i = 1; i < palette.size(); ++i) {
    best = std::min(best, difference(palette[i], color) << 8 | static_cast<int>(i));
  }
  return static_cast<std::uint8_t>(best);
}

}  // namespace

Indexed reduce_colors(std::span<const Color> pixels, std::size_t most_colors) {
  if (pixels.empty()) return {};
  // Each pixel's colour in the high bits and its index in the low, so that sorting groups colours.
  std::vector<std::uint64_t> sorted(pixels.size());
  for (std::size_t i = 0; i < pixels.size(); ++i)
    sorted[i] = std::uint64_t{packed(pixels[i])} << 32 | i;
  std::ranges::sort(sorted);
  const auto pixel_index = [](std::uint64_t entry) { return static_cast<std::uint32_t>(entry); };

  std::vector<Shade> shades;
  for (const std::uint64_t entry : sorted) {
    if (shades.empty() || shades.back().color != pixels[pixel_index(entry)])
      shades.push_back({pixels[pixel_index(entry)]});
    ++shades.back().weight;
  }

  Indexed result{choose_palette(shades, most_colors), std::vector<std::uint8_t>(pixels.size())};
  auto entry = sorted.begin();
  for (const Shade& shade : shades) {
    const std::uint8_t index = nearest(result.palette, shade.color);
    for (; entry != sorted.end() && pixels[pixel_index(*entry)] == shade.color; ++entry) {
      result.indices[pixel_index(*entry)] = index;
    }
  }
  return result;
}

}  // namespace ecotone::detail::exporting::picture
