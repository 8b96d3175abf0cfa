#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/float_mode.hpp"
#include "ecotone/steering.hpp"
#include "grid/steps.hpp"
#include "strategy/path_access.hpp"
#include "strategy/straight_line.hpp"

namespace ecotone {
namespace detail::strategy {
namespace {

/// Chooses which places along a cell path to join with straight lines. Every change is local and
/// raises no cost, so what one shortcut saves is never spent on another through a swamp.
class PathSmoother {
 public:
  struct Waypoint {
    /// An index into the places.
    std::size_t place = 0;
    /// Of the line that leads here.
    PathCost cost = 0;
    /// It could not be removed, and its neighbours have not changed since.
    bool needed = false;
  };

  /// `places` are the start, the centre of each cell, and the end. `costs` lead to each.
  PathSmoother(const StepGraph& graph, const CellOutline& outline,
               const std::vector<LineEnd>& places, const std::vector<PathCost>& costs)
      : graph_(graph), outline_(outline), places_(places) {
    waypoints_.reserve(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) waypoints_.push_back({i, costs[i]});
  }

  /// A pass follows the path about once, and there are a few for each doubling of its length.
  [[nodiscard]] std::vector<Waypoint> run() && {
    constexpr int rounds = 3;
    const auto most_passes = static_cast<int>(std::bit_width(places_.size())) + 4;
    for (int round = 0; round < rounds; ++round) {
      if (round > 0 && !slide_waypoints()) break;
      for (int pass = 0; pass < most_passes; ++pass) {
        if (!remove_waypoints()) break;
      }
    }
    return std::move(waypoints_);
  }

 private:
  [[nodiscard]] std::optional<PathCost> cost_between(std::size_t from, std::size_t to) const {
    return line_cost(graph_, outline_, places_[from], places_[to]);
  }
  [[nodiscard]] double distance(std::size_t from, std::size_t to) const {
    return outline_.real(places_[to].centre - places_[from].centre).length();
  }

  /// Removes at most every second waypoint, so that a long line grows by doubling.
  bool remove_waypoints() {
    // The two halves of a straight line may each have been rounded down.
    constexpr PathCost rounding = 2;
    std::size_t kept = 0;
    for (std::size_t i = 1; i < waypoints_.size(); ++i) {
      Waypoint next = waypoints_[i];
      if (!next.needed && i + 1 < waypoints_.size()) {
        const Waypoint& after = waypoints_[i + 1];
        const PathCost now = next.cost + after.cost;
        const std::optional<PathCost> direct = cost_between(waypoints_[kept].place, after.place);
        next.needed = true;
        if (direct && *direct <= now + rounding) {
          waypoints_[kept].needed = false;
          next = {after.place, std::min(*direct, now)};
          if (++i + 1 < waypoints_.size()) waypoints_[i + 1].needed = false;
        }
      }
      waypoints_[++kept] = next;
    }
    const bool removed = kept + 1 < waypoints_.size();
    waypoints_.resize(kept + 1);
    return removed;
  }

  /// Moves each waypoint along the cell path, in ever smaller strides, to the corner that it
  /// rounds.
  bool slide_waypoints() {
    bool moved = false;
    for (std::size_t i = 1; i + 1 < waypoints_.size(); ++i) {
      const std::size_t first = waypoints_[i - 1].place;
      const std::size_t last = waypoints_[i + 1].place;
      for (std::size_t stride = std::bit_floor(last - first - 1); stride > 0; stride /= 2) {
        const std::size_t at = waypoints_[i].place;
        moved |= (at > first + stride && move_waypoint(i, at - stride)) ||
                 (at + stride < last && move_waypoint(i, at + stride));
      }
    }
    return moved;
  }

  bool move_waypoint(std::size_t index, std::size_t place) {
    Waypoint& before = waypoints_[index - 1];
    Waypoint& moved = waypoints_[index];
    Waypoint& after = waypoints_[index + 1];
    const auto length_by = [&](std::size_t by) {
      return distance(before.place, by) + distance(by, after.place);
    };
    if (length_by(place) >= length_by(moved.place)) return false;
    const std::optional<PathCost> in = cost_between(before.place, place);
    const std::optional<PathCost> out = in ? cost_between(place, after.place) : std::nullopt;
    if (!in || !out || *in > moved.cost + after.cost - *out) return false;
    before.needed = false;
    moved = {place, *in};
    after = {after.place, *out};
    return true;
  }

