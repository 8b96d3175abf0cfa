#include "terrain/streamer.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <iterator>

#include "background.hpp"
#include "terrain/staleness.hpp"
#include "terrain/window.hpp"

namespace ecotone::godot {
namespace {

/// Workers stop when this many parcels wait, so that they do not build for where the camera was.
constexpr std::size_t most_waiting = 48;
/// Enough for all the pieces around the focus, so that the nearest can go first.
constexpr std::size_t most_colliders_waiting = 512;
/// Between two comparisons of the world, which leaves workers time to build.
constexpr double survey_pause = 0.05;
/// The camera moves this far before pieces are planned again.
constexpr double plan_step = 2;
/// What exists is kept this much further out, so that a camera that wavers rebuilds nothing.
constexpr double slack = 6;
/// Keeps the windows of the outermost pieces within the range of a cell.
constexpr double furthest_piece = (1 << 26) - 4;

double apart(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

bool much_the_same(Outlook a, const Outlook& b) {
  const bool near = apart(a.eye, b.eye) < plan_step && apart(a.focus, b.focus) < plan_step &&
                    std::abs(a.height - b.height) < plan_step;
  a.eye = b.eye;
  a.focus = b.focus;
  a.height = b.height;
  return near && a == b;
}

Parcel error_parcel(const std::exception& error) {
  return make_parcel(ParcelKind::error, {}, {{"text", error.what()}});
}

}  // namespace

Streamer::Streamer(const Snapshot& world) : grid_(world.grid()), world_(world) {
  const unsigned count = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U);
  while (workers_.size() < count) workers_.emplace_back([this] { work(); });
}

Streamer::~Streamer() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void Streamer::set_world(const Snapshot& world, bool renewed) {
  const Lock lock(mutex_);
  if (world.grid() != grid_ ||
      world.recipe().scatters().size() != world_.recipe().scatters().size()) {
    refuse("a terrain's world must keep its grid and its scatters");
  }
  if (!renewed) {
    next_world_ = world;
    return;
  }
  world_ = world;
  next_world_.reset();
  for (const auto& [key, slot] : slots_) slot->stale = part::all;
}

void Streamer::set_overlays(Overlays overlays) {
  std::ranges::sort(overlays.highlighted, row_order);
  const auto fresh = std::make_shared<const Overlays>(std::move(overlays));
  const Lock lock(mutex_);
  const auto old = std::exchange(overlays_, fresh);

  Staleness staleness(grid_);
  if (old->viewer != fresh->viewer) staleness.add_everywhere(part::marks | part::scatter);
  if (old->heat != fresh->heat || old->heat_min != fresh->heat_min ||
      old->heat_max != fresh->heat_max || old->territory != fresh->territory) {
    staleness.add_everywhere(part::marks);
  }
  std::vector<Cell> toggled;
  std::ranges::set_symmetric_difference(old->highlighted, fresh->highlighted,
                                        std::back_inserter(toggled), row_order);
  for (const Cell cell : toggled) staleness.add({cell.x, cell.y, 1, 1}, part::marks);
  for (const auto& [key, slot] : slots_) slot->stale |= staleness.parts_of(slot->region);
  wake_.notify_one();
}

void Streamer::advance(const Outlook& outlook, double now) {
  // On a busy machine a worker may lose its core while it holds the lock. The frame does not wait.
  Lock lock(mutex_, std::try_to_lock);
  planned_ = lock.owns_lock();
  if (!planned_) return;
  now_ = now;
  if (!much_the_same(outlook, outlook_)) {
    outlook_ = outlook;
    plan();
  }
  const bool work_to_do =
      next_world_ || !litter_.empty() || std::ranges::any_of(slots_, [this](const auto& entry) {
        return ready_parts(*entry.second) != 0;
      });
  lock.unlock();
  if (work_to_do) wake_.notify_all();
}

Streamer::Wish Streamer::wish_for(Region region, const Wish& before, double& distance) const {
  const Point spacing = grid_.spacing();
  const auto distance_from = [&](Point point) {
    const auto gap = [](double at, double first, double count, double step) {
      return std::max({first * step - at, at - (first + count) * step, 0.0});
    };
    const double x = gap(point.x, region.x, region.width, spacing.x);
    const double y = gap(point.y, region.y, region.height, spacing.y);
    return std::sqrt(x * x + y * y);
  };
  const double from_focus = distance_from(outlook_.focus);
  const double below_eye = distance_from(outlook_.eye);
  const double from_eye = std::sqrt(below_eye * below_eye + outlook_.height * outlook_.height);
  const auto within = [](double how_far, double limit, bool was) {
    return limit > 0 && how_far < limit + (was ? slack : 0);
  };
  distance = from_focus;

  Wish wish{.colliders = within(from_focus, outlook_.collision_distance, before.colliders)};
  if (!within(from_focus, outlook_.view_distance, before.level >= 0)) return wish;
  wish.scatter = within(from_eye, outlook_.scatter_distance + plan_step, before.scatter) &&
                 outlook_.scatter_distance > 0;
  wish.level = 0;
  while (wish.level < coarsest_mesh_level &&
         !within(from_eye, outlook_.detail_distance * (1 << wish.level),
                 before.level >= 0 && before.level <= wish.level)) {
    ++wish.level;
  }
  return wish;
}

void Streamer::plan() {
  for (auto entry = slots_.begin(); entry != slots_.end();) {
    Slot& slot = *entry->second;
    const Wish wish = wish_for(slot.region, slot.wish, slot.distance);
    if (wish.level < 0 && !wish.colliders) {
      drop(slot);
      litter_.push_back(std::move(entry->second));
      entry = slots_.erase(entry);
      continue;
    }
    if (wish.level >= 0 && slot.wish.level < 0) slot.stale |= part::all & ~part::colliders;
    if (wish.level != slot.wish.level) slot.stale |= part::shape;
    if (wish.scatter != slot.wish.scatter) slot.stale |= part::scatter;
    if (wish.colliders != slot.wish.colliders) slot.stale |= part::colliders;
    slot.wish = wish;
    ++entry;
  }

  const double radius = std::max(outlook_.view_distance, outlook_.collision_distance);
  const auto piece_at = [](double position, double spacing) {
    const double piece = std::floor(position / spacing / piece_side);
    return static_cast<std::int32_t>(std::clamp(piece, -furthest_piece, furthest_piece));
  };
  const Point spacing = grid_.spacing();
  const Point focus = outlook_.focus;
  const std::int32_t left = piece_at(focus.x - radius, spacing.x);
  const std::int32_t right = piece_at(focus.x + radius, spacing.x);
  const std::int32_t bottom = piece_at(focus.y + radius, spacing.y);
  for (std::int32_t y = piece_at(focus.y - radius, spacing.y); y <= bottom; ++y) {
    for (std::int32_t x = left; x <= right; ++x) {
      const Region region = on_map(grid_, {x * piece_side, y * piece_side, piece_side, piece_side});
      if (region.area() == 0 || slots_.contains({region.y, region.x})) continue;
      double distance = 0;
      const Wish wish = wish_for(region, {}, distance);
      if (wish.level < 0 && !wish.colliders) continue;
      const auto slot = slots_[{region.y, region.x}] = std::make_shared<Slot>(region);
      slot->wish = wish;
      slot->distance = distance;
      if (!wish.colliders) slot->stale &= ~part::colliders;
    }
  }
}

void Streamer::drop(Slot& slot) {
  slot.dropped = true;
  const Cell first{slot.region.x, slot.region.y};
  const auto its_own = [first](const Parcel& parcel) {
    return parcel.piece == first && parcel.kind < ParcelKind::drop;
  };
  std::erase_if(visuals_, its_own);
  std::erase_if(colliders_, its_own);
  // Ahead of anything for a new piece in the same place, which may come through either queue.
  visuals_.push_front(make_parcel(ParcelKind::drop, first, {}));
}

unsigned Streamer::ready_parts(const Slot& slot) const {
  if (slot.busy) return 0;
  unsigned parts = slot.stale;
  if (colliders_.size() >= most_colliders_waiting) parts &= ~part::colliders;
  if (slot.waiting > 0) return parts & part::colliders;
  if (visuals_.size() >= most_waiting) return parts & part::colliders;
  if (now_ < slot.calm_until) {
    // Items follow the ground at once, and the fog too.
    const bool moved = (parts & (part::shape | part::marks)) != 0;
    parts &= ~(part::paint | (moved ? 0 : part::scatter));
  }
  return parts;
}

std::shared_ptr<Streamer::Slot> Streamer::most_urgent() const {
  const std::shared_ptr<Slot>* best = nullptr;
  double least = 0;
  for (const auto& [key, slot] : slots_) {
    const unsigned parts = ready_parts(*slot);
    if (parts == 0) continue;
    // A piece that has waited gains on nearer ones, which a busy world would never leave alone.
    const double waited = std::clamp(now_ - slot->calm_until, 0.0, 8.0);
    const double cost = parts == part::marks ? slot->distance - 1e6 : slot->distance - 64 * waited;
    if (best != nullptr && cost >= least) continue;
    best = &slot;
    least = cost;
  }
  return best != nullptr ? *best : nullptr;
}

void Streamer::work() {
  work_in_background();
  Lock lock(mutex_);
  while (!stopping_) {
    if (!litter_.empty()) {
      auto litter = std::exchange(litter_, {});
      lock.unlock();
      litter.clear();
      lock.lock();
    } else if (next_world_ && !surveying_ && now_ >= next_survey_) {
      survey(lock);
    } else if (const auto slot = most_urgent()) {
      build(lock, *slot);
    } else {
      wake_.wait(lock);
    }
  }
}

void Streamer::survey(Lock& lock) {
  std::optional<Snapshot> before = std::exchange(world_, *next_world_);
  const Snapshot after = world_;
  const auto overlays = overlays_;
  next_world_.reset();
  surveying_ = true;
  std::vector<std::pair<std::shared_ptr<Slot>, unsigned>> found;
  found.reserve(slots_.size());
  for (const auto& [key, slot] : slots_) found.emplace_back(slot, part::all);
  std::optional<Parcel> failure;

  lock.unlock();
  try {
    const Staleness staleness(*before, after, *overlays);
    for (auto& [slot, parts] : found) parts = staleness.parts_of(slot->region);
  } catch (const std::exception& error) {
    failure = error_parcel(error);
  }
  before.reset();
  lock.lock();

  for (const auto& [slot, parts] : found) slot->stale |= parts;
  if (failure) post(std::move(*failure));
  surveying_ = false;
  next_survey_ = now_ + survey_pause;
}

void Streamer::build(Lock& lock, Slot& slot) {
  const unsigned parts = ready_parts(slot);
  std::optional<BuildOrder> order = BuildOrder{.world = world_,
                                               .overlays = overlays_,
                                               .parts = parts,
                                               .level = slot.wish.level,
                                               .with_scatter = slot.wish.scatter,
                                               .with_colliders = slot.wish.colliders,
                                               .now = now_,
                                               .fade_seconds = outlook_.fade_seconds};
  slot.stale &= ~parts;
  slot.busy = true;

  lock.unlock();
  std::vector<Parcel> parcels;
  try {
    parcels = slot.piece.build(*order);
  } catch (const std::exception& error) {
    parcels.push_back(error_parcel(error));
  }
  const bool dying = slot.piece.has_dying_plants();
  order.reset();
  lock.lock();

  slot.busy = false;
  if (slot.dropped) return;
  if (dying) slot.stale |= part::scatter;
  if ((parts & (part::paint | part::scatter)) != 0) {
    slot.calm_until = std::max(slot.calm_until, now_ + outlook_.fade_seconds);
  }
  for (Parcel& parcel : parcels) {
    slot.waiting += parcel.kind < ParcelKind::collider ? 1 : 0;
    post(std::move(parcel));
  }
}

void Streamer::post(Parcel parcel) {
  if (parcel.kind != ParcelKind::collider) return visuals_.push_back(std::move(parcel));
  std::erase_if(colliders_, [&](const Parcel& older) {
    return older.piece == parcel.piece && (!parcel.middle || older.middle == parcel.middle);
  });
  colliders_.push_back(std::move(parcel));
}

std::optional<Parcel> Streamer::take(bool colliders, double most_vertices) {
  const Lock lock(mutex_, std::try_to_lock);
  if (!lock) return std::nullopt;
  const bool drop_waits = !visuals_.empty() && visuals_.front().kind == ParcelKind::drop;
  std::deque<Parcel>& queue = colliders && !drop_waits ? colliders_ : visuals_;
  if (queue.empty()) return std::nullopt;
  const auto distance = [this](const Parcel& collider) {
    if (!collider.middle) return -1.0;
    const double x = collider.middle->x - outlook_.focus.x;
    const double y = collider.middle->y - outlook_.focus.y;
    return x * x + y * y;
  };
  const auto next =
      &queue == &colliders_ ? std::ranges::min_element(queue, {}, distance) : queue.begin();
  if (static_cast<double>(next->vertices) > most_vertices) return std::nullopt;
  Parcel parcel = std::move(*next);
  queue.erase(next);
  if (parcel.kind < ParcelKind::collider) {
    Slot& slot = *slots_.at({parcel.piece.y, parcel.piece.x});
    --slot.waiting;
    // A fade of the paint starts now.
    if (parcel.repainted) slot.calm_until = now_ + outlook_.fade_seconds;
  }
  return parcel;
}

bool Streamer::idle() const {
  if (!planned_) return false;
  const Lock lock(mutex_);
  return !next_world_ && !surveying_ && visuals_.empty() && colliders_.empty() &&
         std::ranges::none_of(slots_, [](const auto& entry) {
           return entry.second->busy || entry.second->stale != 0;
         });
}

}  // namespace ecotone::godot
