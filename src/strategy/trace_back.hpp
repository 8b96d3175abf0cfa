#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

#include "strategy/path_search.hpp"

namespace ecotone::detail::strategy {

/// Of the cheapest paths, takes one near the straight line. `costs_so(node, cost)` is asked of a node
/// with a step onto one of those paths, and says whether the way there from the start costs that.
template <class CostsSo>
[[nodiscard]] Path trace_back(const StepGraph& graph, NodeIndex from, NodeIndex to, PathCost cost,
                              CostsSo costs_so) {
  const StepGraph::Position goal = graph.position(to);
  const StepGraph::Position line = graph.between(goal, graph.position(from));
  Path path{{}, as_number(cost)};
  path.cells.reserve(static_cast<std::size_t>(graph.steps_apart(from, goal) * 3 / 2 + 1));
  path.cells.push_back(graph.cell(to));
  for (NodeIndex at = to; at != from;) {
    const PathCost here = cost;
    NodeIndex best = at;
    std::int64_t least_aside = std::numeric_limits<std::int64_t>::max();
    graph.for_each_step_into(at, [&](NodeIndex before, PathCost step) {
      if (step > here || !costs_so(before, here - step)) return;
      const std::int64_t aside = graph.distance_from_line(before, goal, line);
      if (aside >= least_aside) return;
      least_aside = aside;
      best = before;
      cost = here - step;
    });
    at = best;
    path.cells.push_back(graph.cell(at));
  }
  std::ranges::reverse(path.cells);
  return path;
}

/// The search has the exact cost of every node on any cheapest path, whatever its estimate. So the
/// choice among those paths depends only on the land, and not on what is cached.
[[nodiscard]] inline std::optional<Path> path_found(const StepGraph& graph,
                                                    const PathSearch& search, NodeIndex from,
                                                    NodeIndex to) {
  if (search.cost(to) == no_path) return std::nullopt;
  return trace_back(graph, from, to, search.cost(to),
[&](NodeIndex node, PathCost cost) { return search.cost(node) == cost; });
}

}  // namespace ecotone::detail::strategy
