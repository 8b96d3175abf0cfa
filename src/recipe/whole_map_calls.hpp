#pragma once

#include <span>
#include <string_view>

#include "recipe/graph.hpp"

namespace ecotone::detail::recipe {

/// The number that the formula's node `operand` stands for. Throws unless its term is a constant.
[[nodiscard]] float constant_argument(const formula::Formula& formula, std::size_t operand,
                                      const Term& term, const Graph& graph, std::string_view what);

/// Sorts a call's arguments into the function's inputs and settings, and checks them. `terms` are
/// those of the formula's nodes before the call.
[[nodiscard]] Term lower_whole_map_call(const formula::Formula& formula,
                                        const formula::AstNode& call, std::span<const Term> terms,
                                        const landform::WholeMapFunction& function, Graph& graph);

}  // namespace ecotone::detail::recipe
