#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ecotone/names.hpp"

namespace ecotone {

/// A column and a row. y grows southward.
struct Cell {
  std::int32_t x = 0;
  std::int32_t y = 0;

  friend bool operator==(Cell, Cell) = default;
};

/// The edge between two neighbouring cells. It has no direction.
struct Edge {
  Cell a{};
  Cell b{};

  friend bool operator==(Edge, Edge) = default;
};

/// Axial hex coordinates, which add like vectors. 64-bit, so that every `Cell` converts.
struct Axial {
  std::int64_t q = 0;
  std::int64_t r = 0;

  /// Steps from the origin.
  [[nodiscard]] std::int64_t length() const;
  /// Turned about the origin by sixths of a turn, clockwise on the map.
  [[nodiscard]] Axial rotated(int sixths) const;

  friend bool operator==(Axial, Axial) = default;
  friend Axial operator+(Axial a, Axial b) { return {a.q + b.q, a.r + b.r}; }
  friend Axial operator-(Axial a, Axial b) { return {a.q - b.q, a.r - b.r}; }
  friend Axial operator*(Axial a, std::int64_t times) { return {a.q * times, a.r * times}; }
};

/// A position on the map. Cell (0, 0) is centred on the origin; neighbours are one unit apart.
struct Point {
  double x = 0;
  double y = 0;

  friend bool operator==(Point, Point) = default;
};

struct Size {
  std::int32_t width = 0;
  std::int32_t height = 0;

  friend bool operator==(Size, Size) = default;
};

/// A rectangle of cells. Arrays over a region run row by row.
struct Region {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t width = 0;
  std::int32_t height = 0;

  [[nodiscard]] std::size_t area() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  [[nodiscard]] bool contains(Cell cell) const {
    return cell.x >= x && cell.y >= y && std::int64_t{cell.x} - x < width &&
           std::int64_t{cell.y} - y < height;
  }
  /// Where a contained cell lies in an array over the region.
  [[nodiscard]] std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(cell.y - y) * static_cast<std::size_t>(width) +
           static_cast<std::size_t>(cell.x - x);
  }
  [[nodiscard]] Cell cell(std::size_t index) const {
    const auto columns = static_cast<std::size_t>(width);
    return {x + static_cast<std::int32_t>(index % columns),
            y + static_cast<std::int32_t>(index / columns)};
  }

  friend bool operator==(Region, Region) = default;
};

/// Worlds are computed, and report changes, in square chunks of this many cells a side.
inline constexpr std::int32_t chunk_side = 64;

enum class GridShape {
  hex,       ///< Pointy-top, odd rows shifted right.
  hex_flat,  ///< Flat-top, odd columns shifted down.
  square,
};
template <>
inline constexpr auto enum_names<GridShape> = name_list("hex", "hex-flat", "square");

enum class Wrap { none, x, xy };
template <>
inline constexpr auto enum_names<Wrap> = name_list("none", "x", "xy");

/// Which cells of a generated map are equal. `mirror_x` swaps left and right.
enum class Symmetry { none, half_turn, mirror_x, mirror_y, mirror_xy, third_turn, sixth_turn };
template <>
inline constexpr auto enum_names<Symmetry> =
    name_list("none", "half-turn", "mirror-x", "mirror-y", "mirror-xy", "third-turn", "sixth-turn");

/// The geometry of a map. Returned cells are wrapped and unique, and exclude those past an open
/// border. Arguments may lie past a wrapped border.
class Grid {
 public:
  /// An infinite grid: it holds every `Cell`.
  explicit Grid(GridShape shape = GridShape::hex) : shape_(shape) {}
  /// Refuses a size past the limits, and a wrap that would break hex parity.
  Grid(GridShape shape, Size size, Wrap wrap = Wrap::none);

  [[nodiscard]] GridShape shape() const { return shape_; }
  [[nodiscard]] Wrap wrap() const { return wrap_; }
  [[nodiscard]] bool wraps_x() const { return wrap_ != Wrap::none; }
  [[nodiscard]] bool wraps_y() const { return wrap_ == Wrap::xy; }
  [[nodiscard]] bool finite() const { return size_.width > 0; }
  /// Zero by zero when infinite.
  [[nodiscard]] Size size() const { return size_; }
  /// The whole map. Throws when infinite.
  [[nodiscard]] Region bounds() const;

  /// The cell wrapped onto the map, or nothing past an open border.
  [[nodiscard]] std::optional<Cell> wrapped(Cell cell) const;

  /// On squares, q is x and r is y. Neither wraps; `from_axial` throws if no `Cell` can hold it.
  [[nodiscard]] Axial to_axial(Cell cell) const;
  [[nodiscard]] Cell from_axial(Axial axial) const;

  /// The cells that share an edge: up to six or four, clockwise from east or south-east.
  [[nodiscard]] std::vector<Cell> neighbours(Cell cell) const;
  /// 6 on hexes, in the order of `neighbours`. 8 on squares: clockwise from east, odd ones
  /// diagonal.
  [[nodiscard]] int directions() const { return shape_ == GridShape::square ? 8 : 6; }
  /// The cell in one of those directions; nothing past an open border, or if it is the same cell.
  [[nodiscard]] std::optional<Cell> neighbour(Cell cell, int direction) const;
  /// The fewest steps, which may cross a wrap. On squares a diagonal step counts as √2.
  [[nodiscard]] double distance(Cell from, Cell to) const;
  /// Cells with `distance <= radius`.
  [[nodiscard]] std::vector<Cell> range(Cell centre, double radius) const;
  /// Cells with `radius - 1 < distance <= radius`, clockwise.
  [[nodiscard]] std::vector<Cell> ring(Cell centre, int radius) const;
  /// The shortest straight line of adjacent cells, with both ends. Swapping the ends gives the same
  /// cells in reverse. On squares it takes diagonal steps.
  [[nodiscard]] std::vector<Cell> line(Cell from, Cell to) const;

  /// The centre of a cell. Does not wrap.
  [[nodiscard]] Point position(Cell cell) const;
  /// The cell whose centre is nearest. Does not wrap; throws if no `Cell` can hold it.
  [[nodiscard]] Cell cell_at(Point position) const;
  /// The outline of a cell, clockwise: corners i and i + 1 bound the edge towards neighbour i.
  [[nodiscard]] std::vector<Point> corners(Cell cell) const;
  /// The distance between columns, and between rows.
  [[nodiscard]] Point spacing() const;

  friend bool operator==(const Grid&, const Grid&) = default;

 private:
  GridShape shape_;
  Size size_;
  Wrap wrap_ = Wrap::none;
};

}  // namespace ecotone
