#pragma once

#include <span>
#include <vector>

#include "ecotone/look.hpp"
#include "surface/river_segments.hpp"

namespace ecotone::detail::scene {

struct Placement {
  PlacedItem placed{};
  /// By the rule of `place_scatter`: it is on the map, and not in water, on an edge or on steep
  /// ground.
  bool drawn = false;
};

/// Stands each item on the ground. The items' cells must be in `cells`, and `rivers` must be traced
/// over those and at least two cells more.
[[nodiscard]] std::vector<Placement> place_items(const WorldView& world, Region cells,
                                                 std::span<const ScatterItem> items,
                                                 std::span<const surface::RiverSegment> rivers);

}  // namespace ecotone::detail::scene
