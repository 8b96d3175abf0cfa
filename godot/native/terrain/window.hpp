#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ecotone/grid.hpp"

namespace ecotone::godot {

/// The terrain is drawn in squares of this many cells a side.
inline constexpr std::int32_t piece_side = 32;
/// A piece's data textures have this many more cells on each side. `cells.gdshaderinc` has both.
inline constexpr std::int32_t window_margin = 3;
inline constexpr std::int32_t window_side = piece_side + 2 * window_margin;
inline constexpr std::size_t window_cells = std::size_t{window_side} * window_side;

[[nodiscard]] inline Region grown(Region region, std::int32_t by) {
  return {region.x - by, region.y - by, region.width + 2 * by, region.height + 2 * by};
}

/// The part of a region that is not past an open border.
[[nodiscard]] inline Region on_map(const Grid& grid, Region region) {
  const auto clip = [](std::int32_t& first, std::int32_t& count, std::int32_t size) {
    const std::int32_t end = std::min(first + count, size);
    first = std::max(first, 0);
    count = std::max(end - first, 0);
  };
  if (grid.finite() && !grid.wraps_x()) clip(region.x, region.width, grid.size().width);
  if (grid.finite() && !grid.wraps_y()) clip(region.y, region.height, grid.size().height);
  return region;
}

/// Calls `read(region)` for a piece's window. Past an open border the outermost cells repeat.
template <class Read>
[[nodiscard]] auto read_window(const Grid& grid, Region piece, Read read,
                               std::int32_t margin = window_margin) {
  const Region window = grown({piece.x, piece.y, piece_side, piece_side}, margin);
  const Region inside = on_map(grid, window);
  auto values = read(inside);
  if (inside == window) return values;
  decltype(values) padded(window.area());
  for (std::size_t k = 0; k < padded.size(); ++k) {
    const Cell cell = window.cell(k);
    padded[k] = values[inside.index({std::clamp(cell.x, inside.x, inside.x + inside.width - 1),
                                     std::clamp(cell.y, inside.y, inside.y + inside.height - 1)})];
  }
  return padded;
}

[[nodiscard]] inline bool row_order(Cell a, Cell b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }

/// From [0, 1].
[[nodiscard]] inline std::uint8_t to_byte(float value) {
  const float rounded = std::clamp(value, 0.0F, 1.0F) * 255 + 0.5F;
  return static_cast<std::uint8_t>(rounded);
}

}  // namespace ecotone::godot
