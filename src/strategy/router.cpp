#include "strategy/router.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/fail.hpp"
#include "grid/geometry.hpp"
#include "strategy/trace_back.hpp"

namespace ecotone::detail::strategy {
namespace {

/// On larger maps, landmarks would take too much memory.
constexpr NodeIndex most_nodes_with_landmarks = 5'000'000;
/// Further from the goal, a flood is the quicker way to find the nearest cell.
constexpr int most_rings = 32;
/// How far past a search's nodes their steps, and the lines of a smooth path, read the graph.
constexpr std::int32_t read_margin = 3;

/// `Grid::distance`, for a caller that has set the float mode.
double cells_apart(const Grid& grid, Cell a, Cell b) {
  return length_of(grid.shape(), shortest_offset(grid, a, b));
}

}  // namespace

void Router::refresh(NodeIndex centre, std::int32_t radius) {
  if (!graph_.stale()) return;
  half_refreshed_ = true;
  const LandChange change = graph_.refresh(centre, radius + read_margin);
  if (change.barriers) islands_.reset();
  if (change.saving > 0) work_since_landmark_ = 0;
  landmarks_.invalidate(graph_, change);
  if (!landmarks_.complete()) subgoals_.reset();
  half_refreshed_ = false;
}

/// Nothing is known of the stale land, not even its least cost. But a path to the goal takes its
/// last `radius` steps over land that has been reread, which gives an estimate that always holds.
bool Router::search_nearby(NodeIndex centre, const SearchEnds& ends, const SearchOptions& options) {
  const StepGraph::Position middle = graph_.position(centre);
  const std::int64_t apart = graph_.steps_apart(ends.starts.front(), middle);
  for (auto radius = static_cast<std::int32_t>(2 * apart + 4);
       graph_.stale() && 16 * std::int64_t{radius} * radius < graph_.size(); radius *= 3) {
    refresh(centre, radius);
    if (!graph_.stale()) break;
    const StepGraph::Occupation occupation(graph_, options.occupied);
    if (!ends.goals.empty() && !graph_.open(centre)) {
      search_.flood({});
      return true;
    }
    const PathCost most = ends.goals.empty() ? 0 : radius * graph_.least_step();
    bool escaped = false;
    search_.run(ends, [&](NodeIndex node) {
      if (graph_.steps_apart(node, middle) <= radius) {
        return std::min(graph_.least_cost(node, middle), most);
      }
      escaped |= search_.cost(node) <= ends.max_cost - most;
      return no_path;
    });
    if (!escaped) return true;
  }
  refresh_all();
  return false;
}

NodeIndex Router::node(Cell cell) const {
  if (const std::optional<NodeIndex> found = graph_.node(cell)) return *found;
  fail(ErrorKind::argument, "the cell {},{} is outside the region that is searched", cell.x,
       cell.y);
}

std::vector<NodeIndex> Router::nodes(std::span<const Cell> cells) const {
  std::vector<NodeIndex> found;
  found.reserve(cells.size());
  for (const Cell cell : cells) found.push_back(node(cell));
  return found;
}

const Islands& Router::islands() {
  if (!islands_) islands_.emplace(graph_);
  return *islands_;
}

bool Router::wants_landmark() const {
  return !landmarks_.complete() && graph_.size() <= most_nodes_with_landmarks;
}

void Router::add_landmark() {
  landmarks_.add(graph_, islands(), search_);
  work_since_landmark_ = 0;
  if (!landmarks_.complete() || !SubgoalGraph::suits(graph_)) return;
  if (!subgoals_.emplace(graph_, landmarks_).usable()) subgoals_.reset();
}

void Router::prepare() {
  refresh_all();
  islands();
  while (wants_landmark()) add_landmark();
}

std::optional<Path> Router::path(Cell from, Cell to, const SearchOptions& options) {
  const NodeIndex start = node(from);
  const NodeIndex goal = node(to);
  if (start == goal) {
    refresh(start, 0);
    return Path{{graph_.cell(start)}};
  }
  SearchEnds ends{
      .starts = {&start, 1}, .goals = {&goal, 1}, .max_cost = as_path_cost(options.max_cost)};
  if (search_nearby(goal, ends, options)) {
    const StepGraph::Occupation occupation(graph_, options.occupied);
    return path_found(graph_, search_, start, goal);
  }
  if (!graph_.open(goal)) return std::nullopt;
  // Add a landmark whenever searches have done as much work as adding one takes. Renewing one
  // that is nearly as good as new can wait longer.
  const std::size_t patience = landmarks_.nearly_fresh(graph_) ? 16 : 1;
  if (wants_landmark() &&
      work_since_landmark_ > patience * static_cast<std::size_t>(graph_.size())) {
    add_landmark();
  }

  while (!islands_ || islands_->may_join(graph_, start, goal)) {
    if (subgoals_ && options.occupied.empty() && graph_.open(start)) {
      return subgoals_->path(start, goal, ends.max_cost);
    }
    // Try a limited search first: a short path is quicker to find than the islands.
    ends.work_limit = islands_ ? SIZE_MAX : graph_.size() / 16;
    {
      const StepGraph::Occupation occupation(graph_, options.occupied);
      if (!graph_.open(goal)) break;
      if (search_path(ends)) return path_found(graph_, search_, start, goal);
    }
    islands();
  }
  return std::nullopt;
}

bool Router::search_path(const SearchEnds& ends) {
  const NodeIndex goal = ends.goals.front();
  const auto distance_bound = [this, target = graph_.position(goal)](NodeIndex node) {
    return graph_.least_cost(node, target);
  };
  const auto run = [&](const SearchEnds& limits, auto estimate) {
    const bool finished = search_.run(limits, estimate);
    work_since_landmark_ += search_.work();
    return finished;
  };
  if (landmarks_.empty()) return run(ends, distance_bound);
  if (graph_.uniform()) {
    const Landmarks::Row row = landmarks_.goal_row(goal);
    return run(ends, [&](NodeIndex node) {
      return std::max(distance_bound(node), landmarks_.least_cost_both_ways(node, row));
    });
  }
  const auto run_towards = [&](const SearchEnds& limits, const Landmarks::Row& row) {
    return run(limits, [&](NodeIndex node) {
      return std::max(distance_bound(node), landmarks_.least_cost(node, row));
    });
  };
  // Most paths lie far from a new road, so first look among those that cannot have used it.
  SearchEnds unchanged = ends;
  unchanged.max_cost = std::min(
      ends.max_cost, landmarks_.least_cost_by_cheaper_steps(ends.starts.front(), goal) - 1);
  if (!run_towards(unchanged, landmarks_.row_as_measured(goal))) return false;
  if (search_.cost(goal) != no_path || unchanged.max_cost == ends.max_cost) return true;
  return run_towards(ends, landmarks_.goal_row(goal));
}

std::vector<ReachedCell> Router::nearest_in_rings(Cell from, Cell to,
                                                  const SearchOptions& options) {
  const Grid& grid = rect().grid();
  const NodeIndex start = node(from);
  std::vector<ReachedCell> found;
  for (int radius = 1; radius <= most_rings && found.empty(); ++radius) {
    std::vector<Cell> ring = grid.ring(to, radius);
    if (const std::optional<NodeIndex> centre = graph_.node(to)) {
      refresh(*centre, radius);
    } else {
      refresh_all();
    }
    {
      const StepGraph::Occupation occupation(graph_, options.occupied);
      std::erase_if(ring, [&](Cell cell) {
        const std::optional<NodeIndex> at = graph_.node(cell);
        return !at || (*at != start && !graph_.open(*at));
      });
    }
    const auto apart = [&](Cell cell) { return cells_apart(grid, cell, to); };
    std::ranges::stable_sort(ring, {}, apart);
    for (const Cell cell : ring) {
      if (!found.empty() && apart(cell) > apart(found.front().cell)) break;
      if (const std::optional<Path> way = path(from, cell, options)) {
        found.push_back({cell, way->cost});
      } else if (!islands_ || islands_->may_join(graph_, start, node(cell))) {
        // That search has been a flood already, and the next may be one too.
        return {};
      }
    }
  }
  return found;
}

std::vector<Cell> Router::nearest_cells(Cell from, Cell to, const SearchOptions& options) {
  std::vector<ReachedCell> nearest;
  if (rect().grid().wrapped(to)) nearest = nearest_in_rings(from, to, options);
  if (nearest.empty()) {
    flood(from, options.max_cost, options);
    double least = std::numeric_limits<double>::infinity();
    for (const NodeIndex reached : search_.reached()) {
      const Cell cell = graph_.cell(reached);
      const double apart = cells_apart(rect().grid(), cell, to);
      if (apart > least) continue;
      if (apart < least) nearest.clear();
      least = apart;
      nearest.push_back({cell, as_number(search_.cost(reached))});
    }
  }
  std::ranges::sort(nearest, {},
                    [](const ReachedCell& a) { return std::tuple(a.cost, a.cell.y, a.cell.x); });
  std::vector<Cell> cells(nearest.size());
  std::ranges::transform(nearest, cells.begin(), &ReachedCell::cell);
  return cells;
}

std::vector<TurnStep> Router::turn_path(const Path& some_path, std::span<const Cell> goals,
                                        const TurnRules& rules, const SearchOptions& options,
                                        std::optional<PathCost> least_step) {
  refresh_all();
  const std::vector<NodeIndex> path_nodes = nodes(some_path.cells);
  const std::vector<NodeIndex> goal_nodes = nodes(goals);
  TurnEnds ends{.start = path_nodes.front(),
                .goals = goal_nodes,
                .max_cost = options.max_cost,
                .some_path = path_nodes,
                .least_step = least_step.value_or(graph_.least_step())};
  // Landmarks know nothing of the paths that leave a window.
  std::vector<Landmarks::Row> rows;
  if (!least_step && !landmarks_.empty()) {
    for (const NodeIndex goal : goal_nodes) rows.push_back(landmarks_.goal_row(goal));
    ends.least_cost = [&](NodeIndex at, std::size_t goal) {
      return landmarks_.least_cost(at, rows[goal]);
    };
  }
  const StepGraph::Occupation occupation(graph_, options.occupied);
  turn_search_.run(graph_, rules, ends);
  work_since_landmark_ += turn_search_.work();
  return turn_search_.path(graph_);
}

std::vector<TurnStep> Router::turn_reach(Cell from, int turns, const TurnRules& rules,
                                         const SearchOptions& options) {
  const NodeIndex start = node(from);
  refresh_all();
  const StepGraph::Occupation occupation(graph_, options.occupied);
  turn_search_.run(graph_, rules,
                   {.start = start, .last_turn = turns, .max_cost = options.max_cost});
  return turn_search_.reached(graph_);
}

void Router::flood(Cell from, double budget, const SearchOptions& options) {
  const NodeIndex start = node(from);
  const SearchEnds ends{.starts = {&start, 1},
                        .max_cost = as_path_cost(std::min(budget, options.max_cost))};
  if (search_nearby(start, ends, options)) return;
  const StepGraph::Occupation occupation(graph_, options.occupied);
  search_.flood(ends);
}

std::vector<ReachedCell> Router::reached_cells() const {
  std::vector<ReachedCell> cells;
  cells.reserve(search_.reached().size());
  for (const NodeIndex reached : search_.reached()) {
    cells.push_back({graph_.cell(reached), as_number(search_.cost(reached))});
  }
  std::ranges::sort(cells, {}, [](const ReachedCell& a) { return std::pair(a.cell.y, a.cell.x); });
  return cells;
}

Flows Router::flows(std::span<const Cell> goals, const SearchOptions& options) {
  const std::vector<NodeIndex> starts = nodes(goals);
  refresh_all();
  const StepGraph::Occupation occupation(graph_, options.occupied);
  flood_towards(starts, as_path_cost(options.max_cost));
  Flows flows = flows_of(graph_, search_.costs(), starts);
  flows.made = graph_.log().mark();
  return flows;
}

std::optional<Flows> Router::repair(const Flows& kept, std::span<const Cell> goals,
                                    const SearchOptions& options) {
  refresh_all();
  const auto changed = graph_.log().since(kept.made);
  if (!changed) return std::nullopt;
  const StepGraph::Occupation occupation(graph_, options.occupied);
  std::optional<Flows> flows =
      repaired(graph_, search_, kept, *changed, nodes(goals), as_path_cost(options.max_cost));
  if (flows) flows->made = graph_.log().mark();
  return flows;
}

void Router::lead_to_nearest(Flows& flows, std::span<const Cell> goals,
                             const SearchOptions& options) {
  const StepGraph::Occupation occupation(graph_, options.occupied);
  strategy::lead_to_nearest(graph_, search_, nodes(goals), as_path_cost(options.max_cost), flows);
}

void Router::flood_towards(std::span<const NodeIndex> goals, PathCost max_cost) {
  search_.flood({.starts = goals, .max_cost = max_cost, .backward = true});
}

Router::Exit Router::nearest_exit() const {
  Exit exit;
  for (const NodeIndex reached : search_.reached()) {
    const Sides sides = graph_.exits(reached);
    if (sides.none()) continue;
    exit.sides |= sides;
    exit.least_cost = std::min(exit.least_cost, search_.cost(reached));
  }
  return exit;
}

/// A path that leaves the rect must go from the start to a border, and later from a border to the
/// goal. If either part is impossible, or together they cost too much, no such path is cheaper.
Sides Router::cheaper_exits(Cell from, Cell to, const std::optional<Path>& found,
                            const SearchOptions& options, PathCost least_step) {
  const NodeIndex start = node(from);
  const NodeIndex goal = node(to);
  refresh_all();
  const StepGraph::Occupation occupation(graph_, options.occupied);
  if (start == goal || !graph_.open(goal)) return {};
  const PathCost most = found ? as_path_cost(found->cost) - 1 : as_path_cost(options.max_cost);
  search_.run({.starts = {&start, 1}, .max_cost = most},
              [&, target = graph_.position(goal)](NodeIndex node) {
                return graph_.least_cost(node, target, least_step);
              });
  const Exit out = nearest_exit();
  if (out.sides.none()) return {};
  flood_towards({&goal, 1}, most - out.least_cost);
  const Exit back = nearest_exit();
  return back.sides.none() ? Sides() : out.sides | back.sides;
}

void Router::mark_inexact(Flows& flows, const SearchOptions& options) {
  const Exit back = nearest_exit();
  if (back.sides.none()) return;
  const StepGraph::Occupation occupation(graph_, options.occupied);
  std::vector<NodeIndex> border;
  flows.inexact.resize(flows.costs.size());
  for (NodeIndex at = 0; at < graph_.size(); ++at) {
    if (graph_.borders(at).none()) continue;
    if (graph_.open(at)) {
      border.push_back(at);
    } else {
      // No path leads through a blocked cell, but a unit that stands on one may step out.
      flows.inexact[at] = back.least_cost < flows.costs[at];
    }
  }
  flood_towards(border, as_path_cost(options.max_cost) - back.least_cost);
  for (const NodeIndex at : search_.reached()) {
    if (search_.cost(at) + back.least_cost < flows.costs[at]) flows.inexact[at] = true;
  }
}

}  // namespace ecotone::detail::strategy
