#include "landform/map_graph.hpp"

#include <numbers>

#include "grid/steps.hpp"

namespace ecotone::detail::landform {

MapGraph::MapGraph(const Grid& grid, Executor& executor)
    : grid_(grid), executor_(&executor), kind_of_(grid.bounds().area()) {
  const auto [width, height] = grid.size();
  const bool by_column = grid.shape() == GridShape::hex_flat;
  auto next = kind_of_.begin();
  for (std::int32_t y = 0; y < height; ++y) {
    const int row = (y == 0 ? 2 : 0) | (y == height - 1 ? 4 : 0);
    for (std::int32_t x = 0; x < width; ++x) {
      const int column = (x == 0 ? 8 : 0) | (x == width - 1 ? 16 : 0);
      const auto kind = static_cast<std::uint8_t>(row | column | ((by_column ? x : y) & 1));
      if (!kinds_[kind].known) kinds_[kind] = kind_at({x, y});
      *next++ = kind;
    }
  }
}

MapGraph::Kind MapGraph::kind_at(Cell cell) const {
  Kind kind{.known = true};
  const auto add = [&](Step step, float length) {
    const std::optional<Cell> to = take_step(grid_, cell, step);
    if (!to) kind.open = true;
    if (!to || *to == cell) return;
    kind.links[kind.count++] = {(to->y - cell.y) * grid_.size().width + to->x - cell.x, length};
  };
  for (const Step step : steps_from(grid_.shape(), cell)) add(step, 1);
  kind.sides = kind.count;
  if (grid_.shape() == GridShape::square) {
    for (const Step step : {Step{1, 1}, Step{-1, 1}, Step{-1, -1}, Step{1, -1}}) {
      add(step, std::numbers::sqrt2_v<float>);
    }
  }
  return kind;
}

}  // namespace ecotone::detail::landform
