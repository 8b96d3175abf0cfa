#include "state/clearings.hpp"

#include <cstdint>
#include <optional>
#include <utility>

#include "state/brush.hpp"

namespace ecotone::detail::state {

std::vector<ChunkState> with_clearing(const State& state, const Source& source, int sign) {
  const std::optional<double> radius = state.spec().sources[source.kind].clears;
  if (!radius) return {};
  const Grid& grid = state.spec().grid;
  const Stroke stroke =
      stroke_of(grid, influence::route_cells(grid, source.added.route), *radius, Brush::grid);
  std::vector<ChunkState> chunks;
  chunks.reserve(stroke.size());
  for (const auto& [chunk, covered] : stroke) {
    ChunkState& changed = chunks.emplace_back(state.copy_of(chunk));
    auto counts = copy_of(changed.clearings);
    for (const BrushCell& brushed : covered)
      counts->data()[index_in_chunk(brushed.cell)] += static_cast<std::uint32_t>(sign);
    update_plane(changed.clearings, std::move(counts));
  }
  return chunks;
}

void add_clearing(State& state, const Source& source, int sign) {
  for (ChunkState& chunk : with_clearing(state, source, sign)) state.put(std::move(chunk));
}

}  // namespace ecotone::detail::state
