#include "grid/clip.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace ecotone::detail::inline grid {
namespace {

/// Clips [low, end) to the map along one axis. Returns the first cell and the count.
std::pair<std::int32_t, std::int32_t> clip_axis(std::int64_t low, std::int64_t end, bool open,
                                                std::int32_t side) {
  using Limits = std::numeric_limits<std::int32_t>;
  low = std::max<std::int64_t>(low, open ? 0 : Limits::min());
  end = std::min(end, open ? side : std::int64_t{Limits::max()} + 1);
  return {static_cast<std::int32_t>(low),
          static_cast<std::int32_t>(std::max<std::int64_t>(end - low, 0))};
}

}  // namespace

Region cells_on_map(const Grid& grid, std::int64_t left, std::int64_t top, std::int64_t right,
                    std::int64_t bottom) {
  const auto [x, width] =
      clip_axis(left, right, grid.finite() && !grid.wraps_x(), grid.size().width);
  const auto [y, height] =
      clip_axis(top, bottom, grid.finite() && !grid.wraps_y(), grid.size().height);
  return {x, y, width, height};
}

Region with_margin(const Grid& grid, Region region, int margin) {
  const std::int64_t x = region.x;
  const std::int64_t y = region.y;
  return cells_on_map(grid, x - margin, y - margin, x + region.width + margin,
                      y + region.height + margin);
}

}  // namespace ecotone::detail::inline grid
