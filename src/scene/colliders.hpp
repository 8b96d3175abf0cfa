#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "scene/chunk_builder.hpp"
#include "scene/collider_block.hpp"
#include "surface/tile_reader.hpp"

namespace ecotone::detail::scene {

/// Streams a scene's colliders, block by block, and always from the latest true world. Safe from
/// any thread. It has a lock of its own, which is never held during a build.
class Colliders {
 public:
  /// `options` must outlive it.
  Colliders(const Snapshot& world, const SceneOptions& options);

  void set_world(const Snapshot& world);
  /// Call it every frame. Returns whether it has let go of a chunk.
  bool set_focus(Point focus, double distance, double seconds);
  /// Throws for an area that `require` must not be given.
  static void check(const CollisionArea& area);
  /// As `TerrainScene::require_colliders`.
  [[nodiscard]] std::vector<QueuedUpdate> require(std::span<const CollisionArea> areas);

  enum class Job {
    /// Builds the most urgent block that is missing.
    extend,
    /// Checks a chunk's blocks against the latest world, and builds those that have changed.
    update
  };
  [[nodiscard]] bool has_work(Job job) const;
  void work(Job job);
  /// The most urgent update. It does not wait for the lock.
  [[nodiscard]] std::optional<QueuedUpdate> take();

  [[nodiscard]] bool holds(Cell chunk) const;
  /// Physics has freed all that the chunk had.
  void forget(Cell chunk);
  [[nodiscard]] bool idle() const;

 private:
  static constexpr int columns = scene_chunk_side / collider_cells.width;
  static constexpr int block_count = columns * scene_chunk_side / collider_cells.height;
  /// A bit for each of a chunk's blocks.
  using Blocks = std::uint32_t;
  static_assert(block_count == 32);

  /// Each with its hash.
  using Meshes = std::vector<std::pair<QueuedUpdate, std::uint64_t>>;

  struct Block {
    /// Of the surface tile that its meshes were made from.
    std::uint64_t signature = 0;
    /// The number of the last world that it was checked against.
    std::uint64_t checked = 0;
    /// A hash for each mesh that physics has; 0 for none.
    std::vector<std::uint64_t> sent{};
    /// The meshes that differ from those.
    Meshes waiting{};
  };

  struct Chunk {
    Region cells;
    Blocks wanted = 0;
    /// In or beside an area that the game has asked for, which it keeps until that time.
    Blocks asked = 0;
    double kept_until = -1;
    bool near_focus = false;
    Blocks built = 0;
    /// Checked against the latest world.
    Blocks current = 0;
    Blocks waiting = 0;
    Blocks busy = 0;
    bool any_sent = false;
    std::array<Block, block_count> blocks{};

    [[nodiscard]] Blocks due(Job job) const {
      return (job == Job::extend ? wanted & ~built : built) & ~(current | busy);
    }
  };

  struct Choice {
    std::shared_ptr<Chunk> chunk{};
    int block = 0;
    double distance = 0;
  };

  using Lock = std::unique_lock<std::mutex>;

  [[nodiscard]] static Region cells_of(const Chunk& chunk, int block);
  [[nodiscard]] static Blocks blocks_in(Region chunk, Region cells);
  const std::shared_ptr<Chunk>& chunk_at(Region cells);
  [[nodiscard]] QueuedUpdate blank(const Chunk& chunk, SceneUpdateKind kind) const;

  /// Blocks are built and sent in the order of this distance.
  [[nodiscard]] double distance_to(Region cells, bool asked) const;
  template <class Among>
  [[nodiscard]] Choice nearest(Among among) const;
  [[nodiscard]] Choice next_for(Job job) const;

  [[nodiscard]] Meshes build(const WorldView& world, const Chunk& chunk, int index) const;
  /// Releases the lock while it works. `number` is that of the reader's world.
  void refresh(Lock& lock, Chunk& chunk, int index, surface::TileReader& tiles,
               std::uint64_t number);
  [[nodiscard]] static QueuedUpdate send(Chunk& chunk, int index);

  const Grid grid_;
  const SceneOptions& options_;
  mutable std::mutex mutex_;
  Snapshot world_;
  std::uint64_t world_number_ = 1;
  double now_ = 0;
  Point focus_{};
  /// Where the focus will soon be, at its present speed.
  Point ahead_{};
  /// The focus and distance with which the chunks near it were chosen.
  Point chosen_at_{};
  double distance_ = 0;
  /// By row, then column.
  std::map<std::pair<std::int32_t, std::int32_t>, std::shared_ptr<Chunk>> chunks_;
  /// They go before any block, which may be for a new chunk in the same place.
  std::vector<QueuedUpdate> removals_;
};

}  // namespace ecotone::detail::scene
