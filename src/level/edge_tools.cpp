#include <algorithm>
#include <set>
#include <tuple>

#include "influence/footprint.hpp"
#include "level/cells.hpp"
#include "level/tools.hpp"

namespace ecotone::detail::level {
namespace {

std::vector<Edge> each_once(std::vector<Edge> edges) {
  for (Edge& edge : edges) {
    if (row_order(edge.b, edge.a)) edge = {edge.b, edge.a};
  }
  std::ranges::sort(edges, {}, [](Edge e) { return std::tuple(e.a.y, e.a.x, e.b.y, e.b.x); });
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

/// The difference between the directions of two sides that meet.
int side_step(const Grid& grid) { return grid.shape() == GridShape::square ? 2 : 1; }

int direction_to(const Grid& grid, Cell from, Cell to) {
  int direction = 0;
  while (direction + 1 < grid.directions() && grid.neighbour(from, direction) != to) ++direction;
  return direction;
}

std::vector<Edge> road_along(const std::vector<Cell>& route) {
  std::vector<Edge> edges;
  for (std::size_t i = 1; i < route.size(); ++i) edges.push_back({route[i - 1], route[i]});
  return edges;
}

std::vector<Edge> edges_of_cells(const Grid& grid, const std::vector<Cell>& cells, int step) {
  std::vector<Edge> edges;
  for (const Cell cell : cells) {
    for (int direction = 0; direction < grid.directions(); direction += step) {
      if (const auto other = grid.neighbour(cell, direction)) edges.push_back({cell, *other});
    }
  }
  return edges;
}

/// The route with a corner cell in each diagonal step, so that each cell shares a side with the
/// next.
std::vector<Cell> side_by_side(const Grid& grid, const std::vector<Cell>& route) {
  std::vector<Cell> cells{route.front()};
  for (std::size_t i = 1; i < route.size(); ++i) {
    if (direction_to(grid, route[i - 1], route[i]) % side_step(grid) != 0)
      cells.push_back({route[i].x, route[i - 1].y});
    cells.push_back(route[i]);
  }
  return cells;
}

/// The sides on the left of a route join up without a gap, whichever way it turns.
std::vector<Edge> wall_beside(const Grid& grid, const std::vector<Cell>& route) {
  if (route.size() == 1) return edges_of_cells(grid, route, side_step(grid));
  const std::vector<Cell> cells = side_by_side(grid, route);
  const std::set<Cell, RowOrder> on_route(cells.begin(), cells.end());
  const bool closed = cells.front() == cells.back();
  const std::size_t last = cells.size() - 1;
  const int turn = grid.directions();
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < (closed ? last : cells.size()); ++i) {
    const auto towards = [&](std::size_t other) {
      return direction_to(grid, cells[i], cells[other]);
    };
    const int ahead = i < last ? towards(i + 1) : (towards(i - 1) + turn / 2) % turn;
    int side = (ahead + turn / 2) % turn;
    if (i > 0 || closed) side = towards(i > 0 ? i - 1 : last - 1);
    while ((side = (side + side_step(grid)) % turn) != ahead) {
      const std::optional<Cell> other = grid.neighbour(cells[i], side);
      if (other && !on_route.contains(*other)) edges.push_back({cells[i], *other});
    }
  }
  return edges;
}

}  // namespace

std::vector<Edge> mirror_edges(const Recipe& recipe, const std::vector<Edge>& edges) {
  std::vector<Edge> copies;
  for (const Edge edge : edges) {
    const std::vector<Cell> a = recipe.symmetric_cells(edge.a);
    const std::vector<Cell> b = recipe.symmetric_cells(edge.b);
    for (std::size_t part = 0; part < std::min(a.size(), b.size()); ++part)
      copies.push_back({a[part], b[part]});
  }
  return each_once(std::move(copies));
}

std::vector<Event> plan_edges(const Recipe& recipe, const ToolStroke& stroke) {
  const Grid& grid = recipe.grid();
  const bool is_road = stroke.tool == LevelTool::road;
  std::vector<Edge> edges;
  if (stroke.erase) {
    edges = edges_of_cells(grid, cover_of(recipe, stroke).cells, is_road ? 1 : side_step(grid));
  } else {
    const std::vector<Cell> route = influence::route_cells(grid, stroke.along);
    edges = is_road ? road_along(route) : wall_beside(grid, route);
  }
  edges = stroke.mirror ? mirror_edges(recipe, edges) : each_once(std::move(edges));
  std::vector<Event> events;
  if (stroke.erase) {
    append_in_parts(events, ClearEdges{.kind = stroke.kind, .mode = ClearMode::reset},
                    &ClearEdges::between, edges);
  } else {
    append_in_parts(events, LayEdges{.kind = stroke.kind}, &LayEdges::between, edges);
  }
  return events;
}

}  // namespace ecotone::detail::level
