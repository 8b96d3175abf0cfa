#pragma once

#include "landform/symmetrize.hpp"
#include "recipe/graph.hpp"

/// Makes the generated values of a symmetric map equal between its parts. On other maps these
/// change nothing.
namespace ecotone::detail::recipe {

/// A change of the term's value since generation is added at its own cell alone: what players do is
/// not mirrored.
[[nodiscard]] Term symmetric_term(Graph& graph, const Term& term,
                                  landform::Symmetrize method = landform::Symmetrize::copy,
                                  landform::BlendSettings settings = {});

/// The term in cells that are in play, and `otherwise` in the rest.
[[nodiscard]] Term where_in_play(Graph& graph, const Term& term, double otherwise);

}  // namespace ecotone::detail::recipe
