#include <bit>

#include "landform/algorithms.hpp"
#include "landform/routing.hpp"

namespace ecotone::detail::landform {
namespace {

/// A whole map in one array, with the interface of a `MapEditor`.
template <class T>
struct ArrayEditor {
  CellArray<T>& values;

  T operator[](CellIndex cell) const { return values[cell]; }
  void set(CellIndex cell, T value) { values[cell] = value; }
};

/// Cells of flats and lakes, in groups that can be routed at once. All of one flat is in one group.
using FlatGroups = std::array<std::vector<CellIndex>, 16>;

std::size_t flat_group(float level) {
  // Adding 0 turns -0 into 0.
  return std::bit_cast<std::uint32_t>(level + 0.0F) * 0x9e3779b1U >> 28;
}

}  // namespace

Drainage route_water(const MapGraph& map, const Relief& relief, std::uint64_t seed) {
  const std::size_t cells = relief.height.size();
  Drainage drainage{fill_depressions(map, relief), CellArray<CellIndex>(cells),
                    CellArray<std::int64_t>(cells)};
  const RoutingRules rules(map, seed);
  CellArray<std::uint8_t> step_costs(cells);
  const std::vector<FlatGroups> flats = map.for_each_band([&](CellIndex first, CellIndex end) {
    FlatGroups groups;
    for (CellIndex cell = first; cell < end; ++cell) {
      const bool ends = relief.is_sea(cell) || map.on_open_border(cell) || drainage.sinks.has(cell);
      drainage.downstream[cell] = ends ? cell : rules.step_down(drainage.level, cell);
      drainage.flat_costs[cell] = 0;
      if (ends || drainage.downstream[cell] != cell) continue;
      groups[flat_group(drainage.level[cell])].push_back(cell);
      step_costs[cell] = rules.flat_step_cost(relief.height, cell);
    }
    return groups;
  });

  parallel_for(map.executor(), std::tuple_size_v<FlatGroups>, [&](std::size_t group) {
    std::vector<CellIndex> flat_cells;
    for (const FlatGroups& band : flats)
      flat_cells.insert(flat_cells.end(), band[group].begin(), band[group].end());
    ArrayEditor<std::int64_t> costs{drainage.flat_costs};
    ArrayEditor<CellIndex> downstream{drainage.downstream};
    route_flats(map, flat_cells, drainage.level, step_costs, costs, downstream);
  });
  return drainage;
}

void undo_crossings(const MapGraph& map, Drainage& drainage) {
  const Grid& grid = map.grid();
  if (!map.has_diagonals()) return;
  const auto [width, height] = grid.size();
  CellArray<CellIndex>& down = drainage.downstream;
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

}  // namespace ecotone::detail::landform
