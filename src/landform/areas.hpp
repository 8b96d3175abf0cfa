#pragma once

#include <span>
#include <vector>

#include "landform/map_graph.hpp"

namespace ecotone::detail::landform {

/// For each cell, its connected component: the cells of equal value joined to it by shared edges.
struct Areas {
  /// Numbered from 0, largest first. Ties go to the area whose first cell comes first.
  std::vector<float> id;
  std::vector<float> size;
};

[[nodiscard]] Areas find_areas(const MapGraph& map, std::span<const float> values);

}  // namespace ecotone::detail::landform