  const StepGraph& graph_;
  const CellOutline& outline_;
  const std::vector<LineEnd>& places_;
  std::vector<Waypoint> waypoints_;
};

/// A point's `LineEnd::offset`. It is drawn a little towards the centre, off the cell's sides.
WholeVector offset_in_cell(const Grid& grid, const CellOutline& outline, Point at) {
  const Point centre = grid.position(grid.cell_at(at));
  constexpr auto scale = static_cast<double>(line_precision - 1);
  return {static_cast<std::int64_t>((at.x - centre.x) / outline.unit().x * scale),
          static_cast<std::int64_t>((at.y - centre.y) / outline.unit().y * scale)};
}

/// The direction and cost of the step between two nodes. On a map that wraps after two cells there
/// may be several, and the search took the cheapest.
std::pair<int, PathCost> step_between(const StepGraph& graph, NodeIndex from, NodeIndex to) {
  std::pair<int, PathCost> cheapest{0, no_path};
  for (int direction = 0; direction < direction_count(graph.rect().grid().shape()); ++direction) {
    if (graph.neighbour(from, direction) != to) continue;
    const PathCost cost = graph.step_cost(from, direction);
    if (cost != 0 && cost < cheapest.second) cheapest = {direction, cost};
  }
  return cheapest;
}

SmoothPath straightened(const StepGraph& graph, const Path& path, Point from, Point to) {
  const Grid& grid = graph.rect().grid();
  const CellOutline outline(grid.shape());
  const auto node_of = [&](Cell cell) { return graph.node(cell).value_or(0); };
  const NodeIndex start = node_of(path.cells.front());
  std::vector<LineEnd> places{{start, {}, offset_in_cell(grid, outline, from)}, {start}};
  std::vector<PathCost> costs(2);
  for (std::size_t i = 1; i < path.cells.size(); ++i) {
    const NodeIndex node = node_of(path.cells[i]);
    const auto [direction, cost] = step_between(graph, places.back().node, node);
    places.push_back({node, places.back().centre + outline.step(direction)});
    costs.push_back(cost);
  }

  const Point first = grid.position(grid.cell_at(from));
  const auto centre_of = [&](const LineEnd& place) {
    const RealVector away = outline.real(place.centre);
    return Point{first.x + away.x, first.y + away.y};
  };
  // A search for the nearest cell may end short of the goal.
  LineEnd last = places.back();
  Point end = centre_of(last);
  if (const Cell goal = grid.cell_at(to); grid.wrapped(goal) == path.cells.back()) {
    last.offset = offset_in_cell(grid, outline, to);
    const Point given = grid.position(goal);
    const RealVector lap{end.x - given.x, end.y - given.y};
    end = lap.length() < 0.5 ? to : Point{to.x + lap.x, to.y + lap.y};
  }
  places.push_back(last);
  costs.push_back(0);

  SmoothPath smooth;
  PathCost sum = 0;
  for (const auto& waypoint : PathSmoother(graph, outline, places, costs).run()) {
    smooth.points.push_back(centre_of(places[waypoint.place]));
    sum += waypoint.cost;
  }
  smooth.points.front() = from;
  smooth.points.back() = end;
  smooth.cost = std::min(static_cast<double>(sum) / path_cost_unit, path.cost);
  return smooth;
}

}  // namespace
}  // namespace detail::strategy

SmoothPath smooth_path(Pathfinder& finder, const WorldView& world, Point from, Point to,
                       const SearchOptions& options) {
  using namespace detail::strategy;
  const detail::StandardFloats floats;
  const Snapshot snapshot = world.snapshot();
  const Grid grid = snapshot.grid();
  const PathResult found = finder.path(snapshot, grid.cell_at(from), grid.cell_at(to), options);
  SmoothPath smooth;
  if (found) {
    StepGraph& graph = PathAccess::last_graph(finder);
    const StepGraph::Occupation occupation(graph, options.occupied);
    smooth = straightened(graph, *found, from, to);
  }
  smooth.exact = found.exact;
  return smooth;
}

}  // namespace ecotone
