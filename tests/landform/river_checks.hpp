#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "ecotone/grid.hpp"

namespace ecotone::test {

/// Over a whole map.
struct Waters {
  std::vector<float> sea;
  std::vector<float> lake;
  std::vector<float> level;
  std::vector<float> x;
  std::vector<float> y;

  [[nodiscard]] Cell downstream(std::size_t index) const {
    return {static_cast<std::int32_t>(x[index]), static_cast<std::int32_t>(y[index])};
  }
};

inline bool on_open_border(const Grid& grid, Cell cell) {
  const auto [width, height] = grid.size();
  return (!grid.wraps_x() && (cell.x == 0 || cell.x == width - 1)) ||
         (!grid.wraps_y() && (cell.y == 0 || cell.y == height - 1));
}

/// From every cell, water goes by touching cells, never up and never in a circle, to the sea, a
/// lake or an open border.
inline void expect_sound_rivers(const Grid& grid, const Waters& waters) {
  const Region map = grid.bounds();
  std::vector<std::size_t> walked_by(map.area(), map.area());
  for (std::size_t start = 0; start < map.area(); ++start) {
    for (std::size_t at = start; walked_by[at] == map.area();) {
      walked_by[at] = start;
      const Cell cell = map.cell(at);
      const Cell next = waters.downstream(at);
      if (next == cell) {
        ASSERT_TRUE(waters.sea[at] != 0 || waters.lake[at] != 0 || on_open_border(grid, cell))
            << "ends on dry land at " << cell.x << "," << cell.y;
        break;
      }
      ASSERT_TRUE(map.contains(next));
      ASSERT_LT(grid.distance(cell, next), 1.5);
      ASSERT_LE(waters.level[map.index(next)], waters.level[at]) << cell.x << "," << cell.y;
      at = map.index(next);
      ASSERT_NE(walked_by[at], start) << "a cycle through " << cell.x << "," << cell.y;
    }
  }
}

}  // namespace ecotone::test
