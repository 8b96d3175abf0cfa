#include "landform/algorithms.hpp"
#include "landform/routing.hpp"

namespace ecotone::detail::landform {
namespace {

/// A whole map in one array, with the interface of a `MapEditor`.
template <class T>
struct ArrayEditor {
  std::vector<T>& values;

  T operator[](CellIndex cell) const { return values[cell]; }
  void set(CellIndex cell, T value) { values[cell] = value; }
};

}  // namespace

Drainage route_water(const MapGraph& map, const Relief& relief, std::uint64_t seed) {
  const std::size_t cells = relief.height.size();
  Drainage drainage{fill_depressions(map, relief), std::vector<CellIndex>(cells),
                    std::vector<std::int64_t>(cells)};
  const auto water_ends = [&](CellIndex cell) {
    return relief.is_sea(cell) || map.on_open_border(cell) || drainage.sinks.has(cell);
  };
  const RoutingRules rules(map, seed);
  map.for_each_cell([&](CellIndex cell) {
    drainage.downstream[cell] = water_ends(cell) ? cell : rules.step_down(drainage.level, cell);
  });

  std::vector<CellIndex> flat_cells;
  std::vector<std::uint8_t> step_costs(cells);
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    if (drainage.downstream[cell] != cell || water_ends(cell)) continue;
    flat_cells.push_back(cell);
    step_costs[cell] = rules.flat_step_cost(relief.height, cell);
  }
  ArrayEditor<std::int64_t> costs{drainage.flat_costs};
  ArrayEditor<CellIndex> downstream{drainage.downstream};
  route_flats(map, flat_cells, drainage.level, step_costs, costs, downstream);
  return drainage;
}

void undo_crossings(const MapGraph& map, Drainage& drainage) {
  const Grid& grid = map.grid();
  if (!map.has_diagonals()) return;
  const auto [width, height] = grid.size();
  std::vector<CellIndex>& down = drainage.downstream;
  for (std::int32_t y = 0; y < (grid.wraps_y() ? height : height - 1); ++y) {
    const CellIndex top = y * width;
    const CellIndex bottom = (y + 1) % height * width;
    for (std::int32_t x = 0; x < (grid.wraps_x() ? width : width - 1); ++x) {
      const std::int32_t right = x + 1 == width ? 0 : x + 1;
      const CellIndex one = flowing_between(down, top + x, bottom + right);
      const CellIndex other = flowing_between(down, top + right, bottom + x);
      if (one < 0 || other < 0 || !may_uncross(map, one, other)) continue;
      const CellIndex end_of_one = down[one];
      if (is_downhill(drainage.level, drainage.flat_costs, one, down[other]))
        down[one] = down[other];
      if (is_downhill(drainage.level, drainage.flat_costs, other, end_of_one))
        down[other] = end_of_one;
    }
  }
}

std::vector<CellIndex> upstream_first(const std::vector<CellIndex>& downstream) {
  constexpr std::uint8_t listed = 0xff;
  // Topological sort. An outlet drains to itself, so its count stays above 0 and it is not listed.
  std::vector<std::uint8_t> waits_for(downstream.size());
  for (const CellIndex cell : downstream) ++waits_for[cell];
  std::vector<CellIndex> order;
  order.reserve(downstream.size());
  for (CellIndex start = 0; start < static_cast<CellIndex>(downstream.size()); ++start) {
    for (CellIndex cell = start; waits_for[cell] == 0; --waits_for[cell]) {
      order.push_back(cell);
      waits_for[cell] = listed;
      cell = downstream[cell];
    }
  }
  return order;
}

}  // namespace ecotone::detail::landform
