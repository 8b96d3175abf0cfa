#pragma once

#include <span>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/paths.hpp"
#include "ecotone/world_view.hpp"

/// Paths and flow fields for units that move freely between cells. `docs/real-time.md` gives the
/// rules.
namespace ecotone {

struct SmoothPath {
  /// The corners of the path, with both ends. They are not wrapped: over a seam they run on past
  /// the border, so the last may be the goal's place in another copy of the map.
  std::vector<Point> points{};
  /// Never more than the cost of the cell path.
  double cost = 0;
  /// As `PathResult::exact`.
  bool exact = true;

  friend bool operator==(const SmoothPath&, const SmoothPath&) = default;
};

/// The path that `finder` finds between the cells of two points, straightened wherever that crosses
/// no barrier and costs no more. It has no points if there is no path.
[[nodiscard]] SmoothPath smooth_path(Pathfinder& finder, const WorldView& world, Point from,
                                     Point to, const SearchOptions& options = {});

/// A unit that moves at most this far along each `flow_direction` crosses no barrier, and arrives.
inline constexpr double longest_flow_step = 0.25;

/// The direction in which to move from a point, of length 1. In a goal's cell it points at the
/// centre, and shrinks to zero there. Zero where there is no path, and outside the field.
[[nodiscard]] Point flow_direction(const FlowField& field, Point at);
[[nodiscard]] std::vector<Point> flow_directions(const FlowField& field,
                                                 std::span<const Point> points);

}  // namespace ecotone
