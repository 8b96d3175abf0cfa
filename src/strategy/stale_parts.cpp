#include "strategy/stale_parts.hpp"

#include <algorithm>
#include <functional>

#include "strategy/movement.hpp"

namespace ecotone::detail::strategy {

void StaleParts::add(std::span<const Region> boxes) {
  if (boxes.empty()) return;
  if (slices_.empty()) slices_ = slices_of(rect_.grid(), rect_.region());
  parts_.resize(slices_.size());
  const auto chunk = [](Region box) { return chunk_of({box.x, box.y}); };
  for (std::size_t i = 0; i < slices_.size(); ++i) {
    const ChunkSlice& slice = slices_[i];
    const auto box = std::ranges::lower_bound(boxes, slice.chunk, std::less<>(), chunk);
    if (box == boxes.end() || chunk(*box) != slice.chunk) continue;
    // The box, counted from the slice's first cell.
    const std::int32_t x = box->x - slice.chunk.origin().x - slice.chunk_x;
    const std::int32_t y = box->y - slice.chunk.origin().y - slice.chunk_y;
    const Region part{slice.window_x + std::max(x, 0), slice.window_y + std::max(y, 0),
                      std::min(x + box->width, slice.width) - std::max(x, 0),
                      std::min(y + box->height, slice.height) - std::max(y, 0)};
    if (part.width <= 0 || part.height <= 0) continue;
    if (parts_[i].width == 0) ++count_;
    parts_[i] = parts_[i].width == 0 ? part : box_around(parts_[i], part);
  }
}

bool StaleParts::is_near(Region part, Cell centre, std::int32_t radius) const {
  const auto along = [&](std::int32_t first, std::int32_t length, std::int32_t at,
                         std::int32_t lap) {
    const auto meets = [&](std::int32_t image) {
      return image + radius >= first && image - radius < first + length;
    };
    return meets(at) || meets(at - lap) || meets(at + lap);
  };
  return along(part.x, part.width, centre.x, rect_.wraps_x() ? rect_.region().width : 0) &&
         along(part.y, part.height, centre.y, rect_.wraps_y() ? rect_.region().height : 0);
}

}  // namespace ecotone::detail::strategy
