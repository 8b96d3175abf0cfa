#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "strategy/path_search.hpp"

namespace ecotone::detail::strategy {

/// One backward flood from a goal, which many paths share. It holds the paths to that goal, and
/// gives a close estimate for those to the nodes round it.
class SharedSearch {
 public:
  explicit SharedSearch(const StepGraph& graph)
      : graph_(graph), flood_(graph), on_path_(graph.size()) {}

  /// Floods until it knows the cost from each of `ends` to the goal.
  void flood(NodeIndex goal, std::span<const NodeIndex> ends, PathCost max_cost);

  /// Whether `path` can find the paths to this node.
  [[nodiscard]] bool serves(NodeIndex to) const { return flood_.cost(to) != no_path; }
  /// What `Router::path` gives. `from` is one of the flood's ends, and `search` is for scratch.
  [[nodiscard]] std::optional<Path> path(NodeIndex from, NodeIndex to, PathSearch& search);

 private:
  [[nodiscard]] Path path_to_goal(NodeIndex from);

  const StepGraph& graph_;
  PathSearch flood_;
  NodeIndex goal_ = 0;
  PathCost max_cost_ = 0;
  /// The nodes on the cheapest paths from the last start, as a flag for each node and as a list.
  std::vector<std::uint8_t> on_path_;
  std::vector<NodeIndex> listed_;
  std::size_t count_ = 0;
};

}  // namespace ecotone::detail::strategy
