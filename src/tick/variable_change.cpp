// What a step does when variables change.
#include <algorithm>

#include "base/parallel.hpp"
#include "tick/chunk_update.hpp"
#include "tick/simulator.hpp"

namespace ecotone::detail::tick {
namespace {

/// In an infinite world, the other chunks have default biomes, which follow the variables already.
std::vector<Chunk> chunks_with_own_biomes(const State& state, std::int32_t reach) {
  std::vector<Chunk> chunks;
  state.chunks.for_each([&](const ChunkState& held) {
    const std::vector<Chunk> near = chunks_near(state.spec().grid, held.chunk, reach);
    chunks.insert(chunks.end(), near.begin(), near.end());
  });
  sort_unique(chunks);
  return chunks;
}

}  // namespace

void Simulator::change_variables(state::VariableValues variables) {
  if (variables == draft_.variables) return;
  follow_maps();
  State before = draft_;
  draft_.variables = std::move(variables);
  const recipe::StateParts changed = state::differing_variables(before, draft_);
  unfollowed_.add_variables(changed);
  follow_maps();

  const recipe::Graph& graph = draft_.graph();
  const recipe::Dependency& rules = graph.dependencies[graph.winner.live];
  const state::Difference difference(before, draft_);
  std::vector<Chunk> chunks = difference.unbounded(rules)
                                  ? chunks_with_own_biomes(draft_, rules.reach)
                                  : difference.stale(rules);
  turn_ = {std::move(before), changed, std::move(chunks)};
  continue_turn(0);
}

void Simulator::continue_turn(std::size_t chunks) {
  Turn& turn = turn_.value();
  std::vector<ChunkState> turned(chunks);
  parallel_for(draft_.executor(), chunks, [&](std::size_t i) {
    evaluate::Evaluator was(turn.before);
    evaluate::Evaluator now(draft_);
    turned[i] = draft_.copy_of(turn.chunks[turn.done + i]);
    turn_biomes(was, now, turned[i]);
  });
  for (ChunkState& chunk : turned) put(std::move(chunk));
  turn.done += chunks;
  if (turn.done < turn.chunks.size()) return;
  schedule_.variables_changed(draft_, turn.variables, true);
  turn_.reset();
}

}  // namespace ecotone::detail::tick
