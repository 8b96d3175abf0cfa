#pragma once

#include <vector>

#include "landform/map_graph.hpp"
#include "landform/relief.hpp"

namespace ecotone::detail::landform {

struct WaterSurface {
  /// The ground's height where it is dry. The sea is level with its highest cell, or with the
  /// lowest land if that is lower.
  std::vector<float> level;
  /// Where water ends on a map with neither sea nor open border; otherwise -1.
  CellIndex sink = -1;
};

/// Fills every hollow up to the lowest pass towards the sea or an open border.
[[nodiscard]] WaterSurface fill_depressions(const MapGraph& map, const Relief& relief);

}  // namespace ecotone::detail::landform
