// Finds where roads cross rivers.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <map>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "base/float_mode.hpp"
#include "ecotone/edges.hpp"
#include "ecotone/rivers.hpp"
#include "grid/chunk.hpp"
#include "grid/clip.hpp"
#include "surface/drawn_region.hpp"

namespace ecotone {
namespace detail::surface {
namespace {

/// The longest bridge over a river that a road meets at a shallow angle, in widths of the river.
constexpr double longest_slant = 2;

std::pair<std::int32_t, std::int32_t> row_and_column(Cell cell) { return {cell.y, cell.x}; }

/// With its cells row by row.
Edge in_row_order(Edge edge) {
  return row_and_column(edge.a) < row_and_column(edge.b) ? edge : Edge{edge.b, edge.a};
}

std::array<std::int32_t, 4> edge_order(Edge edge) {
  edge = in_row_order(edge);
  return {edge.a.y, edge.a.x, edge.b.y, edge.b.x};
}

/// The rivers of both sorts near some roads.
class RiverCrossings {
 public:
  /// `cells` has all cells of the roads.
  RiverCrossings(const Snapshot& world, Region cells) : grid_(world.grid()) {
    const Recipe recipe = world.recipe();
    for (const EdgeInfo& kind : recipe.edges()) {
      if (kind.shape != EdgeShape::border || (kind.look != EdgeLook::river && !kind.drainage))
        continue;
      for (const EdgeLine& line : trace_edges(world, kind.name, cells)) add_widths(line);
    }
    reaches_ = trace_rivers(world, with_margin(grid_, cells, 1));
  }

  void add_bridges(Edge road, std::size_t kind, std::vector<Bridge>& bridges) const {
    const Point from = grid_.position(road.a);
    const Point to = grid_.position(road.b);
    const Point way{to.x - from.x, to.y - from.y};
    const double length = std::sqrt(way.x * way.x + way.y * way.y);
    const Point along{way.x / length, way.y / length};

    std::vector<Span> spans = surface_spans(road, along, length);
    if (const double width = edge_river_width(road); width > 0)
      spans.emplace_back(length * (1 - width) / 2, length * (1 + width) / 2);
    std::ranges::sort(spans);
    for (std::size_t i = 0; i < spans.size();) {
      auto [start, end] = spans[i];
      // One bridge serves rivers that overlap, as they do where they join.
      for (++i; i < spans.size() && spans[i].first <= end; ++i)
        end = std::max(end, spans[i].second);
      const double middle = std::clamp((start + end) / 2, 0.0, length);
      bridges.push_back({{from.x + along.x * middle, from.y + along.y * middle},
                         along,
                         static_cast<float>(end - start),
                         road,
                         kind});
    }
  }

 private:
  /// The distances of a river's banks along a road, from its first cell.
  using Span = std::pair<double, double>;

  void add_widths(const EdgeLine& line) {
    for (std::size_t i = 0; i < line.edges.size(); ++i) {
      float& width = widths_[edge_order(line.edges[i])];
      width = std::max(width, (line.widths[i] + line.widths[(i + 1) % line.widths.size()]) / 2);
    }
  }

  /// 0 if there is none. A diagonal step meets any river at the corner that it passes.
  [[nodiscard]] float edge_river_width(Edge road) const {
    const auto between = [&](Cell a, Cell b) {
      const auto found = widths_.find(edge_order({a, b}));
      return found == widths_.end() ? 0 : found->second;
    };
    const auto [a, b] = road;
    if (grid_.shape() != GridShape::square || a.x == b.x || a.y == b.y) return between(a, b);
    return std::max({between(a, {a.x, b.y}), between(a, {b.x, a.y}), between(b, {a.x, b.y}),
                     between(b, {b.x, a.y})});
  }

