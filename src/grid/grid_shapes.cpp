// The members of Grid that list cells.

#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/grid.hpp"
#include "ecotone/limits.hpp"
#include "grid/geometry.hpp"
#include "grid/steps.hpp"

namespace ecotone {

using detail::fail;

namespace {

/// More steps than it takes to cross any finite map.
constexpr std::int64_t longest_line = 2 * std::int64_t{limits::map_side};

struct Span {
  std::int64_t first;
  std::int64_t count;
};

/// The columns or rows within reach, each once.
Span span_around(std::int64_t centre, std::int64_t reach, std::int64_t size, bool wraps) {
  using Coordinate = std::numeric_limits<std::int32_t>;
  if (wraps) return {centre - std::min(reach, size / 2), std::min(2 * reach + 1, size)};
  const auto first = std::max<std::int64_t>(centre - reach, size > 0 ? 0 : Coordinate::min());
  const auto last = std::min<std::int64_t>(centre + reach, size > 0 ? size - 1 : Coordinate::max());
  return {first, std::max<std::int64_t>(last - first + 1, 0)};
}

/// The offsets of a ring on an infinite grid, clockwise.
std::vector<Axial> ring_offsets(GridShape shape, std::int64_t radius) {
  if (radius == 0) return {Axial{}};
  const bool square = shape == GridShape::square;
  const auto outer = static_cast<double>(radius);
  std::vector<Axial> offsets;
  for (Axial at{radius, 0}; at.q > 0;) {
    const double length = detail::length_of(shape, at);
    if (length <= outer - 1) {
      ++at.r;
      continue;
    }
    if (length <= outer) offsets.push_back(at);
    // On squares the next row may hold a cell of the same column.
    const bool below = detail::length_of(shape, {at.q, at.r + 1}) <= outer;
    at = below ? Axial{at.q, at.r + 1} : Axial{at.q - 1, at.r};
  }
  const std::size_t sector = offsets.size();
  for (std::size_t i = 0; i < sector * (square ? 3 : 5); ++i) {
    const Axial offset = offsets[i];
    offsets.push_back(square ? Axial{-offset.r, offset.q} : offset.rotated(1));
  }
  return offsets;
}

std::int64_t steps_in(GridShape shape, Axial offset) {
  if (shape != GridShape::square) return offset.length();
  return std::max(std::abs(offset.q), std::abs(offset.r));
}

/// The offset nearest to `step / steps` of the way. `up` breaks ties.
Axial part_of(Axial delta, std::int64_t step, std::int64_t steps, bool up) {
  const auto scaled = [&](std::int64_t whole) {
    // Shifted so that the division rounds down whatever the sign.
    return (2 * (whole + steps) * step + steps - (up ? 0 : 1)) / (2 * steps) - step;
  };
  const std::int64_t q = scaled(delta.q);
  const bool along_axis = std::abs(delta.q) == steps || std::abs(delta.r) == steps;
  return {q, along_axis ? scaled(delta.r) : scaled(delta.q + delta.r) - q};
}

}  // namespace

std::vector<Cell> Grid::neighbours(Cell cell) const {
  const std::optional<Cell> self = wrapped(cell);
  std::vector<Cell> cells;
  cells.reserve(6);
  for (const detail::Step step : detail::steps_from(shape_, cell)) {
    const auto next =
        detail::wrap_cell(*this, {std::int64_t{cell.x} + step.x, std::int64_t{cell.y} + step.y});
    if (next && next != self && std::find(cells.begin(), cells.end(), *next) == cells.end()) {
      cells.push_back(*next);
    }
  }
  return cells;
}

std::vector<Cell> Grid::range(Cell centre, double radius) const {
  if (!std::isfinite(radius) || radius < 0) {
    fail(ErrorKind::argument, "a radius must be a number from 0 up, not {}", radius);
  }
  const auto reach = static_cast<std::int64_t>(std::min(radius, 0x1p33));
  const Span columns = span_around(centre.x, reach, size_.width, wraps_x());
  const Span rows = span_around(centre.y, reach, size_.height, wraps_y());
  if (rows.count > 0 && columns.count > limits::map_cells / rows.count) {
    fail(ErrorKind::limit, "a radius of {} is too large: the limit is {} cells in one range",
         radius, limits::map_cells);
  }
  std::vector<Cell> cells;
  for (std::int64_t y = rows.first; y < rows.first + rows.count; ++y) {
    for (std::int64_t x = columns.first; x < columns.first + columns.count; ++x) {
      const Cell cell = *detail::wrap_cell(*this, {x, y});
      if (distance(centre, cell) <= radius) cells.push_back(cell);
    }
  }
  return cells;
}

std::vector<Cell> Grid::ring(Cell centre, int radius) const {
  if (radius < 0) fail(ErrorKind::argument, "a radius must be a number from 0 up, not {}", radius);
  if (radius > longest_line) {
    fail(ErrorKind::limit, "a ring of radius {} is too large: the limit is {}", radius,
         longest_line);
  }
  const detail::StandardFloats floats;
  std::vector<Cell> cells;
  std::set<std::pair<std::int32_t, std::int32_t>> seen;
  for (const Axial offset : ring_offsets(shape_, radius)) {
    const auto cell = detail::wrap_cell(*this, detail::cell_of(shape_, to_axial(centre) + offset));
    if (!cell) continue;
    if (wraps_x()) {
      const bool nearer_the_other_way = distance(centre, *cell) <= radius - 1;
      if (nearer_the_other_way || !seen.emplace(cell->x, cell->y).second) continue;
    }
    cells.push_back(*cell);
  }
  return cells;
}

std::vector<Cell> Grid::line(Cell from, Cell to) const {
  from = wrapped(from).value_or(from);
  to = wrapped(to).value_or(to);
  // Always draw from the same end, so that swapping the ends gives the same cells.
  const bool reversed = std::pair(to.y, to.x) < std::pair(from.y, from.x);
  if (reversed) std::swap(from, to);
  const Axial delta = detail::shortest_offset(*this, from, to);
  const std::int64_t steps = steps_in(shape_, delta);
  if (steps > longest_line) {
    fail(ErrorKind::limit, "a line of {} steps is too long: the limit is {}", steps, longest_line);
  }
  const auto cell_after = [&](std::int64_t step, bool up) {
    const Axial offset = steps == 0 ? Axial{} : part_of(delta, step, steps, up);
    return detail::wrap_cell(*this, detail::cell_of(shape_, to_axial(from) + offset));
  };
  std::vector<Cell> cells;
  cells.reserve(static_cast<std::size_t>(steps) + 1);
  for (std::int64_t step = 0; step <= steps; ++step) {
    auto cell = cell_after(step, true);
    // Along a zigzag border, one cell of a tie is off the map.
    if (!cell) cell = cell_after(step, false);
    if (cell) cells.push_back(*cell);
  }
  if (reversed) std::reverse(cells.begin(), cells.end());
  return cells;
}

}  // namespace ecotone
