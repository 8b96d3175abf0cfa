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

MapGraph::MapGraph(const Grid& grid, Executor& executor, Numbering numbering, Lattice lattice)
    : grid_(grid),
      executor_(&executor),
      numbering_(numbering),
      lattice_(lattice),
      layout_(size_of(grid, lattice)),
      kind_of_(numbering == Numbering::by_row ? layout_.cells() : layout_.count() * chunk_cells) {
  const auto [width, height] = size_of(grid, lattice);
  const bool corners = lattice == Lattice::corners;
  const LineClasses columns(width, corners || grid.shape() == GridShape::hex_flat);
  const LineClasses rows(height, corners || grid.shape() == GridShape::hex);
  for (const std::int32_t y : rows.examples) {
    for (const std::int32_t x : columns.examples)
      kinds_.push_back(corners ? corner_kind_at({x, y}) : kind_at({x, y}));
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

MapGraph::Kind MapGraph::corner_kind_at(Cell corner) const {
  const Size size = corner_count(grid_);
  const bool onward = leads_onward({corner.x, corner.y});
  Kind kind;
  for (const Step step : steps_from(GridShape::square, corner)) {
    const Cell to{
        grid_.wraps_x() ? (corner.x + step.x + size.width) % size.width : corner.x + step.x,
        grid_.wraps_y() ? (corner.y + step.y + size.height) % size.height : corner.y + step.y};
    if (!Region{0, 0, size.width, size.height}.contains(to)) {
      kind.open = true;
      continue;
    }
    // A hex's corner is joined to only one of the two zigzags beside its own.
    const std::int32_t across = grid_.shape() == GridShape::hex ? step.y : step.x;
    if (grid_.shape() != GridShape::square && across == (onward ? -1 : 1)) continue;
    kind.links[kind.count++] = {number_of(to) - number_of(corner), 1};
  }
  kind.sides = kind.count;
  return kind;
}

}  // namespace ecotone::detail::landform
