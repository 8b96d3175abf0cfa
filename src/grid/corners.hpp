#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "ecotone/grid.hpp"
#include "grid/geometry.hpp"

namespace ecotone::detail::inline grid {

/// A point where cells meet. On squares it is the top left corner of the cell with these numbers.
/// On pointy hexes, row `y` is the zigzag above the cells of row `y`, and `x` counts half cells.
/// Flat hexes swap the two.
struct Corner {
  std::int64_t x = 0;
  std::int64_t y = 0;

  friend bool operator==(Corner, Corner) = default;
};

constexpr int side_count(GridShape shape) { return shape == GridShape::square ? 4 : 6; }

/// The bit of an edge mask that stands for a side.
constexpr int direction_of_side(GridShape shape, int side) {
  return shape == GridShape::square ? 2 * side : side;
}

/// As in `Grid::corners`: corners `i` and `i + 1` bound side `i`. `i` may be `side_count`.
inline Corner corner_of(GridShape shape, WideCell cell, int i) {
  using Offsets = std::array<std::array<std::int8_t, 2>, 7>;
  static constexpr Offsets pointy{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {0, 0}, {1, 0}}};
  static constexpr Offsets flat{{{1, 0}, {1, 1}, {0, 1}, {0, 0}, {0, -1}, {1, -1}, {1, 0}}};
  static constexpr Offsets square{{{1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}}};
  const auto from = [i](std::int64_t x, std::int64_t y, const Offsets& offsets) {
    const auto& offset = offsets[static_cast<std::size_t>(i)];
    return Corner{x + offset[0], y + offset[1]};
  };
  if (shape == GridShape::hex) return from(2 * cell.x + (cell.y & 1), cell.y, pointy);
  if (shape == GridShape::hex_flat) return from(cell.x, 2 * cell.y + (cell.x & 1), flat);
  return from(cell.x, cell.y, square);
}

/// On hexes, whether the side that leaves the corner's zigzag leads to the next one, or back.
inline bool leads_onward(Corner corner) { return ((corner.x + corner.y) & 1) != 0; }

/// The three or four cells that meet at a corner.
class CellsAt {
 public:
  CellsAt(GridShape shape, Corner corner) : count_(shape == GridShape::square ? 4 : 3) {
    const auto [x, y] = corner;
    const int back = leads_onward(corner) ? 0 : 1;
    if (shape == GridShape::hex) {
      cells_ = {{{(x - 1) >> 1, y - back}, {(x + 1) >> 1, y - back}, {x >> 1, y - 1 + back}}};
    } else if (shape == GridShape::hex_flat) {
      cells_ = {{{x - back, (y - 1) >> 1}, {x - back, (y + 1) >> 1}, {x - 1 + back, y >> 1}}};
    } else {
      cells_ = {{{x - 1, y - 1}, {x, y - 1}, {x - 1, y}, {x, y}}};
    }
  }

  [[nodiscard]] const WideCell* begin() const { return cells_.data(); }
  [[nodiscard]] const WideCell* end() const { return cells_.data() + count_; }

 private:
  std::array<WideCell, 4> cells_{};
  std::size_t count_;
};

inline Point position_of(GridShape shape, Corner corner) {
  const auto x = static_cast<double>(corner.x);
  const auto y = static_cast<double>(corner.y);
  const double rise = std::numbers::inv_sqrt3 * (leads_onward(corner) ? 0.5 : 1);
  if (shape == GridShape::hex) return {x / 2, y * hex_pitch - rise};
  if (shape == GridShape::hex_flat) return {x * hex_pitch - rise, y / 2};
  return {x - 0.5, y - 0.5};
}

/// The columns and rows of a finite map's corners. At an open border, the first and last of them
/// touch cells off the map. Corners that touch only one cell of the map may be left out.
inline Size corner_count(const Grid& grid) {
  const auto along = [](std::int32_t cells, bool zigzag, bool wraps) {
    return zigzag ? 2 * cells : cells + (wraps ? 0 : 1);
  };
  return {along(grid.size().width, grid.shape() == GridShape::hex, grid.wraps_x()),
          along(grid.size().height, grid.shape() == GridShape::hex_flat, grid.wraps_y())};
}

}  // namespace ecotone::detail::inline grid
