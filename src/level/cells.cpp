#include "level/cells.hpp"

#include <algorithm>
#include <tuple>

#include "base/fail.hpp"
#include "state/brush.hpp"

namespace ecotone::detail::level {

Cover cover_of(const Recipe& recipe, const ToolStroke& stroke) {
  const Grid& grid = recipe.grid();
  const std::vector<Cell> route = influence::route_cells(grid, stroke.along);
  if (route.size() > state::most_origins(stroke.radius)) {
    fail(ErrorKind::limit, "a stroke of {} cells is past the limit of {} for a radius of {}",
         route.size(), state::most_origins(stroke.radius), stroke.radius);
  }
  // The covered cells are mirrored, and not the waypoints, whose lines may break ties differently.
  CellMap<std::tuple<double, int, int>> nearest;
  for (const auto& in_chunk : state::stroke_of(grid, route, stroke.radius, Brush::round)) {
    for (const state::BrushCell& brushed : in_chunk.second) {
      const std::tuple entry(brushed.distance, brushed.cell.x, brushed.cell.y);
      for (const Cell copy :
           stroke.mirror ? recipe.symmetric_cells(brushed.cell) : std::vector{brushed.cell}) {
        auto& best = nearest.try_emplace(copy, entry).first->second;
        best = std::min(best, entry);
      }
    }
  }
  Cover cover;
  for (const auto& [cell, entry] : nearest) {
    cover.cells.push_back(cell);
    cover.distances.push_back(std::get<0>(entry));
    cover.drawn.push_back({std::get<1>(entry), std::get<2>(entry)});
  }
  return cover;
}

std::vector<float> values_at(const WorldView& world, std::string_view formula,
                             std::span<const Cell> cells) {
  std::map<Chunk, std::vector<std::size_t>> by_chunk;
  for (std::size_t i = 0; i < cells.size(); ++i) by_chunk[chunk_of(cells[i])].push_back(i);
  std::vector<float> values(cells.size());
  for (const auto& in_chunk : by_chunk) {
    Cell low = cells[in_chunk.second.front()];
    Cell high = low;
    for (const std::size_t i : in_chunk.second) {
      low = {std::min(low.x, cells[i].x), std::min(low.y, cells[i].y)};
      high = {std::max(high.x, cells[i].x), std::max(high.y, cells[i].y)};
    }
    const Region region{low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
    const std::vector<float> read = world.read_values(formula, region);
    for (const std::size_t i : in_chunk.second) values[i] = read[region.index(cells[i])];
  }
  return values;
}

void append_additions(std::vector<Event>& events, const std::string& name,
                      const CellMap<double>& amounts) {
  std::map<float, std::vector<Cell>> by_amount;
  for (const auto& [cell, amount] : amounts) {
    if (amount != 0) by_amount[static_cast<float>(amount)].push_back(cell);
  }
  for (const auto& [amount, cells] : by_amount) {
    append_in_parts(events, Edit{.name = name, .mode = EditMode::add, .amount = amount},
                    &Edit::cells, cells);
  }
}

}  // namespace ecotone::detail::level
