#pragma once

#include <cstdint>
#include <vector>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

/// The sets of cells between which a walker can go.
struct Islands {
  explicit Islands(const StepGraph& graph);

  /// Whether there is a way. `from` may be blocked.
  [[nodiscard]] bool join(const StepGraph& graph, NodeIndex from, NodeIndex to) const;

  /// For each node a number from 1, in the order of the islands' first cells; 0 where blocked.
  std::vector<std::int32_t> of;
  std::int32_t count = 0;
};

}  // namespace ecotone::detail::strategy
