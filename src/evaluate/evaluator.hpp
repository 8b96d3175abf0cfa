#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "evaluate/engine.hpp"
#include "evaluate/plan.hpp"
#include "state/state.hpp"

namespace ecotone::detail::evaluate {

/// Planes of one chunk that never change, by key, held so that the cache cannot drop them.
using HeldPlanes = std::vector<std::pair<std::uint64_t, std::shared_ptr<const void>>>;

/// Whether a result is worth a place in the cache.
enum class Keep : bool { no, yes };

/// Computes nodes for chunks of one state, pulling in what they need. One for each thread and
/// piece of work, under `StandardFloats`.
class Evaluator {
 public:
  Evaluator(const state::State& state, const Plan& plan)
      : state_(state), engine_(*state.engine), plan_(plan), graph_(plan.graph()) {}
  explicit Evaluator(const state::State& state) : Evaluator(state, *state.plan) {}

  /// Reads one chunk from a state that is still being made, and holds on to its unchanging planes.
  void focus(Chunk chunk, const state::ChunkState& state, HeldPlanes& held) {
    focused_ = chunk;
    focus_ = &state;
    held_ = &held;
  }

  /// 0 where no state in reach is read.
  [[nodiscard]] std::uint64_t version(const recipe::Dependency& dependency, Chunk chunk) const;
  /// The generated node, which is cheaper, wherever it gives the same.
  [[nodiscard]] formula::NodeId node_for(const recipe::Term& term, Chunk chunk) const;

  [[nodiscard]] SharedPlane<float> values(formula::NodeId node, Chunk chunk, Keep keep = Keep::yes);
  /// Valid for as long as this evaluator, and never computed twice by it.
  [[nodiscard]] const float* borrow(formula::NodeId node, Chunk chunk);
  /// Computes several terms at once, so that they share their common parts.
  [[nodiscard]] std::vector<SharedPlane<float>> values(std::span<const recipe::Term> terms,
                                                       Chunk chunk);

  [[nodiscard]] SharedPlane<std::uint8_t> biomes(Chunk chunk);
  [[nodiscard]] SharedPlane<std::uint8_t> generated_biomes(Chunk chunk);
  /// The biomes whose rules win now.
  [[nodiscard]] SharedPlane<std::uint8_t> winners(Chunk chunk);
  [[nodiscard]] SharedPlane<MaterialMix> materials(Chunk chunk, Keep keep);

 private:
  template <class T, class Compute>
  SharedPlane<T> cached(std::uint64_t what, const recipe::Dependency& dependency, Chunk chunk,
                        Keep keep, Compute compute);

  [[nodiscard]] const state::ChunkState& state_of(Chunk chunk) const;
  void run(std::span<const formula::NodeId> outputs, Chunk chunk, std::span<float* const> planes);
  std::shared_ptr<const void> input(formula::NodeId node, Chunk chunk, bool for_live_routine);
  void compute_leaf(formula::NodeId node, Chunk chunk, float* plane);
  void compute_nearby_leaf(const recipe::Leaf& leaf, Chunk chunk, float* plane);
  void compute_biomes(formula::NodeId winner, Chunk chunk, std::uint8_t* plane);
  SharedPlane<std::uint8_t> biomes_of_leaf(formula::NodeId leaf, Chunk chunk);

  const state::State& state_;
  const Engine& engine_;
  const Plan& plan_;
  const recipe::Graph& graph_;
  std::optional<Chunk> focused_;
  const state::ChunkState* focus_ = nullptr;
  HeldPlanes* held_ = nullptr;
  std::unordered_map<PlaneKey, SharedPlane<float>, PlaneKeyHash> borrowed_;
};

}  // namespace ecotone::detail::evaluate
