#include "strategy/router.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/fail.hpp"
#include "grid/geometry.hpp"
#include "strategy/substitute_goals.hpp"

namespace ecotone::detail::strategy {
namespace {

/// On larger maps, landmarks would take too much memory.
constexpr NodeIndex most_nodes_with_landmarks = 5'000'000;
/// Further from the goal, a flood is the quicker way to find the nearest cell.
constexpr int most_rings = 32;

PathCost as_path_cost(double cost) {
  return static_cast<PathCost>(std::min(cost * path_cost_unit, static_cast<double>(no_path >> 1)));
}

double as_number(PathCost cost) { return static_cast<double>(cost) / path_cost_unit; }

/// `Grid::distance`, for a caller that has set the float mode.
double cells_apart(const Grid& grid, Cell a, Cell b) {
  return length_of(grid.shape(), shortest_offset(grid, a, b));
}

}  // namespace

bool Router::update(const Snapshot& world) {
  const std::optional<LandChange> change = graph_.update(world);
  if (!change) return false;
  if (change->barriers) islands_.reset();
  if (change->saving > 0) work_since_landmark_ = 0;
  landmarks_.invalidate(graph_, *change);
  return true;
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

void Router::prepare() {
  islands();
  while (wants_landmark()) landmarks_.add(graph_, islands(), search_);
}

std::optional<Path> Router::path(Cell from, Cell to, const SearchOptions& options) {
  const NodeIndex start = node(from);
  const NodeIndex goal = node(to);
  if (start == goal) return Path{{graph_.cell(start)}};
  if (!graph_.open(goal)) return std::nullopt;
  // Add a landmark whenever searches have done as much work as adding one takes. Renewing one
  // that is nearly as good as new can wait longer.
  const std::size_t patience = landmarks_.nearly_fresh(graph_) ? 16 : 1;
  if (wants_landmark() &&
      work_since_landmark_ > patience * static_cast<std::size_t>(graph_.size())) {
    landmarks_.add(graph_, islands(), search_);
    work_since_landmark_ = 0;
  }

  SearchEnds ends{.starts = {&start, 1}, .goal = goal, .max_cost = as_path_cost(options.max_cost)};
  while (!islands_ || islands_->may_join(graph_, start, goal)) {
    // Try a limited search first: a short path is quicker to find than the islands.
    ends.work_limit = islands_ ? SIZE_MAX : graph_.size() / 16;
    {
      const StepGraph::Occupation occupation(graph_, options.occupied);
      if (!graph_.open(goal)) break;
      if (search_path(ends)) {
        if (search_.cost(goal) == no_path) break;
        return trace_back(start, goal);
      }
    }
    islands();
  }
  return std::nullopt;
}

bool Router::search_path(const SearchEnds& ends) {
  const auto steps = [this](NodeIndex node, auto visit) { graph_.for_each_step_from(node, visit); };
  const auto distance_bound = [this, goal = graph_.position(*ends.goal)](NodeIndex node) {
    return graph_.least_cost(node, goal);
  };
  const auto run = [&](const SearchEnds& limits, auto estimate) {
    const bool finished = search_.run(limits, steps, estimate);
    work_since_landmark_ += search_.work();
    return finished;
  };
  if (landmarks_.empty()) return run(ends, distance_bound);
  const auto run_towards = [&](const SearchEnds& limits, const Landmarks::Row& row) {
    return run(limits, [&](NodeIndex node) {
      return std::max(distance_bound(node), landmarks_.least_cost(node, row));
    });
  };
  // Most paths lie far from a new road, so first look among those that cannot have used it.
  SearchEnds unchanged = ends;
  unchanged.max_cost = std::min(
      ends.max_cost, landmarks_.least_cost_by_cheaper_steps(ends.starts.front(), *ends.goal) - 1);
  if (!run_towards(unchanged, landmarks_.row_as_measured(*ends.goal))) return false;
  if (search_.cost(*ends.goal) != no_path || unchanged.max_cost == ends.max_cost) return true;
  return run_towards(ends, landmarks_.goal_row(*ends.goal));
}

/// The search has the exact cost of every node on any cheapest path, whatever its heuristic. So the
/// choice among those paths depends only on the land, and not on the landmarks.
Path Router::trace_back(NodeIndex from, NodeIndex to) const {
  const StepGraph::Position goal = graph_.position(to);
  const StepGraph::Position line = graph_.between(goal, graph_.position(from));
  Path path{{graph_.cell(to)}, as_number(search_.cost(to))};
  for (NodeIndex at = to; at != from;) {
    NodeIndex best = at;
    std::int64_t least_aside = std::numeric_limits<std::int64_t>::max();
    graph_.for_each_step_into(at, [&](NodeIndex before, PathCost step) {
      if (search_.cost(before) + step != search_.cost(at)) return;
      const std::int64_t aside = graph_.distance_from_line(before, goal, line);
      if (aside >= least_aside) return;
      least_aside = aside;
      best = before;
    });
    at = best;
    path.cells.push_back(graph_.cell(at));
  }
  std::ranges::reverse(path.cells);
  return path;
}

std::vector<ReachedCell> Router::nearest_in_rings(Cell from, Cell to,
                                                  const SearchOptions& options) {
  const Grid& grid = rect().grid();
  const NodeIndex start = node(from);
  std::vector<ReachedCell> found;
  for (int radius = 1; radius <= most_rings && found.empty(); ++radius) {
    std::vector<Cell> ring = grid.ring(to, radius);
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
  const StepGraph::Occupation occupation(graph_, options.occupied);
  turn_search_.run(graph_, rules,
                   {.start = start, .last_turn = turns, .max_cost = options.max_cost});
  return turn_search_.reached(graph_);
}

void Router::flood(Cell from, double budget, const SearchOptions& options) {
  const NodeIndex start = node(from);
  const StepGraph::Occupation occupation(graph_, options.occupied);
  search_.flood(graph_, {.starts = {&start, 1},
                         .max_cost = as_path_cost(std::min(budget, options.max_cost))});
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

template <class Visit>
void Router::for_each_best_step(NodeIndex from, Visit visit) const {
  graph_.for_each_step_from(from, [&](NodeIndex next, PathCost step) {
    if (search_.cost(next) + step == search_.cost(from)) visit(next);
  });
}

/// For each node that can reach a goal, the goal of one of its cheapest paths.
std::vector<NodeIndex> Router::goals_reached() const {
  std::vector<NodeIndex> goals(graph_.size());
  std::vector<NodeIndex> trail;
  for (NodeIndex at : search_.reached()) {
    if (!graph_.index(at)) continue;
    while (goals[at] == 0 && search_.cost(at) != 0) {
      trail.push_back(at);
      for_each_best_step(trail.back(), [&](NodeIndex next) { at = next; });
    }
    if (goals[at] == 0) goals[at] = at;
    for (const NodeIndex passed : trail) goals[passed] = goals[at];
    trail.clear();
  }
  return goals;
}

Flows Router::flows(std::span<const Cell> goals, const SearchOptions& options) {
  const std::vector<NodeIndex> starts = nodes(goals);
  const StepGraph::Occupation occupation(graph_, options.occupied);
  flood_towards(starts, as_path_cost(options.max_cost));

  const std::size_t area = rect().region().area();
  Flows flows{rect(), std::vector(area, std::numeric_limits<double>::infinity()),
              std::vector(area, -1), std::vector<FlowSteps>(area)};
  record_flows(flows, {});
  return flows;
}

void Router::lead_to_nearest(Flows& flows, std::span<const Cell> goals,
                             const SearchOptions& options) {
  const StepGraph::Occupation occupation(graph_, options.occupied);
  const SubstituteGoals substitutes = substitute_goals(graph_, nodes(goals));
  const auto steps = [&](NodeIndex to, auto visit) {
    graph_.for_each_step_into(to, [&](NodeIndex from, PathCost cost) {
      if (substitutes.groups[from] == substitutes.groups[to]) visit(from, cost);
    });
  };
  search_.run({.starts = substitutes.goals, .max_cost = as_path_cost(options.max_cost)}, steps,
              [](NodeIndex) { return PathCost{0}; });
  record_flows(flows, substitutes.groups);
}

void Router::record_flows(Flows& flows, std::span<const std::int32_t> groups) const {
  const std::vector<NodeIndex> ends = goals_reached();
  for (const NodeIndex at : search_.reached()) {
    const std::optional<std::size_t> index = graph_.index(at);
    if (!index) continue;
    flows.costs[*index] = as_number(search_.cost(at));
    // Among equally cheap steps, take the one that ends closest to the goal.
    const StepGraph::Position goal = graph_.position(ends[at]);
    std::int64_t nearest = std::numeric_limits<std::int64_t>::max();
    FlowSteps& steps = flows.steps[*index];
    for (int direction = 0; direction < graph_.directions(); ++direction) {
      const PathCost step = graph_.step_cost(at, direction);
      if (step == 0) continue;
      const NodeIndex next = graph_.neighbour(at, direction);
      if (!groups.empty() && groups[next] != groups[at]) continue;
      const PathCost drop = search_.cost(at) - search_.cost(next);
      add_direction(steps.possible, direction);
      if (drop >= step / 3) add_direction(steps.downhill, direction);
      if (drop != step) continue;
      add_direction(steps.best, direction);
      const std::int64_t left = graph_.squared_length(graph_.between(graph_.position(next), goal));
      if (left >= nearest) continue;
      nearest = left;
      flows.next[*index] = static_cast<std::int32_t>(*graph_.index(next));
    }
  }
}

void Router::flood_towards(std::span<const NodeIndex> goals, PathCost max_cost) {
  search_.run(
      {.starts = goals, .max_cost = max_cost},
      [this](NodeIndex node, auto visit) { graph_.for_each_step_into(node, visit); },
      [](NodeIndex) { return PathCost{0}; });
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
  const StepGraph::Occupation occupation(graph_, options.occupied);
  if (start == goal || !graph_.open(goal)) return {};
  const PathCost most = found ? as_path_cost(found->cost) - 1 : as_path_cost(options.max_cost);
  search_.run(
      {.starts = {&start, 1}, .max_cost = most},
      [this](NodeIndex node, auto visit) { graph_.for_each_step_from(node, visit); },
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
    } else if (const std::optional<std::size_t> index = graph_.index(at)) {
      // No path leads through a blocked cell, but a unit that stands on one may step out.
      flows.inexact[*index] = as_number(back.least_cost) < flows.costs[*index];
    }
  }
  flood_towards(border, as_path_cost(options.max_cost) - back.least_cost);
  for (const NodeIndex at : search_.reached()) {
    const std::optional<std::size_t> index = graph_.index(at);
    if (index && as_number(search_.cost(at) + back.least_cost) < flows.costs[*index])
      flows.inexact[*index] = true;
  }
}

}  // namespace ecotone::detail::strategy
