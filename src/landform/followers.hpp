#pragma once

#include "landform/whole_map.hpp"

/// The whole-map algorithms that can follow a change of their inputs.
namespace ecotone::detail::landform {

/// Takes the height and the sea. Gives the water level, lake depth, and downstream column and row.
/// On a symmetric map it also gives the forks, as `receivers_of` takes them.
[[nodiscard]] WholeMapResult run_drainage(WholeMapCall call);

/// Takes the downstream column and row, the sea and the rain. On a symmetric map, also the forks.
[[nodiscard]] WholeMapResult run_flow(WholeMapCall call);

/// Takes the height, the sea and the rain. Gives each cell's edge mask, and its `EdgeFlow`s.
[[nodiscard]] WholeMapResult run_edge_rivers(WholeMapCall call);

/// An area is the cells of equal value that shared edges join. Areas are numbered from 0, largest
/// first; ties go to the area whose first cell comes first.
[[nodiscard]] WholeMapResult run_area_id(WholeMapCall call);
[[nodiscard]] WholeMapResult run_area_size(WholeMapCall call);
/// Takes the values to sum, then the areas.
[[nodiscard]] WholeMapResult run_area_sum(WholeMapCall call);

/// Whether so many cells have changed that a new run is quicker than following them.
[[nodiscard]] inline bool quicker_afresh(std::size_t changed_cells, const ChunkLayout& layout) {
  return changed_cells > layout.cells() / 6;
}

/// Whether two cells may share several sides, or a cell be its own neighbour.
[[nodiscard]] inline bool wraps_narrowly(const Grid& grid) {
  return (grid.wraps_x() && grid.size().width < 3) || (grid.wraps_y() && grid.size().height < 3);
}

[[nodiscard]] inline WholeMapCall with_inputs(WholeMapCall call, std::vector<Map> inputs) {
  call.inputs = std::move(inputs);
  return call;
}

template <class T, class Allocator>
[[nodiscard]] ChunkedMap<T> chunked(const WholeMapCall& call,
                                    const std::vector<T, Allocator>& values) {
  return ChunkedMap<T>::computed(call.layout(), *call.executor,
                                 [&](CellIndex cell) { return values[cell]; });
}

}  // namespace ecotone::detail::landform
