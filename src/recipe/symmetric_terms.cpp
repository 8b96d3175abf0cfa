#include "recipe/symmetric_terms.hpp"

namespace ecotone::detail::recipe {

Term symmetric_term(Graph& graph, const Term& term, landform::Symmetrize method,
                    landform::BlendSettings settings) {
  if (!graph.symmetry.any() || term.constant) return term;
  graph.note_twins(term);
  Term result = term;
  result.live = result.generated = graph.leaf({LeafKind::symmetric,
                                               static_cast<std::size_t>(method),
                                               {term.generated},
                                               {settings.band, settings.alike_within}});
  if (term.live == term.generated) return result;
  const NodeId unchanged = graph.nodes.apply(formula::Op::equal, {term.live, term.generated});
  const NodeId shift = graph.nodes.apply(formula::Op::subtract, {result.generated, term.generated});
  const NodeId changed = graph.nodes.apply(formula::Op::add, {term.live, shift});
  result.live = graph.nodes.call("if", std::array{unchanged, result.generated, changed});
  graph.note_twins(result);
  return result;
}

Term where_in_play(Graph& graph, const Term& term, double otherwise) {
  if (graph.symmetry.all_in_play()) return term;
  const NodeId in_play = graph.leaf({LeafKind::in_play});
  const Term result = graph.call("if", {{in_play, in_play}, term, graph.number(otherwise)});
  graph.note_twins(result);
  return result;
}

}  // namespace ecotone::detail::recipe
