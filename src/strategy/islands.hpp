#pragma once

#include <cstdint>
#include <vector>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

/// The strongly connected components of a `StepGraph`: each cell of an island can reach all the
/// others. One-way steps may lead from one island to another.
class Islands {
 public:
  explicit Islands(const StepGraph& graph);

  /// A number from 1 to `count`; 0 where blocked.
  [[nodiscard]] std::int32_t of(NodeIndex node) const { return of_[node]; }
  [[nodiscard]] std::int32_t count() const { return count_; }

  /// False only if no path exists. Without one-way steps, true means that one does. `from` may be
  /// blocked.
  [[nodiscard]] bool may_join(const StepGraph& graph, NodeIndex from, NodeIndex to) const;
  /// Whether an island is the largest of those that one-way steps link it with.
  [[nodiscard]] bool is_mainland(std::int32_t island) const { return mainland(island) == island; }

 private:
  [[nodiscard]] std::int32_t mainland(std::int32_t island) const {
    return mainlands_.empty() ? island : mainlands_[island];
  }
  /// Makes a new island of the nodes that `for_each_step` leads to from this one, if it has none.
  template <class Steps>
  void fill(const StepGraph& graph, NodeIndex first, Steps for_each_step);
  void find_mainlands(const StepGraph& graph);

  /// A one-way step leads to a higher number. Without any, islands are in the order of their first
  /// cells.
  std::vector<std::int32_t> of_;
  std::int32_t count_ = 0;
  /// For each island. Empty if there are no one-way steps.
  std::vector<std::int32_t> mainlands_;
  std::vector<NodeIndex> waiting_;
};

}  // namespace ecotone::detail::strategy
