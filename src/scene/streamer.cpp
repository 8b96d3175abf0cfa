#include "scene/streamer.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

#include "base/fail.hpp"
#include "scene/window.hpp"
#include "state/access.hpp"

namespace ecotone::detail::scene {
namespace {

constexpr unsigned max_scene_threads = 64;
/// Seconds between two comparisons of the world, which leaves workers time to build.
constexpr double comparison_interval = 0.05;

/// Keeps a worker from preempting the thread that wakes it, which is in the middle of a frame.
void schedule_as_batch() {
#ifdef __linux__
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
#endif
}

// These two throw if the world cannot give the overlay.
void check_heat(const WorldView& world, const std::string& formula) {
  if (!formula.empty()) static_cast<void>(world.value(formula, {}));
}
void check_territory(const WorldView& world, const std::string& layer) {
  if (!layer.empty()) static_cast<void>(world.owner(layer, {}));
}

SceneOverlays without_unusable(SceneOverlays overlays, const WorldView& world) {
  for (const auto& [name, check] :
       {std::pair{&overlays.heat, &check_heat}, std::pair{&overlays.territory, &check_territory}}) {
    try {
      check(world, *name);
    } catch (const Error&) {
      name->clear();
    }
  }
  return overlays;
}

}  // namespace

Streamer::Streamer(const Snapshot& world, SceneOptions options)
    : grid_(world.grid()), options_(std::move(options)), world_(world) {
  const unsigned count =
      options_.threads.value_or(std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U));
  if (count > max_scene_threads) {
    fail(ErrorKind::limit, "{} threads are past a scene's limit of {}", count, max_scene_threads);
  }
  const auto serve = [this] {
    schedule_as_batch();
    for (Lock lock(mutex_); !stopping_;) {
      if (!run_job(lock)) wake_.wait(lock);
    }
  };
  try {
    while (workers_.size() < count) workers_.emplace_back(serve);
  } catch (...) {
    stop();
    throw;
  }
}

void Streamer::stop() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void Streamer::set_world(const Snapshot& world) {
  Lock lock(mutex_);
  if (world.grid() != grid_ ||
      world.recipe().scatters().size() != world_.recipe().scatters().size()) {
    fail(ErrorKind::argument, "a scene's world must keep its grid and its number of scatters");
  }
  if (&Access::compiled(world.recipe()) == &Access::compiled(world_.recipe())) {
    const Snapshot& latest = next_world_ ? *next_world_ : world_;
    if (Access::state(world) != Access::state(latest) ||
        Access::fog(world) != Access::fog(latest)) {
      next_world_ = world;
    }
    return;
  }
  // The world and the overlays change together, so that no build reads a name that is gone.
  const auto old = overlays_;
  lock.unlock();
  auto usable = std::make_shared<const SceneOverlays>(without_unusable(*old, world));
  lock.lock();
  overlays_ = std::move(usable);
  world_ = world;
  next_world_.reset();
  for (const auto& [key, slot] : slots_) slot->stale = part::all;
}

void Streamer::set_overlays(SceneOverlays overlays) {
  Lock lock(mutex_);
  const Snapshot world = world_;
  const auto old = overlays_;
  lock.unlock();

  if (overlays.heat != old->heat) check_heat(world, overlays.heat);
  if (overlays.territory != old->territory) check_territory(world, overlays.territory);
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
  for (const auto& [key, slot] : slots_) slot->stale |= staleness.parts_of(slot->region);
  wake_.notify_one();
}

void Streamer::set_view(const SceneView& view, double seconds) {
  const SceneView checked = checked_view(view);
  // On a busy machine a worker may lose its core while it holds the lock. The frame does not wait.
  Lock lock(mutex_, std::try_to_lock);
  view_skipped_ = !lock;
  if (!lock) return;
  if (!std::isfinite(seconds) || seconds < now_) {
    fail(ErrorKind::argument, "a scene's time must count up from 0, not go from {} to {}", now_,
         seconds);
  }
  now_ = seconds;
  if (view_changed(checked, view_)) {
    view_ = checked;
    choose_chunks();
  }
  const bool has_work =
      next_world_ || !garbage_.empty() || std::ranges::any_of(slots_, [this](const auto& entry) {
        return ready_parts(*entry.second) != 0;
      });
  lock.unlock();
  if (has_work) wake_.notify_all();
}

void Streamer::choose_chunks() {
  const auto set_lod = [](Slot& slot, const ChunkLod& lod) {
    if (lod.drawn() && !slot.lod.drawn()) slot.stale |= part::all & ~part::colliders;
    if (lod.level != slot.lod.level) slot.stale |= part::meshes;
    if (lod.scatter != slot.lod.scatter) slot.stale |= part::scatter;
    if (lod.colliders != slot.lod.colliders) slot.stale |= part::colliders;
    slot.lod = lod;
  };
  for (auto entry = slots_.begin(); entry != slots_.end();) {
    Slot& slot = *entry->second;
    set_lod(slot, choose_lod(grid_, view_, slot.region, slot.lod));
    if (slot.lod.needed()) {
      ++entry;
      continue;
    }
    slot.removed = true;
    queue_.push(slot.builder.blank(SceneUpdateKind::remove_chunk));
    garbage_.push_back(std::move(entry->second));
    entry = slots_.erase(entry);
  }
  for (const Region chunk : chunks_around(grid_, view_)) {
    if (slots_.contains({chunk.y, chunk.x})) continue;
    const ChunkLod lod = choose_lod(grid_, view_, chunk, {});
    if (!lod.needed()) continue;
    const auto slot = slots_[{chunk.y, chunk.x}] = std::make_shared<Slot>(grid_, chunk);
    set_lod(*slot, lod);
  }
}

