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
[[nodiscard]] std::vector<std::uint32_t> ascending_order(std::span<const float> values);

/// For each value, the share of the values that are lower.
[[nodiscard]] std::vector<float> ranks_of(std::span<const float> values);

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
};

enum class Part { land, sea };

inline HeightRange range_of(const Relief& relief, Part part) {
  HeightRange range;
  for (std::size_t cell = 0; cell < relief.height.size(); ++cell) {
    if (relief.is_sea(cell) != (part == Part::sea)) continue;
    range.lowest = std::min(range.lowest, relief.height[cell]);
    range.highest = std::max(range.highest, relief.height[cell]);
  }
  return range;
}

/// Where water ends on a map with neither sea nor open border: the lowest cell, and its images that
/// are as low. On other maps there is none.
struct Sinks : PartList<CellIndex> {
  [[nodiscard]] bool has(CellIndex cell) const { return std::find(begin(), end(), cell) != end(); }
};

struct WaterSurface {
  /// The ground's height where it is dry. The sea is level with its highest cell, or with the
  /// lowest land if that is lower.
  std::vector<float> level;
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
  std::vector<CellIndex> downstream;
  /// On flats and lakes, the cost of the way to an outlet; elsewhere 0.
  std::vector<std::int64_t> flat_costs{};
};

/// On squares, two diagonal flows may still cross.
[[nodiscard]] Drainage route_water(const MapGraph& map, const Relief& relief, std::uint64_t seed);
/// Redirects the flows that cross.
void undo_crossings(const MapGraph& map, Drainage& drainage);

/// The cells that drain to another, each after all those that drain to it.
[[nodiscard]] std::vector<CellIndex> upstream_first(const std::vector<CellIndex>& downstream);

/// Adds to each cell's amount the amounts of all cells upstream.
template <class Number>
void accumulate(const std::vector<CellIndex>& downstream, const std::vector<CellIndex>& order,
                std::vector<Number>& amounts) {
  for (const CellIndex cell : order) amounts[downstream[cell]] += amounts[cell];
}

struct ErosionSettings {
  float strength = 0;
  float softness = 0;
};

/// The heights after rivers have cut valleys and slopes have worn down. No cell rises, the sea
/// stays as it is, and no land sinks below the lowest land.
[[nodiscard]] std::vector<float> erode(const MapGraph& map, const Relief& relief,
                                       ErosionSettings settings, std::uint64_t seed);

struct RainSettings {
  /// Cells of flat land over which air loses about two thirds of the sea's moisture.
  float reach = 0;
  float shadow = 0;
};

/// Rain from 0 to 1, brought from the sea by the winds of each cell's latitude.
[[nodiscard]] std::vector<float> rainfall(const Grid& grid, Executor& executor,
                                          const Relief& relief, std::span<const float> latitude,
                                          RainSettings settings);

}  // namespace ecotone::detail::landform
