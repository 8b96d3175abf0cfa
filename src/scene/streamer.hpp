#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "ecotone/scene.hpp"
#include "scene/chunk_builder.hpp"
#include "scene/staleness.hpp"

namespace ecotone::detail::scene {

/// The state and the threads of a `TerrainScene`, whose methods describe these.
class Streamer {
 public:
  Streamer(const Snapshot& world, SceneOptions options);
  Streamer(const Streamer&) = delete;
  Streamer& operator=(const Streamer&) = delete;
  ~Streamer() { stop(); }

  void set_world(const Snapshot& world);
  void set_overlays(SceneOverlays overlays);
  void set_view(const SceneView& view, double seconds);
  [[nodiscard]] std::optional<SceneUpdate> take(bool collider, std::size_t max_vertices);
  bool work();
  [[nodiscard]] bool idle() const;

 private:
  struct Slot {
    Slot(const Grid& grid, Region cells) : region(cells), builder(grid, cells) {}

    Region region;
    /// Only the thread that has set `busy` builds with it.
    ChunkBuilder builder;
    ChunkLod lod{};
    unsigned stale = 0;
    bool busy = false;
    bool removed = false;
    /// Its updates that wait for the renderer.
    int waiting = 0;
    /// Weights and scatter are not rebuilt before this, so that each fade ends before the next.
    double fade_end = 0;
  };

  using Lock = std::unique_lock<std::mutex>;

  void stop();
  void choose_chunks();
  [[nodiscard]] unsigned ready_parts(const Slot& slot) const;
  [[nodiscard]] std::shared_ptr<Slot> most_urgent() const;
  // These three release the lock while they work.
  bool run_job(Lock& lock);
  void find_stale(Lock& lock);
  void build(Lock& lock, Slot& slot);
  void convert(QueuedUpdate& entry) const;

  const Grid grid_;
  const SceneOptions options_;
  /// The last `set_view` found the mutex taken.
  std::atomic<bool> view_skipped_ = false;
  mutable std::mutex mutex_;
  std::condition_variable wake_;
  /// What the stale bits are measured against.
  Snapshot world_;
  std::optional<Snapshot> next_world_;
  std::shared_ptr<const SceneOverlays> overlays_ = std::make_shared<SceneOverlays>();
  SceneView view_{.view_distance = 0};
  double now_ = 0;
  double next_comparison_ = 0;
  bool comparing_ = false;
  bool stopping_ = false;
  /// By row, then column.
  std::map<std::pair<std::int32_t, std::int32_t>, std::shared_ptr<Slot>> slots_;
  /// Removed chunks, for a worker to free.
  std::vector<std::shared_ptr<Slot>> garbage_;
  UpdateQueue queue_;
  std::exception_ptr failure_;
  std::vector<std::thread> workers_;
};

}  // namespace ecotone::detail::scene
