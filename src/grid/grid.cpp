#include "ecotone/grid.hpp"

#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "grid/geometry.hpp"

namespace ecotone {

using detail::fail;
using detail::hex_pitch;
using detail::WideCell;

namespace {

/// Larger than any cell coordinate, but small enough that arithmetic on it cannot overflow.
constexpr std::int64_t far_out = std::int64_t{1} << 40;

std::int64_t modulo(std::int64_t value, std::int64_t size) { return (value % size + size) % size; }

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
  const std::int64_t ahead = modulo(to - from, size);
  return from + (2 * ahead + shift > size ? ahead - size : ahead);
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
  if (grid.wraps_x() && outside(cell.x, width)) cell.x = modulo(cell.x, width);
  if (grid.wraps_y() && outside(cell.y, height)) cell.y = modulo(cell.y, height);
  if (outside(cell.x, width) || outside(cell.y, height)) return {};
  return narrowed(cell);
}

std::int64_t Axial::length() const { return std::max({std::abs(q), std::abs(r), std::abs(q + r)}); }

Axial Axial::rotated(int sixths) const {
  Axial turned = *this;
  for (std::int64_t left = modulo(sixths, 6); left > 0; --left) {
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

std::optional<Cell> Grid::wrapped(Cell cell) const {
  return detail::wrap_cell(*this, {cell.x, cell.y});
}

Axial Grid::to_axial(Cell cell) const { return detail::axial_of(shape_, {cell.x, cell.y}); }

Cell Grid::from_axial(Axial axial) const {
  const auto near = [](std::int64_t value) { return value > -far_out && value < far_out; };
  if (near(axial.q) && near(axial.r)) {
    if (const auto cell = narrowed(detail::cell_of(shape_, axial))) return *cell;
  }
  fail(ErrorKind::argument, "no cell has the axial coordinates {},{}", axial.q, axial.r);
}

double Grid::distance(Cell from, Cell to) const {
  const detail::StandardFloats floats;
  return detail::length_of(shape_, detail::shortest_offset(*this, from, to));
}

Point Grid::position(Cell cell) const {
  const detail::StandardFloats floats;
  return detail::vector_of(shape_, to_axial(cell));
}

Cell Grid::cell_at(Point position) const {
  const detail::StandardFloats floats;
  const auto near = [](double value) { return std::abs(value) < static_cast<double>(far_out); };
  if (near(position.x) && near(position.y)) {
    if (const auto cell = narrowed(nearest_cell(shape_, position))) return *cell;
  }
  fail(ErrorKind::argument, "no cell lies at the position {},{}", position.x, position.y);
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
  const detail::StandardFloats floats;
  const Point centre = position(cell);
  for (Point& corner : outline) corner = {centre.x + corner.x, centre.y + corner.y};
  return outline;
}

Point Grid::spacing() const {
  return {shape_ == GridShape::hex_flat ? hex_pitch : 1, shape_ == GridShape::hex ? hex_pitch : 1};
}

}  // namespace ecotone
