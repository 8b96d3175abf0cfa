#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "landform/map_graph.hpp"

/// The algorithms behind `whole_map_functions`. Arrays hold a value for each cell, row by row.
namespace ecotone::detail::landform {

/// The indices of the values from lowest to highest. A stable sort, in linear time.
[[nodiscard]] CellArray<std::uint32_t> ascending_order(std::span<const float> values,
                                                       Executor& executor);

/// For each value, the share of the values that are lower.
[[nodiscard]] CellArray<float> ranks_of(std::span<const float> values, Executor& executor);

/// The heights of a whole map, and which of its cells are sea.
struct Relief {
  std::span<const float> height;
  std::span<const float> sea;

  [[nodiscard]] bool is_sea(std::size_t cell) const { return sea[cell] != 0; }
};

/// Empty while `lowest` is above `highest`.
struct HeightRange {
  float lowest = std::numeric_limits<float>::max();
  float highest = std::numeric_limits<float>::lowest();

  [[nodiscard]] bool empty() const { return lowest > highest; }
  void include(HeightRange other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }
};

struct ReliefRanges {
  HeightRange land;
  HeightRange sea;
};

[[nodiscard]] ReliefRanges ranges_of(const Relief& relief, Executor& executor);

/// Where water ends on a map with neither sea nor open border: the lowest cell, and its images that
/// are as low. On other maps there is none.
struct Sinks : PartList<CellIndex> {
  [[nodiscard]] bool has(CellIndex cell) const { return std::find(begin(), end(), cell) != end(); }
};

struct WaterSurface {
  /// The ground's height where it is dry. The sea is level with its highest cell, or with the
  /// lowest land if that is lower.
  CellArray<float> level;
  /// No water is lower. It is the level of the sea, or of the lake around the sink.
  float base = 0;
  Sinks sinks{};
};

/// Fills every hollow up to the lowest pass towards the sea or an open border.
[[nodiscard]] WaterSurface fill_depressions(const MapGraph& map, const Relief& relief);

/// The level never rises downstream.
struct Drainage : WaterSurface {
  /// An adjacent cell, or the cell itself at an outlet: in the sea, on a border that does not wrap,
  /// or at the lowest point of a map that has neither.
  CellArray<CellIndex> downstream;
  /// On flats and lakes, the cost of the way to an outlet; elsewhere 0.
  CellArray<std::int64_t> flat_costs{};
};

/// On squares, two diagonal flows may still cross.
[[nodiscard]] Drainage route_water(const MapGraph& map, const Relief& relief, std::uint64_t seed);
/// Redirects the flows that cross.
void undo_crossings(const MapGraph& map, Drainage& drainage);

struct ErosionSettings {
  float strength = 0;
  float softness = 0;
};

/// The heights after rivers have cut valleys and slopes have worn down. No cell rises, the sea
/// stays as it is, and no land sinks below the lowest land.
[[nodiscard]] CellArray<float> erode(const MapGraph& map, const Relief& relief,
                                     ErosionSettings settings, std::uint64_t seed);

struct RainSettings {
  /// Cells of flat land over which air loses about two thirds of the sea's moisture.
  float reach = 0;
  float shadow = 0;
};

/// Rain from 0 to 1, brought from the sea by the winds of each cell's latitude.
[[nodiscard]] CellArray<float> rainfall(const Grid& grid, Executor& executor, const Relief& relief,
                                        std::span<const float> latitude, RainSettings settings);

}  // namespace ecotone::detail::landform
