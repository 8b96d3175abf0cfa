#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formula/syntax.hpp"
#include "recipe/graph.hpp"

namespace ecotone::detail::recipe {

/// Adds a formula to the graph, which must already hold every value that the formula names.
[[nodiscard]] Term lower(const formula::Formula& formula, const Spec& spec, Graph& graph);

/// An operator or a per-cell function over terms.
[[nodiscard]] Term combine(Graph& graph, std::string_view word, const std::vector<Term>& terms);

[[nodiscard]] Term constant_term(Graph& graph, double value);

/// For each phrase, whether it is the name of a biome or a layer, as in `is(forest)`, not a value.
[[nodiscard]] std::vector<bool> find_labels(const formula::Formula& formula);

}  // namespace ecotone::detail::recipe
