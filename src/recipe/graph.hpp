#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/layered.hpp"
#include "formula/expressions.hpp"
#include "formula/syntax.hpp"
#include "landform/nearby.hpp"
#include "landform/whole_map.hpp"
#include "recipe/dependency.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::recipe {

using formula::NodeId;

struct RememberedValues;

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
  /// `rank` of a value that may have changed. The arguments are the value, the generated value, its
  /// rank, and the sorted map of it.
  live_rank,
  nearby,
  upwind,
  /// The argument at the neighbour in the direction `index`; 0 where there is none.
  neighbour,
  /// For the choice set `index`: the member whose rule, `argument`, wins.
  generated_choice,
  /// The member that a cell has now; the first argument is its `generated_choice`. In an infinite
  /// world whose rules may read variables, the second is the rule that wins now.
  live_choice,
  /// The edge masks of a kind as they are now. The argument is what its rule gives.
  edges,
  /// The bitwise or of the arguments, which are edge masks.
  any_edges,
  /// How many sources keep the cell clear of scatter.
  clearings,
  /// Formulas do not read these two. They exist so that fog can remember them. The second holds the
  /// bits of 32 slots, from the one in `numbers`.
  claims,
  removed_scatter,
  /// In fixed point.
  push,
  /// The sum over the owners, as floats.
  total_push,
  owner,
  share,
  edit_cover,
  edit_addition,
  variable,
  /// A variable in the generated world. As a constant it could be folded, which may change a bit.
  starting_value,
  /// The argument, made equal between a cell's images by the `landform::Symmetrize` in `index`.
  symmetric,
  in_play,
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
  /// Reads influence, biomes, classes, edges or variables.
  bool living = false;
  /// One of the variables that it reads, other than through a biome.
  std::optional<std::size_t> variable{};
  /// Nearby-cell functions inside one another, and their summed radii.
  int nearby_depth = 0;
  int nearby_reach = 0;
  /// Uses `from()` or `has_edge()`, so it holds for one direction.
  bool step = false;
  /// The same in every cell.
  bool uniform = false;
};

/// An entry of `[require]`, on the generated world.
struct Requirement {
  /// One whose sides are numbers for the whole map.
  struct Comparison {
    std::string left_text;
    std::string sign;
    Term left;
    Term right;
    Term holds;
  };

  Term met;
  std::vector<Comparison> comparisons{};
};

struct LayerNodes {
  /// The resistance, at least 0.1; or 0 where blocked.
  NodeId cost = 0;
  NodeId blocked = 0;
  /// An edge mask.
  NodeId barriers = 0;
  /// The current `feed` minus the generated one.
  NodeId fed = 0;
  NodeId feed = 0;
};

/// The biomes, or a class.
struct ChoiceNodes {
  /// The members from the highest rule to the fallback.
  std::vector<std::size_t> ranking{};
  /// The index of the member whose rule wins, and of the one that the cell has.
  Term winner{};
  Term current{};
  /// The member that `original()` tests, once it is known.
  std::optional<Term> original{};
};

/// A call of a whole-map algorithm. Functions of one family with equal arguments share one.
struct MapRun {
  std::uint64_t key = 0;
  landform::WholeMapAlgorithm algorithm = nullptr;
  std::vector<NodeId> inputs{};
  std::vector<float> settings{};
};

/// A node whose values are an output of a `MapStep`.
struct FollowedNode {
  std::size_t step = 0;
  std::size_t output = 0;
  std::size_t part = 0;
};

/// A run that each step brings up to date. A kept node is a run of `landform::run_identity`.
struct MapStep {
  MapRun live;
  MapRun generated;
  /// For each input.
  std::vector<Dependency> dependencies{};
  std::vector<FollowedNode> outputs{};
};

/// All the formulas of a recipe, as one graph of expressions.
struct Graph {
  MapSymmetry symmetry;
  formula::Expressions nodes;
  LayeredMap<std::map<NodeId, Leaf>> leaves;
  /// For each node.
  LayeredVector<Dependency> dependencies;
  /// Nodes that the recipe names. Their generated values are cached, not computed every tick.
  LayeredMap<std::set<NodeId>> named;
  /// For each node, whether one of the recipe's own formulas reads it.
  std::vector<bool> used;

  /// The generated node of each live one that a formula spells out.
  LayeredMap<std::map<NodeId, NodeId>> twins;
  /// For a live `rank` or `erode`, its input. The limits on nested nearby-cell functions start
  /// again at such a call, so the input is kept, and a read goes no deeper.
  std::map<NodeId, NodeId> passed_through;
  /// Each comes after those that it reads.
  std::vector<MapStep> map_steps;
  std::map<NodeId, FollowedNode> followed;
  /// Includes the parts of the followed maps that a nearby-cell function reads.
  StateParts maps_read_nearby;

