#include "recipe/remembered.hpp"

#include <memory>
#include <utility>

#include "base/fail.hpp"

namespace ecotone::detail::recipe {
namespace {

class RememberedLister {
 public:
  RememberedLister(Graph& graph, const Spec& spec)
      : graph_(graph), spec_(spec), zero_(graph.nodes.constant(0)) {}

  RememberedValues list(std::span<const Term> outputs) && {
    add_stored_leaves();
    add_named_items();
    graph_.trace_dependencies();
    add_calls(outputs);
    for (const RememberedValue& value : values_.list)
      values_.dependency.include(graph_.dependencies[value.term.live]);
    return std::move(values_);
  }

 private:
  void add(MemoryKind kind, std::size_t index, const Term& term, std::size_t part) {
    values_.by_leaf.try_emplace(term.live, values_.list.size());
    values_.by_id.try_emplace({kind, index}, values_.list.size());
    values_.list.push_back({{kind, index}, term, part});
  }

  void add_stored_leaves() {
    for (const auto& [node, leaf] : graph_.leaves) {
      const Term term{node, zero_};
      const std::size_t i = leaf.index;
      switch (leaf.kind) {
        case LeafKind::push: add(MemoryKind::push, i, term, push_part(i)); break;
        case LeafKind::total_push: add(MemoryKind::total_push, i, term, push_part(i)); break;
        case LeafKind::edit_cover: add(MemoryKind::edit_cover, i, term, edit_part(i)); break;
        case LeafKind::edit_addition: add(MemoryKind::edit_addition, i, term, edit_part(i)); break;
        case LeafKind::clearings: add(MemoryKind::clearings, i, term, scatter_part(i)); break;
        default: break;
      }
    }
  }

  /// Some of these leaves are new, since no formula needs to read them.
  void add_named_items() {
    for (std::size_t i = 0; i < spec_.layers.size(); ++i) {
      if (spec_.layers[i].owners == 0) continue;
      add(MemoryKind::owner, i, {graph_.leaf({LeafKind::owner, i}), graph_.nodes.constant(-1)},
          push_part(i));
      add(MemoryKind::claim, i, {graph_.leaf({LeafKind::claims, i}), zero_}, push_part(i));
    }
    for (std::size_t set = 0; set < graph_.choices.size(); ++set)
      add(MemoryKind::choice, set, graph_.choices[set].current, choice_part(set));
    for (std::size_t i = 0; i < graph_.edges.size(); ++i) {
      add(MemoryKind::edges, i, graph_.edges[i], edge_part(i));
      const std::vector<Term>& flows = graph_.edge_flows[i];
      if (!flows.empty() && graph_.dependencies[flows.front().live].live())
        add(MemoryKind::edge_flow, i, flows.front(), edge_part(i));
    }
    for (std::size_t i = 0; i < spec_.variables.size(); ++i)
      add(MemoryKind::variable, i, graph_.values.at(spec_.variables[i].name), variable_part(i));
    for (std::size_t i = 0; i < spec_.scatters.size(); ++i) {
      add(MemoryKind::removed_low, i, {graph_.leaf({LeafKind::removed_scatter, i, {}, {0}}), zero_},
          scatter_part(i));
      add(MemoryKind::removed_high, i,
          {graph_.leaf({LeafKind::removed_scatter, i, {}, {32}}), zero_}, scatter_part(i));
    }
  }

  /// A live `erode` is no leaf: it follows from its input at the same cell.
  [[nodiscard]] bool needs_memory(NodeId call) const {
    const Leaf* leaf = graph_.leaf_at(call);
    return leaf != nullptr && graph_.dependencies[call].live() &&
           (leaf->kind == LeafKind::nearby || leaf->kind == LeafKind::upwind ||
            leaf->kind == LeafKind::whole_map || leaf->kind == LeafKind::live_rank ||
            leaf->kind == LeafKind::share);
  }

  /// Leaves out the calls that only other remembered values read.
  void add_calls(std::span<const Term> outputs) {
    std::vector<bool> read(graph_.nodes.size());
    for (const Term& term : outputs) read[term.live] = true;
    for (auto node = static_cast<NodeId>(read.size()); node-- > 0;) {
      if (!read[node] || needs_memory(node) || values_.by_leaf.contains(node)) continue;
      for (const NodeId input : graph_.inputs_of(node)) read[input] = true;
    }
    std::size_t index = 0;
    for (const auto& [text, term] : graph_.calls) {
      if (read[term.live] && needs_memory(term.live))
        add(MemoryKind::call, index, term, map_part(index % (map_part.count - 1)));
      ++index;
    }
  }

  Graph& graph_;
  const Spec& spec_;
  NodeId zero_;
  RememberedValues values_;
};

}  // namespace

const RememberedValue* RememberedValues::at_leaf(NodeId leaf) const {
  const auto found = by_leaf.find(leaf);
  return found != by_leaf.end() ? &list[found->second] : nullptr;
}

const RememberedValue* RememberedValues::find(MemoryId id) const {
  const auto found = by_id.find(id);
  return found != by_id.end() ? &list[found->second] : nullptr;
}

void list_remembered(Graph& graph, const Spec& spec, std::span<const Term> outputs) {
  graph.remembered =
      std::make_shared<const RememberedValues>(RememberedLister(graph, spec).list(outputs));
}

Graph known_graph(Graph graph) {
  graph.known = true;
  graph.map_steps.clear();
  graph.followed.clear();
  graph.dependencies.clear();
  graph.trace_dependencies();
  graph.share();
  return graph;
}

std::vector<std::string> memory_names(const CompiledRecipe& recipe, MemoryKind kind) {
  const Spec& spec = recipe.spec;
  std::vector<std::string> names;
  switch (kind) {
    case MemoryKind::push:
    case MemoryKind::total_push:
    case MemoryKind::owner:
    case MemoryKind::claim: return names_of(spec.layers);
    case MemoryKind::edit_cover:
    case MemoryKind::edit_addition: return recipe.editable;
    case MemoryKind::edges:
    case MemoryKind::edge_flow: return names_of(spec.edges);
    case MemoryKind::variable: return names_of(spec.variables);
    case MemoryKind::removed_low:
    case MemoryKind::removed_high: return names_of(spec.scatters);
    case MemoryKind::choice: names = names_of(spec.classes); [[fallthrough]];
    case MemoryKind::clearings: names.emplace(names.begin()); break;
    case MemoryKind::call:
      for (const auto& entry : recipe.graph.calls) names.push_back(entry.first);
      break;
  }
  return names;
}

}  // namespace ecotone::detail::recipe
