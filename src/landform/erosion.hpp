#pragma once

#include <cstdint>
#include <vector>

#include "landform/map_graph.hpp"
#include "landform/relief.hpp"

namespace ecotone::detail::landform {

struct ErosionSettings {
  float strength = 0;
  float softness = 0;
};

/// The heights after rivers have cut valleys and slopes have worn down. No cell rises, the sea
/// stays as it is, and no land sinks below the lowest land.
[[nodiscard]] std::vector<float> erode(const MapGraph& map, const Relief& relief,
                                       ErosionSettings settings, std::uint64_t seed);

}  // namespace ecotone::detail::landform
