#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "ecotone/grid.hpp"

namespace ecotone::detail::strategy {

template <class T>
struct MapVector {
  T x = 0;
  T y = 0;

  [[nodiscard]] constexpr T dot(MapVector other) const { return x * other.x + y * other.y; }
  /// Positive if `other` lies clockwise from this.
  [[nodiscard]] constexpr T cross(MapVector other) const { return x * other.y - y * other.x; }
  [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }

  friend bool operator==(MapVector, MapVector) = default;
  friend constexpr MapVector operator+(MapVector a, MapVector b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr MapVector operator-(MapVector a, MapVector b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr MapVector operator*(MapVector a, T times) { return {a.x * times, a.y * times}; }
};

/// In cells.
using RealVector = MapVector<double>;
/// In `CellOutline::unit`s, in which every centre and corner has whole coordinates.
using WholeVector = MapVector<std::int64_t>;

/// The sides and corners of a cell, measured from its centre. Side i runs clockwise from corner i
/// to corner i + 1, and faces neighbour i of `steps_from`.
class CellOutline {
 public:
  explicit constexpr CellOutline(GridShape shape) : square_(shape == GridShape::square) {
    constexpr double half_side = std::numbers::inv_sqrt3 / 2;
    if (shape == GridShape::hex) {
      corners_ = {{{1, -1}, {1, 1}, {0, 2}, {-1, 1}, {-1, -1}, {0, -2}}};
      unit_.y = half_side;
    } else if (shape == GridShape::hex_flat) {
      corners_ = {{{2, 0}, {1, 1}, {-1, 1}, {-2, 0}, {-1, -1}, {1, -1}}};
      unit_.x = half_side;
    }
  }

  [[nodiscard]] constexpr bool square() const { return square_; }
  [[nodiscard]] constexpr int sides() const { return square_ ? 4 : 6; }
  [[nodiscard]] constexpr RealVector unit() const { return unit_; }
  [[nodiscard]] constexpr RealVector real(WholeVector whole) const {
    return {static_cast<double>(whole.x) * unit_.x, static_cast<double>(whole.y) * unit_.y};
  }

  /// The side or corner that lies `turn` places clockwise, or anticlockwise if negative.
  [[nodiscard]] constexpr int turned(int side, int turn) const {
    return square_ ? (side + 4 + turn) % 4 : (side + 6 + turn) % 6;
  }
  [[nodiscard]] constexpr int opposite(int side) const { return turned(side, sides() / 2); }
  [[nodiscard]] constexpr WholeVector corner(int index) const {
    return corners_[static_cast<std::size_t>(index)];
  }
  /// To the centre of the cell across a side.
  [[nodiscard]] constexpr WholeVector across(int side) const {
    return corner(side) + corner(turned(side, 1));
  }

  /// The number in `directions_from` of the step across a side.
  [[nodiscard]] constexpr int direction(int side) const { return square_ ? 2 * side : side; }
  /// To the centre of the cell in one of `directions_from`.
  [[nodiscard]] constexpr WholeVector step(int direction) const {
    if (!square_) return across(direction);
    return direction % 2 == 0 ? across(direction / 2) : corner(turned(direction / 2, 1)) * 2;
  }

  /// How many cells meet at a corner.
  [[nodiscard]] constexpr int ring_size() const { return square_ ? 4 : 3; }
  /// A walk round a corner goes anticlockwise from the cell and back to it. This is the side by
  /// which it leaves its `index`th cell.
  [[nodiscard]] constexpr int ring_side(int corner, int index) const {
    return turned(corner, square_ ? -index : -2 * index);
  }

 private:
  bool square_;
  RealVector unit_{0.5, 0.5};
  std::array<WholeVector, 6> corners_{{{1, -1}, {1, 1}, {-1, 1}, {-1, -1}}};
};

}  // namespace ecotone::detail::strategy
