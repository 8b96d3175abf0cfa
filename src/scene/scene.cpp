#include "ecotone/scene.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <exception>
#include <limits>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "base/fail.hpp"
#include "base/threads.hpp"
#include "ecotone/threads.hpp"
#include "grid/row_order.hpp"
#include "scene/chunk_builder.hpp"
#include "scene/colliders.hpp"
#include "scene/drawn_world.hpp"
#include "scene/staleness.hpp"
#include "scene/update_queue.hpp"
#include "scene/water_motion.hpp"
#include "scene/window.hpp"
#include "state/access.hpp"

namespace ecotone {
namespace detail::scene {
namespace {

constexpr unsigned max_scene_threads = 64;
/// Seconds between two comparisons of the world, which leaves workers time to build.
constexpr double comparison_interval = 0.05;
/// Water that is moving keeps its course for this many seconds after a change, and a little longer
/// for each of its tiles, so that the new meshes arrive before its clock has to wait for them.
constexpr double water_lead = 0.1;
constexpr double water_lead_per_tile = 0.003;
constexpr double never = std::numeric_limits<double>::infinity();

// These two throw if the world cannot give the overlay.
void check_heat(const WorldView& world, const std::string& formula) {
  if (!formula.empty()) static_cast<void>(world.value(formula, {}));
}
void check_territory(const WorldView& world, const std::string& layer) {
  if (!layer.empty()) static_cast<void>(world.owner(layer, {}));
}

SceneOverlays without_unusable(SceneOverlays overlays, const WorldView& world) {
  const auto clear_if_refused = [&](std::string& name, auto check) {
    try {
      check(world, name);
    } catch (const Error&) {
      name.clear();
    }
  };
  clear_if_refused(overlays.heat, check_heat);
  clear_if_refused(overlays.territory, check_territory);
  return overlays;
}

}  // namespace

/// The state and the threads of a `TerrainScene`, whose methods describe these.
class Streamer {
 public:
  Streamer(const Snapshot& world, SceneOptions options)
      : grid_(world.grid()),
        options_(std::move(options)),
        colliders_(world, options_),
        world_(std::make_shared<DrawnWorld>(world, SceneOverlays{})) {
    check_models(world.recipe(), options_.models);
    const unsigned count =
        options_.threads.value_or(std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U));
    if (count > max_scene_threads) {
      fail(ErrorKind::limit, "{} threads are past a scene's limit of {}", count, max_scene_threads);
    }
    start_threads(workers_, count, [this] {
      yield_to_main_thread();
      for (Lock lock(mutex_); !stopping_;) {
        if (!run_job(lock)) wake_.wait(lock);
      }
    });
    builds_in_take_ = count > 0 && workers_.empty();
  }
  Streamer(const Streamer&) = delete;
  Streamer& operator=(const Streamer&) = delete;
  ~Streamer() {
    {
      const Lock lock(mutex_);
      stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  void set_world(const Snapshot& world) {
    const Lock setting(setter_mutex_);
    Lock lock(mutex_);
    if (world.grid() != grid_ ||
        world.recipe().scatters().size() != world_->live().recipe().scatters().size()) {
      fail(ErrorKind::argument, "a scene's world must keep its grid and its number of scatters");
    }
    colliders_.set_world(world);
    if (&Access::compiled(world.recipe()) == &Access::compiled(world_->live().recipe())) {
      const Snapshot& latest = next_world_ ? *next_world_ : world_->live();
      if (Access::state(world) != Access::state(latest) ||
          Access::fog(world) != Access::fog(latest)) {
        next_world_ = world;
      }
      return;
    }
    // The world and the overlays change together, so that no build reads a name that is gone.
    lock.unlock();
    auto usable = std::make_shared<const SceneOverlays>(without_unusable(*overlays_, world));
    lock.lock();
    overlays_ = std::move(usable);
    world_ = std::make_shared<DrawnWorld>(world, *overlays_);
    next_world_.reset();
    water_ = std::make_shared<WaterMotion>();
    for (const auto& [key, slot] : slots_) slot->stale = part::all;
  }

  void set_overlays(SceneOverlays overlays) {
    const Lock setting(setter_mutex_);
    Lock lock(mutex_);
    const Snapshot world = world_->live();
    lock.unlock();

    if (overlays.heat != overlays_->heat) check_heat(world, overlays.heat);
    if (overlays.territory != overlays_->territory) check_territory(world, overlays.territory);
    if (overlays.fog_player != nobody) static_cast<void>(world.visibility(overlays.fog_player, {}));
    const float range = overlays.heat_max - overlays.heat_min;
    if (!overlays.heat.empty() && (range == 0 || !std::isfinite(range))) {
      fail(ErrorKind::argument, "a heat map needs two different finite ends, not {} and {}",
           overlays.heat_min, overlays.heat_max);
    }
    for (const Cell cell : std::exchange(overlays.highlighted, {})) {
      if (const auto wrapped = grid_.wrapped(cell)) overlays.highlighted.push_back(*wrapped);
    }
    std::ranges::sort(overlays.highlighted, row_order);
    const auto fresh = std::make_shared<const SceneOverlays>(std::move(overlays));

    lock.lock();
    const Staleness staleness(grid_, *std::exchange(overlays_, fresh), *fresh);
    if (staleness.unrelated()) {
      world_ = std::make_shared<DrawnWorld>(world_->live(), *fresh);
      water_ = std::make_shared<WaterMotion>();
    }
    for (const auto& [key, slot] : slots_) slot->stale |= staleness.parts_of(slot->region);
    wake_.notify_one();
  }

  void set_view(const SceneView& view, double seconds) {
    const SceneView checked = checked_view(view);
    // The frame must not wait for a worker that has lost its core while it holds the lock.
    Lock lock(mutex_, std::try_to_lock);
    view_skipped_ = !lock;
    if (!lock) return;
    if (!std::isfinite(seconds) || seconds < now_) {
      fail(ErrorKind::argument, "a scene's time must count up from 0, not go from {} to {}", now_,
           seconds);
    }
    advance_water(seconds - std::exchange(now_, seconds));
    const bool freed = colliders_.set_focus(checked.focus, checked.collision_distance, now_);
    if (freed || view_changed(checked, view_)) {
      view_ = checked;
      choose_chunks();
    }
    const bool has_work = next_world_ || !garbage_.empty() || !colliders_.idle() ||
                          std::ranges::any_of(slots_, [this](const auto& entry) {
                            return ready_parts(*entry.second) != 0;
                          });
    lock.unlock();
    if (has_work) wake_.notify_all();
  }

  std::optional<SceneUpdate> take(bool collider, std::size_t max_vertices) {
    Lock lock(mutex_, std::try_to_lock);
    if (!lock) return std::nullopt;
    if (builds_in_take_ && queue_.empty()) run_job(lock);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    auto entry = collider && !queue_.has_removal() ? colliders_.take() : queue_.pop(max_vertices);
    if (!entry) return std::nullopt;
    note_taken(*entry);
    lock.unlock();
    entry->convert(options_);  // No worker has seen a removal.
    return std::move(entry->update);
  }

  std::vector<SceneUpdate> require_colliders(std::span<const CollisionArea> areas) {
    std::ranges::for_each(areas, Colliders::check);
    std::vector<QueuedUpdate> entries;
    // A chunk's removal would later free what is sent now, so it has to go first.
    for (const Lock lock(mutex_); queue_.has_removal();)
      note_taken(entries.emplace_back(queue_.pop(0).value_or(QueuedUpdate{})));
    for (QueuedUpdate& entry : colliders_.require(areas)) {
      const Lock lock(mutex_);
      note_taken(entries.emplace_back(std::move(entry)));
    }
    std::vector<SceneUpdate> updates;
    updates.reserve(entries.size());
    for (QueuedUpdate& entry : entries) {
      entry.convert(options_);
      updates.push_back(std::move(entry.update));
    }
    return updates;
  }

  bool work() {
    Lock lock(mutex_);
    return run_job(lock);
  }

  [[nodiscard]] double water_clock() const { return water_clock_; }

  [[nodiscard]] bool idle() const {
    if (view_skipped_) return false;
    const Lock lock(mutex_);
    return !next_world_ && !comparing_ && !failure_ && queue_.empty() && water_->empty() &&
           colliders_.idle() && std::ranges::none_of(slots_, [](const auto& entry) {
             return entry.second->busy || entry.second->stale != 0;
           });
  }

 private:
  struct Slot {
    Slot(const Grid& grid, Region cells, const SceneModels& models)
        : region(cells), builder(grid, cells, models) {}

    Region region;
    /// Only the thread that has set `busy` builds with it.
    ChunkBuilder builder;
    ChunkLod lod{};
    unsigned stale = 0;
    bool busy = false;
    bool removed = false;
    /// Its updates that wait for the renderer.
    int waiting = 0;
    /// Weights, rivers and scatter are not rebuilt before this, so that each fade ends before the
    /// next.
    double fade_end = 0;
    /// Its water is on the screen, or on the way there.
    bool shown = false;
    /// The water's clock must not pass the start of a change that the renderer lacks: one that is
    /// not built yet, or is built and not taken.
    double stale_water_due = never;
    double built_water_due = never;
  };

  using Lock = std::unique_lock<std::mutex>;

  void note_taken(QueuedUpdate& entry) {
    SceneUpdate& update = entry.update;
    if (update.kind == SceneUpdateKind::collider) return;
    if (update.kind == SceneUpdateKind::remove_chunk) return colliders_.forget(update.chunk);
    const auto found = slots_.find({update.chunk.y, update.chunk.x});
    if (update.kind == SceneUpdateKind::remove_colliders) {
      if (found == slots_.end()) update.kind = SceneUpdateKind::remove_chunk;
      return;
    }
    Slot& slot = *found->second;
    --slot.waiting;
    if (entry.new_ground) slot.fade_end = now_ + view_.fade_seconds;
    if (update.kind == SceneUpdateKind::water) slot.built_water_due = never;
  }

  void choose_chunks() {
    const auto set_lod = [](Slot& slot, const ChunkLod& lod) {
      if (lod.drawn() && !slot.lod.drawn()) slot.stale |= part::all;
      if (lod.level != slot.lod.level) slot.stale |= part::ground;
      if (lod.drawn() != slot.lod.drawn()) slot.stale |= part::water;
      if (lod.scatter != slot.lod.scatter) slot.stale |= part::scatter;
      slot.lod = lod;
    };
    for (auto entry = slots_.begin(); entry != slots_.end();) {
      Slot& slot = *entry->second;
      set_lod(slot, choose_lod(grid_, view_, slot.region, slot.lod));
      // A removal would free the colliders too.
      if (slot.lod.drawn() || colliders_.holds({slot.region.x, slot.region.y})) {
        ++entry;
        continue;
      }
      slot.removed = true;
      queue_.push(slot.builder.blank(SceneUpdateKind::remove_chunk));
      garbage_.push_back(std::move(entry->second));
      entry = slots_.erase(entry);
    }
    for (const Region chunk : chunks_around(grid_, view_.focus, view_.view_distance)) {
      if (slots_.contains({chunk.y, chunk.x})) continue;
      const ChunkLod lod = choose_lod(grid_, view_, chunk, {});
      if (!lod.drawn()) continue;
      const auto slot = slots_[{chunk.y, chunk.x}] =
          std::make_shared<Slot>(grid_, chunk, options_.models);
      set_lod(*slot, lod);
    }
  }

  void advance_water(double seconds) {
    if (water_->empty()) return;
    double limit = planned_start_;
    for (const auto& [key, slot] : slots_) {
      limit = std::min({limit, slot->stale_water_due, slot->built_water_due});
    }
    water_clock_ = std::max(water_clock_.load(), std::min(water_clock_ + seconds, limit));
    if (comparing_ || !water_->any_at_rest(water_clock_)) return;
    auto settled = std::make_shared<WaterMotion>(*water_);
    settled->settle(water_clock_);
    set_water(std::move(settled), never);
  }

  /// The chunks in which it differs must be on the screen when the water's clock reaches `due`.
  void set_water(std::shared_ptr<const WaterMotion> motion, double due) {
    for (const auto& [key, slot] : slots_) {
      if (!slot->lod.drawn() || motion->same_in(grid_, slot->region, *water_)) continue;
      slot->stale |= part::water;
      if (slot->shown) slot->stale_water_due = std::min(slot->stale_water_due, due);
    }
    water_ = std::move(motion);
  }

  [[nodiscard]] bool holds_up_water(const Slot& slot) const {
    return slot.stale_water_due <= water_clock_;
  }

  /// The stale parts that may be built now.
  [[nodiscard]] unsigned ready_parts(const Slot& slot) const {
    if (slot.busy || slot.waiting > 0 || queue_.full()) return 0;
    unsigned parts = slot.stale;
    // The world has moved on, but the water's way there is not known yet.
    if (planned_start_ != never) parts &= ~(part::water | part::ground);
    // Water is quick to build, and all the rest of it stands still until this arrives.
    if (holds_up_water(slot) && (parts & part::water) != 0) return part::water;
    if (now_ < slot.fade_end) {
      // Scatter follows the ground and the fog at once.
      const bool urgent = (parts & (part::ground | part::overlays)) != 0;
      parts &= ~(part::weights | part::rivers | (urgent ? 0 : part::scatter));
    }
    return parts;
  }

  [[nodiscard]] std::shared_ptr<Slot> most_urgent() const {
    const std::shared_ptr<Slot>* best = nullptr;
    double least = 0;
    for (const auto& [key, slot] : slots_) {
      const unsigned parts = ready_parts(*slot);
      if (parts == 0) continue;
      // Overlays answer the player's input, so they go first, and then what all moving water waits
      // for. Otherwise a chunk gains priority as it waits, or a busy world would keep the nearest
      // chunks ahead of it for ever.
      const double waited = std::clamp(now_ - slot->fade_end, 0.0, 8.0);
      const double priority = holds_up_water(*slot) ? 1e5 : 64 * waited;
      const double cost = slot->lod.distance - (parts == part::overlays ? 1e6 : priority);
      if (best != nullptr && cost >= least) continue;
      best = &slot;
      least = cost;
    }
    return best != nullptr ? *best : nullptr;
  }

  /// Returns false if there is nothing to do. Releases the lock while it works.
  bool run_job(Lock& lock) {
    if (!garbage_.empty()) {
      auto garbage = std::exchange(garbage_, {});
      run_unlocked(lock, [&] { garbage.clear(); });
    } else if (next_world_ && !comparing_ && now_ >= next_comparison_) {
      find_stale(lock);
    } else if (colliders_.has_work(Colliders::Job::extend)) {
      run_unlocked(lock, [&] { colliders_.work(Colliders::Job::extend); });
    } else if (const auto slot = most_urgent();
               (!slot || colliders_turn_) && colliders_.has_work(Colliders::Job::update)) {
      colliders_turn_ = false;
      run_unlocked(lock, [&] { colliders_.work(Colliders::Job::update); });
    } else if (slot) {
      colliders_turn_ = true;
      build(lock, *slot);
    } else {
      return false;
    }
    return true;
  }

  /// If the job throws, so does the next `take`.
  template <class Job>
  void run_unlocked(Lock& lock, Job job) {
    lock.unlock();
    try {
      job();
      lock.lock();
    } catch (...) {
      lock.lock();
      failure_ = std::current_exception();
    }
  }

  [[nodiscard]] WaterTiming next_water_timing() const {
    WaterTiming timing{water_clock_, water_clock_, view_.water_seconds};
    if (water_->empty()) return timing;
    // A mesh has room for only one change that has not started, so a second one takes its place.
    const double lead =
        water_lead + water_lead_per_tile * static_cast<double>(water_->tile_count());
    timing.start = water_start_ > timing.now ? water_start_ : timing.now + lead;
    return timing;
  }

  void find_stale(Lock& lock) {
    auto before = std::exchange(world_, std::make_shared<DrawnWorld>(*next_world_, *overlays_));
    const auto after = world_;
    const auto overlays = overlays_;
    next_world_.reset();
    struct Found {
      std::shared_ptr<Slot> slot;
      bool drawn;
      unsigned parts = part::all;
    };
    std::vector<Found> found;
    found.reserve(slots_.size());
    for (const auto& [key, slot] : slots_) found.push_back({slot, slot->lod.drawn()});
    const auto old_water = water_;
    const WaterTiming timing = next_water_timing();
    auto water = std::make_shared<WaterMotion>();
    comparing_ = true;
    if (timing.duration > 0) planned_start_ = timing.start;
    run_unlocked(lock, [&] {
      const Staleness staleness(before->drawn(), after->drawn(), *overlays);
      std::vector<Region> chunks;
      for (auto& [slot, drawn, parts] : found) {
        parts = staleness.parts_of(slot->region);
        if (drawn && (parts & part::water) != 0) chunks.push_back(slot->region);
      }
      if (timing.duration > 0 && !staleness.unrelated()) {
        *water = *old_water;
        water->retarget(before->drawn(), after->drawn(), chunks, timing);
      }
      before.reset();
    });
    for (const Found& entry : found) entry.slot->stale |= entry.parts;
    comparing_ = false;
    planned_start_ = never;
    next_comparison_ = now_ + comparison_interval;
    // A new recipe or viewer may have come meanwhile.
    if (water_ != old_water || *water == *old_water) return;
    set_water(std::move(water), timing.start);
    water_start_ = timing.start;
    // Let this change start, so that the next one gets a whole lead of its own.
    next_comparison_ += std::min(timing.start - water_clock_, 2 * water_lead);
  }

  void build(Lock& lock, Slot& slot) {
    const unsigned parts = ready_parts(slot);
    std::optional<BuildRequest> request = BuildRequest{
        world_, overlays_,   parts, slot.lod, options_.clockwise, {now_, view_.fade_seconds},
        water_, water_clock_};
    slot.stale &= ~parts;
    slot.busy = true;
    // Scatter that follows moving ground in mid-fade must not put off the next fade for ever.
    const bool starts_fade =
        now_ >= slot.fade_end && (parts & (part::weights | part::rivers | part::scatter)) != 0;
    const bool has_water = (parts & part::water) != 0;
    if (has_water) {
      slot.shown = slot.lod.drawn();
      slot.built_water_due = std::exchange(slot.stale_water_due, never);
    }
    std::vector<QueuedUpdate> built;
    run_unlocked(lock, [&] {
      slot.builder.build(*request, built);
      // This may be the last owner of an old tick, which is slow to free.
      request.reset();
      for (QueuedUpdate& entry : built) entry.convert(options_);
    });
    slot.busy = false;
    if (slot.removed) return;
    if (slot.builder.has_shrinking_instances()) slot.stale |= part::scatter;
    if (starts_fade) slot.fade_end = std::max(slot.fade_end, now_ + view_.fade_seconds);
    const auto is_water = [](const QueuedUpdate& entry) {
      return entry.update.kind == SceneUpdateKind::water;
    };
    if (has_water && std::ranges::none_of(built, is_water)) slot.built_water_due = never;
    for (QueuedUpdate& entry : built) {
      ++slot.waiting;
      queue_.push(std::move(entry));
    }
  }

  const Grid grid_;
  const SceneOptions options_;
  /// It may be called with `mutex_` held.
  Colliders colliders_;
  /// The last `set_view` found the mutex taken.
  std::atomic<bool> view_skipped_ = false;
  /// Held from checking overlays against the world until they are set, which is too slow for
  /// `mutex_`. Either mutex is enough to read `overlays_`.
  std::mutex setter_mutex_;
  mutable std::mutex mutex_;
  std::condition_variable wake_;
  /// What the stale bits are measured against.
  std::shared_ptr<const DrawnWorld> world_;
  std::optional<Snapshot> next_world_;
  std::shared_ptr<const SceneOverlays> overlays_ = std::make_shared<SceneOverlays>();
  SceneView view_{.view_distance = 0};
  double now_ = 0;
  double next_comparison_ = 0;
  bool comparing_ = false;
  /// Colliders and visuals take turns to follow the ground, so that neither starves the other.
  bool colliders_turn_ = true;
  bool stopping_ = false;
  /// Ends at the levels of `world_`, except during a comparison.
  std::shared_ptr<const WaterMotion> water_ = std::make_shared<WaterMotion>();
  std::atomic<double> water_clock_ = 0;
  /// When the last change of the water starts to show.
  double water_start_ = 0;
  /// The same for a change that a comparison is looking for now.
  double planned_start_ = never;
  /// By row, then column.
  std::map<std::pair<std::int32_t, std::int32_t>, std::shared_ptr<Slot>> slots_;
  /// Removed chunks, for a worker to free.
  std::vector<std::shared_ptr<Slot>> garbage_;
  UpdateQueue queue_;
  std::exception_ptr failure_;
  std::vector<std::thread> workers_;
  /// The system has refused its threads, and the caller does not know to call `work`.
  bool builds_in_take_ = false;
};

}  // namespace detail::scene

TerrainScene::TerrainScene(const WorldView& world, SceneOptions options)
    : streamer_(std::make_unique<detail::scene::Streamer>(world.snapshot(), std::move(options))) {}
TerrainScene::TerrainScene(TerrainScene&&) noexcept = default;
TerrainScene& TerrainScene::operator=(TerrainScene&&) noexcept = default;
TerrainScene::~TerrainScene() = default;

void TerrainScene::set_world(const WorldView& world) { streamer_->set_world(world.snapshot()); }
void TerrainScene::set_overlays(SceneOverlays overlays) {
  streamer_->set_overlays(std::move(overlays));
}
void TerrainScene::set_view(const SceneView& view, double seconds) {
  streamer_->set_view(view, seconds);
}
std::optional<SceneUpdate> TerrainScene::take(std::size_t max_vertices) {
  return streamer_->take(false, max_vertices);
}
std::optional<SceneUpdate> TerrainScene::take_collider() { return streamer_->take(true, 0); }
std::vector<SceneUpdate> TerrainScene::require_colliders(std::span<const CollisionArea> areas) {
  return streamer_->require_colliders(areas);
}
double TerrainScene::water_clock() const { return streamer_->water_clock(); }
bool TerrainScene::work() { return streamer_->work(); }
bool TerrainScene::idle() const { return streamer_->idle(); }

}  // namespace ecotone
