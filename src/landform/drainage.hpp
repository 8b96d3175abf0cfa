#pragma once

#include <cstdint>
#include <vector>

#include "landform/map_graph.hpp"
#include "landform/relief.hpp"

namespace ecotone::detail::landform {

struct Drainage {
  /// As `WaterSurface::level`. Never rises downstream.
  std::vector<float> level;
  /// An adjacent cell, or the cell itself at an outlet: in the sea, on a border that does not wrap,
  /// or at the lowest point of a map that has neither.
  std::vector<CellIndex> downstream;
};

[[nodiscard]] Drainage drain(const MapGraph& map, const Relief& relief, std::uint64_t seed);

/// The cells that drain to another, each after all those that drain to it.
[[nodiscard]] std::vector<CellIndex> upstream_first(const std::vector<CellIndex>& downstream);

/// Adds to each cell's amount the amounts of all cells upstream.
template <class Number>
void accumulate(const Drainage& drainage, const std::vector<CellIndex>& order,
                std::vector<Number>& amounts) {
  for (const CellIndex cell : order) amounts[drainage.downstream[cell]] += amounts[cell];
}

}  // namespace ecotone::detail::landform
