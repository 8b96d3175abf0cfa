#include "ecotone/world.hpp"

#include <atomic>
#include <mutex>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/sight.hpp"
#include "evaluate/remember.hpp"
#include "state/access.hpp"
#include "state/events.hpp"
#include "state/fog.hpp"
#include "state/fog_migration.hpp"
#include "tick/simulator.hpp"
#include "world/known_view.hpp"
#include "world/migration.hpp"
#include "world/pending_sources.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::world;

class World::Impl {
 public:
  explicit Impl(const Snapshot& snapshot) {
    require_true_world(*Access::state(snapshot), "be simulated");
    adopt(snapshot);
    reported_ = state_;
    awake_chunks_ =
        state_->chunks.size() + state_->sources.size() > 0 ? simulator().awake_chunks() : 0;
  }

  [[nodiscard]] std::shared_ptr<const state::State> state() const {
    const std::lock_guard lock(mutex_);
    return state_;
  }

  [[nodiscard]] Snapshot snapshot() const {
    const std::lock_guard lock(mutex_);
    return Access::snapshot(state_, queue_, fog_);
  }

  std::string queue(Event event, std::optional<std::uint64_t> tick) {
    const StandardFloats floats;
    const std::lock_guard lock(mutex_);
    TimedEvent timed{tick.value_or(open_tick_), std::move(event)};
    if (timed.tick < open_tick_) {
      fail(ErrorKind::argument, "it is too late for an event at tick {}; the earliest is {}",
           timed.tick, open_tick_);
    }
    state::check_event(timed.event, state_->generator->compiled);
    PendingSources(*state_, *queue_).check(timed);
    const std::string* id = state::id_of(timed.event);
    std::string result = id != nullptr ? *id : "";
    unshared(queue_).push(std::move(timed));
    return result;
  }

  [[nodiscard]] bool has_source(const std::string& id) const {
    const std::lock_guard lock(mutex_);
    return PendingSources(*state_, *queue_).kind_at(id, open_tick_).has_value();
  }

  /// `change(state, fog)` gives the player's new fog. It evaluates the land, so it runs under no
  /// lock, and runs again if another thread has replaced that fog meanwhile.
  template <class Change>
  void change_fog(int player, Change change) {
    while (true) {
      std::unique_lock lock(mutex_);
      const std::shared_ptr<const state::State> seen = state_;
      const evaluate::SharedFog before = fog_->of(player);
      const std::uint64_t adoption = adoptions_;
      lock.unlock();
      const evaluate::SharedFog after = change(*seen, before);
      if (after == before) return;
      lock.lock();
      if (adoptions_ != adoption || fog_->of(player) != before) continue;
      auto fog = std::make_shared<state::Fog>(*fog_);
      fog->set(player, after);
      fog_ = std::move(fog);
      // The old fog is freed on return.
      lock.unlock();
      return;
    }
  }

  Changes step(std::uint64_t ticks) {
    const std::lock_guard writing(writer_mutex_);
    const std::uint64_t end = tick_after(ticks);
    if (ticks == 0 && !simulator().busy()) work(false, std::nullopt);
    while (state_->tick < end) {
      if (!skip_rest(end)) work(true, std::nullopt);
    }
    return report();
  }

  std::optional<Changes> step_for(std::chrono::microseconds budget) {
    constexpr std::chrono::microseconds longest = std::chrono::hours(24);
    const auto deadline = tick::Simulator::Clock::now() + std::clamp(budget, -longest, longest);
    const std::lock_guard writing(writer_mutex_);
    static_cast<void>(tick_after(1));
    if (!work(true, deadline)) return std::nullopt;
    return report();
  }

  [[nodiscard]] std::size_t awake_chunks() const { return awake_chunks_; }

  Changes restore(const Snapshot& snapshot) {
    require_true_world(*Access::state(snapshot), "be restored");
    const std::lock_guard writing(writer_mutex_);
    const std::shared_ptr<const state::State> before = state_;
    std::unique_ptr<tick::Simulator> reused = std::move(simulator_);
    {
      const std::lock_guard lock(mutex_);
      adopt(snapshot);
    }
    if (reused && !reused->busy() && before->generator == state_->generator &&
        before->push_shifts == state_->push_shifts &&
        before->plan->edited() == state_->plan->edited()) {
      reused->jump(*before, *state_);
      simulator_ = std::move(reused);
    }
    awake_chunks_ = simulator().awake_chunks();
    return report();
  }

