#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include "strategy/path_search.hpp"

namespace ecotone::detail::strategy {

/// Of the cheapest paths, takes one near the straight line.
///
/// `list(at, after, cost, offer)` is given a node of that path, the next one (or the same, at the
/// goal) and the cost up to it. In the order of directions, it calls `offer(before, cost)` for each
/// node that may come before, with the cost that it would have. `confirm(before, cost)` settles it.
template <class List, class Confirm>
[[nodiscard]] Path trace_back(const StepGraph& graph, NodeIndex from, NodeIndex to, PathCost cost,
                              List list, Confirm confirm) {
  struct Choice {
    NodeIndex node;
    PathCost cost;
    std::int64_t aside;
  };
  const StepGraph::Position goal = graph.position(to);
  const StepGraph::Position line = graph.between(goal, graph.position(from));
  Path path{{}, as_number(cost)};
  path.cells.reserve(static_cast<std::size_t>(graph.steps_apart(from, goal) * 3 / 2 + 1));
  path.cells.push_back(graph.cell(to));
  std::array<Choice, 8> choices{};
  for (NodeIndex at = to, after = to; at != from;) {
    std::size_t count = 0;
    list(at, after, cost, [&](NodeIndex before, PathCost its_cost) {
      choices[count++] = {before, its_cost, graph.distance_from_line(before, goal, line)};
    });
    const auto best = [&] {
      return std::min_element(choices.data(), choices.data() + count,
                              [](const Choice& a, const Choice& b) { return a.aside < b.aside; });
    };
    Choice* choice = best();
    // One of them must be right, so the last needs no test.
    for (std::size_t left = count; left > 1 && !confirm(choice->node, choice->cost); --left) {
      choice->aside = std::numeric_limits<std::int64_t>::max();
      choice = best();
    }
    after = std::exchange(at, choice->node);
    cost = choice->cost;
    path.cells.push_back(graph.cell(at));
  }
  std::ranges::reverse(path.cells);
  return path;
}

/// `does_cost(node, cost)` says whether a node is on one of those paths, with that cost up to it.
template <class DoesCost>
[[nodiscard]] Path trace_back(const StepGraph& graph, NodeIndex from, NodeIndex to, PathCost cost,
                              DoesCost does_cost) {
  const auto list = [&](NodeIndex at, NodeIndex /*after*/, PathCost here, auto offer) {
    graph.for_each_step_into(at, [&](NodeIndex before, PathCost step) {
      if (does_cost(before, here - step)) offer(before, here - step);
    });
  };
  return trace_back(graph, from, to, cost, list, [](NodeIndex, PathCost) { return true; });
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
