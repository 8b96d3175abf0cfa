#pragma once

#include <span>

#include "ecotone/grid.hpp"
#include "ecotone/runtime.hpp"
#include "grid/chunk.hpp"

namespace ecotone::detail::landform {

/// Computes `upwind` for one chunk: the value at `(-dx, -dy)` from each cell's centre, interpolated
/// between centres. A vector that reaches past the ring of adjacent centres is shortened to it. A
/// cell past an open border counts as having the cell's own value, so the result always lies within
/// the range of the values on the map.
///
/// `window` is as for `compute_nearby`, with a margin of 1. `dx`, `dy` and `plane` hold
/// `chunk_cells` values. The results are finite, and never -0 or denormal.
void compute_upwind(const Grid& grid, Chunk chunk, std::span<const float> window, const float* dx,
                    const float* dy, Simd simd, float* plane);

}  // namespace ecotone::detail::landform
