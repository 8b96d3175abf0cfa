#include "world/emission.hpp"

#include <algorithm>

namespace ecotone::detail {
namespace {

Footprint footprint_on(const State& state, NodeId cost, std::span<const Cell> route, Reach reach) {
  const Engine& engine = *state.engine;
  const Grid& grid = engine.spec.grid;
  const float even = state.plan->graph().nodes.constant_value(cost).value_or(0);
  if (even > 0 && route.size() == 1) {
    if (auto shape = engine.even_ground.footprint(grid, route.front(), reach, even))
      return std::move(*shape);
  }
  Evaluator evaluator(state);
  return flood(grid, route_cells(grid, route), reach,
               [&](Chunk chunk) { return evaluator.borrow(cost, chunk); });
}

}  // namespace

Contribution Emitted::contribution(const State& state, const Patch& patch) const {
  return {patch, std::clamp(amount / state.push_scale(layer), -limits::strength, limits::strength)};
}

std::vector<Emitted> emit(const State& state, std::size_t kind, std::span<const Cell> route,
                          const SourceOptions& options) {
  const Spec& spec = state.engine->spec;
  const SourceInfo& info = spec.sources[kind];
  const std::vector<LayerNodes>& nodes = state.plan->graph().layers;
  std::vector<Emitted> emitted;
  emitted.reserve(info.emits.size());
  for (const Emission& emission : info.emits) {
    const NodeId cost = nodes[emission.layer].cost;
    const auto same_ground = std::find_if(emitted.begin(), emitted.end(), [&](const Emitted& e) {
      return nodes[e.layer].cost == cost;
    });
    const double most = largest_emission(spec.layers[emission.layer]);
    emitted.push_back(
        {.layer = emission.layer,
         .owner = options.owner < spec.layers[emission.layer].owners ? options.owner : nobody,
         .amount = std::clamp(options.strength * emission.amount, -most, most),
         .footprint = same_ground != emitted.end()
                          ? same_ground->footprint
                          : footprint_on(state, cost, route,
                                         {options.radius.value_or(info.radius), info.falloff})});
  }
  return emitted;
}

}  // namespace ecotone::detail
