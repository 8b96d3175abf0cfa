// Hollows are filled basin by basin, as in Cordonnier, Bovy and Braun (2019): only the passes
// between basins are sorted, and the cells are read in memory order.

#include "landform/algorithms.hpp"
#include "landform/disjoint_sets.hpp"

namespace ecotone::detail::landform {
namespace {

/// The basin of all cells from which water leaves the map.
constexpr std::int32_t outside = 0;
/// On a map with no outlet, the lake in which all rivers end covers about one cell in this many.
constexpr std::size_t cells_per_sink_cell = 50;

struct Basins {
  std::vector<std::int32_t> of_cell;
  std::int32_t count = 1;
};

/// Gives each cell its lowest neighbour, or itself in a pit, or -1 where water leaves. A tie goes
/// to the first cell, so that a plain is not all pits.
std::vector<CellIndex> steepest_descents(const MapGraph& map, const Relief& relief,
                                         const Sinks& sinks) {
  std::vector<CellIndex> down(relief.height.size(), -1);
  map.for_each_cell([&](CellIndex cell) {
    if (relief.is_sea(cell) || map.on_open_border(cell) || sinks.has(cell)) return;
    CellIndex best = cell;
    float lowest = relief.height[cell];
    for (const Link link : map.links(cell)) {
      const CellIndex other = cell + link.offset;
      if (relief.is_sea(other)) return;
      const float height = relief.height[other];
      const bool lower = height == lowest ? other < best : height < lowest;
      best = lower ? other : best;
      lowest = std::min(lowest, height);
    }
    down[cell] = best;
  });
  return down;
}

Basins find_basins(const std::vector<CellIndex>& down) {
  constexpr std::int32_t unknown = -1;
  Basins basins{std::vector<std::int32_t>(down.size(), unknown)};
  std::vector<std::int32_t>& basin = basins.of_cell;
  for (CellIndex start = 0; start < static_cast<CellIndex>(down.size()); ++start) {
    CellIndex end = start;
    while (basin[end] == unknown && down[end] >= 0 && down[end] != end) end = down[end];
    if (basin[end] == unknown) basin[end] = down[end] < 0 ? outside : basins.count++;
    for (CellIndex cell = start; cell != end; cell = down[cell]) basin[cell] = basin[end];
  }
  return basins;
}

struct Passes {
  std::vector<std::pair<std::int32_t, std::int32_t>> between;
  std::vector<float> heights;
};

Passes find_passes(const MapGraph& map, const Relief& relief, const Basins& basins) {
  Passes passes;
  // Each basin's latest pass. Consecutive passes mostly lead to the same neighbouring basin, and
  // only the lowest of those is kept.
  std::vector<std::int32_t> newest(static_cast<std::size_t>(basins.count), -1);
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    const std::int32_t basin = basins.of_cell[cell];
    if (basin == outside) continue;
    for (const Link link : map.links(cell)) {
      const std::int32_t other = basins.of_cell[cell + link.offset];
      if (other >= basin) continue;
      const float height = std::max(relief.height[cell], relief.height[cell + link.offset]);
      std::int32_t& pass = newest[basin];
      if (pass >= 0 && passes.between[pass].second == other) {
        passes.heights[pass] = std::min(passes.heights[pass], height);
        continue;
      }
      pass = static_cast<std::int32_t>(passes.heights.size());
      passes.between.emplace_back(basin, other);
      passes.heights.push_back(height);
    }
  }
  return passes;
}

/// Raises the water over all passes, lowest first. Basins merge, and spill when they join the
/// outside.
std::vector<float> spill_levels(const Passes& passes, std::int32_t count) {
  const auto basins = static_cast<std::size_t>(count);
  std::vector<float> levels(basins, std::numeric_limits<float>::lowest());
  std::vector<std::int32_t> merged_into(basins, outside);
  DisjointSets sets(basins);
  for (const std::uint32_t pass : ascending_order(passes.heights)) {
    const std::int32_t a = sets.find(passes.between[pass].first);
    const std::int32_t b = sets.find(passes.between[pass].second);
    if (a == b) continue;
    sets.join(a, b);
    merged_into[std::max(a, b)] = std::min(a, b);
    levels[std::max(a, b)] = passes.heights[pass];
  }
  for (std::size_t basin = 1; basin < basins; ++basin) {
    levels[basin] = std::max(levels[basin], levels[merged_into[basin]]);
  }
  return levels;
}

float sink_level(std::span<const float> height) {
  std::vector<float> sorted(height.begin(), height.end());
  const auto rim =
      sorted.begin() +
      static_cast<std::ptrdiff_t>((sorted.size() + cells_per_sink_cell - 2) / cells_per_sink_cell);
  std::nth_element(sorted.begin(), rim, sorted.end());
  return *rim;
}

}  // namespace

WaterSurface fill_depressions(const MapGraph& map, const Relief& relief) {
  WaterSurface water{std::vector<float>(relief.height.size())};
  const HeightRange sea = range_of(relief, Part::sea);
  float& base = water.base;
  base = std::min(sea.highest, range_of(relief, Part::land).lowest);
  if (sea.empty() && map.grid().wraps_y()) {
    const auto lowest = static_cast<CellIndex>(
        std::min_element(relief.height.begin(), relief.height.end()) - relief.height.begin());
    for (int part = 0; part < map.symmetry().parts(); ++part) {
      const CellIndex image = map.image(part, lowest);
      if (relief.height[image] == relief.height[lowest]) water.sinks.add_once(image);
    }
    base = sink_level(relief.height);
  }
  const Basins basins = find_basins(steepest_descents(map, relief, water.sinks));
  const std::vector<float> spills = spill_levels(find_passes(map, relief, basins), basins.count);
  map.for_each_cell([&](CellIndex cell) {
    water.level[cell] = relief.is_sea(cell)
                            ? base
                            : std::max({relief.height[cell], spills[basins.of_cell[cell]], base});
  });
  return water;
}

}  // namespace ecotone::detail::landform
