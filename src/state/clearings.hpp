#pragma once

#include <span>
#include <vector>

#include "state/state.hpp"

/// Keeps count of the sources that clear each cell of scatter.
namespace ecotone::detail::state {

/// The chunks that change when a source's clearing is counted in (`sign` is 1) or out (-1). None
/// unless its kind `clears`.
[[nodiscard]] std::vector<ChunkState> with_clearing(const State& state, const Source& source,
                                                    int sign);

/// For a state whose `clearings` are empty, after a load or a patch. Throws if one is past the
/// limit.
void count_clearings(State& state);

/// Whether the clearing of a source of this kind along this route is within `limits::brush_cells`.
[[nodiscard]] bool clearing_fits(std::span<const Cell> route, const SourceInfo& kind,
                                 const Grid& grid);
/// Throws unless it is.
void check_clearing(std::span<const Cell> route, const SourceInfo& kind, const Grid& grid);

}  // namespace ecotone::detail::state