unsigned Streamer::ready_parts(const Slot& slot) const {
  if (slot.busy) return 0;
  unsigned parts = slot.stale;
  if (queue_.colliders_full()) parts &= ~part::colliders;
  if (slot.waiting > 0 || queue_.visuals_full()) return parts & part::colliders;
  if (now_ < slot.fade_end) {
    // Scatter follows the ground and the fog at once.
    const bool urgent = (parts & (part::meshes | part::overlays)) != 0;
    parts &= ~(part::weights | (urgent ? 0 : part::scatter));
  }
  return parts;
}

std::shared_ptr<Streamer::Slot> Streamer::most_urgent() const {
  const std::shared_ptr<Slot>* best = nullptr;
  double least = 0;
  for (const auto& [key, slot] : slots_) {
    const unsigned parts = ready_parts(*slot);
    if (parts == 0) continue;
    // Overlays answer the player's input, so they go first. Otherwise a chunk gains priority as it
    // waits, or a busy world would keep the nearest chunks ahead of it for ever.
    const double waited = std::clamp(now_ - slot->fade_end, 0.0, 8.0);
    const double cost = slot->lod.distance - (parts == part::overlays ? 1e6 : 64 * waited);
    if (best != nullptr && cost >= least) continue;
    best = &slot;
    least = cost;
  }
  return best != nullptr ? *best : nullptr;
}

bool Streamer::work() {
  Lock lock(mutex_);
  return run_job(lock);
}

bool Streamer::run_job(Lock& lock) {
  if (!garbage_.empty()) {
    auto garbage = std::exchange(garbage_, {});
    lock.unlock();
    garbage.clear();
    lock.lock();
  } else if (next_world_ && !comparing_ && now_ >= next_comparison_) {
    find_stale(lock);
  } else if (const auto slot = most_urgent()) {
    build(lock, *slot);
  } else {
    return false;
  }
  return true;
}

void Streamer::find_stale(Lock& lock) {
  std::optional<Snapshot> before = std::exchange(world_, *next_world_);
  const Snapshot after = world_;
  const auto overlays = overlays_;
  next_world_.reset();
  std::vector<std::pair<std::shared_ptr<Slot>, unsigned>> found;
  found.reserve(slots_.size());
  for (const auto& [key, slot] : slots_) found.emplace_back(slot, part::all);
  comparing_ = true;

  lock.unlock();
  std::exception_ptr failure;
  try {
    const Staleness staleness(*before, after, *overlays);
    for (auto& [slot, parts] : found) parts = staleness.parts_of(slot->region);
  } catch (...) {
    failure = std::current_exception();
  }
  before.reset();
  lock.lock();

  for (const auto& [slot, parts] : found) slot->stale |= parts;
  if (failure) failure_ = failure;
  comparing_ = false;
  next_comparison_ = now_ + comparison_interval;
}

void Streamer::build(Lock& lock, Slot& slot) {
  const unsigned parts = ready_parts(slot);
  std::optional<BuildRequest> request = BuildRequest{
      world_, overlays_, parts, slot.lod, options_.clockwise, {now_, view_.fade_seconds}};
  slot.stale &= ~parts;
  slot.busy = true;

  lock.unlock();
  std::vector<QueuedUpdate> built;
  std::exception_ptr failure;
  try {
    slot.builder.build(*request, built);
    for (QueuedUpdate& entry : built) convert(entry);
  } catch (...) {
    failure = std::current_exception();
  }
  const bool shrinking = slot.builder.has_shrinking_instances();
  // This may be the last owner of an old tick, which is slow to free.
  request.reset();
  lock.lock();

  slot.busy = false;
  if (failure) failure_ = failure;
  if (slot.removed) return;
  if (shrinking) slot.stale |= part::scatter;
  if ((parts & (part::weights | part::scatter)) != 0) {
    slot.fade_end = std::max(slot.fade_end, now_ + view_.fade_seconds);
  }
  for (QueuedUpdate& entry : built) {
    slot.waiting += entry.is_drawn() ? 1 : 0;
    queue_.push(std::move(entry));
  }
}

std::optional<SceneUpdate> Streamer::take(bool collider, std::size_t max_vertices) {
  Lock lock(mutex_, std::try_to_lock);
  if (!lock) return std::nullopt;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  auto entry = collider ? queue_.pop_collider(view_.focus) : queue_.pop(max_vertices);
  if (!entry) return std::nullopt;
  SceneUpdate& update = entry->update;
  if (entry->is_drawn()) {
    Slot& slot = *slots_.at({update.chunk.y, update.chunk.x});
    --slot.waiting;
    if (entry->new_weights) slot.fade_end = now_ + view_.fade_seconds;
  }
  lock.unlock();
  convert(*entry);  // No worker has seen a chunk's removal.
  return std::move(update);
}

void Streamer::convert(QueuedUpdate& entry) const {
  if (!options_.convert || std::exchange(entry.is_converted, true)) return;
  entry.update.converted = options_.convert(entry.update);
}

bool Streamer::idle() const {
  if (view_skipped_) return false;
  const Lock lock(mutex_);
  return !next_world_ && !comparing_ && !failure_ && queue_.empty() &&
         std::ranges::none_of(slots_, [](const auto& entry) {
           return entry.second->busy || entry.second->stale != 0;
         });
}

}  // namespace ecotone::detail::scene
