#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "strategy/path_search.hpp"

namespace ecotone::detail::strategy {

/// The steps from one cell of a flow field, with a bit for each direction.
struct FlowSteps {
  std::uint8_t possible = 0;
  /// Those that lower the remaining cost by at least a third of their own.
  std::uint8_t downhill = 0;
  /// Those that start a cheapest path.
  std::uint8_t best = 0;
  /// The one of those that ends closest to the goal.
  std::uint8_t next = 0;
};

/// A flow field's arrays, over the nodes of a `StepGraph`. The rim's entries mean nothing.
struct Flows {
  MapRect rect;
  std::vector<PathCost> costs{};
  /// All zero where there is no path.
  std::vector<FlowSteps> steps{};
  /// The goal that each node reaches by always taking the last of its best steps. Empty if there is
  /// only one goal.
  std::vector<NodeIndex> ends{};
  /// The nodes from which a path that leaves the rect may be cheaper. Empty if there are none.
  std::vector<bool> inexact{};
  /// When the graph was as these flows describe it.
  ChangeLog::Mark made{};

  [[nodiscard]] std::optional<NodeIndex> node(Cell cell) const {
    return StepGraph::node(rect, cell);
  }
};

/// Nodes that follow each other in one row.
struct NodeRun {
  NodeIndex first = 0;
  NodeIndex end = 0;
};

/// For the costs that a backward flood from these goals has found.
[[nodiscard]] Flows flows_of(const StepGraph& graph, std::vector<PathCost> costs,
                             std::span<const NodeIndex> goals);

/// Sets the `steps` and `ends` of these nodes from the `costs`, and passes new `ends` on to the
/// nodes that lead through them. None may be on the rim.
void record_steps(const StepGraph& graph, std::span<const NodeRun> runs,
                  std::span<const NodeIndex> goals, Flows& flows);

/// Leads the nodes that can reach none of the goals to the nearest nodes that they can reach.
void lead_to_nearest(const StepGraph& graph, PathSearch& search, std::span<const NodeIndex> goals,
                     PathCost max_cost, Flows& flows);

/// What `flows_of` would give, after the steps into the `changed` nodes have changed. Nothing if a
/// new flood would be quicker.
[[nodiscard]] std::optional<Flows> repaired(const StepGraph& graph, PathSearch& search,
                                            const Flows& kept, std::span<const NodeIndex> changed,
                                            std::span<const NodeIndex> goals, PathCost max_cost);

}  // namespace ecotone::detail::strategy
