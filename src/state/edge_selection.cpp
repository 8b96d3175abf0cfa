#include "state/edge_selection.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "grid/row_order.hpp"
#include "grid/steps.hpp"
#include "influence/footprint.hpp"

namespace ecotone::detail::state {
namespace {

/// The directions from one cell to the other in which an edge of this shape can lie.
std::uint8_t edge_directions(const Grid& grid, EdgeShape shape, Cell from, Cell to) {
  const std::uint8_t all = directions_between(grid, from, to);
  return shape == EdgeShape::link ? all : all & side_directions(grid.shape());
}

std::vector<Edge> edges_along(const Grid& grid, EdgeShape shape, std::span<const Cell> waypoints) {
  const std::vector<Cell> route = influence::route_cells(grid, waypoints);
  if (route.size() < 2)
    fail(ErrorKind::argument, "a route of edges needs at least two different cells");
  std::vector<Edge> edges;
  edges.reserve(route.size());
  for (std::size_t i = 1; i < route.size(); ++i) {
    // Ordered, so that a route and its reverse go the same way round a corner.
    const auto [first, second] = std::minmax(route[i - 1], route[i], row_order);
    if (edge_directions(grid, shape, first, second) != 0) {
      edges.push_back({first, second});
    } else {
      const Cell corner{second.x, first.y};
      edges.push_back({first, corner});
      edges.push_back({corner, second});
    }
  }
  return edges;
}

std::vector<Edge> edges_around(const Grid& grid, std::span<const Cell> cells) {
  std::vector<Cell> inside(cells.begin(), cells.end());
  std::ranges::sort(inside, row_order);
  std::vector<Edge> edges;
  for (const Cell cell : inside) {
    for (const Cell next : grid.neighbours(cell)) {
      if (!std::ranges::binary_search(inside, next, row_order)) edges.push_back({cell, next});
    }
  }
  return edges;
}

}  // namespace

std::vector<Edge> select_edges(const Grid& grid, const EdgeInfo& kind, std::span<const Cell> along,
                               std::span<const Edge> between, std::span<const Cell> around) {
  if (!along.empty()) return edges_along(grid, kind.shape, along);
  if (!around.empty()) {
    if (kind.shape == EdgeShape::border) return edges_around(grid, around);
    fail(ErrorKind::argument,
         "'{}' is a link, which joins centres, so it cannot go 'around' cells; use 'along'",
         kind.name);
  }
  for (const auto [a, b] : between) {
    if (edge_directions(grid, kind.shape, a, b) != 0) continue;
    if (directions_between(grid, a, b) == 0) {
      fail(ErrorKind::argument, "the cells {},{} and {},{} are not neighbours", a.x, a.y, b.x, b.y);
    }
    fail(ErrorKind::argument,
         "the cells {},{} and {},{} are not neighbours for '{}': it is a border, and they share "
         "only a corner",
         a.x, a.y, b.x, b.y, kind.name);
  }
  return {between.begin(), between.end()};
}

std::map<Chunk, std::vector<EdgeEnd>> ends_of(const Grid& grid, EdgeShape shape,
                                              std::span<const Edge> edges) {
  std::map<Chunk, std::vector<EdgeEnd>> ends;
  for (const auto [a, b] : edges) {
    ends[chunk_of(a)].push_back({a, edge_directions(grid, shape, a, b)});
    ends[chunk_of(b)].push_back({b, edge_directions(grid, shape, b, a)});
  }
  return ends;
}

}  // namespace ecotone::detail::state
