#include "strategy/flows.hpp"

#include <bit>
#include <limits>
#include <utility>

#include "strategy/flow_rows.hpp"
#include "strategy/substitute_goals.hpp"

namespace ecotone::detail::strategy {
namespace {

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

FlowSteps steps_down(const StepGraph& graph, const PathCost* costs, NodeIndex node,
                     StepGraph::Position goal) {
  FlowSteps steps;
  if (costs[node] == no_path) return steps;
  for (int direction = 0; direction < graph.directions(); ++direction) {
    const PathCost step = graph.step_cost(node, direction);
    if (step == 0) continue;
    const PathCost drop = costs[node] - costs[graph.neighbour(node, direction)];
    add_direction(steps.possible, direction);
    steps.downhill |= static_cast<std::uint8_t>(unsigned{drop >= step / 3} << direction);
    steps.best |= static_cast<std::uint8_t>(unsigned{drop == step} << direction);
  }
  steps.next = closest_step(graph, node, steps.best, goal);
  return steps;
}

/// With several goals, `next` is still to be chosen afterwards.
void record_runs(const StepGraph& graph, std::span<const NodeRun> runs,
                 std::span<const NodeIndex> goals, Flows& flows) {
  const StepGraph::Position goal = graph.position(goals.empty() ? 0 : goals.front());
  const Simd simd = graph.simd();
  const auto record = [&](NodeIndex node) {
    flows.steps[node] = steps_down(graph, flows.costs.data(), node, goal);
  };
  for (auto [first, end] : runs) {
    // Steps from the first and last columns may wrap.
    if (first % graph.stride() == 1) record(first++);
    if (first < end && (end + 1) % graph.stride() == 0) record(--end);
    if (end - first >= least_flow_run && graph.layout() != StepLayout::other) {
      record_run(graph, simd, first, end - first, goal, flows.costs.data(), flows.steps.data());
    } else {
      for (; first < end; ++first) record(first);
    }
  }
}

std::vector<NodeRun> all_rows(const StepGraph& graph) {
  std::vector<NodeRun> runs;
  for (NodeIndex row = 1; row <= graph.rect().region().height; ++row) {
    runs.push_back({row * graph.stride() + 1, (row + 1) * graph.stride() - 1});
  }
  return runs;
}

std::vector<NodeIndex> nodes_with_paths(std::span<const NodeRun> runs, const Flows& flows) {
  std::vector<NodeIndex> nodes;
  for (const NodeRun run : runs) {
    for (NodeIndex node = run.first; node < run.end; ++node) {
      if (flows.costs[node] != no_path) nodes.push_back(node);
    }
  }
  return nodes;
}

}  // namespace

Flows flows_of(const StepGraph& graph, std::vector<PathCost> costs,
               std::span<const NodeIndex> goals) {
  Flows flows{graph.rect(), std::move(costs), std::vector<FlowSteps>(graph.size())};
  const std::vector<NodeRun> rows = all_rows(graph);
  record_runs(graph, rows, goals, flows);
  if (goals.size() < 2) return flows;
  const std::vector<NodeIndex> nodes = nodes_with_paths(rows, flows);
  flows.ends.resize(flows.costs.size());
  find_ends(graph, nodes, flows);
  for (const NodeIndex node : nodes) choose_step(graph, node, flows);
  return flows;
}

void record_steps(const StepGraph& graph, std::span<const NodeRun> runs,
                  std::span<const NodeIndex> goals, Flows& flows) {
  record_runs(graph, runs, goals, flows);
  if (goals.size() < 2) return;
  const std::vector<NodeIndex> nodes = nodes_with_paths(runs, flows);
  std::vector<NodeIndex> old_ends;
  old_ends.reserve(nodes.size());
  for (const NodeIndex node : nodes) old_ends.push_back(flows.ends[node]);
  find_ends(graph, nodes, flows);
  std::vector<NodeIndex> waiting;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    choose_step(graph, nodes[i], flows);
    if (flows.ends[nodes[i]] != old_ends[i]) pass_end_on(graph, nodes[i], waiting, flows);
  }
}

void lead_to_nearest(const StepGraph& graph, PathSearch& search, std::span<const NodeIndex> goals,
                     PathCost max_cost, Flows& flows) {
  const auto [substitutes, groups] = substitute_goals(graph, goals);
  search.flood({.starts = substitutes, .max_cost = max_cost, .backward = true, .groups = groups});
  if (substitutes.empty()) return;
  const Flows instead = flows_of(graph, search.costs(), substitutes);
  for (const NodeIndex node : nodes_with_paths(all_rows(graph), instead)) {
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
