#include "evaluate/generate.hpp"

#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"

namespace ecotone::detail::evaluate {
namespace {

using landform::whole_map_functions;

bool share_a_run(const recipe::Leaf& a, const recipe::Leaf& b) {
  return whole_map_functions()[a.index].family == whole_map_functions()[b.index].family &&
         a.arguments == b.arguments && a.numbers == b.numbers;
}

/// Runs them in node order, so that each runs after those that it reads.
void run_whole_map_functions(state::Generator& generator, const State& state,
                             const Progress& progress) {
  const recipe::Graph& graph = state.graph();
  std::vector<std::pair<std::uint64_t, const recipe::Leaf*>> calls;
  for (const auto& [id, leaf] : graph.leaves) {
    if (leaf.kind == recipe::LeafKind::whole_map) calls.emplace_back(graph.nodes[id].key, &leaf);
  }
  for (const auto& [key, leaf] : calls) {
    if (generator.whole_maps.contains(key)) continue;
    const landform::WholeMapFunction& function = whole_map_functions()[leaf->index];
    if (progress) {
      progress("shaping the map", static_cast<double>(generator.whole_maps.size()) /
                                      static_cast<double>(calls.size()));
    }
    const Region map = generator.spec.grid.bounds();
    landform::WholeMapCall call{
        generator.spec.grid, generator.seed, &state.executor(), {}, leaf->numbers};
    for (const formula::NodeId argument : leaf->arguments) {
      read_query(state, state.plan->query(recipe::Term{argument, argument}), map,
                 call.inputs.emplace_back(map.area()));
    }
    std::vector<landform::MapValues> outputs = function.algorithm(call);
    for (const auto& [sibling_key, sibling] : calls) {
      if (!share_a_run(*leaf, *sibling)) continue;
      generator.whole_maps[sibling_key] =
          std::move(outputs[whole_map_functions()[sibling->index].output]);
    }
  }
  if (progress && !calls.empty()) progress("shaping the map", 1);
}

}  // namespace

State generate(const Recipe& recipe, WorldOptions options) {
  const StandardFloats floats;
  const Progress progress = options.runtime.progress;
  const auto generator = std::make_shared<state::Generator>(recipe, std::move(options));
  State state{.generator = generator, .plan = std::make_shared<state::Plan>(recipe)};
  run_whole_map_functions(*generator, state, progress);
  return state;
}

}  // namespace ecotone::detail::evaluate
