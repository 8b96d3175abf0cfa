#pragma once

#include "state/difference.hpp"

/// Keeps a state's whole-map results in step with their inputs. The caller holds `StandardFloats`.
namespace ecotone::detail::evaluate {

/// For a state whose maps were up to date before these changes. Returns what changes in turn.
[[nodiscard]] std::vector<state::ChangedChunk> follow_whole_maps(state::State& state,
                                                                 state::Difference changes);

/// For a state that was put together by hand, or whose plan has been replaced. Its cost grows with
/// how much the state differs from the generated world.
void follow_whole_maps(state::State& state);

}  // namespace ecotone::detail::evaluate
