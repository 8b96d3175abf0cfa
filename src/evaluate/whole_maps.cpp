#include "evaluate/whole_maps.hpp"

#include <algorithm>

namespace ecotone::detail::evaluate {
namespace {

state::SharedResult run_afresh(const State& state, const state::Plan& plan,
                               const recipe::MapRun& run, Executor& executor, bool followed) {
  const Grid& grid = state.spec().grid;
  const landform::ChunkLayout layout(grid.size());
  landform::WholeMapCall call{grid, state.generator->seed, &executor, {}, run.settings, followed};
  call.symmetry = state.spec().symmetry;
  for (const formula::NodeId input : run.inputs) {
    call.inputs.emplace_back(layout, executor, [&](std::size_t number) {
      Evaluator evaluator(state, plan);
      return input_plane(evaluator, input, layout.chunk(number));
    });
  }
  return std::make_shared<const landform::WholeMapResult>(run.algorithm(std::move(call)));
}

}  // namespace

SharedPlane<float> computed_input(Evaluator& evaluator, formula::NodeId node, Chunk chunk) {
  auto plane = new_plane<float>();
  evaluator.compute(node, chunk, plane->data());
  clear_off_map(region_of(evaluator.grid(), chunk), plane->data());
  return plane;
}

SharedPlane<float> input_plane(Evaluator& evaluator, formula::NodeId node, Chunk chunk) {
  SharedPlane<float> kept = evaluator.kept_plane(node, chunk);
  return kept ? kept : computed_input(evaluator, node, chunk);
}

state::SharedResult generated_result(const State& state, const recipe::MapRun& run, bool followed) {
  state::WholeMapCache& cache = state.generator->whole_maps;
  state::SharedResult result = cache.find(run.key, 0);
  if (!result || (followed && !result->follower))
    result = run_afresh(state, *state.plan, run, state.executor(), followed);
  cache.pin(run.key, result);
  return result;
}

state::SharedResult result_of(const State& state, const state::Plan& plan, formula::NodeId leaf,
                              std::uint64_t version) {
  const recipe::Graph& graph = plan.graph();
  const recipe::MapRun run = graph.run_of(graph.leaves.at(leaf));
  const std::uint64_t key = run.key;
  for (std::size_t step = 0; step < graph.map_steps.size(); ++step) {
    if (graph.map_steps[step].live.key == key) return (*state.maps)[step].now;
  }
  state::WholeMapCache& cache = state.generator->whole_maps;
  if (state::SharedResult known = cache.find(key, version)) return known;

  // The pool's threads may all be waiting for this lock, so its holder must not wait for them.
  const std::lock_guard lock(cache.computing);
  if (state::SharedResult known = cache.find(key, version)) return known;
  state::SharedResult result = run_afresh(state, plan, run, *make_thread_pool(1), false);
  // However large the map, there is room for all that one formula reads, at two moments.
  const auto unplanned = std::ranges::count_if(graph.leaves, [&](const auto& entry) {
    return entry.second.kind == recipe::LeafKind::whole_map && !graph.used[entry.first];
  });
  // Drainage has the most outputs.
  const std::size_t most_bytes = 4 * result->outputs.front().layout().count() * Plane<float>::bytes;
  cache.store(key, version, result,
              std::max(2 * static_cast<std::size_t>(unplanned) + 2,
                       state.generator->runtime.cache_bytes / most_bytes / 2));
  return result;
}

}  // namespace ecotone::detail::evaluate
