// Hollows are filled basin by basin, as in Cordonnier, Bovy and Braun (2019): only the passes
// between basins are sorted.

#include "landform/algorithms.hpp"
#include "landform/catchments.hpp"
#include "landform/disjoint_sets.hpp"

namespace ecotone::detail::landform {
namespace {

/// The basin of all cells from which water leaves the map.
constexpr std::int32_t outside = 0;
/// On a map with no outlet, the lake in which all rivers end covers about one cell in this many.
constexpr std::size_t cells_per_sink_cell = 50;

struct Basins {
  CellArray<std::int32_t> of_cell;
  std::int32_t count = 1;
};

/// A cell's lowest neighbour, or itself in a pit, or -1 where water leaves. A tie goes to the first
/// cell, so that a plain is not all pits.
CellIndex steepest_descent(const MapGraph& map, const Relief& relief, const Sinks& sinks,
                           CellIndex cell) {
  if (relief.is_sea(cell) || map.on_open_border(cell) || sinks.has(cell)) return -1;
  CellIndex best = cell;
  float lowest = relief.height[cell];
  for (const Link link : map.links(cell)) {
    const CellIndex other = cell + link.offset;
    if (relief.is_sea(other)) return -1;
    const float height = relief.height[other];
    const bool lower = height == lowest ? other < best : height < lowest;
    best = lower ? other : best;
    lowest = std::min(lowest, height);
  }
  return best;
}

/// Each pit's catchment is a basin.
Basins find_basins(const MapGraph& map, const Relief& relief, const Sinks& sinks) {
  Basins basins{CellArray<std::int32_t>(relief.height.size())};
  CellArray<CellIndex> down(relief.height.size());
  const auto pits = map.for_each_band([&](CellIndex first, CellIndex end) {
    std::vector<CellIndex> found;
    for (CellIndex cell = first; cell < end; ++cell) {
      basins.of_cell[cell] = outside;
      down[cell] = steepest_descent(map, relief, sinks, cell);
      if (down[cell] == cell) found.push_back(cell);
    }
    return found;
  });
  for (const std::vector<CellIndex>& band : pits) {
    for (const CellIndex pit : band) basins.of_cell[pit] = basins.count++;
  }
  parallel_for(map.executor(), pits.size(), [&](std::size_t band) {
    const Catchments cells(map, down, pits[band]);
    for (std::size_t i = cells.mouths(); i < cells.size(); ++i)
      basins.of_cell[cells[i]] = basins.of_cell[down[cells[i]]];
  });
  return basins;
}

struct Passes {
  std::vector<std::pair<std::int32_t, std::int32_t>> between;
  std::vector<float> heights;
};

Passes passes_from(const MapGraph& map, const Relief& relief, const Basins& basins, CellIndex first,
                   CellIndex end) {
  Passes passes;
  // The latest pass for each hash of two basins. Of those that it finds again, the lowest is kept.
  std::array<std::int32_t, 1024> newest{};
  newest.fill(-1);
  for (CellIndex cell = first; cell < end; ++cell) {
    const std::int32_t basin = basins.of_cell[cell];
    if (basin == outside) continue;
    for (const Link link : map.links(cell)) {
      const std::int32_t other = basins.of_cell[cell + link.offset];
      if (other >= basin) continue;
      const float height = std::max(relief.height[cell], relief.height[cell + link.offset]);
      std::int32_t& pass =
          newest[(static_cast<std::size_t>(basin) * 37 + static_cast<std::size_t>(other)) %
                 newest.size()];
      if (pass >= 0 && passes.between[pass] == std::pair(basin, other)) {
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

Passes find_passes(const MapGraph& map, const Relief& relief, const Basins& basins) {
  Passes all;
  for (const Passes& band : map.for_each_band([&](CellIndex first, CellIndex end) {
         return passes_from(map, relief, basins, first, end);
       })) {
    all.between.insert(all.between.end(), band.between.begin(), band.between.end());
    all.heights.insert(all.heights.end(), band.heights.begin(), band.heights.end());
  }
  return all;
}

/// Raises the water over all passes, lowest first. Basins merge, and spill when they join the
/// outside.
std::vector<float> spill_levels(const Passes& passes, std::int32_t count, Executor& executor) {
  const auto basins = static_cast<std::size_t>(count);
  std::vector<float> levels(basins, std::numeric_limits<float>::lowest());
  std::vector<std::int32_t> merged_into(basins, outside);
  DisjointSets sets(basins);
  for (const std::uint32_t pass : ascending_order(passes.heights, executor)) {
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

ReliefRanges ranges_of(const Relief& relief, Executor& executor) {
  const auto of_band = [&](std::size_t first, std::size_t end) {
    ReliefRanges ranges;
    for (std::size_t cell = first; cell < end; ++cell) {
      const HeightRange here{relief.height[cell], relief.height[cell]};
      if (relief.is_sea(cell)) {
        ranges.sea.include(here);
      } else {
        ranges.land.include(here);
      }
    }
    return ranges;
  };
  ReliefRanges all;
  for (const ReliefRanges& band : for_each_band(executor, relief.height.size(), of_band)) {
    all.land.include(band.land);
    all.sea.include(band.sea);
  }
  return all;
}

WaterSurface fill_depressions(const MapGraph& map, const Relief& relief) {
  WaterSurface water{CellArray<float>(relief.height.size())};
  const auto [land, sea] = ranges_of(relief, map.executor());
  float& base = water.base;
  base = std::min(sea.highest, land.lowest);
  if (sea.empty() && map.grid().wraps_y()) {
    const auto lowest = static_cast<CellIndex>(
        std::min_element(relief.height.begin(), relief.height.end()) - relief.height.begin());
    for (int part = 0; part < map.symmetry().parts(); ++part) {
      const CellIndex image = map.image(part, lowest);
      if (relief.height[image] == relief.height[lowest]) water.sinks.add_once(image);
    }
    base = sink_level(relief.height);
  }
  const Basins basins = find_basins(map, relief, water.sinks);
  const std::vector<float> spills =
      spill_levels(find_passes(map, relief, basins), basins.count, map.executor());
  map.for_each_cell([&](CellIndex cell) {
    water.level[cell] = relief.is_sea(cell)
                            ? base
                            : std::max({relief.height[cell], spills[basins.of_cell[cell]], base});
  });
  return water;
}

}  // namespace ecotone::detail::landform
