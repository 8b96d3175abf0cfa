#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "terrain/piece.hpp"

namespace ecotone::godot {

/// Where the camera is, and how far around it each thing is wanted. All in cells.
struct Outlook {
  Point eye{};
  double height = 0;
  /// The ground that it looks at.
  Point focus{};
  double view_distance = 0;
  double detail_distance = 0;
  double scatter_distance = 0;
  double collision_distance = 0;
  double fade_seconds = 0;

  friend bool operator==(const Outlook&, const Outlook&) = default;
};

/// Decides which pieces of a world exist and which are stale, and builds them on its own threads,
/// nearest first. The main thread takes the parcels at its own pace. Workers read only snapshots.
class Streamer {
 public:
  explicit Streamer(const Snapshot& world);
  Streamer(const Streamer&) = delete;
  Streamer& operator=(const Streamer&) = delete;
  /// Waits for the pieces that are being built.
  ~Streamer();

  /// A later moment of the world, or with `renewed` any world of the same grid and scatters.
  void set_world(const Snapshot& world, bool renewed);
  void set_overlays(Overlays overlays);
  /// Call once a frame, with the seconds since the start.
  void advance(const Outlook& outlook, double now);

  /// A mesh of more vertices stays, and all that is behind it.
  [[nodiscard]] std::optional<Parcel> take(bool colliders, double most_vertices);
  /// Nothing is stale, being built or waiting to be taken.
  [[nodiscard]] bool idle() const;

 private:
  struct Wish {
    int level = -1;
    bool scatter = false;
    bool colliders = false;
  };

  struct Slot {
    explicit Slot(Region cells) : region(cells), piece(cells) {}

    Region region;
    /// Only the worker that has set `busy` touches it.
    Piece piece;
    Wish wish{};
    double distance = 0;
    unsigned stale = part::all;
    bool busy = false;
    bool dropped = false;
    /// Its parcels that wait, apart from colliders.
    int waiting = 0;
    /// Paint and scatter are left alone until then, so that each fade ends before the next.
    double calm_until = 0;
  };

  using Key = std::pair<std::int32_t, std::int32_t>;
  using Lock = std::unique_lock<std::mutex>;

  void plan();
  [[nodiscard]] Wish wish_for(Region region, const Wish& before, double& distance) const;
  void drop(Slot& slot);
  [[nodiscard]] unsigned ready_parts(const Slot& slot) const;
  [[nodiscard]] std::shared_ptr<Slot> most_urgent() const;
  void work();
  void survey(Lock& lock);
  void build(Lock& lock, Slot& slot);
  void post(Parcel parcel);

  const Grid grid_;
  /// The last `advance` got through.
  std::atomic<bool> planned_ = true;
  mutable std::mutex mutex_;
  std::condition_variable wake_;
  /// What the stale bits are measured against.
  Snapshot world_;
  std::optional<Snapshot> next_world_;
  std::shared_ptr<const Overlays> overlays_ = std::make_shared<Overlays>();
  Outlook outlook_;
  double now_ = 0;
  double next_survey_ = 0;
  bool surveying_ = false;
  bool stopping_ = false;
  std::map<Key, std::shared_ptr<Slot>> slots_;
  /// Dropped, for a worker to free.
  std::vector<std::shared_ptr<Slot>> litter_;
  std::deque<Parcel> visuals_;
  std::deque<Parcel> colliders_;
  std::vector<std::thread> workers_;
};

}  // namespace ecotone::godot
