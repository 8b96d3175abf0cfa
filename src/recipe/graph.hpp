#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formula/expressions.hpp"
#include "formula/syntax.hpp"
#include "landform/nearby.hpp"
#include "landform/whole_map.hpp"
#include "recipe/dependency.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::recipe {

using formula::NodeId;

/// The values that edits can change, in the order of their indices: fields, then layers.
[[nodiscard]] std::vector<std::string> editable_names(const Spec& spec);

enum class LeafKind : std::uint8_t {
  column,
  row,
  random,
  noise,
  /// An array given at creation.
  map_input,
  whole_map,
  nearby,
  /// The index of the biome whose rule, `argument`, wins.
  generated_biome,
  /// The biome that a cell has now; `argument` is its `generated_biome`.
  live_biome,
  /// In fixed point.
  push,
  /// The sum over the owners, as floats.
  total_push,
  owner,
  share,
  edit_cover,
  edit_addition,
  /// One of `State::variables`; `numbers` holds its generated value.
  variable,
};

/// An array that formulas read but do not compute.
struct Leaf {
  LeafKind kind = LeafKind::column;
  /// Which noise, input, layer, editable value, variable, `Nearby` function or whole-map function.
  std::size_t index = 0;
  std::vector<NodeId> arguments{};
  /// A salt, a radius, an owner, or a whole-map function's settings.
  std::vector<float> numbers{};
};

/// A formula in the world as it is now, and in the world as generated.
struct Term {
  NodeId live = 0;
  NodeId generated = 0;
  /// Made of numbers and params alone.
  bool constant = false;
  /// Reads influence or biomes.
  bool living = false;
  /// Nearby-cell functions inside one another, and their summed radii.
  int nearby_depth = 0;
  int nearby_reach = 0;
};

struct LayerNodes {
  /// The resistance, at least 0.1; or 0 where blocked.
  NodeId cost = 0;
  NodeId blocked = 0;
  /// The current `feed` minus the generated one.
  NodeId fed = 0;
};

/// All the formulas of a recipe, as one graph of expressions.
struct Graph {
  formula::Expressions nodes;
  std::map<NodeId, Leaf> leaves;
  /// For each node.
  std::vector<Dependency> dependencies;
  /// Nodes that the recipe names. Their generated values are cached, not computed every tick.
  std::set<NodeId> named;

  /// Params, noises, inputs, fields and layers.
  std::map<std::string, Term, std::less<>> values;
  /// Biomes from the highest rule to the fallback.
  std::vector<std::size_t> ranking;
  /// The index of the biome whose rule wins, and of the one that the cell has.
  Term winner;
  Term biome;
  /// The biome that `original()` tests, once it is known.
  std::optional<Term> original;
  Term height;
  Term water_level;
  /// `river`, `downstream_x` and `downstream_y`.
  std::vector<Term> rivers;
  /// Three materials' indices, then their weights. Empty if the recipe has none.
  std::vector<Term> materials;
  std::vector<Term> densities;
  std::vector<LayerNodes> layers;

  NodeId leaf(Leaf leaf);
  /// An operator or a per-cell function.
  Term call(std::string_view word, const std::vector<Term>& terms);
  Term number(double value);
  /// Fills in `dependencies` for the nodes added since the last call.
  void trace_dependencies();
};

/// Adds a formula to the graph, which must already hold every value that the formula names.
[[nodiscard]] Term lower(const formula::Formula& formula, const Spec& spec, Graph& graph);

/// For each node, whether it is the name of a biome or a layer, as in `is(forest)`, not a value.
[[nodiscard]] std::vector<bool> find_labels(const formula::Formula& formula);

/// Checks a recipe's formulas, and joins them. Only the `edited` values read edits.
[[nodiscard]] Graph build_graph(const Spec& spec, const std::set<std::size_t>& edited = {});

}  // namespace ecotone::detail::recipe
