#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "ecotone/grid.hpp"
#include "grid/corners.hpp"
#include "grid/steps.hpp"

namespace ecotone::detail::tiles {

/// One of the cells that share a side or a corner.
struct Sharer {
  /// In the arrays over the window.
  std::size_t index = 0;
  /// The peering bit that the side or corner is to this cell.
  int bit = 0;
};

/// The cells that share a side or a corner, clockwise from the one that asked.
struct Sharers {
  std::array<Sharer, 4> cells{};
  std::size_t count = 0;
  /// Some lie past an open border, and are left out.
  bool at_border = false;

  [[nodiscard]] std::span<const Sharer> all() const { return {cells.data(), count}; }
};

/// A cell and its neighbours in a window, which must hold all of them that are on the map.
class Neighbourhood {
 public:
  Neighbourhood(GridShape shape, Region window, Cell cell)
      : shape_(shape), index_(window.index(cell)) {
    const std::span<const Step> steps = directions_from(shape, cell);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::int64_t x = std::int64_t{cell.x} - window.x + steps[i].x;
      const std::int64_t y = std::int64_t{cell.y} - window.y + steps[i].y;
      const bool inside = x >= 0 && y >= 0 && x < window.width && y < window.height;
      neighbours_[i] = inside ? y * window.width + x : -1;
    }
  }

  [[nodiscard]] GridShape shape() const { return shape_; }
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] int bit_count() const { return 2 * side_count(shape_); }

  [[nodiscard]] Sharers sharers(int bit) const {
    const int cells = bit % 2 == 0 ? 2 : (shape_ == GridShape::square ? 4 : 3);
    const int first_direction = direction_of_side(shape_, bit / 2);
    Sharers found{.cells = {Sharer{index_, bit}}, .count = 1};
    for (int other = 1; other < cells; ++other) {
      const int direction = turned(shape_, first_direction, other - 1);
      const std::int64_t index = neighbours_[static_cast<std::size_t>(direction)];
      if (index < 0) {
        found.at_border = true;
        continue;
      }
      // Each cell sees the shared point turned by its own place round it.
      found.cells[found.count++] = {static_cast<std::size_t>(index),
                                    (bit + other * bit_count() / cells) % bit_count()};
    }
    return found;
  }

 private:
  GridShape shape_;
  std::size_t index_;
  /// By direction; -1 past an open border.
  std::array<std::int64_t, 8> neighbours_{};
};

}  // namespace ecotone::detail::tiles
