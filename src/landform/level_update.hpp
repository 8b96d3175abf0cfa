#pragma once

#include <span>
#include <vector>

#include "landform/algorithms.hpp"
#include "landform/whole_map.hpp"

namespace ecotone::detail::landform {

/// The land after a change that has left `WaterSurface::base` and `sinks` as they were.
struct ChangedRelief {
  const Map& height;
  const Map& sea;
  float base = 0;
  const Sinks& sinks;
  std::span<const Slot> new_heights;
  /// The cells that have turned from land to sea, or back.
  std::span<const Slot> new_coasts;
};

/// Makes `level` what `fill_depressions` gives now, and returns the cells that it may have changed.
/// `map` is numbered by chunk. `downstream` holds the directions from before the change.
[[nodiscard]] std::vector<Slot> update_levels(const MapGraph& map, const ChangedRelief& relief,
                                              const ChunkedMap<Slot>& downstream, Map& level);

}  // namespace ecotone::detail::landform
