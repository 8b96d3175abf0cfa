// Finds what each node of a graph depends on, and which maps a running world has to keep.
#include <algorithm>

#include "base/hash.hpp"
#include "recipe/graph.hpp"
#include "recipe/remembered.hpp"

namespace ecotone::detail::recipe {
namespace {

const landform::WholeMapFunction& function_of(const Leaf& leaf) {
  return landform::whole_map_functions()[leaf.index];
}

Dependency dependency_of(const Leaf& leaf, const LayeredVector<Dependency>& known) {
  Dependency arguments;
  for (const NodeId argument : leaf.arguments) arguments.include(known[argument]);
  switch (leaf.kind) {
    case LeafKind::push:
    case LeafKind::total_push:
    case LeafKind::owner:
    case LeafKind::claims:
    case LeafKind::share: return Dependency::on_cell(push_part(leaf.index));
    case LeafKind::edit_cover:
    case LeafKind::edit_addition: return Dependency::on_cell(edit_part(leaf.index));
    case LeafKind::live_choice:
      return {.parts = StateParts().set(choice_part(leaf.index)),
              .global_parts = arguments.global_parts};
    case LeafKind::edges: arguments.parts.set(edge_part(leaf.index)); return arguments;
    case LeafKind::removed_scatter:
    case LeafKind::clearings: return Dependency::on_cell(scatter_part(0));
    case LeafKind::neighbour: return arguments.grown(1);
    case LeafKind::variable: return Dependency::on_variable(leaf.index);
    case LeafKind::nearby:
      return arguments.grown(
          landform::margin_of(static_cast<landform::Nearby>(leaf.index), leaf.numbers.front()));
    case LeafKind::upwind:
      arguments.include(known[leaf.arguments.front()].grown(1));
      return arguments;
    case LeafKind::any_edges:
    case LeafKind::live_rank: return arguments;
    case LeafKind::whole_map: return arguments.over_whole_map();
    default: return {};
  }
}

Dependency dependency_of(const Graph& graph, NodeId node) {
  if (const Leaf* leaf = graph.leaf_at(node)) {
    if (!graph.known) return dependency_of(*leaf, graph.dependencies);
    if (const RememberedValue* value = graph.remembered->at_leaf(node))
      return Dependency::on_cell(value->part);
    return leaf->kind == LeafKind::share ? Dependency::on_cell(other_shares_part)
                                         : dependency_of(*leaf, graph.dependencies);
  }
  Dependency dependency;
  for (const NodeId operand : graph.nodes[node].operands())
    dependency.include(graph.dependencies[operand]);
  return dependency;
}

/// Decides which live nodes become `Graph::followed`. Whole-map calls must. Other nodes are kept
/// where that pays: their readers then see a change only in the chunks where the values changed,
/// and not wherever an input did.
class MapPlanner {
 public:
  MapPlanner(Graph& graph, const std::vector<Term>& outputs)
      : graph_(graph), count_(static_cast<NodeId>(graph.nodes.size())), keep_if_(count_) {
    graph.used.assign(count_, false);
    for (const Term& term : outputs) graph.used[term.live] = graph.used[term.generated] = true;
    for (NodeId node = count_; node-- > 0;) {
      if (!graph.used[node]) continue;
      for (const NodeId input : graph.inputs_of(node)) graph.used[input] = true;
      note_candidates(node);
    }
  }

  void run() {
    trace();
    if (graph_.followed.empty()) return;
    keep_shared_fields();
    trace();
  }

 private:
  enum class KeepIf : std::uint8_t { never, reads_results, reads_followed_maps, live };

  void keep(NodeId node, KeepIf condition) { keep_if_[node] = std::max(keep_if_[node], condition); }

  void note_candidates(NodeId node) {
    using enum formula::Op;
    const formula::Op op = graph_.nodes[node].op;
    // One cell changes the size of a whole area, or the flow all the way to the sea, but seldom
    // whether those pass a test.
    if (op == less || op == less_equal || op == equal || op == not_equal)
      keep(node, KeepIf::reads_results);
    if (const auto value = graph_.passed_through.find(node); value != graph_.passed_through.end())
      keep(value->second, KeepIf::live);
    const Leaf* leaf = graph_.leaf_at(node);
    if (leaf == nullptr) return;
    if (leaf->kind == LeafKind::nearby || leaf->kind == LeafKind::upwind)
      keep(leaf->arguments.front(), KeepIf::reads_followed_maps);
    if (leaf->kind != LeafKind::whole_map) return;
    keep(node, KeepIf::live);
    // A follower holds its inputs anyway.
    for (const NodeId argument : leaf->arguments) keep(argument, KeepIf::live);
  }

