#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "grid/chunk.hpp"
#include "grid/map_rect.hpp"

namespace ecotone::detail::strategy {

/// The parts of a rect that must be read again, at most one in each chunk. They count from the
/// rect's first cell.
class StaleParts {
 public:
  explicit StaleParts(const MapRect& rect) : rect_(rect) {}

  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// Takes what `stale_steps` gives.
  void add(std::span<const Region> boxes);

  /// Calls `read(part)` for each part within `radius` columns and rows of a cell, and removes it.
  template <class Read>
  void take_near(Cell centre, std::int32_t radius, Read read) {
    for (Region& part : parts_) {
      if (part.width == 0 || !is_near(part, centre, radius)) continue;
      read(part);
      part = {};
      --count_;
    }
  }

 private:
  [[nodiscard]] bool is_near(Region part, Cell centre, std::int32_t radius) const;

  MapRect rect_;
  std::vector<ChunkSlice> slices_;
  /// For each slice; empty if it is up to date.
  std::vector<Region> parts_;
  std::size_t count_ = 0;
};

}  // namespace ecotone::detail::strategy
