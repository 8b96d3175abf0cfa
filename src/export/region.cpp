#include "export/region.hpp"

#include <limits>

#include "base/fail.hpp"
#include "ecotone/export.hpp"
#include "ecotone/limits.hpp"

namespace ecotone::detail::exporting {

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

void check_pixels_per_cell(int pixels) {
  if (pixels >= 0 && pixels <= limits::pixels_per_cell) return;
  fail(pixels < 0 ? ErrorKind::argument : ErrorKind::limit,
       "pixels per cell must be from 1 to {}, not {}", limits::pixels_per_cell, pixels);
}

}  // namespace ecotone::detail::exporting