  [[nodiscard]] std::vector<Span> surface_spans(Edge road, Point along, double length) const {
    const Point from = grid_.position(road.a);
    // Along the road, and to its side.
    const auto seen_from_road = [&](const RiverPoint& point) {
      const Point away{point.position.x - from.x, point.position.y - from.y};
      return Point{away.x * along.x + away.y * along.y, away.y * along.x - away.x * along.y};
    };
    std::vector<Span> spans;
    for_each_reach_near(road, [&](const RiverReach& reach) {
      for (std::size_t i = 1; i < reach.points.size(); ++i) {
        const Point p = seen_from_road(reach.points[i - 1]);
        const Point q = seen_from_road(reach.points[i]);
        if ((p.y < 0) == (q.y < 0)) continue;
        const double slope = (q.x - p.x) / (q.y - p.y);
        const double at = p.x - slope * p.y;
        const double half =
            reach.points[i].width / 2 * std::min(std::sqrt(1 + slope * slope), longest_slant);
        if (at >= 0 && at < length) spans.emplace_back(at - half, at + half);
      }
    });
    return spans;
  }

  template <class Visit>
  void for_each_reach_near(Edge road, Visit visit) const {
    const Region near_road =
        with_margin(grid_,
                    {std::min(road.a.x, road.b.x), road.a.y, road.a.x == road.b.x ? 1 : 2,
                     road.a.y == road.b.y ? 1 : 2},
                    1);
    for (std::int32_t row = 0; row < near_road.height; ++row) {
      auto reach = std::ranges::lower_bound(
          reaches_, row_and_column({near_road.x, near_road.y + row}), {},
          [](const RiverReach& each) { return row_and_column(each.cell); });
      for (; reach != reaches_.end() && reach->cell.y == near_road.y + row &&
             near_road.contains(reach->cell);
           ++reach)
        visit(*reach);
    }
  }

  Grid grid_;
  /// Of edge rivers, at the middle of each edge.
  std::map<std::array<std::int32_t, 4>, float> widths_;
  /// Row by row.
  std::vector<RiverReach> reaches_;
};

/// The smallest region that has all cells of some edges.
Region bounds_of_edges(std::span<const Edge> edges) {
  Cell low = edges.front().a;
  Cell high = low;
  for (const Edge edge : edges) {
    low = {std::min({low.x, edge.a.x, edge.b.x}), std::min({low.y, edge.a.y, edge.b.y})};
    high = {std::max({high.x, edge.a.x, edge.b.x}), std::max({high.y, edge.a.y, edge.b.y})};
  }
  return {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
}

void add_bridges_of_kind(const Snapshot& world, std::size_t kind, Region region,
                         std::vector<Bridge>& bridges) {
  std::vector<Edge> roads;
  for (const EdgeLine& line : trace_edges(world, world.recipe().edges()[kind].name, region))
    std::ranges::transform(line.edges, std::back_inserter(roads), in_row_order);
  // Rivers are read only where there are roads, a chunk at a time.

  std::ranges::sort(roads, {}, [&](Edge road) {
    return std::tuple(chunk_of(road.a).y, chunk_of(road.a).x, edge_order(road));
  });
  for (auto first = roads.begin(); first != roads.end();) {
    const auto end = std::find_if(
        first, roads.end(), [&](Edge road) { return chunk_of(road.a) != chunk_of(first->a); });
    const RiverCrossings rivers(world, bounds_of_edges({first, end}));
    for (; first != end; ++first) rivers.add_bridges(*first, kind, bridges);
  }
}

}  // namespace
}  // namespace detail::surface

std::vector<Bridge> find_bridges(const WorldView& world, Region region) {
  const detail::StandardFloats floats;
  const Snapshot now = world.snapshot();
  const Recipe recipe = now.recipe();
  region = detail::surface::drawn_region(recipe.grid(), region);
  std::vector<Bridge> bridges;
  for (std::size_t kind = 0; kind < recipe.edges().size(); ++kind) {
    const EdgeInfo& info = recipe.edges()[kind];
    if (info.shape == EdgeShape::link && info.look == EdgeLook::road)
      detail::surface::add_bridges_of_kind(now, kind, region, bridges);
  }
  return bridges;
}

}  // namespace ecotone
