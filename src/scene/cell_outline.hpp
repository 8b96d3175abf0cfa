#pragma once

#include <bit>
#include <cstddef>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "grid/steps.hpp"
#include "scene/mesh_math.hpp"

namespace ecotone::detail::scene {

/// A road's curve through a cell, between the middles of its two links. The ground's shader draws
/// the same one.
struct RoadBend {
  Point from;
  Point to;

  /// From the cell's centre. `t` runs from 0 to 1.
  [[nodiscard]] Point at(double t) const { return from * ((1 - t) * (1 - t)) + to * (t * t); }
};

/// Where a cell's sides and links lie, by direction, measured from its centre.
class CellOutline {
 public:
  explicit CellOutline(GridShape shape) : plane_(shape) {
    for (const Step step : directions_from(shape, {0, 0}))
      ways_.push_back(plane_.position({step.x, step.y}));
  }

  [[nodiscard]] int directions() const { return plane_.directions(); }
  [[nodiscard]] bool has_side(int direction) const {
    return !is_diagonal(plane_.shape(), direction);
  }
  /// It ignores the map's borders and wraps, as the coordinates of a region do.
  [[nodiscard]] std::optional<Cell> neighbour(Cell cell, int direction) const {
    return plane_.neighbour(cell, direction);
  }
  /// To the neighbour's centre.
  [[nodiscard]] Point way(int direction) const {
    return ways_[static_cast<std::size_t>(direction)];
  }
  /// The corners at its ends, clockwise.
  [[nodiscard]] std::pair<Point, Point> side(int direction) const {
    const double half = plane_.shape() == GridShape::square ? 0.5 : std::numbers::inv_sqrt3 / 2;
    const Point middle = way(direction) * 0.5;
    const Point along = right_of(way(direction)) * half;
    return {middle - along, middle + along};
  }
  /// Nothing unless the mask has exactly two links: others meet in straight lines.
  [[nodiscard]] std::optional<RoadBend> bend(unsigned links) const {
    if (std::popcount(links) != 2) return std::nullopt;
    return RoadBend{way(std::countr_zero(links)) * 0.5,
                    way(std::countr_zero(links & (links - 1))) * 0.5};
  }

 private:
  Grid plane_;
  std::vector<Point> ways_;
};

}  // namespace ecotone::detail::scene
