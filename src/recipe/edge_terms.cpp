#include "recipe/edge_terms.hpp"

#include <cmath>

#include "grid/steps.hpp"
#include "recipe/symmetric_terms.hpp"

namespace ecotone::detail::recipe {
namespace {

/// The mask without its lowest `bits` bits. Masks are small, so all of this arithmetic is exact.
Term shifted_down(Graph& graph, const Term& mask, int bits) {
  return graph.call("floor", {graph.call("*", {mask, graph.number(std::ldexp(1.0, -bits))})});
}

/// Changes no value, but tells the code that finds a formula's bounds what they are.
Term at_most(Graph& graph, const Term& count, int most) {
  return graph.call("clamp", {count, graph.number(0), graph.number(most)});
}

Term mask_bit(Graph& graph, const Term& mask, int direction) {
  const Term above = shifted_down(graph, mask, direction + 1);
  const Term bit =
      graph.call("-", {shifted_down(graph, mask, direction), graph.call("+", {above, above})});
  return at_most(graph, bit, 1);
}

Term mask_where_true(Graph& graph, const Spec& spec, const EdgeInfo& info,
                     const std::vector<Term>& when) {
  const GridShape shape = spec.grid.shape();
  const auto entering = [&](int direction) { return when[when.size() > 1 ? direction : 0]; };
  Term mask = graph.number(0);
  for (int direction = 0; direction < direction_count(shape); ++direction) {
    if (info.shape == EdgeShape::border && is_diagonal(shape, direction)) continue;
    const Term leaving = at_neighbour(graph, entering(opposite(shape, direction)), direction);
    const Term bit =
        at_neighbour(graph, where_in_play(graph, graph.number(1 << direction), 0), direction);
    const Term either_way = graph.call("or", {entering(direction), leaving});
    mask = graph.call("+", {mask, graph.call("if", {either_way, bit, graph.number(0)})});
  }
  mask.step = false;
  return where_in_play(graph, mask, 0);
}

/// The mask, then the other outputs of the drainage.
std::vector<Term> river_terms(Graph& graph, const DrainageInfo& drainage,
                              const std::vector<Term>& inputs) {
  std::vector<Term> outputs;
  const std::span<const landform::WholeMapFunction> functions = landform::whole_map_functions();
  for (std::size_t function = 0; function < functions.size(); ++function) {
    if (functions[function].family != functions[landform::edge_rivers_function].family) continue;
    outputs.push_back(whole_map_term(graph, function, inputs, {static_cast<float>(drainage.flow)}));
    graph.note_twins(outputs.back());
  }
  return outputs;
}

}  // namespace

Term at_neighbour(Graph& graph, const Term& value, int direction) {
  Term term = combined({value});
  term.constant = term.uniform = false;
  term.nearby_depth += 1;
  term.nearby_reach += 1;
  for (NodeId Term::* node : {&Term::live, &Term::generated})
    term.*node =
        graph.leaf({LeafKind::neighbour, static_cast<std::size_t>(direction), {value.*node}});
  return term;
}

Term meets_edge(Graph& graph, const Spec& spec, std::size_t kind, int direction) {
  const GridShape shape = spec.grid.shape();
  const Term mask = graph.edges[kind];
  if (spec.edges[kind].shape == EdgeShape::link || !is_diagonal(shape, direction))
    return mask_bit(graph, mask, direction);
  // The four sides that meet at the corner which the step passes.
  const Term other = at_neighbour(graph, mask, direction);
  std::vector<Term> sides;
  for (const int turn : {-1, 1}) {
    sides.push_back(mask_bit(graph, mask, turned(shape, direction, turn)));
    sides.push_back(mask_bit(graph, other, turned(shape, opposite(shape, direction), turn)));
  }
  return graph.call("max", sides);
}

Term count_edges(Graph& graph, const Spec& spec, std::size_t kind) {
  // A number has as many set bits as remain when all of its halvings are taken from it.
  Term count = graph.edges[kind];
  for (int bits = 1; bits < spec.grid.directions(); ++bits)
    count = graph.call("-", {count, shifted_down(graph, graph.edges[kind], bits)});
  return at_most(graph, count, spec.grid.directions());
}

void define_edges(Graph& graph, const Spec& spec, std::size_t kind, const std::vector<Term>& rule) {
  const EdgeInfo& info = spec.edges[kind];
  Term mask = graph.number(0);
  if (info.drainage) {
    const std::vector<Term> outputs = river_terms(graph, *info.drainage, rule);
    mask = outputs.at(0);
    graph.edge_flows[kind].assign(outputs.begin() + 1, outputs.end());
  } else if (!rule.empty()) {
    mask = mask_where_true(graph, spec, info, rule);
    graph.named.add(mask.generated);
  }
  graph.edge_rules[kind] = mask;
  mask.live = graph.leaf({LeafKind::edges, kind, {mask.live}});
  mask.constant = false;
  mask.living = true;
  graph.edges[kind] = mask;
}

Term any_edges(Graph& graph, std::span<const std::size_t> kinds) {
  if (kinds.empty()) return graph.number(0);
  std::vector<Term> masks;
  masks.reserve(kinds.size());
  for (const std::size_t kind : kinds) masks.push_back(graph.edges[kind]);
  if (masks.size() == 1) return masks.front();
  Term term = combined(masks);
  for (NodeId Term::* node : {&Term::live, &Term::generated}) {
    Leaf leaf{LeafKind::any_edges};
    for (const Term& mask : masks) leaf.arguments.push_back(mask.*node);
    term.*node = graph.leaf(std::move(leaf));
  }
  return term;
}

}  // namespace ecotone::detail::recipe
