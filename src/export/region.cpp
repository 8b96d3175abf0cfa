#include "export/region.hpp"

#include "base/fail.hpp"
#include "ecotone/export.hpp"
#include "grid/checks.hpp"

namespace ecotone::detail::exporting {

Region region_to_write(const Grid& grid, const std::optional<Region>& asked) {
  if (!asked) {
    if (!grid.finite()) fail(ErrorKind::argument, "an infinite world needs a region to write");
    return grid.bounds();
  }
  if (checked_area(grid, *asked) == 0) {
    fail(ErrorKind::argument, "the region {},{},{}x{} is empty", asked->x, asked->y, asked->width,
         asked->height);
  }
  return *asked;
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
