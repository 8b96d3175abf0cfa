#pragma once

#include <span>

#include "base/parallel.hpp"
#include "world/evaluator.hpp"

namespace ecotone::detail {

/// The cell as the map names it. Throws if it is off the map.
[[nodiscard]] Cell checked_cell(const Grid& grid, Cell cell);

/// Throws unless the region is on the map and within the limits. Returns its area.
std::size_t checked_area(const Grid& grid, Region region);
/// Also throws unless an array of `size` fits it exactly.
void check_region(const Grid& grid, Region region, std::size_t size);

/// Fills `out` from the planes that `plane_of(evaluator, chunk, keep)` gives. A chunk that is read
/// whole is unlikely to be read again, so only those read in part are worth keeping.
template <class T, class PlaneOf>
void read_planes(const State& state, const Plan& plan, Region region, std::span<T> out,
                 PlaneOf plane_of) {
  const Grid& grid = state.engine->spec.grid;
  check_region(grid, region, out.size());
  const std::vector<Piece> pieces = pieces_of(grid, region);
  parallel_for(state.engine->executor(), pieces.size(), [&](std::size_t i) {
    const Piece& piece = pieces[i];
    const Region on_map = region_of(grid, piece.chunk);
    const bool whole = piece.width == on_map.width && piece.height == on_map.height;
    Evaluator evaluator(state, plan);
    const SharedPlane<T> plane = plane_of(evaluator, piece.chunk, whole ? Keep::no : Keep::yes);
    copy_piece(piece, plane->data(), out.data(), static_cast<std::size_t>(region.width));
  });
}

void read_term(const State& state, const Plan& plan, const Term& term, Region region,
               std::span<float> out);

/// `cell` is as the map names it.
[[nodiscard]] float read_term(const State& state, const Plan& plan, const Term& term, Cell cell);

}  // namespace ecotone::detail
