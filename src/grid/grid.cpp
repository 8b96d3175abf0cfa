#include "ecotone/grid.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "grid/checks.hpp"
#include "grid/clip.hpp"
#include "grid/geometry.hpp"
#include "grid/steps.hpp"

namespace ecotone {

using namespace detail;

namespace {

/// Larger than any cell coordinate, but small enough that arithmetic on it cannot overflow.
constexpr std::int64_t far_out = std::int64_t{1} << 40;

std::optional<Cell> narrowed(WideCell cell) {
  if (!std::in_range<std::int32_t>(cell.x) || !std::in_range<std::int32_t>(cell.y)) return {};
  return Cell{static_cast<std::int32_t>(cell.x), static_cast<std::int32_t>(cell.y)};
}

std::int64_t nearest_integer(double value) {
  const double below = std::floor(value);
  return static_cast<std::int64_t>(below) + (value - below >= 0.5 ? 1 : 0);
}

WideCell nearest_pointy_hex(double x, double y) {
  const auto nearest_in = [&](std::int64_t row) {
    const double along = x - 0.5 * static_cast<double>(row & 1);
    const std::int64_t column = nearest_integer(along);
    const double dx = along - static_cast<double>(column);
    const double dy = y - static_cast<double>(row) * hex_pitch;
    return std::pair(dx * dx + dy * dy, WideCell{column, row});
  };
  const auto row = static_cast<std::int64_t>(std::floor(y / hex_pitch));
  const auto above = nearest_in(row);
  const auto below = nearest_in(row + 1);
  return above.first < below.first ? above.second : below.second;
}

WideCell nearest_cell(GridShape shape, Point at) {
  if (shape == GridShape::square) return {nearest_integer(at.x), nearest_integer(at.y)};
  if (shape == GridShape::hex) return nearest_pointy_hex(at.x, at.y);
  const WideCell mirrored = nearest_pointy_hex(at.y, at.x);
  return {mirrored.y, mirrored.x};
}

/// The copy of `to` that is nearest along a wrapped axis. On hexes either end may be offset by half
/// a cell, so `shift` is in half cells.
std::int64_t nearest_copy(std::int64_t from, std::int64_t to, std::int64_t shift,
                          std::int64_t size) {
  const std::int64_t ahead = floor_mod(to - from, size);
  return from + (2 * ahead + shift > size ? ahead - size : ahead);
}

/// More steps than it takes to cross any finite map.
constexpr std::int64_t longest_line = 2 * std::int64_t{limits::map_side};

/// The columns or rows within reach, each once.
CellSpan span_around(std::int64_t centre, std::int64_t reach, std::int32_t size, bool wraps) {
  if (!wraps) return clip_span({centre - reach, centre + reach + 1}, size);
  const std::int64_t first = centre - std::min<std::int64_t>(reach, size / 2);
  return {first, first + std::min<std::int64_t>(2 * reach + 1, size)};
}

/// The offsets of a ring on an infinite grid, clockwise.
std::vector<Axial> ring_offsets(GridShape shape, std::int64_t radius) {
  if (radius == 0) return {Axial{}};
  const bool square = shape == GridShape::square;
  const auto outer = static_cast<double>(radius);
  std::vector<Axial> offsets;
  for (Axial at{radius, 0}; at.q > 0;) {
    const double length = length_of(shape, at);
    if (length <= outer - 1) {
      ++at.r;
      continue;
    }
    if (length <= outer) offsets.push_back(at);
    // On squares the next row may hold a cell of the same column.
    const bool below = length_of(shape, {at.q, at.r + 1}) <= outer;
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

Axial detail::shortest_offset(const Grid& grid, Cell from, Cell to) {
  const GridShape shape = grid.shape();
  WideCell end{to.x, to.y};
  if (grid.wraps_x()) {
    const int shift = shape == GridShape::hex ? (to.y & 1) - (from.y & 1) : 0;
    end.x = nearest_copy(from.x, to.x, shift, grid.size().width);
  }
  if (grid.wraps_y()) {
    const int shift = shape == GridShape::hex_flat ? (to.x & 1) - (from.x & 1) : 0;
    end.y = nearest_copy(from.y, to.y, shift, grid.size().height);
  }
  return axial_of(shape, end) - axial_of(shape, {from.x, from.y});
}

std::optional<Cell> detail::wrap_cell(const Grid& grid, WideCell cell) {
  if (!grid.finite()) return narrowed(cell);
  const auto [width, height] = grid.size();
  const auto outside = [](std::int64_t at, std::int64_t size) { return at < 0 || at >= size; };
  if (grid.wraps_x() && outside(cell.x, width)) cell.x = floor_mod(cell.x, width);
  if (grid.wraps_y() && outside(cell.y, height)) cell.y = floor_mod(cell.y, height);
  if (outside(cell.x, width) || outside(cell.y, height)) return {};
  return narrowed(cell);
}

std::int64_t Axial::length() const { return std::max({std::abs(q), std::abs(r), std::abs(q + r)}); }

Axial Axial::rotated(int sixths) const {
  Axial turned = *this;
  for (std::int64_t left = floor_mod(sixths, 6); left > 0; --left) {
    turned = {-turned.r, turned.q + turned.r};
  }
  return turned;
}

Grid::Grid(GridShape shape, Size size, Wrap wrap) : shape_(shape), size_(size), wrap_(wrap) {
  const auto [width, height] = size;
  if (width < 1 || height < 1) {
    fail(ErrorKind::argument, "a map must be at least 1x1, not {}x{}", width, height);
  }
  if (width > limits::map_side || height > limits::map_side) {
    fail(ErrorKind::limit, "a map of {}x{} is too large: the limit is {} cells a side", width,
         height, limits::map_side);
  }
  if (std::int64_t{width} * height > limits::map_cells) {
    fail(ErrorKind::limit, "a map of {}x{} is too large: the limit is {} cells", width, height,
         limits::map_cells);
  }
  if (shape == GridShape::hex && wraps_y() && height % 2 != 0) {
    fail(ErrorKind::argument, "a hex map that wraps in y needs an even number of rows, not {}",
         height);
  }
  if (shape == GridShape::hex_flat && wraps_x() && width % 2 != 0) {
    fail(ErrorKind::argument,
         "a hex-flat map that wraps in x needs an even number of columns, not {}", width);
  }
}

Region Grid::bounds() const {
  if (!finite()) fail(ErrorKind::argument, "an infinite map has no bounds; give a region");
  return {0, 0, size_.width, size_.height};
}

std::optional<Cell> Grid::wrapped(Cell cell) const { return wrap_cell(*this, {cell.x, cell.y}); }

Axial Grid::to_axial(Cell cell) const { return axial_of(shape_, {cell.x, cell.y}); }

Cell Grid::from_axial(Axial axial) const {
  const auto near = [](std::int64_t value) { return value > -far_out && value < far_out; };
  if (near(axial.q) && near(axial.r)) {
    if (const auto cell = narrowed(cell_of(shape_, axial))) return *cell;
  }
  fail(ErrorKind::argument, "no cell has the axial coordinates {},{}", axial.q, axial.r);
}

std::optional<Cell> Grid::neighbour(Cell cell, int direction) const {
  if (direction < 0 || direction >= directions()) {
    fail(ErrorKind::argument, "the directions of this grid are 0 to {}, not {}", directions() - 1,
         direction);
  }
  cell = checked_cell(*this, cell);
  const std::optional<Cell> other =
      take_step(*this, cell, directions_from(shape_, cell)[static_cast<std::size_t>(direction)]);
  return other != cell ? other : std::nullopt;
}

double Grid::distance(Cell from, Cell to) const {
  const StandardFloats floats;
  return length_of(shape_, shortest_offset(*this, from, to));
}

Point Grid::position(Cell cell) const {
  const StandardFloats floats;
  return vector_of(shape_, to_axial(cell));
}

Cell detail::grid::cell_containing(GridShape shape, Point position) {
  const auto near = [](double value) { return std::abs(value) < static_cast<double>(far_out); };
  if (near(position.x) && near(position.y)) {
    if (const auto cell = narrowed(nearest_cell(shape, position))) return *cell;
  }
  fail(ErrorKind::argument, "no cell lies at the position {},{}", position.x, position.y);
}

Cell Grid::cell_at(Point position) const {
  const StandardFloats floats;
  return cell_containing(shape_, position);
}

std::vector<Point> Grid::corners(Cell cell) const {
  constexpr double tip = std::numbers::inv_sqrt3;
  constexpr double side = tip / 2;
  std::vector<Point> outline;
  if (shape_ == GridShape::hex) {
    outline = {{0.5, -side}, {0.5, side}, {0, tip}, {-0.5, side}, {-0.5, -side}, {0, -tip}};
  } else if (shape_ == GridShape::hex_flat) {
    outline = {{tip, 0}, {side, 0.5}, {-side, 0.5}, {-tip, 0}, {-side, -0.5}, {side, -0.5}};
  } else {
    outline = {{0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}, {-0.5, -0.5}};
  }
  const StandardFloats floats;
  const Point centre = position(cell);
  for (Point& corner : outline) corner = {centre.x + corner.x, centre.y + corner.y};
  return outline;
}

Point Grid::spacing() const {
  return {shape_ == GridShape::hex_flat ? hex_pitch : 1, shape_ == GridShape::hex ? hex_pitch : 1};
}

std::vector<Cell> Grid::neighbours(Cell cell) const {
  const std::optional<Cell> self = wrapped(cell);
  std::vector<Cell> cells;
  cells.reserve(6);
  for (const Step step : steps_from(shape_, cell)) {
    const auto next =
        wrap_cell(*this, {std::int64_t{cell.x} + step.x, std::int64_t{cell.y} + step.y});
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
  const CellSpan columns = span_around(centre.x, reach, size_.width, wraps_x());
  const CellSpan rows = span_around(centre.y, reach, size_.height, wraps_y());
  if (rows.count() > 0 && columns.count() > limits::map_cells / rows.count()) {
    fail(ErrorKind::limit, "a radius of {} is too large: the limit is {} cells in one range",
         radius, limits::map_cells);
  }
  std::vector<Cell> cells;
  for (std::int64_t y = rows.first; y < rows.end; ++y) {
    for (std::int64_t x = columns.first; x < columns.end; ++x) {
      const Cell cell = *wrap_cell(*this, {x, y});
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
  const StandardFloats floats;
  std::vector<Cell> cells;
  std::set<std::pair<std::int32_t, std::int32_t>> seen;
  for (const Axial offset : ring_offsets(shape_, radius)) {
    const auto cell = wrap_cell(*this, cell_of(shape_, to_axial(centre) + offset));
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
  const Axial delta = shortest_offset(*this, from, to);
  const std::int64_t steps = steps_in(shape_, delta);
  if (steps > longest_line) {
    fail(ErrorKind::limit, "a line of {} steps is too long: the limit is {}", steps, longest_line);
  }
  const auto cell_after = [&](std::int64_t step, bool up) {
    const Axial offset = steps == 0 ? Axial{} : part_of(delta, step, steps, up);
    return wrap_cell(*this, cell_of(shape_, to_axial(from) + offset));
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
