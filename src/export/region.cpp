#include "export/region.hpp"

#include <limits>

#include "base/fail.hpp"
#include "ecotone/export.hpp"
#include "ecotone/limits.hpp"

namespace ecotone::detail::exporting {
namespace {

/// Clips [low, end) to the map along one axis. Returns the first cell and the count.
std::pair<std::int32_t, std::int32_t> on_map(std::int64_t low, std::int64_t end, bool open,
                                             std::int32_t side) {
  using Limits = std::numeric_limits<std::int32_t>;
  low = std::max<std::int64_t>(low, open ? 0 : Limits::min());
  end = std::min(end, open ? side : std::int64_t{Limits::max()} + 1);
  return {static_cast<std::int32_t>(low), static_cast<std::int32_t>(end - low)};
}

}  // namespace

Region region_to_write(const Grid& grid, const std::optional<Region>& asked) {
  if (!asked) {
    if (!grid.finite()) fail(ErrorKind::argument, "an infinite world needs a region to write");
    return grid.bounds();
  }
  const Region region = *asked;
  const std::string name =
      fmt::format("the region {},{},{}x{}", region.x, region.y, region.width, region.height);
  if (region.width <= 0 || region.height <= 0) fail(ErrorKind::argument, "{} is empty", name);
  if (std::int64_t{region.width} * region.height > limits::map_cells) {
    fail(ErrorKind::limit, "{} has more than the limit of {} cells", name, limits::map_cells);
  }
  constexpr std::int32_t last = std::numeric_limits<std::int32_t>::max();
  if (region.x > last - (region.width - 1) || region.y > last - (region.height - 1)) {
    fail(ErrorKind::argument, "{} runs past the last cell, {}", name, last);
  }
  if (!grid.wrapped({region.x, region.y}) ||
      !grid.wrapped({region.x + (region.width - 1), region.y + (region.height - 1)})) {
    fail(ErrorKind::argument, "{} leaves the {}x{} map", name, grid.size().width,
         grid.size().height);
  }
  return region;
}

void require_cells(Region region, std::int64_t most, std::string_view what) {
  if (std::int64_t{region.width} * region.height <= most) return;
  fail(ErrorKind::limit, "a {} of {}x{} cells is past the limit of {}; choose a smaller region",
       what, region.width, region.height, most);
}

Region cells_on_map(const Grid& grid, std::int64_t left, std::int64_t top, std::int64_t right,
                    std::int64_t bottom) {
  const auto [x, width] = on_map(left, right, grid.finite() && !grid.wraps_x(), grid.size().width);
  const auto [y, height] =
      on_map(top, bottom, grid.finite() && !grid.wraps_y(), grid.size().height);
  return {x, y, width, height};
}

Region with_margin(const Grid& grid, Region region, int margin) {
  const std::int64_t x = region.x;
  const std::int64_t y = region.y;
  return cells_on_map(grid, x - margin, y - margin, x + region.width + margin,
                      y + region.height + margin);
}

void check_pixels_per_cell(int pixels) {
  if (pixels >= 0 && pixels <= limits::pixels_per_cell) return;
  fail(pixels < 0 ? ErrorKind::argument : ErrorKind::limit,
       "pixels per cell must be from 1 to {}, not {}", limits::pixels_per_cell, pixels);
}

}  // namespace ecotone::detail::exporting
