#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "recipe/graph.hpp"

/// The nodes of edges and steps. An edge mask is a whole number with a bit for each direction.
namespace ecotone::detail::recipe {

/// The value at the neighbour in that direction, or 0 where there is none.
[[nodiscard]] Term at_neighbour(Graph& graph, const Term& value, int direction);

/// Whether the step between a cell and its neighbour in that direction meets an edge of the kind.
[[nodiscard]] Term meets_edge(Graph& graph, const Spec& spec, std::size_t kind, int direction);
[[nodiscard]] Term count_edges(Graph& graph, const Spec& spec, std::size_t kind);

/// Sets the kind's `Graph::edges`. `rule` is its `when` from `lower_steps`, or the height, sea and
/// rain of its drainage, or empty.
void define_edges(Graph& graph, const Spec& spec, std::size_t kind, const std::vector<Term>& rule);

/// The mask of the edges that are of any of these kinds.
[[nodiscard]] Term any_edges(Graph& graph, std::span<const std::size_t> kinds);

}  // namespace ecotone::detail::recipe
