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

/// The steps to the cells that an edge or a unit can reach: `steps_from` on hexes, and on squares
/// also the diagonals, which have the odd numbers. An edge mask has a bit for each direction.
inline std::span<const Step> directions_from(GridShape shape, Cell cell) {
  static constexpr std::array<Step, 8> square{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  return shape == GridShape::square ? square : steps_from(shape, cell);
}

constexpr int direction_count(GridShape shape) { return shape == GridShape::square ? 8 : 6; }

/// The direction that lies `turn` places clockwise, or anticlockwise if negative.
constexpr int turned(GridShape shape, int direction, int turn) {
  return (direction + direction_count(shape) + turn) % direction_count(shape);
}

constexpr int opposite(GridShape shape, int direction) {
  return turned(shape, direction, direction_count(shape) / 2);
}

constexpr bool is_diagonal(GridShape shape, int direction) {
  return shape == GridShape::square && direction % 2 != 0;
}

/// The bits of the directions in which two cells share a side.
constexpr std::uint8_t side_directions(GridShape shape) {
  return shape == GridShape::square ? 0x55 : 0x3f;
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

/// A bit for each direction in which `to` is the neighbour of `from`. Both are wrapped. There are
/// several only on a map that wraps after one or two cells.
inline std::uint8_t directions_between(const Grid& grid, Cell from, Cell to) {
  unsigned bits = 0;
  const std::span<const Step> steps = directions_from(grid.shape(), from);
  for (std::size_t i = 0; i < steps.size() && from != to; ++i) {
    if (take_step(grid, from, steps[i]) == to) bits |= 1U << i;
  }
  return static_cast<std::uint8_t>(bits);
}

/// Calls `visit(Edge)` for each bit of a wrapped cell's edge mask. An edge's `a` is the one of its
/// cells that comes first, row by row.
void for_each_edge(const Grid& grid, Cell cell, unsigned mask, auto visit) {
  const std::span<const Step> steps = directions_from(grid.shape(), cell);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if ((mask >> i & 1U) == 0) continue;
    const std::optional<Cell> other = take_step(grid, cell, steps[i]);
    if (!other) continue;
    const bool first = cell.y != other->y ? cell.y < other->y : cell.x < other->x;
    visit(first ? Edge{cell, *other} : Edge{*other, cell});
  }
}

}  // namespace ecotone::detail::inline grid
