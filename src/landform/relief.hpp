#pragma once

#include <algorithm>
#include <limits>
#include <span>

namespace ecotone::detail::landform {

/// The heights of a whole map, and which of its cells are sea.
struct Relief {
  std::span<const float> height;
  std::span<const float> sea;

  [[nodiscard]] bool is_sea(std::size_t cell) const { return sea[cell] != 0; }
};

/// Empty while `lowest` is above `highest`.
struct HeightRange {
  float lowest = std::numeric_limits<float>::max();
  float highest = std::numeric_limits<float>::lowest();

  [[nodiscard]] bool empty() const { return lowest > highest; }
};

enum class Part { land, sea };

inline HeightRange range_of(const Relief& relief, Part part) {
  HeightRange range;
  for (std::size_t cell = 0; cell < relief.height.size(); ++cell) {
    if (relief.is_sea(cell) != (part == Part::sea)) continue;
    range.lowest = std::min(range.lowest, relief.height[cell]);
    range.highest = std::max(range.highest, relief.height[cell]);
  }
  return range;
}

}  // namespace ecotone::detail::landform
