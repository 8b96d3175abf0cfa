#include <algorithm>
#include <cmath>

#include "landform/algorithms.hpp"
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
                 float floor, std::vector<float>& height) {
  std::vector<CellIndex> order = upstream_first(drainage.downstream);
  std::vector<std::int32_t> area(height.size(), 1);
  accumulate(drainage.downstream, order, area);
  const auto cut = [&](CellIndex cell, double towards, double distance) {
    if (area[cell] <= least_stream || towards >= height[cell]) return;
    const double pull = rate * (std::sqrt(area[cell]) - std::sqrt(least_stream));
    const double left = (height[cell] - towards) * (distance / (distance + pull));
    height[cell] = std::min(height[cell], static_cast<float>(towards + left));
  };
  map.for_each_cell([&](CellIndex cell) {
    if (drainage.downstream[cell] == cell && !relief.is_sea(cell)) {
      cut(cell, floor, cells_past_border);
    }
  });
  std::reverse(order.begin(), order.end());
  for (const CellIndex cell : order) {
    const CellIndex next = drainage.downstream[cell];
    double distance = 1;
    for (const Link link : map.links(cell).subspan(map.sides(cell).size())) {
      if (cell + link.offset == next) distance = link.length;
    }
    cut(cell, relief.is_sea(next) ? floor : height[next], distance);
  }
}

/// Lowers banks beside a cut, which widens gorges into valleys, and smooths cells that stand above
/// their neighbours. `original` is the land before any erosion.
void soften(const MapGraph& map, const Relief& original, double softness, float floor,
            std::vector<float>& height) {
  const std::vector<float> before = height;
  // The share of a neighbour's cut that a bank follows, across an edge and across a corner.
  const double follows = 0.8 * std::sqrt(softness);
  const double follows_diagonally = follows * (0.6 + 0.4 * follows);
  map.for_each_cell([&](CellIndex cell) {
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
}

}  // namespace

std::vector<float> erode(const MapGraph& map, const Relief& relief, ErosionSettings settings,
                         std::uint64_t seed) {
  std::vector<float> height(relief.height.begin(), relief.height.end());
  const Relief worn{height, relief.sea};
  const float floor = range_of(relief, Part::land).lowest;
  for (int round = 0; round < rounds; ++round) {
    if (settings.strength > 0) {
      Drainage drainage = route_water(map, worn, seed);
      undo_crossings(map, drainage);
      drainage.flat_costs = std::vector<std::int64_t>();
      cut_valleys(map, worn, drainage, 0.55 * settings.strength, floor, height);
    }
    soften(map, relief, settings.softness, floor, height);
    // Rounding differs between the parts of a map, and the next round would magnify that.
    for (CellIndex cell = 0; cell < map.size() && map.symmetry().any(); ++cell)
      height[cell] = height[map.first(cell)];
  }
  for (float& value : height) value = storable(value);
  return height;
}

}  // namespace ecotone::detail::landform
