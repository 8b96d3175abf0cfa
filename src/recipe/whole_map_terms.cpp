// Gives a whole-map function its nodes, for the generated world and for the world as it is now.
#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "recipe/symmetric_terms.hpp"

namespace ecotone::detail::recipe {
namespace {

/// `arguments` are for the function's own inputs.
NodeId whole_map_leaf(Graph& graph, std::size_t function, std::vector<NodeId> arguments,
                      const std::vector<float>& settings) {
  const auto functions = landform::whole_map_functions();
  std::vector<NodeId> results;
  for (const std::string_view name : functions[function].uses) {
    const std::size_t used = index_of(functions, "function", name);
    const auto shared = std::span(arguments).first(functions[used].inputs.size());
    results.push_back(whole_map_leaf(graph, used, {shared.begin(), shared.end()}, {}));
  }
  if (!results.empty()) {
    if (graph.symmetry.any()) {
      const NodeId forks =
          whole_map_leaf(graph, landform::forks_function, {arguments[0], arguments[1]}, {});
      arguments.push_back(forks);
    }
    arguments.insert(arguments.erase(arguments.begin()), results.begin(), results.end());
  }
  return graph.leaf({LeafKind::whole_map, function, std::move(arguments), settings});
}

}  // namespace

Term whole_map_term(Graph& graph, std::size_t function, std::vector<Term> inputs,
                    const std::vector<float>& settings) {
  using enum landform::OnChange;
  const landform::WholeMapFunction& info = landform::whole_map_functions()[function];
  // What is out of play joins no area that is in play, and adds to no total.
  if (info.name.starts_with("area_"))
    inputs.back() = where_in_play(graph, inputs.back(), std::numeric_limits<float>::lowest());
  if (info.is_total()) inputs.back() = where_in_play(graph, inputs.back(), 0);
  std::vector<NodeId> live;
  std::vector<NodeId> generated;
  Term term;
  for (const Term& input : inputs) {
    live.push_back(input.live);
    generated.push_back(input.generated);
    term.living = term.living || input.living;
  }
  term.live = term.generated = whole_map_leaf(graph, function, generated, settings);
  if (info.on_change == stays || info.on_change == refuses)
    return {.live = term.live, .generated = term.generated, .uniform = info.is_total()};

  if (info.on_change == follows) {
    term.live = whole_map_leaf(graph, function, live, settings);
    const std::size_t arguments = graph.leaves.at(term.live).arguments.size();
    for (std::size_t i = 0; i < arguments; ++i) {
      const bool forks = i == inputs.size() + 1;
      if (i >= info.uses.size() && !forks) continue;
      graph.note_twins(
          {graph.leaves.at(term.live).arguments[i], graph.leaves.at(term.generated).arguments[i]});
    }
    return term;
  }

  const Term& value = inputs.front();
  if (value.live == value.generated) return term;
  if (info.on_change == adds_change) {
    const NodeId change = graph.nodes.apply(formula::Op::subtract, {value.live, value.generated});
    term.live = graph.nodes.apply(formula::Op::add, {term.generated, change});
  } else {
    const NodeId sorted = whole_map_leaf(graph, landform::sorting_function, {value.generated}, {});
    term.live = graph.leaf({.kind = LeafKind::live_rank,
                            .arguments = {value.live, value.generated, term.generated, sorted}});
  }
  graph.passed_through[term.live] = value.live;
  return term;
}

}  // namespace ecotone::detail::recipe
