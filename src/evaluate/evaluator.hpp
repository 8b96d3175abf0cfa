#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "recipe/remembered.hpp"
#include "state/state.hpp"

namespace ecotone::detail::evaluate {

using state::State;

/// A chunk's planes that never change, by key. Holding them here outlasts eviction from the cache.
using HeldPlanes = std::vector<std::pair<std::uint64_t, std::shared_ptr<const void>>>;

/// Whether a result is worth a place in the cache.
enum class Keep : bool { no, yes };

/// Computes nodes of the graph, and their inputs, for chunks of one state. Make one for each job,
/// and use it on one thread under `StandardFloats`.
class Evaluator {
 public:
  Evaluator(const State& state, const state::Plan& plan)
      : state_(state), generator_(*state.generator), plan_(plan), graph_(plan.graph()) {}
  explicit Evaluator(const State& state) : Evaluator(state, *state.plan) {}

  /// From now on, reads this chunk from `state`, which may be unfinished, and keeps the chunk's
  /// unchanging planes in `held`. Whole-map reads do not see `state`.
  void focus(Chunk chunk, const state::ChunkState& state, HeldPlanes& held) {
    focused_ = chunk;
    focus_ = &state;
    held_ = &held;
  }

  /// Changes whenever the state that the dependency reads does; 0 if all of that is as generated.
  [[nodiscard]] std::uint64_t version(const recipe::Dependency& dependency, Chunk chunk) const;
  /// The term's generated node, which is cheaper, if none of the state that it reads has changed.
  [[nodiscard]] formula::NodeId node_for(const recipe::Term& term, Chunk chunk) const;

  [[nodiscard]] SharedPlane<float> values(formula::NodeId node, Chunk chunk, Keep keep = Keep::yes);
  /// Computes the node from its arguments, even if its values are kept or cached.
  void compute(formula::NodeId node, Chunk chunk, float* plane);
  /// The plane of a followed node or a whole-map leaf; null for any other node.
  [[nodiscard]] SharedPlane<float> kept_plane(formula::NodeId node, Chunk chunk);
  /// The cells stay valid for as long as this evaluator lives, and it computes them only once.
  [[nodiscard]] const float* borrow(formula::NodeId node, Chunk chunk);
  /// Computes several terms at once, so that they share their common parts.
  [[nodiscard]] std::vector<SharedPlane<float>> values(std::span<const recipe::Term> terms,
                                                       Chunk chunk);

  /// The members that the cells have in a choice set: the biomes or a class.
  [[nodiscard]] SharedPlane<std::uint8_t> choices(std::size_t set, Chunk chunk);
  /// Those of a chunk that stores none. They are the generated ones, except that in an infinite
  /// world they follow the variables.
  [[nodiscard]] SharedPlane<std::uint8_t> default_choices(std::size_t set, Chunk chunk);
  /// The members whose rules win now.
  [[nodiscard]] SharedPlane<std::uint8_t> winners(std::size_t set, Chunk chunk);
  /// These two may be null, for zeros.
  [[nodiscard]] SharedPlane<std::uint8_t> edge_masks(std::size_t kind, Chunk chunk);
  [[nodiscard]] SharedPlane<std::uint64_t> removed_scatter(std::size_t scatter, Chunk chunk);
  void owners(std::size_t layer, Chunk chunk, int* plane);
  /// The cells of any leaf, as a routine reads them. Null may stand for the generated values.
  [[nodiscard]] std::shared_ptr<const float> leaf_cells(formula::NodeId leaf, Chunk chunk);
  /// Only for a known view. The graph must remember this value.
  [[nodiscard]] SharedPlane<float> known_values(recipe::MemoryId id, Chunk chunk);
  [[nodiscard]] SharedPlane<MaterialMix> materials(Chunk chunk, Keep keep);
  /// How far a layer's feed is from that of a world in which nothing has been built or edited.
  [[nodiscard]] SharedPlane<float> fed(std::size_t layer, Chunk chunk);

  [[nodiscard]] const Grid& grid() const { return generator_.spec.grid; }

 private:
  template <class T, class Compute>
  SharedPlane<T> cached(std::uint64_t what, const recipe::Dependency& dependency, Chunk chunk,
                        Keep keep, Compute compute);

  [[nodiscard]] const state::ChunkState& state_of(Chunk chunk) const;
  void run(std::span<const formula::NodeId> outputs, Chunk chunk, std::span<float* const> planes);
  std::shared_ptr<const void> input(formula::NodeId node, Chunk chunk, bool for_live_routine);
  void compute_leaf(formula::NodeId node, Chunk chunk, float* plane);
  void compute_nearby_leaf(const recipe::Leaf& leaf, Chunk chunk, float* plane);
  void compute_rank(const recipe::Leaf& leaf, Chunk chunk, float* plane);
  std::vector<float> window(formula::NodeId node, Chunk chunk, std::int32_t margin);
  state::SharedResult whole_map(formula::NodeId leaf);
  void compute_neighbour(const recipe::Leaf& leaf, Chunk chunk, float* plane);
  void compute_any_edges(const recipe::Leaf& leaf, Chunk chunk, float* plane);
  /// An infinite world's variables alone, if the node reads any that are not as generated.
  [[nodiscard]] std::optional<State> untouched_state(formula::NodeId node) const;
  void compute_choices(formula::NodeId winner, Chunk chunk, std::uint8_t* plane);
  SharedPlane<std::uint8_t> generated_choices(formula::NodeId leaf, Chunk chunk);

  /// Null unless this is a known view, and the node is a remembered leaf.
  [[nodiscard]] const recipe::RememberedValue* remembered_at(formula::NodeId node) const {
    return state_.known ? graph_.remembered->at_leaf(node) : nullptr;
  }
  [[nodiscard]] std::uint64_t known_version(const recipe::Dependency& dependency,
                                            Chunk chunk) const;
  /// For a remembered value that is a small whole number.
  SharedPlane<std::uint8_t> known_bytes(recipe::MemoryId id, Chunk chunk);
  void compute_remembered(const recipe::RememberedValue& value, Chunk chunk, float* plane);
  /// A share that is not remembered is 1 out of sight where the cell is known to be that owner's.
  void compute_known_share(const recipe::Leaf& leaf, Chunk chunk, float* plane);

  const State& state_;
  const state::Generator& generator_;
  const state::Plan& plan_;
  const recipe::Graph& graph_;
  std::optional<Chunk> focused_;
  const state::ChunkState* focus_ = nullptr;
  HeldPlanes* held_ = nullptr;
  std::unordered_map<state::PlaneKey, SharedPlane<float>, state::PlaneKeyHash> borrowed_;
};

}  // namespace ecotone::detail::evaluate
