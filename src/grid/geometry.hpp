#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numbers>
#include <optional>

#include "ecotone/grid.hpp"

namespace ecotone::detail::inline grid {

/// The distance between rows of pointy hexes, and between columns of flat ones.
inline constexpr double hex_pitch = std::numbers::sqrt3 / 2;

/// Cell coordinates in 64 bits, for intermediate results that could overflow a `Cell`.
struct WideCell {
  std::int64_t x = 0;
  std::int64_t y = 0;
};

/// Never negative, unlike `%`.
inline std::int64_t floor_mod(std::int64_t value, std::int64_t size) {
  return (value % size + size) % size;
}

inline Axial axial_of(GridShape shape, WideCell cell) {
  if (shape == GridShape::hex) return {cell.x - (cell.y >> 1), cell.y};
  if (shape == GridShape::hex_flat) return {cell.x, cell.y - (cell.x >> 1)};
  return {cell.x, cell.y};
}

inline WideCell cell_of(GridShape shape, Axial axial) {
  if (shape == GridShape::hex) return {axial.q + (axial.r >> 1), axial.r};
  if (shape == GridShape::hex_flat) return {axial.q, axial.r + (axial.q >> 1)};
  return {axial.q, axial.r};
}

/// The grid distance that an offset spans.
inline double length_of(GridShape shape, Axial offset) {
  if (shape != GridShape::square) return static_cast<double>(offset.length());
  const std::int64_t diagonal = std::min(std::abs(offset.q), std::abs(offset.r));
  const std::int64_t straight = std::max(std::abs(offset.q), std::abs(offset.r)) - diagonal;
  return static_cast<double>(straight) + std::numbers::sqrt2 * static_cast<double>(diagonal);
}

/// From the centre of a cell to the centre of the one at that offset.
inline Point vector_of(GridShape shape, Axial offset) {
  const auto q = static_cast<double>(offset.q);
  const auto r = static_cast<double>(offset.r);
  if (shape == GridShape::hex) return {q + r / 2, r * hex_pitch};
  if (shape == GridShape::hex_flat) return {q * hex_pitch, r + q / 2};
  return {q, r};
}

/// `Grid::cell_at` for a caller that already holds `StandardFloats`, which is slow to set up.
[[nodiscard]] Cell cell_containing(GridShape shape, Point position);

/// The shortest offset from one cell to another, which may cross a wrapping border.
[[nodiscard]] Axial shortest_offset(const Grid& grid, Cell from, Cell to);

/// `Grid::wrapped` for any column and row.
[[nodiscard]] std::optional<Cell> wrap_cell(const Grid& grid, WideCell cell);

}  // namespace ecotone::detail::inline grid
