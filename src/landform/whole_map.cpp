#include "landform/whole_map.hpp"

#include <algorithm>

#include "base/float_mode.hpp"
#include "landform/algorithms.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail::landform {
namespace {

using Maps = std::vector<MapValues>;

/// A braced list would copy them.
template <class... Values>
Maps maps_of(Values... values) {
  Maps maps;
  (maps.push_back(std::move(values)), ...);
  return maps;
}

Relief relief_of(const WholeMapCall& call) { return {call.inputs[0], call.inputs[1]}; }

Maps run_rank(const WholeMapCall& call) {
  const StandardFloats floats;
  return maps_of(ranks_of(call.inputs[0]));
}

Maps run_rainfall(const WholeMapCall& call) {
  const StandardFloats floats;
  return maps_of(rainfall(call.grid, *call.executor, relief_of(call), call.inputs[2],
                          {.reach = call.settings[0], .shadow = call.settings[1]}));
}

Maps run_erosion(const WholeMapCall& call) {
  const StandardFloats floats;
  const MapGraph map(call.grid, *call.executor);
  const Relief relief = relief_of(call);
  MapValues height =
      erode(map, relief, {.strength = call.settings[0], .softness = call.settings[1]}, call.seed);
  MapValues removed(height.size());
  map.for_each_cell([&](CellIndex cell) {
    removed[cell] = storable(static_cast<double>(relief.height[cell]) - height[cell]);
  });
  return maps_of(std::move(height), std::move(removed));
}

Maps run_drainage(const WholeMapCall& call) {
  const StandardFloats floats;
  const MapGraph map(call.grid, *call.executor);
  const Relief relief = relief_of(call);
  Drainage drainage = drain(map, relief, call.seed);
  const std::size_t cells = drainage.level.size();
  MapValues depth(cells), x(cells), y(cells);
  const Region bounds = call.grid.bounds();
  map.for_each_cell([&](CellIndex cell) {
    if (!relief.is_sea(cell)) {
      depth[cell] = storable(static_cast<double>(drainage.level[cell]) - relief.height[cell]);
    }
    const std::int32_t row = drainage.downstream[cell] / bounds.width;
    x[cell] = static_cast<float>(drainage.downstream[cell] - row * bounds.width);
    y[cell] = static_cast<float>(row);
  });
  return maps_of(std::move(drainage.level), std::move(depth), std::move(x), std::move(y));
}

/// Recomputes the same drainage as `run_drainage`, which takes no rain, so that a recipe's rain
/// can depend on its lakes.
Maps run_flow(const WholeMapCall& call) {
  const StandardFloats floats;
  const MapGraph map(call.grid, *call.executor);
  const Relief relief = relief_of(call);
  const Drainage drainage = drain(map, relief, call.seed);
  std::vector<double> gathered(drainage.level.size());
  map.for_each_cell([&](CellIndex cell) { gathered[cell] = std::max(call.inputs[2][cell], 0.0F); });
  accumulate(drainage, upstream_first(drainage.downstream), gathered);
  MapValues flow(gathered.size());
  map.for_each_cell(
      [&](CellIndex cell) { flow[cell] = relief.is_sea(cell) ? 0 : storable(gathered[cell]); });
  return maps_of(std::move(flow));
}

Maps run_areas(const WholeMapCall& call) {
  const StandardFloats floats;
  Areas areas = find_areas(MapGraph(call.grid, *call.executor), call.inputs[0]);
  return maps_of(std::move(areas.id), std::move(areas.size));
}

std::vector<WholeMapFunction> make_table() {
  const std::vector<std::string_view> relief{"height", "sea"};
  const std::vector<WholeMapSetting> rain{{"reach", 64, 1, 4096}, {"shadow", 1, 0, 16}};
  const std::vector<WholeMapSetting> wear{{"strength", 0.5F, 0, 16}, {"softness", 0.5F, 0, 1}};
  return {{"rank", "rank", run_rank, 0, {"value"}},
          {"rainfall", "rainfall", run_rainfall, 0, {"height", "sea", "latitude"}, rain},
          {"erode", "erosion", run_erosion, 0, relief, wear},
          {"erosion_depth", "erosion", run_erosion, 1, relief, wear},
          {"water_surface", "drainage", run_drainage, 0, relief},
          {"lake_depth", "drainage", run_drainage, 1, relief},
          {"drain_x", "drainage", run_drainage, 2, relief},
          {"drain_y", "drainage", run_drainage, 3, relief},
          {"water_flow", "flow", run_flow, 0, {"height", "sea", "rain"}},
          {"area_id", "areas", run_areas, 0, {"value"}},
          {"area_size", "areas", run_areas, 1, {"value"}}};
}

}  // namespace

std::span<const WholeMapFunction> whole_map_functions() {
  static const std::vector<WholeMapFunction> functions = make_table();
  return functions;
}

}  // namespace ecotone::detail::landform
