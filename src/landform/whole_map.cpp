#include "landform/whole_map.hpp"

#include <algorithm>

#include "ecotone/limits.hpp"
#include "landform/algorithms.hpp"
#include "landform/followers.hpp"
#include "landform/generated_only.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail::landform {
namespace {

/// Row by row. Frees each input's planes, which would otherwise double the memory in use.
std::vector<CellArray<float>> take_inputs(WholeMapCall& call) {
  std::vector<CellArray<float>> inputs;
  inputs.reserve(call.inputs.size());
  for (Map& input : call.inputs)
    inputs.push_back(std::exchange(input, {}).flattened(*call.executor));
  return inputs;
}

WholeMapResult run_rank(WholeMapCall call) {
  return {{chunked(call, ranks_of(take_inputs(call)[0], *call.executor))}};
}

WholeMapResult run_sorting(WholeMapCall call) {
  const auto inputs = take_inputs(call);
  std::vector<float> sorted;
  sorted.reserve(inputs[0].size());
  for (const std::uint32_t cell : ascending_order(inputs[0], *call.executor))
    sorted.push_back(inputs[0][cell]);
  return {{chunked(call, sorted)}};
}

WholeMapResult run_rainfall(WholeMapCall call) {
  const auto inputs = take_inputs(call);
  return {{chunked(call, rainfall(call.grid, *call.executor, {inputs[0], inputs[1]}, inputs[2],
                                  {.reach = call.settings[0], .shadow = call.settings[1]}))}};
}

WholeMapResult run_erosion(WholeMapCall call) {
  const auto inputs = take_inputs(call);
  const MapGraph map = call.graph();
  const Relief relief{inputs[0], inputs[1]};
  const CellArray<float> height =
      erode(map, relief, {.strength = call.settings[0], .softness = call.settings[1]}, call.seed);
  CellArray<float> removed(height.size());
  map.for_each_cell([&](CellIndex cell) {
    removed[cell] = storable(static_cast<double>(relief.height[cell]) - height[cell]);
  });
  return {{chunked(call, height), chunked(call, removed)}};
}

class IdentityFollower final : public Follower {
 public:
  using Follower::Follower;

  [[nodiscard]] WholeMapResult follow(std::vector<Map> inputs,
                                      std::vector<Map> /*outputs*/) const override {
    return run_identity(with_inputs(call, std::move(inputs)));
  }
};

std::vector<WholeMapFunction> make_table() {
  using enum OnChange;
  using enum Symmetrize;
  const std::vector<std::string_view> relief{"height", "sea"};
  const std::vector<WholeMapSetting> rain{{"reach", 64, 1, 4096}, {"shadow", 1, 0, 16}};
  const std::vector<WholeMapSetting> wear{{"strength", 0.5F, 0, 16}, {"softness", 0.5F, 0, 1}};
  const std::vector<std::string_view> downstream{"drain_x", "drain_y"};
  const std::vector<std::string_view> watered{"height", "sea", "rain"};
  const std::vector<WholeMapSetting> least{{"flow", 6, 0.001F, 1e9F}};
  const std::vector<std::string_view> areas{"areas"};
  const std::vector<std::string_view> valued{"value", "areas"};
  const std::vector<std::string_view> counted{"value", "where"};
  const std::vector<std::string_view> windswept{"height", "sea", "latitude"};
  const std::vector<WholeMapSetting> count{{"count", 1, 1, limits::regions}};
  const std::vector<WholeMapSetting> closed{{"closed", 0, 0, 1}};
  return {{"", "sorting", run_sorting, 0, stays, {"value"}},
          {"", "edge_rivers", run_edge_rivers, 0, follows, watered, least},
          {"", "edge_rivers", run_edge_rivers, 1, follows, watered, least},
          {"", "drainage", run_drainage, 4, follows, relief},
          {"rank", "rank", run_rank, 0, looks_up_rank, {"value"}},
          {"rainfall", "rainfall", run_rainfall, 0, refuses, windswept, rain, {}, blend},
          {"erode", "erosion", run_erosion, 0, adds_change, relief, wear},
          {"erosion_depth", "erosion", run_erosion, 1, stays, relief, wear},
          {"water_surface", "drainage", run_drainage, 0, follows, relief},
          {"lake_depth", "drainage", run_drainage, 1, follows, relief},
          {"drain_x", "drainage", run_drainage, 2, follows, relief},
          {"drain_y", "drainage", run_drainage, 3, follows, relief},
          {"water_flow", "flow", run_flow, 0, follows, watered, {}, downstream},
          {"area_id", "area_id", run_area_id, 0, follows, {"value"}},
          {"area_size", "area_size", run_area_size, 0, follows, {"value"}},
          {"area_sum", "area_sum", run_area_sum, 0, follows, valued, {}, {}, copy_if_close},
          {"regions", "regions", run_regions, 0, refuses, {"cost"}, count, {}, {}, true},
          {"border_distance", "borders", run_borders, 0, refuses, areas, {}, {}, copy},
          {"border_rank", "borders", run_borders, 1, refuses, areas, {}, {}, copy},
          {"centre_distance", "centres", run_centres, 0, refuses, areas, {}, {}, copy},
          {"route_distance", "routes", run_routes, 0, refuses, areas, closed, {}, copy},
          {"grow", "growth", run_growth, 0, refuses, valued, {}, {}, copy},
          {"count", "totals", run_totals, 0, refuses, counted},
          {"sum", "totals", run_totals, 1, refuses, counted},
          {"mean", "totals", run_totals, 2, refuses, counted},
          {"lowest", "totals", run_totals, 3, refuses, counted},
          {"highest", "totals", run_totals, 4, refuses, counted}};
}

}  // namespace

std::span<const WholeMapFunction> whole_map_functions() {
  static const std::vector<WholeMapFunction> functions = make_table();
  return functions;
}

float rank_among(const Map& sorted, float value) {
  const auto count = static_cast<CellIndex>(sorted.layout().cells());
  CellIndex lower = 0;
  for (CellIndex end = count; lower < end;) {
    const CellIndex middle = lower + (end - lower) / 2;
    if (sorted[sorted.layout().slot(sorted.layout().cell(middle))] < value) {
      lower = middle + 1;
    } else {
      end = middle;
    }
  }
  return static_cast<float>(static_cast<double>(lower) / count);
}

WholeMapResult run_identity(WholeMapCall call) {
  std::vector<Map> outputs = call.inputs;
  return {std::move(outputs), std::make_shared<IdentityFollower>(std::move(call))};
}

}  // namespace ecotone::detail::landform
