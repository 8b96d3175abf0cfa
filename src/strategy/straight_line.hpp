#pragma once

#include <cstdint>
#include <optional>

#include "strategy/cell_outline.hpp"
#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

/// Lines are followed in whole numbers, this many to a `CellOutline::unit`, so that the cells round
/// a corner agree on which side of it a line passes.
inline constexpr std::int64_t line_precision = 4096;

struct LineEnd {
  NodeIndex node = 0;
  /// Of the node's cell, and not wrapped.
  WholeVector centre{};
  /// From the centre to a point inside the cell, times `line_precision`.
  WholeVector offset{};
};

/// What the straight line between two points costs: the steps from cell to cell that it takes,
/// times the distance between its end cells, over the length of those steps.
///
/// Nothing if it takes an impossible step. Also nothing if it passes between the centres round a
/// corner that touches a barrier: that keeps it as far from barriers as steps are, and so keeps the
/// movement's clearance.
[[nodiscard]] std::optional<PathCost> line_cost(const StepGraph& graph, const CellOutline& outline,
                                                const LineEnd& from, const LineEnd& to);

}  // namespace ecotone::detail::strategy
