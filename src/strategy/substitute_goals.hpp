#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

/// Where a flow field leads the nodes that can reach none of its goals.
struct SubstituteGoals {
  std::vector<NodeIndex> goals{};
  /// For each node, how far from a real goal the best substitute that it can reach is, in steps
  /// that ignore all barriers. It is 0 if it can reach a real goal, and -1 if it can reach nothing.
  std::vector<std::int32_t> groups{};
};

[[nodiscard]] SubstituteGoals substitute_goals(const StepGraph& graph,
                                               std::span<const NodeIndex> goals);

}  // namespace ecotone::detail::strategy