  Changes apply_recipe(const Recipe& recipe, Inputs inputs, const PatchOptions& options) {
    const std::lock_guard writing(writer_mutex_);
    if (simulator_ && simulator_->busy()) work(true, std::nullopt);
    Migration migration(snapshot(), recipe, std::move(inputs), options);
    migration.throw_if_refused();
    const auto state = std::make_shared<state::State>(migration.new_state());
    plan_for_fog(*state_, *state, migration.renamed());
    std::vector<std::string> kept = migration.kept_overrides();
    std::vector<std::string> dropped;
    {
      // Another thread may have queued events meanwhile.
      const std::lock_guard lock(mutex_);
      const auto queue = migration.new_queue(*queue_);
      migration.throw_if_refused();
      dropped = migration.dropped();
      const auto fog = std::make_shared<state::Fog>(
          state::carry_fog(*fog_, *state_, *state, migration.renamed()));
      adopt(Access::snapshot(state, queue, fog));
    }
    simulator_ = nullptr;
    dropped_events_.insert(dropped_events_.end(), dropped.begin(), dropped.end());
    awake_chunks_ = simulator().awake_chunks();
    Changes changes = report();
    changes.kept_overrides = std::move(kept);
    return changes;
  }

 private:
  [[nodiscard]] std::uint64_t tick_after(std::uint64_t ticks) const {
    constexpr std::uint64_t last = std::numeric_limits<std::int64_t>::max();
    if (ticks > last - state_->tick)
      fail(ErrorKind::limit, "a world cannot run past tick {}", last);
    return state_->tick + ticks;
  }

  /// The caller holds both locks.
  void adopt(const Snapshot& snapshot) {
    queue_ = std::make_shared<state::EventQueue>(*Access::queue(snapshot));
    state_ = Access::state(snapshot);
    fog_ = Access::fog(snapshot);
    ++adoptions_;
    open_tick_ = state_->tick;
  }

  tick::Simulator& simulator() {
    if (!simulator_) simulator_ = std::make_unique<tick::Simulator>(*state_);
    return *simulator_;
  }

  /// Skips the ticks in which nothing can happen. Returns whether there were any.
  bool skip_rest(std::uint64_t end) {
    if (simulator().busy() || !simulator().at_rest()) return false;
    const std::lock_guard lock(mutex_);
    std::uint64_t tick = std::min(end, queue_->next_tick().value_or(end));
    // The step that leads to a tick gives the variables their values for it.
    if (const auto driven = state_->generator->compiled.variables.next_change(state_->tick))
      tick = std::min(tick, *driven - 1);
    if (const auto regrowth = simulator().next_regrowth()) tick = std::min(tick, *regrowth - 1);
    if (tick <= state_->tick) return false;
    auto later = std::make_shared<state::State>(*state_);
    later->tick = open_tick_ = tick;
    state_ = std::move(later);
    return true;
  }

  /// Begins or resumes a step. Returns whether it has finished.
  bool work(bool passes_time, std::optional<tick::Simulator::Clock::time_point> deadline) {
    try {
      if (!simulator().busy()) {
        const std::lock_guard lock(mutex_);
        simulator().begin(*state_, queue_->at(state_->tick), passes_time);
        open_tick_ = state_->tick + (passes_time ? 1 : 0);
      }
      std::optional<tick::Simulator::Result> result = simulator().work(deadline);
      if (result) publish(std::move(*result));
      return result.has_value();
    } catch (...) {
      simulator_ = nullptr;
      const std::lock_guard lock(mutex_);
      open_tick_ = state_->tick;
      throw;
    }
  }

  void publish(tick::Simulator::Result result) {
    // Declared before the lock, so that the old state is freed after the lock is released.
    auto state = std::make_shared<const state::State>(std::move(result.state));
    dropped_events_.reserve(dropped_events_.size() + result.dropped_events.size());
    const std::lock_guard lock(mutex_);
    if (result.events_applied > 0) unshared(queue_).drop(state_->tick, result.events_applied);
    state_.swap(state);
    std::ranges::move(result.dropped_events, std::back_inserter(dropped_events_));
    awake_chunks_ = simulator().awake_chunks();
  }

