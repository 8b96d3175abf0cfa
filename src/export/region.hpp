#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ecotone/grid.hpp"

namespace ecotone::detail::exporting {

/// The region asked for, or the whole map. Throws unless the map has all of it.
[[nodiscard]] Region region_to_write(const Grid& grid, const std::optional<Region>& asked);

/// Throws if the region has more cells than a `what` may.
void require_cells(Region region, std::int64_t most, std::string_view what);

/// Throws if the value is out of range. 0 means the format's default.
void check_pixels_per_cell(int pixels);

/// Visits a region in reading order, in pieces of at most `most_cells`.
template <class Visit>
void for_each_piece(Region region, std::int32_t most_cells, const Visit& visit) {
  const std::int32_t columns = std::min(region.width, most_cells);
  const std::int32_t rows = most_cells / columns;
  for (std::int32_t y = 0; y < region.height; y += rows) {
    for (std::int32_t x = 0; x < region.width; x += columns) {
      visit(Region{region.x + x, region.y + y, std::min(columns, region.width - x),
                   std::min(rows, region.height - y)});
    }
  }
}

}  // namespace ecotone::detail::exporting
