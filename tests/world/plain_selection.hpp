#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "ecotone/event.hpp"

/// The cells and edges that events select, written plainly from the manual.
namespace ecotone::test {

inline std::vector<Cell> plain_route(const Grid& grid, const std::vector<Cell>& waypoints) {
  std::vector<Cell> route{waypoints.front()};
  for (const Cell waypoint : waypoints) {
    for (const Cell cell : grid.line(route.back(), waypoint)) {
      if (cell != route.back()) route.push_back(cell);
    }
  }
  return route;
}

/// To the nearest copy of `to`. Rounding its square makes equal distances compare equal.
inline double straight_distance(const Grid& grid, Cell from, Cell to) {
  const Point a = grid.position(from);
  const Point b = grid.position(to);
  double x = std::abs(a.x - b.x);
  double y = std::abs(a.y - b.y);
  if (grid.wraps_x()) x = std::min(x, grid.size().width * grid.spacing().x - x);
  if (grid.wraps_y()) y = std::min(y, grid.size().height * grid.spacing().y - y);
  return std::sqrt(std::round(x * x + y * y));
}

struct Brushed {
  Cell cell;
  double distance;
  /// How much of the route lies before the nearest origin, from 0 to 1.
  double share;
};

std::vector<Brushed> plain_brush(const Grid& grid, const auto& event) {
  const std::vector<Cell> origins =
      event.along ? plain_route(grid, *event.along) : event.cells.value_or(std::vector{event.at});
  // By cell, for each origin in reach: the brush's distance, the straight one, and the way so far.
  std::map<std::pair<int, int>, std::vector<std::tuple<double, double, double>>> reached;
  double travelled = 0;
  for (std::size_t i = 0; i < origins.size(); ++i) {
    if (i > 0 && event.along) travelled += grid.distance(origins[i - 1], origins[i]);
    for (const Cell cell : grid.range(origins[i], 1.5 * event.radius)) {
      const double straight = straight_distance(grid, origins[i], cell);
      const double distance =
          event.brush == Brush::round ? straight : grid.distance(origins[i], cell);
      if (distance <= event.radius)
        reached[{cell.x, cell.y}].emplace_back(distance, straight, travelled);
    }
  }
  std::vector<Brushed> cells;
  cells.reserve(reached.size());
  for (const auto& [cell, candidates] : reached) {
    const auto [distance, straight, way] = std::ranges::min(candidates);
    cells.push_back({{cell.first, cell.second}, distance, travelled > 0 ? way / travelled : 0});
  }
  return cells;
}

std::vector<Edge> plain_edges(const Grid& grid, EdgeShape shape, const auto& event) {
  std::vector<Edge> edges = event.between;
  for (const Cell cell : event.around) {
    for (const Cell next : grid.neighbours(cell)) {
      if (std::ranges::count(event.around, next) == 0) edges.push_back({cell, next});
    }
  }
  if (event.along.empty()) return edges;
  const std::vector<Cell> route = plain_route(grid, event.along);
  for (std::size_t i = 1; i < route.size(); ++i) {
    const Cell a = route[i - 1];
    const Cell b = route[i];
    if (shape == EdgeShape::link || grid.distance(a, b) == 1) {
      edges.push_back({a, b});
    } else {
      const Cell corner = a.y < b.y ? Cell{b.x, a.y} : Cell{a.x, b.y};
      edges.insert(edges.end(), {{a, corner}, {corner, b}});
    }
  }
  return edges;
}

}  // namespace ecotone::test