  Changes report() {
    Changes changes = changes_between(Access::snapshot(reported_), Access::snapshot(state_));
    reported_ = state_;
    changes.dropped_events = std::exchange(dropped_events_, {});
    return changes;
  }

  /// Held for a whole step, restore or change of recipe; only its holder replaces `state_`.
  std::mutex writer_mutex_;
  std::unique_ptr<tick::Simulator> simulator_;
  std::shared_ptr<const state::State> reported_;
  std::vector<std::string> dropped_events_;
  std::atomic<std::size_t> awake_chunks_ = 0;

  /// Held briefly. It guards the members below.
  mutable std::mutex mutex_;
  std::shared_ptr<const state::State> state_;
  std::shared_ptr<state::EventQueue> queue_;
  std::shared_ptr<const state::Fog> fog_;
  /// Counts restores and changes of recipe.
  std::uint64_t adoptions_ = 0;
  /// The first tick whose step has not begun.
  std::uint64_t open_tick_ = 0;
};

// The constructor that makes a new world is in `setup/new_world.cpp`, since it needs fair starts.
World::World(const Snapshot& snapshot) : impl_(std::make_unique<Impl>(snapshot)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

std::string World::add_source(const std::string& kind, Cell at, const SourceOptions& options) {
  return queue(AddSource{kind, {at}, options});
}

std::string World::add_route(const std::string& kind, std::vector<Cell> waypoints,
                             const SourceOptions& options) {
  return queue(AddSource{kind, std::move(waypoints), options});
}

void World::move_source(const std::string& id, Cell to) {
  queue(ChangeSource{.id = id, .route = std::vector{to}});
}
void World::remove_source(const std::string& id) { queue(RemoveSource{id}); }
void World::pulse(const std::string& kind, Cell at, const SourceOptions& options) {
  queue(Pulse{kind, {at}, options});
}

std::string World::queue(Event event) { return impl_->queue(std::move(event), std::nullopt); }
std::string World::queue(TimedEvent event) {
  return impl_->queue(std::move(event.event), event.tick);
}
bool World::has_source(const std::string& id) const { return impl_->has_source(id); }

Changes World::step(std::uint64_t ticks) { return impl_->step(ticks); }
std::optional<Changes> World::step_for(std::chrono::microseconds budget) {
  return impl_->step_for(budget);
}
std::size_t World::awake_chunks() const { return impl_->awake_chunks(); }

void World::set_visible_cells(int player, std::span<const Cell> cells) {
  impl_->change_fog(player, [&](const state::State& truth, const evaluate::SharedFog& fog) {
    return evaluate::with_visible_cells(truth, fog, evaluate::by_chunk(truth.spec().grid, cells));
  });
}
void reveal(World& world, int player, const VisibleCells& cells) {
  world.impl_->change_fog(player, [&](const state::State& truth, const evaluate::SharedFog& fog) {
    if (!cells.cells_ || cells.cells_->grid != truth.spec().grid)
      fail(ErrorKind::argument, "these visible cells were found on another grid");
    return evaluate::with_visible_cells(truth, fog, cells.cells_->masks);
  });
}
void World::explore(int player, std::span<const Cell> cells) {
  impl_->change_fog(player, [&](const state::State& truth, const evaluate::SharedFog& fog) {
    return evaluate::with_explored_cells(truth, fog, cells);
  });
}
void World::reset_fog(int player) {
  impl_->change_fog(player, [](const state::State& /*truth*/, const evaluate::SharedFog& fog) {
    return fog->chunks().size() == 0 ? fog : std::make_shared<const state::PlayerFog>();
  });
}

Snapshot World::snapshot() const { return impl_->snapshot(); }
Changes World::restore(const Snapshot& snapshot) { return impl_->restore(snapshot); }
Changes World::apply_recipe(const Recipe& recipe, Inputs inputs, const PatchOptions& options) {
  return impl_->apply_recipe(recipe, std::move(inputs), options);
}
std::shared_ptr<const state::State> World::state() const { return impl_->state(); }

}  // namespace ecotone
