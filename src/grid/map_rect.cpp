#include "grid/map_rect.hpp"

#include <limits>

namespace ecotone::detail::inline grid {
namespace {

using Coordinate = std::numeric_limits<std::int32_t>;

struct Extent {
  std::int32_t first = 0;
  std::int32_t count = 0;
};

Extent on_map(std::int64_t first, std::int64_t last, std::int32_t size, bool wraps) {
  if (wraps && last - first + 1 >= size) return {0, size};
  if (!wraps) {
    first = std::max<std::int64_t>(first, size > 0 ? 0 : Coordinate::min());
    last = std::min<std::int64_t>(last, size > 0 ? size - 1 : Coordinate::max());
  }
  if (last < first) return {};
  return {static_cast<std::int32_t>(wraps ? (first % size + size) % size : first),
          static_cast<std::int32_t>(std::min<std::int64_t>(last - first + 1, Coordinate::max()))};
}

WideCell moved(Cell cell, double by) {
  const auto steps = static_cast<std::int64_t>(std::clamp(by, -0x1p33, 0x1p33));
  return {cell.x + steps, cell.y + steps};
}

}  // namespace

MapRect::MapRect(const Grid& grid, WideCell first, WideCell last) : grid_(grid) {
  const Extent columns = on_map(first.x, last.x, grid.size().width, grid.wraps_x());
  const Extent rows = on_map(first.y, last.y, grid.size().height, grid.wraps_y());
  if (columns.count > 0 && rows.count > 0) {
    region_ = {columns.first, rows.first, columns.count, rows.count};
  }
}

MapRect::MapRect(const Grid& grid, Region region)
    : MapRect(grid, WideCell{region.x, region.y},
              WideCell{std::int64_t{region.x} + region.width - 1,
                       std::int64_t{region.y} + region.height - 1}) {}

MapRect::MapRect(const Grid& grid, Cell centre, double radius)
    : MapRect(grid, moved(centre, -radius), moved(centre, radius)) {}

std::optional<std::size_t> MapRect::index(Cell cell) const {
  std::optional<Cell> at = grid_.wrapped(cell);
  if (!at) return std::nullopt;
  if (grid_.wraps_x() && at->x < region_.x) at->x += grid_.size().width;
  if (grid_.wraps_y() && at->y < region_.y) at->y += grid_.size().height;
  if (!region_.contains(*at)) return std::nullopt;
  return region_.index(*at);
}

}  // namespace ecotone::detail::inline grid
