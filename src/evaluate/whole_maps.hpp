#pragma once

#include "evaluate/evaluator.hpp"

/// Runs whole-map functions from scratch.
namespace ecotone::detail::evaluate {

/// For a run of the recipe that reads no state. It is computed once for each generated world, and
/// once more if it is `followed` only later.
state::SharedResult generated_result(const State& state, const recipe::MapRun& run, bool followed);

/// The result for a whole-map leaf. One that only a query reads is computed now, on this thread,
/// unless it is still cached. `version` is that of the leaf's dependency.
[[nodiscard]] state::SharedResult result_of(const State& state, const state::Plan& plan,
                                            formula::NodeId leaf, std::uint64_t version);

/// A node's values as a `landform::Map` holds them, with 0 off the map.
[[nodiscard]] SharedPlane<float> input_plane(Evaluator& evaluator, formula::NodeId node,
                                             Chunk chunk);
/// The same, but never from a followed map or the cache.
[[nodiscard]] SharedPlane<float> computed_input(Evaluator& evaluator, formula::NodeId node,
                                                Chunk chunk);

}  // namespace ecotone::detail::evaluate
