#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/world_view.hpp"

namespace ecotone {

/// All the cells where a formula has one number.
struct Province {
  int id = 0;
  std::size_t cells = 0;
  /// The cell that is furthest from its border: a place for its capital or its label.
  Cell centre{};
  /// The ids of the provinces that share a side of a cell with it, in rising order.
  std::vector<int> neighbours{};
  /// Each has `id` as its owner. Where the map wraps, an outline is cut into open lines.
  std::vector<Border> outlines{};
};

/// The provinces that a formula such as `regions(40, land)` numbers on a finite map, in the order
/// of their ids. Values are rounded down, and cells below 0 belong to none.
[[nodiscard]] std::vector<Province> provinces(const WorldView& world, std::string_view formula);

}  // namespace ecotone
