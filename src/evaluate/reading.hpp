#pragma once

#include <span>

#include "base/parallel.hpp"
#include "evaluate/evaluator.hpp"
#include "grid/checks.hpp"

namespace ecotone::detail::evaluate {

/// Fills `out` from the planes that `plane_of(evaluator, chunk, keep)` gives. A chunk that is read
/// whole is unlikely to be read again, so only those read in part are worth keeping.
template <class T, class PlaneOf>
void read_planes(const state::State& state, const state::Plan& plan, Region region,
                 std::span<T> out, PlaneOf plane_of) {
  const Grid& grid = state.engine->spec.grid;
  check_region(grid, region, out.size());
  const std::vector<ChunkSlice> slices = slices_of(grid, region);
  parallel_for(state.engine->executor(), slices.size(), [&](std::size_t i) {
    const ChunkSlice& slice = slices[i];
    const Region on_map = region_of(grid, slice.chunk);
    const bool whole = slice.width == on_map.width && slice.height == on_map.height;
    Evaluator evaluator(state, plan);
    const SharedPlane<T> plane = plane_of(evaluator, slice.chunk, whole ? Keep::no : Keep::yes);
    copy_slice(slice, plane->data(), out.data(), static_cast<std::size_t>(region.width));
  });
}

void read_term(const state::State& state, const state::Plan& plan, const recipe::Term& term,
               Region region, std::span<float> out);

/// `cell` must already be wrapped onto the map.
[[nodiscard]] float read_term(const state::State& state, const state::Plan& plan,
                              const recipe::Term& term, Cell cell);

}  // namespace ecotone::detail::evaluate
