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

MapGraph::MapGraph(const Grid& grid, Executor& executor, Numbering numbering, Lattice lattice,
                   const MapSymmetry& symmetry)
    : grid_(grid),
      executor_(&executor),
      numbering_(numbering),
      lattice_(lattice),
      layout_(size_of(grid, lattice)),
      symmetry_(symmetry),
      kind_of_(numbering == Numbering::by_row ? layout_.cells() : layout_.count() * chunk_cells) {
  const auto [width, height] = size_of(grid, lattice);
  const bool corners = lattice == Lattice::corners;
  const LineClasses columns(width, corners || grid.shape() == GridShape::hex_flat);
  const LineClasses rows(height, corners || grid.shape() == GridShape::hex);
  for (const std::int32_t y : rows.examples) {
    for (const std::int32_t x : columns.examples)
      kinds_.push_back(corners ? corner_kind_at({x, y}) : kind_at({x, y}));
  }
  for (Kind& each : kinds_) {
    for (const Link link : std::span(each.links).first(each.count)) {
      const bool known =
          std::ranges::count(std::span(each.neighbours).first(each.distinct), link.offset) > 0;
      if (!known && link.offset != 0) each.neighbours[each.distinct++] = link.offset;
    }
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
  if (symmetry.any()) open_around_play();
}

void MapGraph::open_around_play() {
  const std::size_t plain_kinds = kinds_.size();
  for (std::size_t i = 0; i < plain_kinds; ++i) kinds_.emplace_back(Kind(kinds_[i])).open = true;
  const auto in_play = [&](WideCell wide) {
    const std::optional<Cell> cell = wrap_cell(grid_, wide);
    return cell && symmetry_.in_play(*cell);
  };
  const auto inside = [&](Cell at) {
    if (lattice_ == Lattice::corners)
      return std::ranges::all_of(CellsAt(grid_.shape(), {at.x, at.y}), in_play);
    return symmetry_.in_play(at) &&
           std::ranges::all_of(directions_from(grid_.shape(), at),
                               [&](Step step) { return in_play({at.x + step.x, at.y + step.y}); });
  };
  const auto [width, height] = size_of(grid_, lattice_);
  // Only a third or a sixth of a turn leaves out more than one row or column.
  const bool turns = symmetry_.parts() % 3 == 0;
  constexpr std::int32_t rim = 4;
  for (std::int32_t y = 0; y < height; ++y) {
    for (std::int32_t x = 0; x < width; ++x) {
      const bool near_rim = std::min({x, y, width - 1 - x, height - 1 - y}) < rim;
      if ((turns || near_rim) && !inside({x, y}))
        kind_of_[number_of({x, y})] += static_cast<std::uint8_t>(plain_kinds);
    }
  }
}

CellIndex MapGraph::image(int part, CellIndex cell) const {
  Cell at = place_of(cell);
  if (lattice_ == Lattice::cells) {
    at = symmetry_.image(part, at);
  } else {
    const Corner corner = symmetry_.image(part, Corner{at.x, at.y});
    at = {static_cast<std::int32_t>(corner.x), static_cast<std::int32_t>(corner.y)};
  }
  return layout_.contains(at) ? number_of(at) : cell;
}

int MapGraph::part_to_first(CellIndex cell) const {
  const Cell at = place_of(cell);
  return lattice_ == Lattice::cells ? symmetry_.part_to_first(at)
                                    : symmetry_.part_to_first(Corner{at.x, at.y});
}

CellIndex MapGraph::first(CellIndex cell) const {
  if (!symmetry_.any()) return cell;
  if (lattice_ == Lattice::cells) return number_of(symmetry_.first(place_of(cell)));
  return image(part_to_first(cell), cell);
}

int MapGraph::parts_sharing(CellIndex cell) const {
  if (!symmetry_.any()) return 1;
  const Cell at = place_of(cell);
  const Corner corner{at.x, at.y};
  int sharing = 1;
  for (int part = 1; part < symmetry_.parts(); ++part) {
    const bool stays = lattice_ == Lattice::cells ? symmetry_.image(part, at) == at
                                                  : symmetry_.image(part, corner) == corner;
    sharing += stays ? 1 : 0;
  }
  return sharing;
}

std::span<const Link> MapGraph::matching_links(CellIndex cell, std::array<Link, 8>& room) const {
  const std::span<const Link> own = links(cell);
  const int part = part_to_first(cell);
  // Each link takes the place of its image among the links of the first image of the cell.
  const CellIndex first_cell = image(part, cell);
  std::array<CellIndex, 8> images{};
  for (std::size_t i = 0; i < own.size(); ++i) images[i] = image(part, cell + own[i].offset);
  std::size_t count = 0;
  for (const Link link : links(first_cell)) {
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (images[i] != first_cell + link.offset || own[i].length != link.length) continue;
      room[count++] = own[i];
      break;
    }
  }
  return {room.data(), count};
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
