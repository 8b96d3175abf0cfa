#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone::detail::strategy {

/// Which cells and steps are open to a movement, in and round a region: all that decides the plan
/// of its navigation mesh. Cells are axial offsets from the region's first, and are not wrapped.
class WalkableCells {
 public:
  /// A mesh depends on the steps between the cells this many columns and rows outside its region.
  static constexpr int margin = 2;

  WalkableCells(const Snapshot& world, const MovementInfo& movement, Region region);

  [[nodiscard]] std::size_t size() const { return bits_.size(); }
  /// Where a cell lies in arrays of `size()`; nothing past the margin.
  [[nodiscard]] std::optional<std::size_t> index(Axial cell) const;
  [[nodiscard]] Axial cell(std::size_t index) const;
  /// Whether a cell is in the region. Those past an open border are, if the region reaches it.
  [[nodiscard]] bool in_region(Axial cell) const;

  [[nodiscard]] bool open(Axial cell) const { return has(cell, open_bit); }
  /// False from a blocked cell.
  [[nodiscard]] bool can_step(Axial from, int direction) const { return has(from, direction); }

  friend bool operator==(const WalkableCells&, const WalkableCells&) = default;

 private:
  static constexpr int open_bit = 8;

  [[nodiscard]] bool has(Axial cell, int bit) const {
    const std::optional<std::size_t> at = index(cell);
    return at && (bits_[*at] >> bit & 1) != 0;
  }

  Grid grid_;
  Region region_;
  Axial first_;
  /// With the margin, measured from the region's first cell.
  Region stored_;
  std::vector<std::uint16_t> bits_;
};

}  // namespace ecotone::detail::strategy
