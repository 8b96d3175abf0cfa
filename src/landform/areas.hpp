#pragma once

#include <span>
#include <vector>

#include "landform/map_graph.hpp"

namespace ecotone::detail::landform {

/// For each cell, its area: the cells of equal value that it reaches across edges.
struct Areas {
  /// From 0, largest first; among equals, the one that starts first.
  std::vector<float> id;
  std::vector<float> size;
};

[[nodiscard]] Areas find_areas(const MapGraph& map, std::span<const float> values);

}  // namespace ecotone::detail::landform
