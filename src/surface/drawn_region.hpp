#pragma once

#include <cstdint>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "grid/clip.hpp"

namespace ecotone::detail::surface {

/// The part of a region that is on the map, for queries that skip the rest. Throws if the region's
/// size is negative or past the limit.
[[nodiscard]] inline Region drawn_region(const Grid& grid, Region region) {
  if (region.width < 0 || region.height < 0) {
    fail(ErrorKind::argument, "a region can't be {}x{}", region.width, region.height);
  }
  if (std::int64_t{region.width} * region.height > limits::map_cells) {
    fail(ErrorKind::limit, "a region of {}x{} is too large: the limit is {} cells", region.width,
         region.height, limits::map_cells);
  }
  return with_margin(grid, region, 0);
}

}  // namespace ecotone::detail::surface
