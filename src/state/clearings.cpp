#include "state/clearings.hpp"

#include <cstdint>
#include <optional>
#include <utility>

#include "base/fail.hpp"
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

void count_clearings(State& state) {
  const recipe::Spec& spec = state.spec();
  state.sources.for_each([&](const Source& source) {
    check_clearing(source.added.route, spec.sources[source.kind], spec.grid);
    for (ChunkState& chunk : with_clearing(state, source, 1)) state.put(std::move(chunk));
  });
}

bool clearing_fits(std::span<const Cell> route, const SourceInfo& kind, const Grid& grid) {
  return !kind.clears || influence::route_cells(grid, route).size() <= most_origins(*kind.clears);
}

void check_clearing(std::span<const Cell> route, const SourceInfo& kind, const Grid& grid) {
  if (clearing_fits(route, kind, grid)) return;
  const double radius = kind.clears.value_or(0);
  fail(ErrorKind::limit,
       "the route of a '{}' is past the limit of {} cells, since it clears a radius of {}",
       kind.name, most_origins(radius), radius);
}

}  // namespace ecotone::detail::state
