#include "evaluate/reading.hpp"

#include "base/float_mode.hpp"

namespace ecotone::detail::evaluate {

void read_term(const state::State& state, const state::Plan& plan, const recipe::Term& term,
               Region region, std::span<float> out) {
  read_planes(state, plan, region, out, [&](Evaluator& evaluator, Chunk chunk, Keep keep) {
    return evaluator.values(evaluator.node_for(term, chunk), chunk, keep);
  });
}

float read_term(const state::State& state, const state::Plan& plan, const recipe::Term& term,
                Cell cell) {
  const StandardFloats floats;
  const Chunk chunk = chunk_of(cell);
  Evaluator evaluator(state, plan);
  return evaluator.values(evaluator.node_for(term, chunk), chunk)->data()[index_in_chunk(cell)];
}

}  // namespace ecotone::detail::evaluate
