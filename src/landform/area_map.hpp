#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "landform/map_graph.hpp"

/// What the algorithms on areas share. Their graphs are numbered by row.
namespace ecotone::detail::landform {

/// Straight lines between the centres of a finite map's cells, in whole numbers so that ties are
/// exact. They go the shorter way round a wrap.
class CellPositions {
 public:
  /// In half cells along a row of pointy hexes or a column of flat ones; otherwise in cells.
  struct Offset {
    std::int32_t x = 0;
    std::int32_t y = 0;
  };

  explicit CellPositions(const Grid& grid);

  [[nodiscard]] Offset at(CellIndex cell) const { return positions_[cell]; }
  [[nodiscard]] Offset between(CellIndex from, CellIndex to) const {
    return {shorter(at(to).x - at(from).x, period_.x), shorter(at(to).y - at(from).y, period_.y)};
  }
  /// In cells.
  [[nodiscard]] double squared_length(double x, double y) const {
    return squared_unit_.x * x * x + squared_unit_.y * y * y;
  }
  [[nodiscard]] double squared_distance(CellIndex from, CellIndex to) const {
    const Offset offset = between(from, to);
    return squared_length(offset.x, offset.y);
  }
  [[nodiscard]] double distance(CellIndex from, CellIndex to) const {
    return std::sqrt(squared_distance(from, to));
  }

  /// The one of these cells that is nearest to their mean. There must be some.
  [[nodiscard]] CellIndex middle_of(const MapGraph& map, std::span<const CellIndex> cells) const;

 private:
  /// Where the cells begin along an axis that wraps: after the widest gap between them.
  [[nodiscard]] std::int32_t start_of(std::span<const CellIndex> cells,
                                      std::int32_t Offset::* axis) const;
  /// A period of 0 means no wrap.
  static std::int32_t shorter(std::int32_t way, std::int32_t period) {
    return 2 * way > period ? way - period : (2 * way < -period ? way + period : way);
  }

  std::vector<Offset> positions_;
  Offset period_{};
  Point squared_unit_{1, 1};
};

inline constexpr std::int32_t no_area = -1;

/// Each cell's area, numbered from 0.
struct AreaMap {
  std::vector<std::int32_t> of_cell;
  std::vector<std::int32_t> sizes{};
};

/// The connected areas of equal values, in the order of their first cells. A cell that is out of
/// play has `no_area`.
[[nodiscard]] AreaMap find_areas(const MapGraph& map, std::span<const float> values);

/// For each cell, the source that is nearest in a straight line, give or take a third of a
/// cell; -1 if there are none.
[[nodiscard]] std::vector<CellIndex> nearest_sources(const MapGraph& map,
                                                     const CellPositions& positions,
                                                     std::vector<CellIndex> sources);

/// For each area, its cell that is furthest from its border and from the map's.
[[nodiscard]] std::vector<CellIndex> area_centres(const MapGraph& map,
                                                  const CellPositions& positions,
                                                  const AreaMap& areas);

}  // namespace ecotone::detail::landform
