#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

struct TurnEnds {
  NodeIndex start = 0;
  /// The search ends at the best arrival at any of these.
  std::span<const NodeIndex> goals{};
  int last_turn = std::numeric_limits<int>::max();
  double max_cost = std::numeric_limits<double>::infinity();

  // The rest only saves work.

  /// Any path from the start to a goal that keeps to `max_cost`.
  std::span<const NodeIndex> some_path{};
  /// No step costs less.
  PathCost least_step = 0;
  /// If set, a lower bound on the cost from a node to `goals[goal]`.
  std::function<PathCost(NodeIndex node, std::size_t goal)> least_cost{};
};

/// Dijkstra's algorithm over arrivals, in the order of turn, then cost, then most moves left.
///
/// A cell may need several arrivals. One that is a little later but cheaper can catch up where the
/// other has to waste the end of a turn, and then it wins on cost.
class TurnSearch {
 public:
  void run(const StepGraph& graph, const TurnRules& rules, const TurnEnds& ends);

  /// To the goal that the last search reached; empty if it reached none.
  [[nodiscard]] std::vector<TurnStep> path(const StepGraph& graph) const;
  /// The best arrival at each cell that the last search reached, row by row.
  [[nodiscard]] std::vector<TurnStep> reached(const StepGraph& graph) const;
  /// The borders that the last search reached.
  [[nodiscard]] Sides exits(const StepGraph& graph) const;
  /// How many arrivals it expanded.
  [[nodiscard]] std::size_t work() const { return arrivals_.size(); }

 private:
  /// In parts of a move.
  using Moves = std::int64_t;
  using ArrivalIndex = std::int32_t;
  static constexpr ArrivalIndex none = -1;

  struct Arrival {
    Moves cost = 0;
    Moves left = 0;
    /// How far the cell before is from the straight line, which breaks ties.
    std::int64_t aside = 0;
    int turn = 1;
    NodeIndex node = 0;
    ArrivalIndex before = none;
    /// The next better arrival at the same node.
    ArrivalIndex better = none;
  };
  class Unit;

  [[nodiscard]] bool outdone(const Arrival& arrival, bool cost_is_limited) const;
  [[nodiscard]] static TurnStep step_of(const StepGraph& graph, const Arrival& arrival);

  /// Those that no other outdoes, best first.
  std::vector<Arrival> arrivals_;
  /// For each node, its last entry in `arrivals_`.
  std::vector<ArrivalIndex> latest_;
  std::vector<Arrival> heap_;
  bool found_ = false;
};

}  // namespace ecotone::detail::strategy
