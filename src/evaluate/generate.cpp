#include "evaluate/generate.hpp"

#include <algorithm>

#include "base/float_mode.hpp"
#include "evaluate/follow.hpp"
#include "evaluate/whole_maps.hpp"

namespace ecotone::detail::evaluate {
namespace {

void run_whole_map_functions(const State& state, const Progress& progress) {
  const recipe::Graph& graph = state.graph();
  std::vector<recipe::MapRun> calls;
  for (const auto& [id, leaf] : graph.leaves) {
    if (graph.whole_map_at(id) != nullptr && graph.used[id] && !graph.dependencies[id].live())
      calls.push_back(graph.run_of(leaf));
  }
  std::set<std::uint64_t> followed;
  for (const recipe::MapStep& step : graph.map_steps) followed.insert(step.generated.key);
  // In node order, so that each runs after those that it reads.
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (progress)
      progress("shaping the map", static_cast<double>(i) / static_cast<double>(calls.size()));
    generated_result(state, calls[i], followed.contains(calls[i].key));
  }
  if (progress && !calls.empty()) progress("shaping the map", 1);
}

}  // namespace

State generate(const Recipe& recipe, WorldOptions options, int tries) {
  const StandardFloats floats;
  const Progress progress = options.runtime.progress;
  const auto generator = std::make_shared<state::Generator>(recipe, std::move(options), tries);
  State state{.generator = generator, .plan = generator->plan_for({})};
  run_whole_map_functions(state, progress);
  follow_whole_maps(state);
  return state;
}

void plan_for_edits(State& state, const std::set<std::size_t>& edited) {
  const StandardFloats floats;
  state.plan = state.generator->plan_for(edited);
  run_whole_map_functions(state, {});
  follow_whole_maps(state);
}

}  // namespace ecotone::detail::evaluate
