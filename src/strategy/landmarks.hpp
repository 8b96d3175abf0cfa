#pragma once

#include <hwy/base.h>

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
  /// Whether they are all there and only a little out of date, as after a short road is laid.
  [[nodiscard]] bool nearly_fresh(const StepGraph& graph) const;
  /// What `least_cost` needs of a goal.
  [[nodiscard]] Row goal_row(NodeIndex goal) const;
  /// The same, for the paths that take no step which has become cheaper. It gives a better bound.
  [[nodiscard]] const Row& row_as_measured(NodeIndex goal) const { return rows_[goal]; }
  /// A lower bound on the paths that do take such a step; `no_path` if there is no such step.
  [[nodiscard]] PathCost least_cost_by_cheaper_steps(NodeIndex from, NodeIndex to) const;

  /// A lower bound on the cost from a node to the node whose `goal_row` is `to`.
  [[nodiscard]] PathCost least_cost(NodeIndex from, const Row& to) const {
    const Row& here = rows_[from];
    // Costs were rounded down, so a difference can be 1 too high.
    std::int16_t lead = 1;
    // If g++ unrolls the loop first, it does not vectorise it.
    HWY_UNROLL(1)
    for (int i = 0; i < most; ++i) {
      lead = std::max(lead, static_cast<std::int16_t>(to.costs[i] - here.costs[i]));
    }
    return PathCost{lead - 1} << unit_bits_;
  }

  /// The same for a `uniform` graph, in which a landmark beyond the goal gives a bound too.
  [[nodiscard]] PathCost least_cost_both_ways(NodeIndex from, const Row& to) const {
    const Row& here = rows_[from];
    std::int16_t lead = 1;
    HWY_UNROLL(1)
    for (int i = 0; i < most; ++i) {
      const auto ahead = static_cast<std::int16_t>(to.costs[i] - here.costs[i]);
      lead = std::max(lead, std::max(ahead, static_cast<std::int16_t>(-ahead)));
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
  /// As in `LandChange`, since the oldest was measured.
  std::vector<NodeIndex> cheaper_nodes_;
  int unit_bits_ = 0;
  int measured_ = 0;
  /// How many were measured since the land last changed.
  int fresh_ = 0;
  /// A step has become costlier since they were last complete.
  bool costlier_ = false;
};

}  // namespace ecotone::detail::strategy
