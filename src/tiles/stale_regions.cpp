#include "tiles/stale_regions.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "grid/clip.hpp"
#include "grid/geometry.hpp"

namespace ecotone::detail::tiles {
namespace {

/// Calls `visit` with each overlap of `within` and a span that repeats after `period`, or never
/// if that is 0.
void for_each_overlap(CellSpan span, std::int64_t period, CellSpan within, auto visit) {
  if (period > 0) {
    const std::int64_t end = within.first + 1 + floor_mod(span.end - within.first - 1, period);
    span = {end - span.count(), end};
  }
  for (; span.first < within.end; span = {span.first + period, span.end + period}) {
    const CellSpan overlap{std::max(span.first, within.first), std::min(span.end, within.end)};
    if (overlap.count() > 0) visit(overlap);
    if (period == 0) break;
  }
}

CellSpan grown_span(std::int64_t first, std::int64_t count, int margin) {
  return {first - margin, first + count + margin};
}

}  // namespace

void StaleRegions::add(Cell cell) {
  if (run_.contains(cell)) return;
  if (run_.width > 0 && cell.y == run_.y && std::int64_t{cell.x} - run_.x == run_.width) {
    ++run_.width;
  } else {
    add(std::exchange(run_, {cell.x, cell.y, 1, 1}));
  }
}

void StaleRegions::add(Region changed) {
  if (changed.area() == 0) return;
  const CellSpan columns = grown_span(changed.x, changed.width, reach_);
  const CellSpan rows = grown_span(changed.y, changed.height, reach_);
  const std::int32_t x_period = grid_.wraps_x() ? grid_.size().width : 0;
  const std::int32_t y_period = grid_.wraps_y() ? grid_.size().height : 0;
  for_each_overlap(rows, y_period, grown_span(area_.y, area_.height, 0), [&](CellSpan y) {
    for_each_overlap(columns, x_period, grown_span(area_.x, area_.width, 0), [&](CellSpan x) {
      regions_.push_back(cells_on_map(grid_, x.first, y.first, x.end, y.end));
    });
  });
}

std::vector<Region> StaleRegions::finish() {
  add(std::exchange(run_, {}));
  return std::move(regions_);
}

}  // namespace ecotone::detail::tiles
