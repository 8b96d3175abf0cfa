// The built-in names that say where a cell is.
#include "recipe/symmetric_terms.hpp"

namespace ecotone::detail::recipe {
namespace {

using formula::Op;

NodeId latitude_node(Graph& graph, const Grid& grid) {
  formula::Expressions& nodes = graph.nodes;
  const NodeId y = graph.leaf({.kind = LeafKind::row});
  const NodeId middle = nodes.apply(Op::add, {nodes.apply(Op::add, {y, y}), nodes.constant(1)});
  const NodeId rows = nodes.constant(grid.size().height);
  return nodes.apply(Op::subtract, {nodes.apply(Op::divide, {middle, rows}), nodes.constant(1)});
}

NodeId edge_node(Graph& graph, const Grid& grid) {
  formula::Expressions& nodes = graph.nodes;
  const auto inward = [&](LeafKind axis, std::int32_t size, bool wraps) {
    if (wraps) return nodes.constant(1);
    const NodeId at = graph.leaf({.kind = axis});
    const NodeId from_far_side = nodes.apply(Op::subtract, {nodes.constant(size - 1), at});
    const std::int32_t to_middle = (size - 1) / 2;
    return nodes.apply(Op::divide,
                       {nodes.apply(Op::min, {at, from_far_side}), nodes.constant(to_middle)});
  };
  return nodes.apply(Op::min, {inward(LeafKind::column, grid.size().width, grid.wraps_x()),
                               inward(LeafKind::row, grid.size().height, grid.wraps_y())});
}

}  // namespace

Term position_term(Graph& graph, const Grid& grid, std::string_view name) {
  if (name == "x" || name == "y") {
    const NodeId node = graph.leaf({.kind = name == "x" ? LeafKind::column : LeafKind::row});
    return {node, node};
  }
  const NodeId node = name == "edge" ? edge_node(graph, grid) : latitude_node(graph, grid);
  // The lowest of the images has no seam. It puts a pole at each end of the map.
  const Term term = symmetric_term(graph, {node, node}, landform::Symmetrize::lowest);
  if (name == "edge") return where_in_play(graph, term, 0);
  // The corners that a third or a sixth of a turn leaves out lie beyond the poles.
  return graph.symmetry.parts() % 3 == 0 ? where_in_play(graph, term, -1) : term;
}

}  // namespace ecotone::detail::recipe
