#include "strategy/stale_parts.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "state/access.hpp"
#include "state/fog.hpp"
#include "state/state.hpp"
#include "strategy/movement.hpp"

namespace ecotone::detail::strategy {
namespace {

/// Reading a chunk takes about as long as comparing this many.
constexpr std::size_t comparisons_per_read = 40;

/// Each call of `known_view` makes a new state, so those are compared by what they were made from.
bool same_moment(const Snapshot& before, const Snapshot& after) {
  const std::shared_ptr<const state::State> a = Access::state(before);
  const std::shared_ptr<const state::State> b = Access::state(after);
  if (!a->known || !b->known) return a == b;
  return a->known->player == b->known->player && a->known->truth == b->known->truth &&
         a->known->fog == b->known->fog;
}

}  // namespace

bool StaleParts::update(const Snapshot& world, const MovementInfo& movement) {
  if (same_moment(world_, world)) return true;
  if (!same_world(world_, world)) return false;
  if (slices_.empty()) {
    for (const ChunkSlice& cells : slices_of(rect_.grid(), rect_.region())) {
      slices_.push_back({cells});
    }
  }
  for (Slice& slice : slices_) {
    // The land may have gone back to how it was at the last comparison.
    if (std::exchange(slice.just_read, false)) add(slice, slice.whole());
  }
  if (!uncompared_since_) uncompared_since_ = world_;
  world_ = world;
  if (slices_.size() < comparisons_per_read) compare(movement);
  return true;
}

void StaleParts::add(Slice& slice, Region part) {
  if (slice.stale.width == 0) ++stale_count_;
  slice.stale = slice.stale.width == 0 ? part : box_around(slice.stale, part);
}

bool StaleParts::worth_comparing(Cell centre, std::int32_t radius) const {
  const auto reads = std::ranges::count_if(slices_, [&](const Slice& slice) {
    return slice.just_read || is_near(slice.whole(), centre, radius);
  });
  return static_cast<std::size_t>(reads) * comparisons_per_read > slices_.size();
}

void StaleParts::compare(const MovementInfo& movement) {
  const std::optional<std::vector<Region>> boxes =
      stale_steps(*uncompared_since_, world_, movement);
  uncompared_since_.reset();
  const auto chunk = [](Region box) { return chunk_of({box.x, box.y}); };
  for (Slice& slice : slices_) {
    if (std::exchange(slice.just_read, false)) continue;
    if (!boxes) {
      add(slice, slice.whole());
      continue;
    }
    const ChunkSlice& cells = slice.cells;
    const auto box = std::ranges::lower_bound(*boxes, cells.chunk, std::less<>(), chunk);
    if (box == boxes->end() || chunk(*box) != cells.chunk) continue;
    // The box, counted from the slice's first cell.
    const std::int32_t x = box->x - cells.chunk.origin().x - cells.chunk_x;
    const std::int32_t y = box->y - cells.chunk.origin().y - cells.chunk_y;
    const Region part{cells.window_x + std::max(x, 0), cells.window_y + std::max(y, 0),
                      std::min(x + box->width, cells.width) - std::max(x, 0),
                      std::min(y + box->height, cells.height) - std::max(y, 0)};
    if (part.width > 0 && part.height > 0) add(slice, part);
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
