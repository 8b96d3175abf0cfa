#include <algorithm>
#include <cmath>

#include "landform/algorithms.hpp"
#include "landform/catchments.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail::landform {
namespace {

/// Valleys collect more water as they deepen, so drainage is recomputed this many times.
constexpr int rounds = 5;
/// Streams that drain no more cells than this do not erode, which preserves crests.
constexpr std::int32_t least_stream = 3;
/// A river that leaves the map is cut as if the sea lay this many cells beyond.
constexpr double cells_past_border = 24;

/// The stream power law, solved implicitly from the mouths upward (Braun and Willett, 2013): a cell
/// is lowered towards its downstream neighbour, at a rate set by the root of its drainage area.
void cut_valleys(const MapGraph& map, const Relief& relief, const Drainage& drainage, double rate,
                 float floor, CellArray<float>& height) {
  const auto cut = [&](CellIndex cell, std::int32_t area) {
    const CellIndex next = drainage.downstream[cell];
    double distance = next == cell ? cells_past_border : 1;
    for (const Link link : map.links(cell).subspan(map.sides(cell).size())) {
      if (cell + link.offset == next) distance = link.length;
    }
    const double towards = next == cell || relief.is_sea(next) ? floor : height[next];
    if (towards >= height[cell]) return;
    const double pull = rate * (std::sqrt(area) - std::sqrt(least_stream));
    const double left = (height[cell] - towards) * (distance / (distance + pull));
    height[cell] = std::min(height[cell], static_cast<float>(towards + left));
  };
  const auto is_mouth = [&](CellIndex cell) {
    const CellIndex next = drainage.downstream[cell];
    return !relief.is_sea(cell) && (next == cell || relief.is_sea(next));
  };
  for_each_catchment(map, drainage.downstream, is_mouth, [&](const Catchments& cells) {
    // Sums of the areas from each place to the last, so that a cell's tributaries take one
    // subtraction. They may wrap around, but their differences are exact.
    CellArray<std::uint32_t> sums(cells.size() + 1);
    sums.back() = 0;
    for (std::size_t i = cells.size(); i-- > 0;) {
      sums[i] =
          sums[i + 1] + 1 + sums[cells.first_tributary(i)] - sums[cells.first_tributary(i + 1)];
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto area = static_cast<std::int32_t>(sums[i] - sums[i + 1]);
      if (area > least_stream) cut(cells[i], area);
    }
  });
}

/// Lowers banks beside a cut, which widens gorges into valleys, and smooths cells that stand above
/// their neighbours. `original` is the land before any erosion.
CellArray<float> softened(const MapGraph& map, const Relief& original, double softness, float floor,
                          const CellArray<float>& before) {
  CellArray<float> height(before.size());
  // The share of a neighbour's cut that a bank follows, across an edge and across a corner.
  const double follows = 0.8 * std::sqrt(softness);
  const double follows_diagonally = follows * (0.6 + 0.4 * follows);
  map.for_each_cell([&](CellIndex cell) {
    height[cell] = before[cell];
    if (original.is_sea(cell) || map.links(cell).empty()) return;
    const double here = before[cell];
    double slumped = here;
    double excess = 0;
    double weights = 0;
    for (const Link link : map.links(cell)) {
      const CellIndex other = cell + link.offset;
      const bool diagonal = link.length > 1;
      const double weight = diagonal ? 0.5 : 1;
      const double there = original.is_sea(other) ? floor : before[other];
      excess += weight * (here - there);
      weights += weight;
      const double cut = static_cast<double>(original.height[other]) - before[other];
      const double bank = original.height[cell] - (diagonal ? follows_diagonally : follows) * cut;
      slumped = std::min(slumped, std::max(bank, (here + there) / 2));
    }
    height[cell] = static_cast<float>(std::min(slumped, here - 0.7 * softness * excess / weights));
  });
  return height;
}

}  // namespace

CellArray<float> erode(const MapGraph& map, const Relief& relief, ErosionSettings settings,
                       std::uint64_t seed) {
  CellArray<float> height(relief.height.size());
  map.for_each_cell([&](CellIndex cell) { height[cell] = relief.height[cell]; });
  const float floor = ranges_of(relief, map.executor()).land.lowest;
  for (int round = 0; round < rounds; ++round) {
    if (settings.strength > 0) {
      const Relief worn{height, relief.sea};
      Drainage drainage = route_water(map, worn, seed);
      undo_crossings(map, drainage);
      drainage.flat_costs = CellArray<std::int64_t>();
      cut_valleys(map, worn, drainage, 0.55 * settings.strength, floor, height);
    }
    height = softened(map, relief, settings.softness, floor, height);
    // Rounding differs between the parts of a map, and the next round would magnify that.
    for (CellIndex cell = 0; cell < map.size() && map.symmetry().any(); ++cell)
      height[cell] = height[map.first(cell)];
  }
  map.for_each_cell([&](CellIndex cell) { height[cell] = storable(height[cell]); });
  return height;
}

}  // namespace ecotone::detail::landform
