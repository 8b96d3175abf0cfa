#include "ecotone/provinces.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/sort_unique.hpp"
#include "landform/area_map.hpp"
#include "world/border_tracer.hpp"

namespace ecotone {

std::vector<Province> provinces(const WorldView& world, std::string_view formula) {
  using namespace detail;
  using landform::CellIndex;
  const Snapshot now = world.snapshot();
  const Grid grid = now.grid();
  if (!grid.finite())
    fail(ErrorKind::argument, "provinces divide the whole map, so it cannot be infinite");
  const StandardFloats floats;
  const Region bounds = grid.bounds();
  std::vector<int> ids;
  ids.reserve(bounds.area());
  for (const float value : now.read_values(formula, bounds)) {
    if (value >= 0x1p31F) fail(ErrorKind::argument, "{} is too large for a province's id", value);
    ids.push_back(value < 0 ? nobody : static_cast<int>(value));
  }
  std::vector<int> known;
  std::ranges::unique_copy(ids, std::back_inserter(known));
  sort_unique(known);
  std::erase(known, nobody);
  const auto index_of_id = [&](int id) {
    return static_cast<std::int32_t>(std::ranges::lower_bound(known, id) - known.begin());
  };

  const landform::MapGraph map(grid, *now.executor(), landform::Numbering::by_row,
                               landform::Lattice::cells, {grid, now.recipe().symmetry()});
  std::vector<Province> all(known.size());
  landform::AreaMap areas{std::vector(ids.size(), landform::no_area),
                          std::vector<std::int32_t>(known.size())};
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    if (ids[cell] == nobody) continue;
    Province& province = all[areas.of_cell[cell] = index_of_id(ids[cell])];
    ++province.cells;
    for (const landform::Link link : map.sides(cell)) {
      const int other = ids[cell + link.offset];
      if (other != nobody && other != ids[cell]) province.neighbours.push_back(other);
    }
  }
  const std::vector<CellIndex> centres =
      landform::area_centres(map, landform::CellPositions(grid), areas);
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].id = known[i];
    all[i].centre = bounds.cell(static_cast<std::size_t>(centres[i]));
    sort_unique(all[i].neighbours);
  }

  const Region around{-1, -1, bounds.width + 2, bounds.height + 2};
  std::vector<int> owners(around.area(), nobody);
  for (std::size_t i = 0; i < owners.size(); ++i) {
    if (const std::optional<Cell> cell = grid.wrapped(around.cell(i)))
      owners[i] = ids[bounds.index(*cell)];
  }
  for (Border& outline : world::trace_borders(grid, bounds, std::move(owners)))
    all[index_of_id(outline.owner)].outlines.push_back(std::move(outline));
  return all;
}

}  // namespace ecotone
