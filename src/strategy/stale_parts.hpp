#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ecotone/world_view.hpp"
#include "grid/chunk.hpp"
#include "grid/map_rect.hpp"

namespace ecotone::detail::strategy {

/// Follows a world, and knows which parts of a rect must be read again for one movement. Parts
/// count from the rect's first cell.
///
/// Finding what differs between two moments takes a look at every chunk. On a large map, reading a
/// few chunks is quicker, so the comparison waits until more are wanted.
class StaleParts {
 public:
  StaleParts(const Snapshot& world, const MapRect& rect) : world_(world), rect_(rect) {}

  [[nodiscard]] const Snapshot& world() const { return world_; }
  [[nodiscard]] bool empty() const { return !uncompared_since_ && stale_count_ == 0; }
  /// False if the snapshot is of another world, or another player's.
  [[nodiscard]] bool update(const Snapshot& world, const MovementInfo& movement);

  /// Calls `read(part)` for each that is within `radius` columns and rows of a cell, after which it
  /// counts as up to date.
  template <class Read>
  void take_near(Cell centre, std::int32_t radius, const MovementInfo& movement, Read read) {
    if (uncompared_since_ && worth_comparing(centre, radius)) compare(movement);
    for (Slice& slice : slices_) {
      const Region part = uncompared_since_ && !slice.just_read ? slice.whole() : slice.stale;
      if (part.width == 0 || !is_near(part, centre, radius)) continue;
      read(part);
      if (slice.stale.width != 0) --stale_count_;
      slice.stale = {};
      slice.just_read = uncompared_since_.has_value();
    }
  }

 private:
  struct Slice {
    ChunkSlice cells;
    Region stale{};
    /// It was read at the latest moment, and without a comparison.
    bool just_read = false;

    [[nodiscard]] Region whole() const {
      return {cells.window_x, cells.window_y, cells.width, cells.height};
    }
  };

  void add(Slice& slice, Region part);
  [[nodiscard]] bool worth_comparing(Cell centre, std::int32_t radius) const;
  void compare(const MovementInfo& movement);
  [[nodiscard]] bool is_near(Region part, Cell centre, std::int32_t radius) const;

  Snapshot world_;
  /// The moment of the last comparison, unless that is `world_`.
  std::optional<Snapshot> uncompared_since_;
  MapRect rect_;
  /// Empty until the first update.
  std::vector<Slice> slices_;
  std::size_t stale_count_ = 0;
};

}  // namespace ecotone::detail::strategy
