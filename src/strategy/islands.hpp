#pragma once

#include <cstdint>
#include <vector>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

/// The connected components of a `StepGraph`.
struct Islands {
  explicit Islands(const StepGraph& graph);

  /// Whether a path exists. `from` may be blocked.
  [[nodiscard]] bool join(const StepGraph& graph, NodeIndex from, NodeIndex to) const;

  /// For each node a number from 1, in the order of the islands' first cells; 0 where blocked.
  std::vector<std::int32_t> of;
  std::int32_t count = 0;
};

}  // namespace ecotone::detail::strategy
