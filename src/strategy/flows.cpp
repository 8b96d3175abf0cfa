#include "strategy/flows.hpp"

#include <bit>
#include <limits>
#include <utility>

#include "strategy/step_lists.hpp"
#include "strategy/substitute_goals.hpp"

namespace ecotone::detail::strategy {
namespace {

/// All of a node's `FlowSteps` but `next`.
template <class Lists>
FlowSteps steps_down(const Lists& lists, const PathCost* costs, NodeIndex node) {
  const auto others = lists.neighbours(node);
  const auto steps = lists.from(node);
  unsigned possible = 0, downhill = 0, best = 0;
  for (int i = Lists::directions - 1; i >= 0; --i) {
    const PathCost drop = costs[node] - costs[others[i]];
    possible = 2 * possible + (steps[i] != no_path);
    downhill = 2 * downhill + (drop >= static_cast<PathCost>(static_cast<std::uint64_t>(steps[i]) / 3));
    best = 2 * best + (drop == steps[i]);
  }
  return {static_cast<std::uint8_t>(possible), static_cast<std::uint8_t>(downhill & possible),
          static_cast<std::uint8_t>(best)};
}

std::uint8_t closest_step(const StepGraph& graph, NodeIndex node, unsigned best,
                          StepGraph::Position goal) {
  if ((best & (best - 1)) == 0) return static_cast<std::uint8_t>(best);
  const StepGraph::Position here = graph.position(node);
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (; best != 0; best &= best - 1) {
    const int direction = std::countr_zero(best);
    const StepGraph::Position left = graph.between(graph.moved(here, direction), goal);
    least = std::min(least, graph.squared_length(left) * 8 + direction);
  }
  return static_cast<std::uint8_t>(1U << (least & 7));
}

NodeIndex after_last_best_step(const StepGraph& graph, const Flows& flows, NodeIndex node) {
  const unsigned best = flows.steps[node].best;
  return best == 0 ? node : graph.neighbour(node, static_cast<int>(std::bit_width(best)) - 1);
}

void find_ends(const StepGraph& graph, std::span<const NodeIndex> nodes, Flows& flows) {
  // Node 0 is on the rim, and stands for an end that is not known.
  for (const NodeIndex node : nodes) flows.ends[node] = 0;
  std::vector<NodeIndex> trail;
  for (NodeIndex at : nodes) {
    for (; flows.ends[at] == 0 && flows.steps[at].best != 0;
         at = after_last_best_step(graph, flows, at)) {
      trail.push_back(at);
    }
    if (flows.ends[at] == 0) flows.ends[at] = at;
    for (const NodeIndex passed : trail) flows.ends[passed] = flows.ends[at];
    trail.clear();
  }
}

void choose_step(const StepGraph& graph, NodeIndex node, Flows& flows) {
  FlowSteps& steps = flows.steps[node];
  steps.next = closest_step(graph, node, steps.best, graph.position(flows.ends[node]));
}

/// Gives a node's end to all that lead through it and have another.
void pass_end_on(const StepGraph& graph, NodeIndex first, std::vector<NodeIndex>& waiting,
                 Flows& flows) {
  const NodeIndex end = flows.ends[first];
  for (waiting.assign(1, first); !waiting.empty();) {
    const NodeIndex node = waiting.back();
    waiting.pop_back();
    for (int direction = 0; direction < graph.directions(); ++direction) {
      const NodeIndex before = graph.neighbour(node, direction);
      if (flows.ends[before] == end || after_last_best_step(graph, flows, before) != node) continue;
      flows.ends[before] = end;
      choose_step(graph, before, flows);
      waiting.push_back(before);
    }
  }
}

template <class Lists>
[[gnu::flatten]] void record_all(const StepGraph& graph, Lists lists,
                                 std::span<const NodeIndex> nodes,
                                 std::span<const NodeIndex> goals, Flows& flows) {
  const PathCost* const costs = flows.costs.data();
  FlowSteps* const recorded = flows.steps.data();
  const bool one_goal = goals.size() == 1;
  const StepGraph::Position goal = one_goal ? graph.position(goals.front()) : StepGraph::Position();
  for (const NodeIndex node : nodes) {
    FlowSteps steps = costs[node] == no_path ? FlowSteps() : steps_down(lists, costs, node);
    if (one_goal) steps.next = closest_step(graph, node, steps.best, goal);
    recorded[node] = steps;
  }
}

/// Records each node of the rect that has a path.
Flows recorded_flows(const StepGraph& graph, std::vector<PathCost> costs,
                     std::span<const NodeIndex> goals, std::vector<NodeIndex>& nodes) {
  Flows flows{graph.rect(), std::move(costs), std::vector<FlowSteps>(graph.size())};
  const auto [left, top, width, height] = graph.rect().region();
  nodes.resize(flows.costs.size());
  std::size_t count = 0;
  for (NodeIndex row = 1; row <= height; ++row) {
    for (NodeIndex node = row * (width + 2) + 1, end = node + width; node < end; ++node) {
      nodes[count] = node;
      count += static_cast<std::size_t>(flows.costs[node] != no_path);
    }
  }
  nodes.resize(count);
  with_step_lists(graph, [&](auto lists) { record_all(graph, lists, nodes, goals, flows); });
  if (goals.size() == 1) return flows;
  flows.ends.resize(flows.costs.size());
  find_ends(graph, nodes, flows);
  return flows;
}

}  // namespace

Flows flows_of(const StepGraph& graph, std::vector<PathCost> costs,
               std::span<const NodeIndex> goals) {
  std::vector<NodeIndex> nodes;
  Flows flows = recorded_flows(graph, std::move(costs), goals, nodes);
  if (goals.size() == 1) return flows;
  for (const NodeIndex node : nodes) choose_step(graph, node, flows);
  return flows;
}

void record_steps(const StepGraph& graph, std::span<const NodeIndex> nodes,
                  std::span<const NodeIndex> goals, Flows& flows) {
  with_step_lists(graph, [&](auto lists) { record_all(graph, lists, nodes, goals, flows); });
  if (goals.size() == 1) return;
  find_ends(graph, nodes, flows);
  std::vector<NodeIndex> waiting;
  for (const NodeIndex node : nodes) {
    choose_step(graph, node, flows);
    pass_end_on(graph, node, waiting, flows);
  }
}

void lead_to_nearest(const StepGraph& graph, PathSearch& search, std::span<const NodeIndex> goals,
                     PathCost max_cost, Flows& flows) {
  const auto [substitutes, groups] = substitute_goals(graph, goals);
  search.flood({.starts = substitutes, .max_cost = max_cost, .backward = true, .groups = groups});
  std::vector<NodeIndex> nodes;
  Flows instead = recorded_flows(graph, search.costs(), substitutes, nodes);
  for (const NodeIndex node : nodes) {
    FlowSteps steps = instead.steps[node];
    for (int direction = 0; direction < graph.directions(); ++direction) {
      if (groups[graph.neighbour(node, direction)] == groups[node]) continue;
      for (std::uint8_t* mask : {&steps.possible, &steps.downhill, &steps.best}) {
        remove_direction(*mask, direction);
      }
    }
    const NodeIndex end = instead.ends.empty() ? substitutes.front() : instead.ends[node];
    steps.next = closest_step(graph, node, steps.best, graph.position(end));
    flows.steps[node] = steps;
    flows.costs[node] = instead.costs[node];
  }
}

}  // namespace ecotone::detail::strategy
