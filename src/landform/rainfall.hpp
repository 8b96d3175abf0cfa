#pragma once

#include <span>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/runtime.hpp"
#include "landform/relief.hpp"

namespace ecotone::detail::landform {

struct RainSettings {
  /// Cells of flat land over which air loses about two thirds of the sea's moisture.
  float reach = 0;
  float shadow = 0;
};

/// Rain from 0 to 1, brought from the sea by the winds of each cell's latitude.
[[nodiscard]] std::vector<float> rainfall(const Grid& grid, Executor& executor,
                                          const Relief& relief, std::span<const float> latitude,
                                          RainSettings settings);

}  // namespace ecotone::detail::landform
