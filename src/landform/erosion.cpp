#include "landform/erosion.hpp"

#include <cmath>

#include "landform/drainage.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail {
namespace {

/// Valleys draw more water as they deepen, so the water is led anew this many times.
constexpr int rounds = 6;
/// A river that leaves the map is cut as if the sea lay this many cells beyond.
constexpr double cells_past_border = 24;

/// The stream power law, solved implicitly from the mouths upward (Braun and Willett, 2013): a cell
/// sinks towards the next by the square root of the area that it drains.
void cut_valleys(const MapGraph& map, const Relief& relief, const Drainage& drainage, double rate,
                 float floor, std::vector<float>& height) {
  const std::vector<CellIndex> order = upstream_first(drainage.downstream);
  std::vector<std::int32_t> area(height.size(), 1);
  accumulate(drainage, order, area);
  const auto cut = [&](CellIndex cell, double towards, double distance) {
    if (towards >= height[cell]) return;
    const double pull = rate * (std::sqrt(static_cast<double>(area[cell])) - 1);
    const double left = (height[cell] - towards) * (distance / (distance + pull));
    height[cell] = std::min(height[cell], static_cast<float>(towards + left));
  };
  map.for_each_cell([&](CellIndex cell) {
    if (drainage.downstream[cell] == cell && !relief.is_sea(cell)) {
      cut(cell, floor, cells_past_border);
    }
  });
  for (auto cell = order.rbegin(); cell != order.rend(); ++cell) {
    const CellIndex next = drainage.downstream[*cell];
    double distance = 1;
    for (const Link link : map.links(*cell).subspan(map.sides(*cell).size())) {
      if (*cell + link.offset == next) distance = link.length;
    }
    cut(*cell, relief.is_sea(next) ? floor : height[next], distance);
  }
}

/// Wears down what stands above its neighbours. This widens valleys without filling them.
void soften(const MapGraph& map, const Relief& relief, double rate, float floor,
            std::vector<float>& height) {
  const std::vector<float> before = height;
  map.for_each_cell([&](CellIndex cell) {
    const std::span<const Link> sides = map.sides(cell);
    if (relief.is_sea(cell) || sides.empty()) return;
    double sum = 0;
    for (const Link link : sides) {
      sum += relief.is_sea(cell + link.offset) ? floor : before[cell + link.offset];
    }
    const double excess = before[cell] - sum / static_cast<double>(sides.size());
    height[cell] = static_cast<float>(before[cell] - rate * std::max(excess, 0.0));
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
      cut_valleys(map, worn, drain(map, worn, seed), 0.3 * settings.strength, floor, height);
    }
    soften(map, worn, 0.75 * settings.softness, floor, height);
  }
  for (float& value : height) value = storable(value);
  return height;
}

}  // namespace ecotone::detail
