#include <algorithm>

#include "landform/algorithms.hpp"
#include "landform/generated_only.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail::landform {

// NOLINTNEXTLINE(performance-unnecessary-value-param): a `WholeMapAlgorithm` owns its call
WholeMapResult run_totals(WholeMapCall call) {
  const ChunkLayout layout = call.layout();
  double cells = 0;
  double true_cells = 0;
  double sum = 0;
  HeightRange range;
  for (std::size_t chunk = 0; chunk < layout.count(); ++chunk) {
    const float* values = call.inputs[0].plane(chunk)->data();
    const float* counted = call.inputs[1].plane(chunk)->data();
    layout.for_each_row(chunk, [&](CellIndex /*first*/, std::size_t at, std::size_t length) {
      for (std::size_t i = at; i < at + length; ++i) {
        if (counted[i] == 0) continue;
        ++cells;
        true_cells += values[i] != 0 ? 1 : 0;
        sum += values[i];
        range = {std::min(range.lowest, values[i]), std::max(range.highest, values[i])};
      }
    });
  }
  if (cells == 0) range = {0, 0};
  WholeMapResult result;
  for (const double total :
       {true_cells, sum, sum / std::max(cells, 1.0), double{range.lowest}, double{range.highest}})
    result.outputs.push_back(Map::filled(layout, *call.executor, storable(total)));
  return result;
}

}  // namespace ecotone::detail::landform
