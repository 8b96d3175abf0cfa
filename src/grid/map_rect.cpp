#include "grid/map_rect.hpp"

#include "grid/clip.hpp"

namespace ecotone::detail::inline grid {
namespace {

/// Starts on the map, and holds no column or row twice.
CellSpan on_map(CellSpan span, std::int32_t size, bool wraps) {
  if (!wraps) return clip_span(span, size);
  if (span.count() >= size) return map_span(size);
  const std::int64_t first = floor_mod(span.first, size);
  return {first, first + span.count()};
}

WideCell moved(Cell cell, double by) {
  const auto steps = static_cast<std::int64_t>(std::clamp(by, -0x1p33, 0x1p33));
  return {cell.x + steps, cell.y + steps};
}

}  // namespace

MapRect::MapRect(const Grid& grid, WideCell first, WideCell last) : grid_(grid) {
  const CellSpan x = on_map({first.x, last.x + 1}, grid.size().width, grid.wraps_x());
  const CellSpan y = on_map({first.y, last.y + 1}, grid.size().height, grid.wraps_y());
  if (x.count() == 0 || y.count() == 0) return;
  region_ = {static_cast<std::int32_t>(x.first), static_cast<std::int32_t>(y.first),
             static_cast<std::int32_t>(std::min<std::int64_t>(x.count(), INT32_MAX)),
             static_cast<std::int32_t>(std::min<std::int64_t>(y.count(), INT32_MAX))};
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
