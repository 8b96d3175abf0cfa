#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "recipe/compiled_recipe.hpp"

/// What fog of war remembers of a cell: the live leaves of the graph. Every formula then gives at
/// that cell what it gave when the cell was last seen.
namespace ecotone::detail::recipe {

/// Saves hold these numbers, so new kinds go at the end.
enum class MemoryKind : std::uint8_t {
  push,
  total_push,
  owner,
  claim,
  edit_cover,
  edit_addition,
  choice,
  edges,
  edge_flow,
  variable,
  clearings,
  /// The bits of a scatter's first 32 slots, and of the rest.
  removed_low,
  removed_high,
  /// The result of a nearby-cell function, a whole-map function or `share`.
  call,
};

/// Means the same in every graph of a recipe, whatever values are edited.
struct MemoryId {
  MemoryKind kind = MemoryKind::push;
  /// Into `memory_names`.
  std::size_t index = 0;

  friend bool operator==(const MemoryId&, const MemoryId&) = default;
  friend bool operator<(MemoryId a, MemoryId b) {
    return std::tie(a.kind, a.index) < std::tie(b.kind, b.index);
  }
};

struct RememberedValue {
  MemoryId id{};
  /// Its live node is a leaf.
  Term term{};
  /// The part of a known view that changes when it does.
  std::size_t part = 0;
};

struct RememberedValues {
  std::vector<RememberedValue> list{};
  /// Indices into `list`. Two calls that are written differently may share a leaf.
  std::map<NodeId, std::size_t> by_leaf{};
  std::map<MemoryId, std::size_t> by_id{};
  /// All that they read of the true world.
  Dependency dependency{};

  /// Null if there is none.
  [[nodiscard]] const RememberedValue* at_leaf(NodeId leaf) const;
  [[nodiscard]] const RememberedValue* find(MemoryId id) const;
  /// For one that is known to exist.
  [[nodiscard]] const RememberedValue& at(MemoryId id) const { return list[by_id.at(id)]; }
};

/// In a known view, the part for the shares that the recipe does not read, and so are not
/// remembered. Calls have the other parts of followed maps, of which a known view has none.
inline constexpr std::size_t other_shares_part = map_part(map_part.count - 1);

/// Fills in `Graph::remembered`, given all of the recipe's formulas. Call it after `plan_maps`.
void list_remembered(Graph& graph, const Spec& spec, std::span<const Term> outputs);

/// The same nodes, for a known view: remembered leaves read nothing else, and no map is followed.
[[nodiscard]] Graph known_graph(Graph graph);

/// The names of the layers, edges or other items that a kind is remembered for. A call is named by
/// its text. The biomes and the clearings have an empty name.
[[nodiscard]] std::vector<std::string> memory_names(const CompiledRecipe& recipe, MemoryKind kind);

}  // namespace ecotone::detail::recipe