  /// Params, variables, noises, inputs, fields and layers.
  LayeredMap<std::map<std::string, Term, std::less<>>> values;
  /// By choice set.
  std::vector<ChoiceNodes> choices;
  /// The choice sets, each after those that its rules read. The biomes come as early as they can.
  std::vector<std::size_t> choice_order;
  /// By kind: the edge mask, the mask that the rule alone gives, and the other outputs of drainage.
  std::vector<Term> edges;
  std::vector<Term> edge_rules;
  std::vector<std::vector<Term>> edge_flows;
  Term height;
  Term water_level;
  /// `river`, `downstream_x`, `downstream_y` and `ford`.
  std::vector<Term> rivers;
  /// `height`, unless the recipe draws dry ground elsewhere.
  Term drawn_height;
  /// The heights of hills and of mountains, with those that scatters raise.
  Term hills;
  Term mountains;
  /// Three materials' indices, then their weights. Empty if the recipe has none.
  std::vector<Term> materials;
  std::vector<Term> densities;
  std::vector<LayerNodes> layers;
  std::vector<Requirement> requirements;

  /// The calls of `share`, nearby-cell functions and whole-map functions, by their text.
  LayeredMap<std::map<std::string, Term, std::less<>>> calls;
  std::shared_ptr<const RememberedValues> remembered;
  /// Whether this is a `known_graph`.
  bool known = false;

  NodeId leaf(Leaf leaf);
  /// An operator or a per-cell function.
  Term call(std::string_view word, const std::vector<Term>& terms);
  Term number(double value);
  void note_twins(const Term& term);

  /// Null if the node is not a leaf, or not of that kind.
  [[nodiscard]] const Leaf* leaf_at(NodeId node) const;
  [[nodiscard]] const Leaf* whole_map_at(NodeId node) const;
  /// What the node reads itself: its operands, or a leaf's arguments.
  [[nodiscard]] std::span<const NodeId> inputs_of(NodeId node) const;
  [[nodiscard]] MapRun run_of(const Leaf& whole_map) const;

  /// Given all of the recipe's formulas, fills in `dependencies` and the `map_steps` that they
  /// need.
  void plan_maps(const std::vector<Term>& outputs);
  /// Fills in `dependencies` for the nodes that a query has added.
  void trace_dependencies();
  /// Makes later copies share the large tables, so that extending a copy for a query is cheap.
  void share();

 private:
  [[nodiscard]] std::uint64_t hash_arguments(std::uint64_t seed, const Leaf& leaf) const;
};

/// The flags of a term that reads all of these. Its nodes are not set.
[[nodiscard]] Term combined(const std::vector<Term>& terms);

/// `x`, `y`, `latitude` or `edge`. The last two need a finite map.
[[nodiscard]] Term position_term(Graph& graph, const Grid& grid, std::string_view name);

/// `function` is an index into `landform::whole_map_functions`.
[[nodiscard]] Term whole_map_term(Graph& graph, std::size_t function, std::vector<Term> inputs,
                                  const std::vector<float>& settings);

/// Whether a function gives different values at different cells, even for constant arguments.
[[nodiscard]] bool reads_the_map(std::string_view function);
/// The error for a name that is not one of the `known`.
[[nodiscard]] std::string unknown_name(const std::string& name, std::span<const std::string> known);

/// Adds a formula to the graph, which must already hold every value that the formula names.
[[nodiscard]] Term lower(const formula::Formula& formula, const Spec& spec, Graph& graph);

/// The same for a formula that may use `from()` and `has_edge()`. If it does, there is a term for
/// each direction in which the cell left may lie. If not, there is one.
[[nodiscard]] std::vector<Term> lower_steps(const formula::Formula& formula, const Spec& spec,
                                            Graph& graph);

/// The same for a formula that reads the generated world, and must give one answer for all of it.
[[nodiscard]] Requirement lower_requirement(const formula::Formula& formula, const Spec& spec,
                                            Graph& graph);

/// For each node, whether it names something other than a value, as in `is(forest)`.
[[nodiscard]] std::vector<bool> find_labels(const formula::Formula& formula);

/// Checks a recipe's formulas, and joins them. Only the `edited` values read edits.
[[nodiscard]] Graph build_graph(const Spec& spec, const std::set<std::size_t>& edited = {});

}  // namespace ecotone::detail::recipe
