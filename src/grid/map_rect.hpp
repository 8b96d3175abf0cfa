#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "ecotone/grid.hpp"
#include "grid/geometry.hpp"

namespace ecotone::detail::inline grid {

/// A rectangle clipped to the map, with no cell in it twice. It may cross a wrapping border.
class MapRect {
 public:
  /// The part of the map from one corner to the other, both included. It may be empty.
  MapRect(const Grid& grid, WideCell first, WideCell last);
  MapRect(const Grid& grid, Region region);
  /// The bounding box of the cells within a grid distance.
  MapRect(const Grid& grid, Cell centre, double radius);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// Its first cell is on the map. `index` and `cell` count row by row within this region.
  [[nodiscard]] Region region() const { return region_; }
  /// Whether it spans the whole width of a wrapping map.
  [[nodiscard]] bool wraps_x() const {
    return grid_.wraps_x() && region_.width == grid_.size().width;
  }
  [[nodiscard]] bool wraps_y() const {
    return grid_.wraps_y() && region_.height == grid_.size().height;
  }

  [[nodiscard]] std::optional<std::size_t> index(Cell cell) const;
  /// In wrapped coordinates.
  [[nodiscard]] Cell cell(std::size_t index) const { return *grid_.wrapped(region_.cell(index)); }

  /// Calls `visit(index)` for its cells that are nearer than `distance` to a cell of the map.
  template <class Visit>
  void for_each_nearer(Cell centre, double distance, Visit visit) const {
    const MapRect around(grid_, centre, distance);
    const auto size = [](Region region) { return std::int64_t{region.width} * region.height; };
    const MapRect& smaller = size(around.region_) < size(region_) ? around : *this;
    for (std::size_t i = 0; i < smaller.region_.area(); ++i) {
      const Cell other = smaller.cell(i);
      if (length_of(grid_.shape(), shortest_offset(grid_, centre, other)) >= distance) continue;
      if (const std::optional<std::size_t> at = index(other)) visit(*at);
    }
  }

  friend bool operator==(const MapRect&, const MapRect&) = default;

 private:
  Grid grid_;
  Region region_;
};

}  // namespace ecotone::detail::inline grid
