#pragma once

#include <span>

#include "base/parallel.hpp"
#include "evaluate/evaluator.hpp"
#include "grid/checks.hpp"

namespace ecotone::detail::evaluate {

/// Fills `out` from the planes that `plane_of(evaluator, chunk, keep)` gives. A chunk that is read
/// whole is unlikely to be read again, so only those read in part are worth keeping.
template <class T, class PlaneOf>
void read_planes(const State& state, const state::Plan& plan, Region region, std::span<T> out,
                 PlaneOf plane_of) {
  const Grid& grid = state.spec().grid;
  check_region(grid, region, out.size());
  const std::vector<ChunkSlice> slices = slices_of(grid, region);
  parallel_for(state.executor(), slices.size(), [&](std::size_t i) {
    const ChunkSlice& slice = slices[i];
    const Region on_map = region_of(grid, slice.chunk);
    const bool whole = slice.width == on_map.width && slice.height == on_map.height;
    Evaluator evaluator(state, plan);
    const SharedPlane<T> plane = plane_of(evaluator, slice.chunk, whole ? Keep::no : Keep::yes);
    copy_slice(slice, data_or_zeros(plane), out.data(), static_cast<std::size_t>(region.width));
  });
}

inline void read_query(const State& state, const state::Query& query, Region region,
                       std::span<float> out) {
  read_planes(state, *query.plan, region, out, [&](Evaluator& evaluator, Chunk chunk, Keep keep) {
    return evaluator.values(evaluator.node_for(query.term, chunk), chunk, keep);
  });
}

}  // namespace ecotone::detail::evaluate
