#include "landform/algorithms.hpp"
#include "landform/disjoint_sets.hpp"

namespace ecotone::detail::landform {

Areas find_areas(const MapGraph& map, std::span<const float> values) {
  DisjointSets sets(values.size());
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    for (const Link link : map.sides(cell)) {
      const CellIndex other = cell + link.offset;
      if (other < cell && values[other] == values[cell]) sets.join(cell, other);
    }
  }

  std::vector<std::int32_t> area_of(values.size());
  std::vector<std::int32_t> sizes;
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    const CellIndex first = sets.find(cell);
    area_of[cell] = first == cell ? static_cast<std::int32_t>(sizes.size()) : area_of[first];
    if (first == cell) sizes.push_back(0);
    ++sizes[area_of[cell]];
  }

  std::vector<float> keys;
  keys.reserve(sizes.size());
  for (const std::int32_t size : sizes) keys.push_back(static_cast<float>(-size));
  std::vector<float> ids(sizes.size());
  std::int32_t next_id = 0;
  for (const std::uint32_t area : ascending_order(keys)) ids[area] = static_cast<float>(next_id++);

  Areas areas{std::vector<float>(values.size()), std::vector<float>(values.size())};
  map.for_each_cell([&](CellIndex cell) {
    areas.id[cell] = ids[area_of[cell]];
    areas.size[cell] = static_cast<float>(sizes[area_of[cell]]);
  });
  return areas;
}

}  // namespace ecotone::detail::landform
