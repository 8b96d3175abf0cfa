#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "strategy/path_search.hpp"

namespace ecotone::detail::strategy {

/// The ALT heuristic (Goldberg and Harrelson, 2005): the costs from a few remote cells to all
/// others. By the triangle inequality, cost(a, b) >= cost(landmark, b) - cost(landmark, a). The
/// bound stays valid as long as no step gets cheaper.
class Landmarks {
 public:
  static constexpr int most = 16;

  struct alignas(32) Row {
    std::array<std::int16_t, most> costs{};
  };

  [[nodiscard]] bool empty() const { return measured_ == 0; }
  [[nodiscard]] bool complete() const { return fresh_ == most; }
  [[nodiscard]] const Row& row(NodeIndex node) const { return rows_[node]; }

  /// A lower bound on the cost from a node to the node whose row is `to`.
  [[nodiscard]] PathCost least_cost(NodeIndex from, const Row& to) const {
    const Row& here = rows_[from];
    // Costs were rounded down, so a difference can be 1 too high.
    std::int16_t lead = 1;
    for (int i = 0; i < most; ++i) {
      lead = std::max(lead, static_cast<std::int16_t>(to.costs[i] - here.costs[i]));
    }
    return PathCost{lead - 1} << unit_bits_;
  }

  /// Measures one more landmark on every island. This searches the whole graph once.
  void add(const StepGraph& graph, const Islands& islands, PathSearch& search);
  void invalidate(const LandChange& change);

 private:
  [[nodiscard]] std::vector<NodeIndex> remotest(const Islands& islands) const;

  std::vector<Row> rows_;
  int unit_bits_ = 0;
  int measured_ = 0;
  /// How many were measured since the land last changed.
  int fresh_ = 0;
};

}  // namespace ecotone::detail::strategy
