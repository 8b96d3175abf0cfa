#pragma once

#include <cstddef>

#include "ecotone/grid.hpp"

namespace ecotone::detail::inline grid {

/// The cell in wrapped coordinates. Throws if it is off the map.
[[nodiscard]] Cell checked_cell(const Grid& grid, Cell cell);

/// Throws unless the region is on the map and within the limits. Returns its area.
std::size_t checked_area(const Grid& grid, Region region);
/// Also throws unless an array of `size` fits it exactly.
void check_region(const Grid& grid, Region region, std::size_t size);

}  // namespace ecotone::detail::inline grid
