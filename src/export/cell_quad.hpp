#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "ecotone/grid.hpp"

namespace ecotone::detail::exporting {

/// The quad whose corners are the centres of the cells from (x, y) to (x + 1, y + 1).
struct CellQuad {
  std::int64_t x = 0;
  std::int64_t y = 0;
  /// The weight of each corner at a point, row by row: barycentric on hexes, bilinear on squares.
  std::array<double, 4> shares{};
};

/// The quad under a point. Both are measured in columns and rows, from any cell whose column and
/// row are even.
[[nodiscard]] inline CellQuad quad_under(GridShape shape, double x, double y) {
  if (shape == GridShape::hex_flat) {
    const auto [row, column, shares] = quad_under(GridShape::hex, y, x);
    return {column, row, {shares[0], shares[2], shares[1], shares[3]}};
  }
  const auto row = static_cast<std::int64_t>(std::floor(y));
  const double down = y - std::floor(y);
  const bool odd = (row & 1) != 0;
  if (shape == GridShape::hex) x -= 0.5 * (odd ? 1 - down : down);
  const double along = x - std::floor(x);
  const double on_hexes = odd ? std::min(along, down) : std::max(0.0, along + down - 1);
  const double last = shape == GridShape::hex ? on_hexes : along * down;
  return {static_cast<std::int64_t>(std::floor(x)),
          row,
          {std::max(0.0, 1 - along - down + last), along - last, down - last, last}};
}

}  // namespace ecotone::detail::exporting
