#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "strategy/islands.hpp"
#include "strategy/path_search.hpp"

namespace ecotone::detail::strategy {

/// The ALT heuristic (Goldberg and Harrelson, 2005): the costs from a few remote cells to all
/// others. By the triangle inequality, cost(a, b) >= cost(landmark, b) - cost(landmark, a). That
/// holds for one-way steps too. When steps get cheaper, it holds less the sum of what they save.
class Landmarks {
 public:
  static constexpr int most = 16;

  struct alignas(32) Row {
    std::array<std::int16_t, most> costs{};
  };

  [[nodiscard]] bool empty() const { return measured_ == 0; }
  [[nodiscard]] bool complete() const { return fresh_ == most; }
  /// What `least_cost` needs of a goal.
  [[nodiscard]] Row goal_row(NodeIndex goal) const;

  /// A lower bound on the cost from a node to the node whose `goal_row` is `to`.
  [[nodiscard]] PathCost least_cost(NodeIndex from, const Row& to) const {
    const Row& here = rows_[from];
    // Costs were rounded down, so a difference can be 1 too high.
    std::int16_t lead = 1;
    for (int i = 0; i < most; ++i) {
      lead = std::max(lead, static_cast<std::int16_t>(to.costs[i] - here.costs[i]));
    }
    return PathCost{lead - 1} << unit_bits_;
  }

  /// Measures one more landmark on every mainland. This searches the whole graph once.
  void add(const StepGraph& graph, const Islands& islands, PathSearch& search);
  void invalidate(const StepGraph& graph, const LandChange& change);

 private:
  [[nodiscard]] std::vector<NodeIndex> remotest(const Islands& islands) const;

  std::vector<Row> rows_;
  /// Since each landmark was measured.
  std::array<PathCost, most> savings_{};
  int unit_bits_ = 0;
  int measured_ = 0;
  /// How many were measured since the land last changed.
  int fresh_ = 0;
};

}  // namespace ecotone::detail::strategy