  void trace() {
    graph_.dependencies.clear();
    graph_.map_steps.clear();
    graph_.followed.clear();
    graph_.maps_read_nearby.reset();
    StateParts results;
    for (NodeId node = 0; node < count_; ++node) {
      Dependency dependency = dependency_of(graph_, node);
      if (graph_.used[node]) graph_.maps_read_nearby |= dependency.near_parts;
      const KeepIf condition = keep_if_[node];
      if (dependency.live() && graph_.twins.contains(node) &&
          (condition == KeepIf::live ||
           (condition == KeepIf::reads_followed_maps && dependency.reads_followed_maps()) ||
           (condition == KeepIf::reads_results && (dependency.parts & results).any()))) {
        dependency = Dependency::on_cell(follow(node, dependency));
        if (graph_.whole_map_at(node) != nullptr) results |= dependency.parts;
      }
      graph_.dependencies.push_back(dependency);
    }
  }

  /// Returns the node's part.
  std::size_t follow(NodeId node, const Dependency& own) {
    const Leaf* leaf = graph_.whole_map_at(node);
    const auto run_of = [&](NodeId id) {
      return leaf != nullptr ? graph_.run_of(graph_.leaves.at(id))
                             : MapRun{graph_.nodes[id].key, landform::run_identity, {id}};
    };
    const MapRun run = run_of(node);
    auto step = std::ranges::find_if(
        graph_.map_steps, [&](const MapStep& known) { return known.live.key == run.key; });
    if (step == graph_.map_steps.end()) {
      step = graph_.map_steps.insert(step, {run, run_of(graph_.twins.at(node))});
      for (const NodeId input : run.inputs)
        step->dependencies.push_back(leaf != nullptr ? graph_.dependencies[input] : own);
    }
    const std::size_t part = map_part(graph_.followed.size());
    graph_.followed[node] = {static_cast<std::size_t>(step - graph_.map_steps.begin()),
                             leaf != nullptr ? function_of(*leaf).output : 0, part};
    step->outputs.push_back(graph_.followed[node]);
    return part;
  }

  /// Keeps the fields that several followed nodes would each compute, such as the ground's height.
  void keep_shared_fields() {
    // Fewer operations than this cost less than a kept plane.
    constexpr std::size_t worth_keeping = 6;
    std::vector<std::size_t> operations(count_);
    for (NodeId node = 0; node < count_; ++node) {
      if (graph_.followed.contains(node) || !graph_.dependencies[node].live()) continue;
      operations[node] = 1;
      for (const NodeId input : graph_.inputs_of(node))
        operations[node] = std::min(operations[node] + operations[input], worth_keeping);
    }
    std::set<NodeId> fields;
    for (const auto& entry : graph_.values) fields.insert(entry.second.live);

    // For each node, the nearest followed node that reads it.
    const NodeId none = count_;
    const NodeId several = count_ + 1;
    std::vector<NodeId> readers(count_, none);
    for (NodeId node = count_; node-- > 0;) {
      const bool shared =
          readers[node] == several && fields.contains(node) && operations[node] == worth_keeping;
      if (shared) keep(node, KeepIf::live);
      const NodeId reader = shared || graph_.followed.contains(node) ? node : readers[node];
      if (reader == none) continue;
      for (const NodeId input : graph_.inputs_of(node))
        readers[input] = readers[input] == none || readers[input] == reader ? reader : several;
    }
  }

  Graph& graph_;
  NodeId count_;
  std::vector<KeepIf> keep_if_;
};

}  // namespace

std::span<const NodeId> Graph::inputs_of(NodeId node) const {
  const Leaf* found = leaf_at(node);
  return found != nullptr ? found->arguments : nodes[node].operands();
}

MapRun Graph::run_of(const Leaf& whole_map) const {
  const landform::WholeMapFunction& function = function_of(whole_map);
  return {hash_arguments(hash_text(function.family), whole_map), function.algorithm,
          whole_map.arguments, whole_map.numbers};
}

void Graph::plan_maps(const std::vector<Term>& outputs) { MapPlanner(*this, outputs).run(); }

void Graph::trace_dependencies() {
  used.resize(nodes.size());
  while (dependencies.size() < nodes.size())
    dependencies.push_back(dependency_of(*this, static_cast<NodeId>(dependencies.size())));
}

}  // namespace ecotone::detail::recipe
