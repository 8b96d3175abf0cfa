#pragma once

#include <cstdint>

#include "ecotone/grid.hpp"

namespace ecotone::detail::inline grid {

/// A box without what lies past an open border, or past the last `Cell`. `right` and `bottom` are
/// exclusive.
[[nodiscard]] Region cells_on_map(const Grid& grid, std::int64_t left, std::int64_t top,
                                  std::int64_t right, std::int64_t bottom);
/// The region grown by `margin` on each side, and clipped in the same way.
[[nodiscard]] Region with_margin(const Grid& grid, Region region, int margin);

}  // namespace ecotone::detail::inline grid
