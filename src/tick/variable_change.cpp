// What a step does when variables change.
#include <algorithm>

#include "base/parallel.hpp"
#include "tick/chunk_update.hpp"
#include "tick/simulator.hpp"

namespace ecotone::detail::tick {
namespace {

/// In an infinite world, the other chunks have default choices, which follow the variables already.
std::vector<Chunk> chunks_with_own_choices(const State& state, std::int32_t reach) {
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
  turn_ = {std::move(before), changed};
  continue_turn(0);
}

void Simulator::continue_turn(std::size_t chunks) {
  Turn& turn = turn_.value();
  const recipe::Graph& graph = draft_.graph();
  std::vector<ChunkState> next(chunks);
  parallel_for(draft_.executor(), chunks, [&](std::size_t i) {
    evaluate::Evaluator was(turn.before);
    evaluate::Evaluator now(draft_);
    next[i] = draft_.copy_of(turn.chunks[turn.done + i]);
    turn_choices(was, now, graph.choice_order[turn.rounds - 1], next[i]);
  });
  for (ChunkState& chunk : next) put(std::move(chunk));
  turn.done += chunks;
  while (turn.done == turn.chunks.size() && turn.rounds < graph.choice_order.size()) {
    follow_maps();
    const recipe::Term& winner = graph.choices[graph.choice_order[turn.rounds++]].winner;
    const recipe::Dependency& rules = graph.dependencies[winner.live];
    const state::Difference difference(turn.before, draft_);
    turn.chunks = difference.unbounded(rules) ? chunks_with_own_choices(draft_, rules.reach)
                                              : difference.stale(rules);
    turn.done = 0;
  }
  if (turn.done < turn.chunks.size()) return;
  schedule_.variables_changed(draft_, turn.variables, true);
  turn_.reset();
}

}  // namespace ecotone::detail::tick
