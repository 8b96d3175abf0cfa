#include "recipe/graph.hpp"

#include <bit>

#include "base/fail.hpp"
#include "base/hash.hpp"

namespace ecotone::detail::recipe {
namespace {

Dependency dependency_of(const Leaf& leaf, const std::vector<Dependency>& known) {
  Dependency arguments;
  for (const formula::NodeId argument : leaf.arguments) arguments.include(known[argument]);
  switch (leaf.kind) {
    case LeafKind::push:
    case LeafKind::total_push:
    case LeafKind::owner:
    case LeafKind::share: return Dependency::on_cell(push_part(leaf.index));
    case LeafKind::edit_cover:
    case LeafKind::edit_addition: return Dependency::on_cell(edit_part(leaf.index));
    case LeafKind::live_biome: return Dependency::on_cell(biome_part);
    case LeafKind::variable: return Dependency::on_variable(leaf.index);
    case LeafKind::nearby:
      return arguments.grown(
          landform::margin_of(static_cast<landform::Nearby>(leaf.index), leaf.numbers.front()));
    case LeafKind::whole_map: return arguments.over_whole_map();
    default: return {};
  }
}

}  // namespace

std::vector<std::string> editable_names(const Spec& spec) {
  std::vector<std::string> names = names_of(spec.fields);
  for (const LayerInfo& layer : spec.layers) names.push_back(layer.name);
  return names;
}

formula::NodeId Graph::leaf(Leaf leaf) {
  std::uint64_t key = hash_of(leaf.kind, leaf.index);
  for (const formula::NodeId argument : leaf.arguments) key = hash_of(key, nodes[argument].key);
  for (const float number : leaf.numbers) key = hash_of(key, std::bit_cast<std::uint32_t>(number));
  const formula::NodeId id = nodes.input(key);
  leaves[id] = std::move(leaf);
  return id;
}

void Graph::trace_dependencies() {
  for (auto id = static_cast<formula::NodeId>(dependencies.size()); id < nodes.size(); ++id) {
    Dependency dependency;
    if (nodes[id].op == formula::Op::input) dependency = dependency_of(leaves.at(id), dependencies);
    for (const formula::NodeId operand : nodes[id].operands())
      dependency.include(dependencies[operand]);
    dependencies.push_back(dependency);
  }
}

}  // namespace ecotone::detail::recipe
