#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/level_tools.hpp"
#include "grid/row_order.hpp"

/// The cells of a stroke: which they are, how to read them, and how to write them as events.
namespace ecotone::detail::level {

template <class T>
using CellMap = std::map<Cell, T, RowOrder>;

/// The cells under a stroke, row by row. Cells that mirror each other have equal entries.
struct Cover {
  std::vector<Cell> cells;
  /// From the route.
  std::vector<double> distances;
  /// The cell under the stroke as it was drawn, of which this one is a copy.
  std::vector<Cell> drawn;
};

[[nodiscard]] Cover cover_of(const Recipe& recipe, const ToolStroke& stroke);

[[nodiscard]] std::vector<float> values_at(const WorldView& world, std::string_view formula,
                                           std::span<const Cell> cells);

/// The cells at the positions for which `test` is true.
[[nodiscard]] std::vector<Cell> cells_where(std::span<const Cell> cells, auto test) {
  std::vector<Cell> found;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (test(i)) found.push_back(cells[i]);
  }
  return found;
}

/// Appends as many copies of `event` as it takes to hold the items in its member `list`.
template <class Kind, class List, class Item>
void append_in_parts(std::vector<Event>& events, Kind event, List Kind::* list,
                     const std::vector<Item>& items) {
  // So few cannot touch more chunks than an event may, even with both ends of an edge.
  constexpr std::size_t most = limits::event_chunks / 2;
  for (std::span<const Item> left = items; !left.empty();) {
    const std::span<const Item> part = left.first(left.size() < most ? left.size() : most);
    event.*list = std::vector<Item>(part.begin(), part.end());
    events.emplace_back(event);
    left = left.subspan(part.size());
  }
}

/// Appends an edit for each amount other than 0, which adds that to its cells.
void append_additions(std::vector<Event>& events, const std::string& name,
                      const CellMap<double>& amounts);

}  // namespace ecotone::detail::level
