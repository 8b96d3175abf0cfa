// Finds what each node of a graph depends on, and which maps a running world has to keep.
#include <algorithm>

#include "base/hash.hpp"
#include "recipe/graph.hpp"

namespace ecotone::detail::recipe {
namespace {

const landform::WholeMapFunction& function_of(const Leaf& leaf) {
  return landform::whole_map_functions()[leaf.index];
}

Dependency dependency_of(const Leaf& leaf, const std::vector<Dependency>& known) {
  Dependency arguments;
  for (const NodeId argument : leaf.arguments) arguments.include(known[argument]);
  switch (leaf.kind) {
    case LeafKind::push:
    case LeafKind::total_push:
    case LeafKind::owner:
    case LeafKind::share: return Dependency::on_cell(push_part(leaf.index));
    case LeafKind::edit_cover:
    case LeafKind::edit_addition: return Dependency::on_cell(edit_part(leaf.index));
    case LeafKind::live_biome:
      return {.parts = StateParts().set(biome_part), .global_parts = arguments.global_parts};
    case LeafKind::variable: return Dependency::on_variable(leaf.index);
    case LeafKind::nearby:
      return arguments.grown(
          landform::margin_of(static_cast<landform::Nearby>(leaf.index), leaf.numbers.front()));
    case LeafKind::upwind:
      arguments.include(known[leaf.arguments.front()].grown(1));
      return arguments;
    case LeafKind::live_rank: return arguments;
    case LeafKind::whole_map: return arguments.over_whole_map();
    default: return {};
  }
}

std::vector<bool> reachable_from(const std::vector<Term>& roots, const Graph& graph) {
  std::vector<bool> reached(graph.nodes.size());
  for (const Term& root : roots) reached[root.live] = reached[root.generated] = true;
  for (auto id = static_cast<NodeId>(reached.size()); id-- > 0;) {
    if (!reached[id]) continue;
    for (const NodeId operand : graph.nodes[id].operands()) reached[operand] = true;
    if (const Leaf* leaf = graph.leaf_at(id)) {
      for (const NodeId argument : leaf->arguments) reached[argument] = true;
    }
  }
  return reached;
}

/// Decides which live nodes become `Graph::followed`.
class MapPlanner {
 public:
  explicit MapPlanner(Graph& graph) : graph_(graph) {}

  /// Returns what the node depends on for those that read it.
  Dependency plan(NodeId node, const Dependency& own) {
    const auto twin = graph_.twins.find(node);
    if (twin == graph_.twins.end() || !own.live()) return own;
    const Leaf* leaf = graph_.whole_map_at(node);
    const bool whole_map = leaf != nullptr;
    if (!whole_map && !worth_keeping(twin->second.keep, own)) return own;

    const auto run_of = [&](NodeId id) {
      return whole_map ? graph_.run_of(graph_.leaves.at(id))
                       : MapRun{graph_.nodes[id].key, landform::run_identity, {id}};
    };
    const MapRun run = run_of(node);
    auto step = std::ranges::find_if(
        graph_.map_steps, [&](const MapStep& known) { return known.live.key == run.key; });
    if (step == graph_.map_steps.end()) {
      step = graph_.map_steps.insert(step, {run, run_of(twin->second.generated)});
      for (const NodeId input : run.inputs)
        step->dependencies.push_back(whole_map ? graph_.dependencies[input] : own);
    }
    const std::size_t part = map_part(graph_.followed.size());
    graph_.followed[node] = {static_cast<std::size_t>(step - graph_.map_steps.begin()),
                             whole_map ? function_of(*leaf).output : 0, part};
    if (whole_map && function_of(*leaf).on_change == landform::OnChange::follows_by_area)
      area_parts_.set(part);
    return Dependency::on_cell(part);
  }

 private:
  [[nodiscard]] bool worth_keeping(KeepIf condition, const Dependency& own) const {
    if (condition == KeepIf::reads_areas) return (own.parts & area_parts_).any();
    return condition == KeepIf::live || own.reads_followed_maps();
  }

  Graph& graph_;
  StateParts area_parts_;
};

}  // namespace

MapRun Graph::run_of(const Leaf& whole_map) const {
  const landform::WholeMapFunction& function = function_of(whole_map);
  return {hash_arguments(hash_text(function.family), whole_map), function.algorithm,
          whole_map.arguments, whole_map.numbers};
}

void Graph::trace_dependencies(const std::vector<Term>& outputs) {
  if (!outputs.empty()) used = reachable_from(outputs, *this);
  used.resize(nodes.size());
  MapPlanner planner(*this);
  for (auto id = static_cast<NodeId>(dependencies.size()); id < nodes.size(); ++id) {
    Dependency dependency;
    if (const Leaf* input = leaf_at(id)) dependency = dependency_of(*input, dependencies);
    for (const NodeId operand : nodes[id].operands()) dependency.include(dependencies[operand]);
    dependencies.push_back(used[id] ? planner.plan(id, dependency) : dependency);
  }
}

}  // namespace ecotone::detail::recipe
