#include "landform/map_graph.hpp"

#include <numbers>

#include "grid/steps.hpp"

namespace ecotone::detail::landform {

namespace {

/// The columns of a map, or its rows, sorted into those that have their neighbours at the same
/// offsets.
struct LineClasses {
  LineClasses(std::int32_t size, bool by_parity) : of_line(static_cast<std::size_t>(size)) {
    std::vector<std::array<bool, 5>> known;
    for (std::int32_t line = 0; line < size; ++line) {
      const std::array traits{line == 0, line == size - 1, line % chunk_side == 0,
                              line % chunk_side == chunk_side - 1, by_parity && line % 2 == 1};
      of_line[line] = static_cast<std::uint8_t>(std::ranges::find(known, traits) - known.begin());
      if (of_line[line] < known.size()) continue;
      known.push_back(traits);
      examples.push_back(line);
    }
  }

  std::vector<std::uint8_t> of_line;
  std::vector<std::int32_t> examples;
};

}  // namespace

MapGraph::MapGraph(const Grid& grid, Executor& executor, Numbering numbering)
    : grid_(grid),
      executor_(&executor),
      numbering_(numbering),
      layout_(grid.size()),
      kind_of_(numbering == Numbering::by_row ? layout_.cells() : layout_.count() * chunk_cells) {
  const auto [width, height] = grid.size();
  const LineClasses columns(width, grid.shape() == GridShape::hex_flat);
  const LineClasses rows(height, grid.shape() == GridShape::hex);
  for (const std::int32_t y : rows.examples) {
    for (const std::int32_t x : columns.examples) kinds_.push_back(kind_at({x, y}));
  }
  for (std::int32_t y = 0; y < height; ++y) {
    const std::size_t first = rows.of_line[y] * columns.examples.size();
    for (std::int32_t x = 0; x < width; x += chunk_side) {
      std::ranges::transform(std::span(columns.of_line).subspan(x, std::min(chunk_side, width - x)),
                             &kind_of_[number_of({x, y})], [&](std::uint8_t column) {
                               return static_cast<std::uint8_t>(first + column);
                             });
    }
  }
}

MapGraph::Kind MapGraph::kind_at(Cell cell) const {
  Kind kind;
  const auto add = [&](Step step, float length) {
    const std::optional<Cell> to = take_step(grid_, cell, step);
    if (!to) kind.open = true;
    if (!to || *to == cell) return;
    kind.links[kind.count++] = {number_of(*to) - number_of(cell), length};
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
