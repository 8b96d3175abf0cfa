#include "landform/area_map.hpp"

#include <limits>
#include <utility>

namespace ecotone::detail::landform {

CellPositions::CellPositions(const Grid& grid) : positions_(grid.bounds().area()) {
  const auto [width, height] = grid.size();
  const std::int32_t pointy = grid.shape() == GridShape::hex ? 1 : 0;
  const std::int32_t flat = grid.shape() == GridShape::hex_flat ? 1 : 0;
  if (pointy != 0) squared_unit_ = {0.25, 0.75};
  if (flat != 0) squared_unit_ = {0.75, 0.25};
  period_ = {grid.wraps_x() ? width << pointy : 0, grid.wraps_y() ? height << flat : 0};
  auto position = positions_.begin();
  for (std::int32_t y = 0; y < height; ++y) {
    for (std::int32_t x = 0; x < width; ++x)
      *position++ = {(x << pointy) + (y & pointy), (y << flat) + (x & flat)};
  }
}

std::int32_t CellPositions::start_of(std::span<const CellIndex> cells,
                                     std::int32_t Offset::* axis) const {
  const std::int32_t period = period_.*axis;
  if (period == 0) return 0;
  const auto [low, high] = std::ranges::minmax(cells, {}, [&](CellIndex c) { return at(c).*axis; });
  if (2 * (at(high).*axis - at(low).*axis) < period) return 0;
  std::vector<bool> taken(static_cast<std::size_t>(period));
  for (const CellIndex cell : cells) taken[at(cell).*axis] = true;
  std::int32_t start = 0;
  std::int32_t widest_gap = 0;
  for (std::int32_t line = 0, last = at(high).*axis - period; line < period; ++line) {
    if (!taken[line]) continue;
    if (line - last > widest_gap) start = line;
    widest_gap = std::max(widest_gap, line - std::exchange(last, line));
  }
  return start;
}

CellIndex CellPositions::middle_of(const MapGraph& map, std::span<const CellIndex> cells) const {
  const Offset start{start_of(cells, &Offset::x), start_of(cells, &Offset::y)};
  const auto unwrapped = [&](CellIndex cell) {
    const auto [x, y] = at(cell);
    return Offset{x < start.x ? x + period_.x : x, y < start.y ? y + period_.y : y};
  };
  std::int64_t sum_x = 0;
  std::int64_t sum_y = 0;
  for (const CellIndex cell : cells) {
    sum_x += unwrapped(cell).x;
    sum_y += unwrapped(cell).y;
  }
  CellIndex best = cells.front();
  double least = std::numeric_limits<double>::max();
  for (const CellIndex cell : cells) {
    const Offset offset = unwrapped(cell);
    const double away = squared_length(static_cast<double>(offset.x * std::ssize(cells) - sum_x),
                                       static_cast<double>(offset.y * std::ssize(cells) - sum_y));
    if (away > least || (away == least && !map.wins_tie(cell, best))) continue;
    best = cell;
    least = away;
  }
  return best;
}

AreaMap find_areas(const MapGraph& map, std::span<const float> values) {
  constexpr std::int32_t unvisited = -2;
  AreaMap areas{std::vector<std::int32_t>(values.size(), unvisited)};
  std::vector<std::int32_t>& area = areas.of_cell;
  for (CellIndex cell = 0; cell < map.size() && !map.symmetry().all_in_play(); ++cell) {
    if (!map.in_play(cell)) area[cell] = no_area;
  }
  std::vector<CellIndex> found;
  for (CellIndex start = 0; start < map.size(); ++start) {
    if (area[start] != unvisited) continue;
    area[start] = static_cast<std::int32_t>(areas.sizes.size());
    found.assign(1, start);
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const Link link : map.sides(found[i])) {
        const CellIndex other = found[i] + link.offset;
        if (area[other] != unvisited || values[other] != values[start]) continue;
        area[other] = area[start];
        found.push_back(other);
      }
    }
    areas.sizes.push_back(static_cast<std::int32_t>(found.size()));
  }
  return areas;
}

// Each cell offers its source to its neighbours, as in Danielsson (1980), but in the order of a
// breadth-first search, which also crosses wraps.
std::vector<CellIndex> nearest_sources(const MapGraph& map, const CellPositions& positions,
                                       std::vector<CellIndex> sources) {
  const auto cells = static_cast<std::size_t>(map.size());
  std::vector<CellIndex> nearest(cells, -1);
  std::vector<double> squared(cells, std::numeric_limits<double>::max());
  std::vector<std::uint8_t> waiting(cells);
  for (const CellIndex source : sources) {
    nearest[source] = source;
    squared[source] = 0;
  }
  std::vector<CellIndex> next;
  for (std::vector<CellIndex> front = std::move(sources); !front.empty(); next.clear()) {
    for (const CellIndex cell : front) {
      waiting[cell] = 0;
      for (const Link link : map.links(cell)) {
        const CellIndex other = cell + link.offset;
        if (squared[other] <= squared[cell]) continue;
        const double offered = positions.squared_distance(other, nearest[cell]);
        if (offered >= squared[other]) continue;
        squared[other] = offered;
        nearest[other] = nearest[cell];
        if (std::exchange(waiting[other], 1) == 0) next.push_back(other);
      }
    }
    front.swap(next);
  }
  return nearest;
}

std::vector<CellIndex> area_centres(const MapGraph& map, const CellPositions& positions,
                                    const AreaMap& areas) {
  const std::vector<std::int32_t>& area = areas.of_cell;
  std::vector<CellIndex> rim;
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    const auto differs = [&](Link link) { return area[cell + link.offset] != area[cell]; };
    if (map.on_open_border(cell) || std::ranges::any_of(map.sides(cell), differs))
      rim.push_back(cell);
  }
  const std::vector<CellIndex> nearest = nearest_sources(map, positions, std::move(rim));
  std::vector<CellIndex> centres(areas.sizes.size());
  std::vector<double> depths(areas.sizes.size(), -1);
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    const std::int32_t own = area[cell];
    if (own == no_area) continue;
    const double depth = nearest[cell] < 0 ? 0 : positions.squared_distance(cell, nearest[cell]);
    if (depth < depths[own] || (depth == depths[own] && !map.wins_tie(cell, centres[own])))
      continue;
    centres[own] = cell;
    depths[own] = depth;
  }
  return centres;
}

}  // namespace ecotone::detail::landform
