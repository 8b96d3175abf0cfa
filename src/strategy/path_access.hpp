#pragma once

#include "ecotone/paths.hpp"
#include "strategy/router.hpp"

namespace ecotone::detail::strategy {

/// Gives the library's own code access to what a search used.
struct PathAccess {
  /// The graph of the last search, which holds its result. It is valid until the next search.
  [[nodiscard]] static StepGraph& last_graph(Pathfinder& finder);
  [[nodiscard]] static const Flows& flows(const FlowField& field);
};

}  // namespace ecotone::detail::strategy
