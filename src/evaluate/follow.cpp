#include "evaluate/follow.hpp"

#include <algorithm>
#include <functional>

#include "base/parallel.hpp"
#include "evaluate/whole_maps.hpp"

namespace ecotone::detail::evaluate {
namespace {

using state::FollowedRun;

/// Goes back to an earlier plane if the cells are the same. Changes are found by address, so this
/// is what stops one from spreading further.
SharedPlane<float> reuse(SharedPlane<float> plane, const SharedPlane<float>& before,
                         const SharedPlane<float>& generated) {
  if (same_cells(plane, before)) return before;
  if (generated != before && same_cells(plane, generated)) return generated;
  return plane;
}

/// Reads one input again in these chunks. Returns whether it has changed.
bool read_input(const State& state, const recipe::MapStep& step, std::size_t index,
                const std::vector<Chunk>& chunks, const FollowedRun& run, landform::Map& map) {
  if (chunks.empty()) return false;
  const formula::NodeId input = step.live.inputs[index];
  const landform::Map& generated = run.generated->follower->call.inputs[index];
  const auto followed = state.graph().followed.find(input);
  const bool is_own_output = step.live.algorithm == landform::run_identity;
  std::vector<SharedPlane<float>> planes(chunks.size());
  const auto read = [&](std::size_t i) {
    const std::size_t number = map.layout().number(chunks[i]);
    Evaluator evaluator(state);
    if (evaluator.version(step.dependencies[index], chunks[i]) == 0) {
      planes[i] = reuse(generated.plane(number), map.plane(number), generated.plane(number));
    } else if (followed != state.graph().followed.end() && !is_own_output) {
      planes[i] = state.followed_map(followed->second).plane(number);
    } else {
      planes[i] = reuse(computed_input(evaluator, input, chunks[i]), map.plane(number),
                        generated.plane(number));
    }
  };
  parallel_for(state.executor(), chunks.size(), std::ref(read));
  bool changed = false;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    const std::size_t number = map.layout().number(chunks[i]);
    changed = changed || planes[i] != map.plane(number);
    map.replace(number, std::move(planes[i]));
  }
  return changed;
}

/// `stale_chunks(dependency)` says where to read an input again. Returns whether any had changed.
template <class StaleChunks>
bool follow_step(State& state, std::size_t index, StaleChunks stale_chunks) {
  const recipe::MapStep& step = state.graph().map_steps[index];
  const FollowedRun run = (*state.maps)[index];
  std::vector<landform::Map> inputs = run.now->follower->call.inputs;
  bool changed = false;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    changed |= read_input(state, step, i, stale_chunks(step.dependencies[i]), run, inputs[i]);
  if (!changed) return false;

  landform::WholeMapResult result = run.now->follower->follow(std::move(inputs), run.now->outputs);
  // `read_input` has already compared a kept node's planes.
  const bool compared = step.live.algorithm == landform::run_identity;
  for (std::size_t i = 0; i < result.outputs.size() && !compared; ++i) {
    landform::Map& map = result.outputs[i];
    const landform::Map& before = run.now->outputs[i];
    for (const std::size_t chunk : map.chunks_unlike(before)) {
      map.replace(chunk, reuse(map.plane(chunk), before.plane(chunk),
                               run.generated->outputs[i].plane(chunk)));
    }
  }
  auto maps = std::make_shared<state::FollowedRuns>(*state.maps);
  (*maps)[index].now = std::make_shared<const landform::WholeMapResult>(std::move(result));
  state.set_maps(std::move(maps));
  return true;
}

}  // namespace

std::vector<state::ChangedChunk> follow_whole_maps(State& state, state::Difference changes) {
  std::vector<state::ChangedChunk> followed;
  const recipe::Graph& graph = state.graph();
  for (std::size_t step = 0; step < graph.map_steps.size(); ++step) {
    const auto touched = [&](const recipe::Dependency& input) {
      return input.reads_any(changes.parts());
    };
    if (std::ranges::none_of(graph.map_steps[step].dependencies, touched)) continue;
    const state::SharedResult before = (*state.maps)[step].now;
    if (!follow_step(state, step,
                     [&](const auto& dependency) { return changes.stale(dependency); }))
      continue;
    for (const recipe::FollowedNode& node : graph.map_steps[step].outputs) {
      const landform::Map& map = state.followed_map(node);
      const landform::Map& old_map = before->outputs[node.output];
      const recipe::StateParts part = recipe::StateParts().set(node.part);
      for (const std::size_t chunk : map.chunks_unlike(old_map))
        changes.add(followed.emplace_back(state::map_change(graph, part, old_map, map, chunk)));
    }
  }
  return followed;
}

void follow_whole_maps(State& state) {
  const std::vector<recipe::MapStep>& steps = state.graph().map_steps;
  if (steps.empty()) return state.set_maps(nullptr);
  const auto runs = std::make_shared<state::FollowedRuns>();
  for (const recipe::MapStep& step : steps) {
    FollowedRun run{.generated = generated_result(state, step.generated, true)};
    run.now = run.generated;
    // Any earlier result of the same function is a valid start, and likely the closest.
    if (state.maps) {
      const auto earlier = std::ranges::find(*state.maps, run.generated, &FollowedRun::generated);
      if (earlier != state.maps->end()) run.now = earlier->now;
    }
    runs->push_back(std::move(run));
  }
  state.set_maps(runs);
  const std::vector<Chunk> chunks = all_chunks(state.spec().grid);
  for (std::size_t step = 0; step < steps.size(); ++step)
    follow_step(state, step, [&](const auto& /*dependency*/) -> const auto& { return chunks; });
}

}  // namespace ecotone::detail::evaluate
