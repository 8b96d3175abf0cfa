#include "tick/emission.hpp"

#include <algorithm>

namespace ecotone::detail::tick {
namespace {

influence::Footprint footprint_on(const state::State& state, formula::NodeId cost,
                                  std::span<const Cell> route, influence::Reach reach) {
  const state::Engine& engine = *state.engine;
  const Grid& grid = engine.spec.grid;
  const float even = state.plan->graph().nodes.constant_value(cost).value_or(0);
  if (even > 0 && route.size() == 1) {
    if (auto shape = engine.even_ground.footprint(grid, route.front(), reach, even))
      return std::move(*shape);
  }
  evaluate::Evaluator evaluator(state);
  return influence::flood(grid, influence::route_cells(grid, route), reach,
                          [&](Chunk chunk) { return evaluator.borrow(cost, chunk); });
}

}  // namespace

influence::Contribution LayerFootprint::contribution(const state::State& state,
                                                     const influence::Patch& patch) const {
  return {patch, std::clamp(amount / state.push_scale(layer), -limits::strength, limits::strength)};
}

std::vector<LayerFootprint> emit(const state::State& state, std::size_t kind,
                                 std::span<const Cell> route, const SourceOptions& options) {
  const recipe::Spec& spec = state.engine->spec;
  const SourceInfo& info = spec.sources[kind];
  const std::vector<recipe::LayerNodes>& nodes = state.plan->graph().layers;
  std::vector<LayerFootprint> emitted;
  emitted.reserve(info.emits.size());
  for (const Emission& emission : info.emits) {
    const formula::NodeId cost = nodes[emission.layer].cost;
    const auto same_cost =
        std::find_if(emitted.begin(), emitted.end(),
                     [&](const LayerFootprint& e) { return nodes[e.layer].cost == cost; });
    const double most = recipe::largest_emission(spec.layers[emission.layer]);
    emitted.push_back(
        {.layer = emission.layer,
         .owner = options.owner < spec.layers[emission.layer].owners ? options.owner : nobody,
         .amount = std::clamp(options.strength * emission.amount, -most, most),
         .footprint = same_cost != emitted.end()
                          ? same_cost->footprint
                          : footprint_on(state, cost, route,
                                         {options.radius.value_or(info.radius), info.falloff})});
  }
  return emitted;
}

}  // namespace ecotone::detail::tick
