#include "ecotone/sight.hpp"

#include <algorithm>

#include "base/float_mode.hpp"
#include "grid/checks.hpp"
#include "grid/clip.hpp"
#include "grid/map_rect.hpp"
#include "strategy/sight_sweep.hpp"

namespace ecotone {

using namespace detail;

bool in_sight(const WorldView& world, Cell from, Cell to, const SightOptions& options) {
  const StandardFloats floats;
  strategy::SightReader reader(world.snapshot());
  const Grid& grid = reader.spec().grid;
  const strategy::Eye eye(reader.spec(), from, options);
  const Axial offset = strategy::sight_offset(grid, eye.at, checked_cell(grid, to));
  const WideCell end = cell_of(grid.shape(), grid.to_axial(eye.at) + offset);
  const auto [west, east] = std::minmax({std::int64_t{eye.at.x}, end.x});
  const auto [north, south] = std::minmax({std::int64_t{eye.at.y}, end.y});
  checked_area(grid, MapRect(grid, {west - 1, north - 1}, {east + 1, south + 1}).region());
  const Region region = cells_on_map(grid, west - 1, north - 1, east + 2, south + 2);
  return strategy::SightWindow(reader, eye, region).sees(offset);
}

std::vector<Cell> field_of_view(const WorldView& world, const Viewer& viewer) {
  const StandardFloats floats;
  strategy::SightReader reader(world.snapshot());
  const Grid& grid = reader.spec().grid;
  const strategy::ViewRange range(reader.spec(), viewer);
  const Region region = range.region;
  const std::vector<std::uint8_t> seen = sweep_view(reader, range);
  if (range.meets_itself) {
    const Axial origin = grid.to_axial(range.eye.at);
    std::vector<Cell> cells = grid.range(range.eye.at, range.radius);
    std::erase_if(cells, [&](Cell cell) {
      const Axial offset = strategy::sight_offset(grid, range.eye.at, cell);
      return seen[region.index(grid.from_axial(origin + offset))] == 0;
    });
    return cells;
  }
  std::vector<Cell> cells;
  cells.reserve(static_cast<std::size_t>(std::ranges::count(seen, 1)));
  auto is_seen = seen.begin();
  for (std::int64_t y = 0; y < region.height; ++y) {
    for (std::int64_t x = 0; x < region.width; ++x) {
      if (*is_seen++ != 0) cells.push_back(*wrap_cell(grid, {region.x + x, region.y + y}));
    }
  }
  return cells;
}

}  // namespace ecotone
