#pragma once

#include <vector>

#include "state/state.hpp"

/// Keeps count of the sources that clear each cell of scatter.
namespace ecotone::detail::state {

/// The chunks that change when a source's clearing is counted in (`sign` is 1) or out (-1). None
/// unless its kind `clears`.
[[nodiscard]] std::vector<ChunkState> with_clearing(const State& state, const Source& source,
                                                    int sign);

/// Stores those chunks.
void add_clearing(State& state, const Source& source, int sign);

}  // namespace ecotone::detail::state
