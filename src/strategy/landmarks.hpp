#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "strategy/islands.hpp"
#include "strategy/way_search.hpp"

namespace ecotone::detail::strategy {

/// The costs from a few far-flung cells to all others. A way from a to b costs at least as much as
/// b is further from a landmark than a (Goldberg and Harrelson, 2005). That holds on while steps
/// only grow dearer.
class Landmarks {
 public:
  static constexpr int most = 16;

  struct alignas(32) Row {
    std::array<std::int16_t, most> costs{};
  };

  [[nodiscard]] bool empty() const { return measured_ == 0; }
  [[nodiscard]] bool complete() const { return fresh_ == most; }
  [[nodiscard]] const Row& row(NodeIndex node) const { return rows_[node]; }

  /// No way from a node to the one with this row is cheaper.
  [[nodiscard]] WayCost least_cost(NodeIndex from, const Row& to) const {
    const Row& here = rows_[from];
    // From 1, since each cost was rounded down.
    std::int16_t lead = 1;
    for (int i = 0; i < most; ++i) {
      lead = std::max(lead, static_cast<std::int16_t>(to.costs[i] - here.costs[i]));
    }
    return WayCost{lead - 1} << unit_bits_;
  }

  /// Measures one more landmark on every island. It takes one flood of the graph.
  void add(const StepGraph& graph, const Islands& islands, WaySearch& search);
  void heed(const LandChange& change);

 private:
  [[nodiscard]] std::vector<NodeIndex> remotest(const Islands& islands) const;

  std::vector<Row> rows_;
  int unit_bits_ = 0;
  int measured_ = 0;
  /// How many were measured since the land last changed.
  int fresh_ = 0;
};

}  // namespace ecotone::detail::strategy
