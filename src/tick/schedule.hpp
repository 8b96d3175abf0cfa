#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "evaluate/evaluator.hpp"
#include "influence/diffusion.hpp"
#include "influence/target.hpp"

namespace ecotone::detail::tick {

/// What has to be looked at again in a chunk.
struct Due {
  /// Layers whose next update may change something.
  state::LayerSet pushes{};
  state::LayerSet targets{};
  state::LayerSet links{};
  /// Layers whose resistance may differ from what the footprints were flooded over.
  state::LayerSet costs{};
  bool biomes = false;

  [[nodiscard]] bool any() const { return pushes.any() || costs.any() || biomes; }
  void include(const Due& other);
};

/// The part of one source's footprint that lies in a chunk.
struct Stamp {
  std::uint64_t source = 0;
  std::size_t layer = 0;
  int owner = nobody;
  influence::Contribution contribution;
};

/// What updating a chunk needs, and can be made again when it wakes.
struct Workspace {
  /// `slices_of` the chunk and its ring.
  std::vector<ChunkSlice> ring;
  /// Only `pushes` is used: they are the targets.
  state::ChunkState targets;
  /// The layers whose targets include a feed.
  state::LayerSet fed;
  /// By the key of `blocked`; null if complete.
  std::vector<std::pair<std::uint64_t, std::unique_ptr<const influence::Links>>> links;
  evaluate::HeldPlanes held;
};

/// A chunk that is awake or has sources reaching it. None of this is state: it follows from it.
struct ActiveChunk {
  Chunk chunk;
  Due due;
  std::vector<Stamp> stamps;
  /// For stamped layers whose resistance can change: what it was when they were flooded.
  std::vector<SharedPlane<float>> costs;
  /// Null while asleep.
  std::unique_ptr<Workspace> workspace;
};

/// Knows which chunks are awake, and wakes those that a change can reach.
class Schedule {
 public:
  explicit Schedule(const state::State& state);
  /// Call it when the state's plan has been replaced.
  void listen(const state::State& state);

  /// Drops the resistances that active_chunks remember, for when every source is flooded afresh.
  void forget_ground();

  ActiveChunk& wake(Chunk chunk, const Due& due);
  /// Parts of a chunk's state have changed. `classified` says that its own biomes have followed.
  void moved(Chunk chunk, const recipe::StateParts& parts, bool classified = false);
  /// Puts to sleep the chunks with nothing due.
  void rest();

  [[nodiscard]] const std::vector<ActiveChunk*>& awake() const { return awake_; }

 private:
  struct Listener {
    recipe::Dependency trigger;
    Due due;
  };

  Grid grid_;
  /// Sorted by reach.
  std::vector<Listener> listeners_;
  std::unordered_map<Chunk, ActiveChunk, ChunkHash> active_chunks_;
  std::vector<ActiveChunk*> awake_;
};

}  // namespace ecotone::detail::tick
