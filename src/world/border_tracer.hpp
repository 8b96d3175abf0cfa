#pragma once

#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone::detail::world {

/// Joins the cell edges between different owners into lines. `owners` is over the region grown by
/// one cell on every side.
[[nodiscard]] std::vector<Border> trace_borders(const Grid& grid, Region region,
                                                std::vector<int> owners);

}  // namespace ecotone::detail::world
