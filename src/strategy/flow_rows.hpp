#pragma once

#include <array>
#include <cstdint>

#include "strategy/flows.hpp"

namespace ecotone::detail::strategy {

/// What a vector kernel needs of a run of nodes in one row, none in the first or last column.
struct StepRow {
  StepRow(const StepGraph& graph, NodeIndex first)
      : layout(graph.layout_),
        alternates(graph.shape_ == GridShape::hex_flat),
        costs(graph.costs_.data()),
        table(graph.table_.data()),
        offsets{graph.offsets_[graph.kinds_[first]], graph.offsets_[graph.kinds_[first + 1]]},
        positions{graph.position(first), graph.position(first + 1), graph.position(first + 2)},
        moves(graph.moves_),
        period(graph.period_) {}

  StepLayout layout;
  /// Whether even and odd nodes of the run have different `offsets`.
  bool alternates;
  const float* costs;
  const std::uint32_t* table;
  std::array<std::array<NodeIndex, 8>, 2> offsets;
  /// Of the first three nodes. The pattern repeats after two.
  std::array<StepGraph::Position, 3> positions;
  std::array<StepGraph::Position, 8> moves;
  StepGraph::Position period;
};

/// A run must be at least this long.
inline constexpr NodeIndex least_flow_run = 8;

/// Sets the `steps` of a run of nodes from the `costs`, with `next` for a single goal at this
/// position. Not for `StepLayout::other`.
void record_run(const StepGraph& graph, Simd simd, NodeIndex first, NodeIndex count,
                StepGraph::Position goal, const PathCost* costs, FlowSteps* steps);

}  // namespace ecotone::detail::strategy
