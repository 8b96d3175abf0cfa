#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "evaluate/evaluator.hpp"
#include "influence/diffusion.hpp"
#include "influence/target.hpp"
#include "state/difference.hpp"

namespace ecotone::detail::tick {

using state::ChunkState;
using state::LayerSet;
using state::PushCause;
using state::State;

/// A bit for the biomes, and one for each class.
using ChoiceSets = std::bitset<limits::classes + 1>;

/// What has to be recomputed in a chunk.
struct PendingWork {
  /// Layers whose next update may change something.
  LayerSet pushes{};
  LayerSet targets{};
  LayerSet links{};
  /// Layers whose resistance or barriers may have changed since the footprints here were flooded.
  LayerSet costs{};
  ChoiceSets choices{};

  [[nodiscard]] bool any() const { return pushes.any() || costs.any() || choices.any(); }
  void include(const PendingWork& other);
};

/// The part of one source's footprint that lies in a chunk.
struct Stamp {
  std::uint64_t source = 0;
  std::size_t layer = 0;
  int owner = nobody;
  influence::Contribution contribution;
};

/// A stamp that has come or gone since the targets were summed. One that has gone has the opposite
/// amount, which cancels it exactly.
struct TargetChange {
  Stamp stamp;
  /// Keeps the stamp's weights alive.
  std::shared_ptr<const std::vector<float>> weights;
};

/// Working data of an awake chunk. It is freed when the chunk sleeps.
struct Workspace {
  /// The slices of the chunk and of the ring of cells around it.
  std::vector<ChunkSlice> ring;
  /// The values that the pushes move towards. Only `targets.pushes` is used.
  ChunkState targets;
  /// What the targets lack. It does not apply to the layers whose targets are due to be summed.
  std::vector<TargetChange> target_changes;
  /// The layers in which a target was cut off at the largest push, and so is not an exact sum.
  LayerSet saturated;
  /// The layers whose targets include a feed.
  LayerSet fed;
  /// By the keys of `blocked` and `barriers`; null if every cell is linked to all its neighbours.
  std::vector<std::pair<std::uint64_t, std::unique_ptr<const influence::Links>>> links;
  evaluate::HeldPlanes held;
};

/// A chunk that is awake, or that a source reaches. All of this is rebuilt after a load.
struct ActiveChunk {
  Chunk chunk;
  PendingWork due;
  std::vector<Stamp> stamps;
  /// By layer: the resistance and the barriers that the stamps were flooded over, if they can
  /// change.
  std::vector<std::array<SharedPlane<float>, 2>> costs;
  /// Null while asleep.
  std::unique_ptr<Workspace> workspace;
};

/// Knows which chunks are awake, and wakes those that a change can reach.
class Schedule {
 public:
  explicit Schedule(const State& state);
  /// Call it when the state's plan has been replaced.
  void listen(const State& state);

  /// Clears `ActiveChunk::costs`. Every source must then be flooded again.
  void forget_costs();

  ActiveChunk& wake(Chunk chunk, const PendingWork& due);
  /// Wakes the nearby chunks that read these parts of a chunk. `classified` are the choice sets
  /// that are already up to date in the chunk itself.
  void changed(const state::ChangedChunk& change, ChoiceSets classified = {});
  /// Wakes what reads these variables. `classified` means that all choice sets are already up to
  /// date.
  void variables_changed(const State& state, const recipe::StateParts& parts, bool classified);
  /// Puts to sleep the chunks that have no pending work.
  void rest();

  [[nodiscard]] const std::vector<ActiveChunk*>& awake() const { return awake_; }

 private:
  struct Listener {
    recipe::Dependency trigger;
    PendingWork due;
  };

  Grid grid_;
  /// Sorted by reach.
  std::vector<Listener> listeners_;
  std::unordered_map<Chunk, ActiveChunk, ChunkHash> active_chunks_;
  std::vector<ActiveChunk*> awake_;
};

}  // namespace ecotone::detail::tick
