#pragma once

#include <span>
#include <vector>

#include "landform/map_graph.hpp"
#include "landform/whole_map.hpp"

namespace ecotone::detail::landform {

/// The land after a change that has left `WaterSurface::base` and `sink` as they were.
struct ChangedRelief {
  const Map& height;
  const Map& sea;
  float base = 0;
  CellIndex sink = -1;
  std::span<const CellIndex> new_heights;
  /// The cells that have turned from land to sea, or back.
  std::span<const CellIndex> new_coasts;
};

/// Makes `level` what `fill_depressions` gives now, and returns the cells that it may have changed.
/// `downstream` holds the directions from before the change.
[[nodiscard]] std::vector<CellIndex> update_levels(const MapGraph& map, const ChangedRelief& relief,
                                                   const ChunkedMap<CellIndex>& downstream,
                                                   Map& level);

}  // namespace ecotone::detail::landform
