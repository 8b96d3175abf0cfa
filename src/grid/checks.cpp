#include "grid/checks.hpp"

#include <limits>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"

namespace ecotone::detail::inline grid {

Cell checked_cell(const Grid& grid, Cell cell) {
  if (const std::optional<Cell> on_map = grid.wrapped(cell)) return *on_map;
  fail(ErrorKind::argument, "the cell {},{} is off the {} x {} map", cell.x, cell.y,
       grid.size().width, grid.size().height);
}

std::size_t checked_area(const Grid& grid, Region region) {
  const auto refuse = [&](ErrorKind kind, const std::string& cause) {
    fail(kind, "the region {},{},{}x{} {}", region.x, region.y, region.width, region.height, cause);
  };
  if (region.width < 0 || region.height < 0) refuse(ErrorKind::argument, "has a negative size");
  if (std::int64_t{region.width} * region.height > limits::map_cells) {
    refuse(ErrorKind::limit, fmt::format("is past the limit of {} cells", limits::map_cells));
  }
  if (region.area() == 0) return 0;
  constexpr std::int32_t last = std::numeric_limits<std::int32_t>::max();
  if (region.x > last - (region.width - 1) || region.y > last - (region.height - 1)) {
    refuse(ErrorKind::argument, fmt::format("reaches past the last column or row, {}", last));
  }
  if (!grid.wrapped({region.x, region.y}) ||
      !grid.wrapped({region.x + (region.width - 1), region.y + (region.height - 1)})) {
    refuse(ErrorKind::argument,
           fmt::format("reaches off the {} x {} map", grid.size().width, grid.size().height));
  }
  return region.area();
}

void check_region(const Grid& grid, Region region, std::size_t size) {
  if (checked_area(grid, region) != size) {
    fail(ErrorKind::argument, "the array holds {} cells, but the region has {}", size,
         region.area());
  }
}

}  // namespace ecotone::detail::inline grid
