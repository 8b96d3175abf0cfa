#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "ecotone/grid.hpp"

namespace ecotone::detail::inline grid {

/// Consecutive columns or rows.
struct CellSpan {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t count() const { return std::max<std::int64_t>(end - first, 0); }
};

/// All those of a map of this width or height. An infinite map's size is 0.
inline CellSpan map_span(std::int32_t size) {
  using Coordinate = std::numeric_limits<std::int32_t>;
  if (size > 0) return {0, size};
  return {Coordinate::min(), std::int64_t{Coordinate::max()} + 1};
}

inline CellSpan clip_span(CellSpan span, std::int32_t size) {
  const CellSpan map = map_span(size);
  return {std::max(span.first, map.first), std::min(span.end, map.end)};
}

/// A box without what lies past an open border, or past the last `Cell`. `right` and `bottom` are
/// exclusive.
inline Region cells_on_map(const Grid& grid, std::int64_t left, std::int64_t top,
                           std::int64_t right, std::int64_t bottom) {
  const CellSpan x = clip_span({left, right}, grid.wraps_x() ? 0 : grid.size().width);
  const CellSpan y = clip_span({top, bottom}, grid.wraps_y() ? 0 : grid.size().height);
  return {static_cast<std::int32_t>(x.first), static_cast<std::int32_t>(y.first),
          static_cast<std::int32_t>(x.count()), static_cast<std::int32_t>(y.count())};
}

/// The region grown by `margin` on each side, and clipped in the same way.
inline Region with_margin(const Grid& grid, Region region, int margin) {
  const std::int64_t x = region.x;
  const std::int64_t y = region.y;
  return cells_on_map(grid, x - margin, y - margin, x + region.width + margin,
                      y + region.height + margin);
}

}  // namespace ecotone::detail::inline grid
