#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "ecotone/grid.hpp"

namespace ecotone::detail::inline grid {

/// From a cell to a neighbour, in columns and rows.
struct Step {
  std::int32_t x = 0;
  std::int32_t y = 0;
};

/// The steps across a cell's edges, clockwise from east (on flat hexes, from south-east).
inline std::span<const Step> steps_from(GridShape shape, Cell cell) {
  using Six = std::array<Step, 6>;
  static constexpr std::array<Six, 2> by_row{
      Six{{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}}},
      Six{{{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {0, -1}, {1, -1}}}};
  static constexpr std::array<Six, 2> by_column{
      Six{{{1, 0}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}},
      Six{{{1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, 0}}}};
  static constexpr std::array<Step, 4> square{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  if (shape == GridShape::hex) return by_row[static_cast<std::size_t>(cell.y & 1)];
  if (shape == GridShape::hex_flat) return by_column[static_cast<std::size_t>(cell.x & 1)];
  return square;
}

/// The cell that a step leads to, or nothing if the step leaves the map.
inline std::optional<Cell> take_step(const Grid& grid, Cell from, Step step) {
  const auto along = [](std::int64_t to, std::int32_t size, bool wraps) {
    using Result = std::optional<std::int32_t>;
    if (wraps) to = to < 0 ? to + size : (to >= size ? to - size : to);
    const bool on_map = size > 0 ? to >= 0 && to < size : to == static_cast<std::int32_t>(to);
    return on_map ? Result(static_cast<std::int32_t>(to)) : Result();
  };
  const auto x = along(std::int64_t{from.x} + step.x, grid.size().width, grid.wraps_x());
  const auto y = along(std::int64_t{from.y} + step.y, grid.size().height, grid.wraps_y());
  if (!x || !y) return std::nullopt;
  return Cell{*x, *y};
}

}  // namespace ecotone::detail::inline grid
