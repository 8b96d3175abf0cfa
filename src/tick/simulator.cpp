#include "tick/simulator.hpp"

#include <algorithm>
#include <functional>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/parallel.hpp"
#include "evaluate/follow.hpp"
#include "tick/chunk_update.hpp"

namespace ecotone::detail::tick {
namespace {

/// A push is a 32-bit integer, so it trades precision against range. Every layer starts with the
/// finest unit. A layer with a wide range moves to a coarser unit whenever a push would overflow.
///
/// Gives the state with the next coarser unit in these layers, or nothing if none of them has one.
std::optional<State> coarsened(const State& state, LayerSet layers) {
  // Each change costs a pass over the layer, so it leaves room to grow.
  constexpr int bits_at_a_time = 4;
  State result = state;
  const std::vector<LayerInfo>& infos = state.spec().layers;
  for (std::size_t i = 0; i < infos.size(); ++i) {
    if (!layers[i]) continue;
    result.push_shifts[i] = static_cast<std::uint8_t>(
        std::min(state.push_shifts[i] + bits_at_a_time, recipe::most_push_shift(infos[i])));
  }
  if (result.push_shifts == state.push_shifts) return std::nullopt;
  state.chunks.for_each([&](const ChunkState& old) {
    ChunkState chunk = old;
    bool changed = false;
    for (const auto& [layer, owner, plane] : old.pushes) {
      changed |= chunk.set_push(
          layer, owner, state::shifted(plane, state.push_shifts[layer], result.push_shifts[layer]));
    }
    if (changed) result.put(std::move(chunk));
  });
  evaluate::follow_whole_maps(result);
  return result;
}

}  // namespace

Simulator::Simulator(const State& state) : schedule_(state), unfollowed_(state.spec().grid) {
  jump({state.generator, state.plan}, state);
}

void Simulator::jump(const State& from, const State& to) {
  // A chunk that is settling differs in no part that a formula reads.
  const ChoiceSets every_set = ~ChoiceSets() >> (ChoiceSets().size() - choice_sets(to.spec()));
  state::compare_chunks(from, to, [&](Chunk chunk, const ChunkState&, const ChunkState& after) {
    schedule_.wake(chunk, {.choices = every_set});
    note_regrowth(after);
  });
  const state::Difference difference(from, to);
  for (const state::ChangedChunk& change : difference.chunks()) schedule_.changed(change);
  SharedMap<state::Source>::compare(
      from.sources, to.sources,
      [&](std::uint64_t key, const state::Source* before, const state::Source* after) {
        footprints_.mark_stale(key);
        schedule_.wake(chunk_of((after != nullptr ? after : before)->added.route.front()), {});
      });
  schedule_.variables_changed(to, state::differing_variables(from, to), false);
}

void Simulator::begin(const State& state, std::shared_ptr<const state::EventQueue::Batch> events,
                      bool passes_time) {
  start_ = state;
  draft_ = state;
  unfollowed_ = state::Difference(state.spec().grid);
  saturated_.reset();
  events_ = std::move(events);
  passes_time_ = passes_time;
  round_ = 0;
  layers_due_.reset();
  const std::vector<LayerInfo>& layers = state.spec().layers;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    layers_due_[i] = (state.tick + 1) % static_cast<std::uint64_t>(layers[i].every) == 0;
  }
  job_count_ = enter(Stage::events);
}

std::optional<Simulator::Result> Simulator::work(std::optional<Clock::time_point> deadline) {
  const StandardFloats floats;
  std::size_t batch = 1;
  while (busy()) {
    if (jobs_left() == 0) {
      if (!start_over_if_saturated()) job_count_ = enter(next_stage());
      batch = 1;
    } else if (!deadline) {
      run_jobs(jobs_left());
    } else {
      const Clock::time_point start = Clock::now();
      run_jobs(std::min(batch, jobs_left()));
      const Clock::time_point now = Clock::now();
      if (now >= *deadline) return std::nullopt;
      // Batches grow while a few more would fit, and shrink towards the deadline.
      batch = (now - start) * 4 < *deadline - now ? batch * 2 : std::max<std::size_t>(1, batch / 2);
    }
  }
  return finish();
}

std::size_t Simulator::jobs_left() const {
  return turn_ ? turn_->chunks.size() - turn_->done : job_count_ - jobs_done_;
}

/// Restarts the step with coarser units in the layers that overflowed. It runs between stages, so
/// that the result does not depend on the order of the jobs.
bool Simulator::start_over_if_saturated() {
  if (stage_ == Stage::update_layers) {
    for (const Job& job : jobs_) saturated_ |= job.saturated;
  }
  if (saturated_.none()) return false;
  const std::optional<State> start = coarsened(start_, std::exchange(saturated_, {}));
  if (!start) return false;
  jobs_.clear();
  dropped_events_.clear();
  schedule_ = Schedule(*start);
  footprints_ = {};
  jump({start->generator, start->plan}, *start);
  begin(*start, events_, passes_time_);
  return true;
}

template <class Wanted>
std::size_t Simulator::list_jobs(Wanted wanted) {
  jobs_.clear();
  for (ActiveChunk* active : schedule_.awake()) {
    if (wanted(active->due)) jobs_.push_back({active});
  }
  // Row by row, so that a chunk's neighbours are still in the processor's cache.
  std::ranges::sort(jobs_, std::less(), [](const Job& job) { return job.active->chunk; });
  return jobs_.size();
}

Simulator::Stage Simulator::next_stage() {
  const auto moved = [&](int by) { return static_cast<Stage>(static_cast<int>(stage_) + by); };
  if (stage_ != Stage::commit_after_events && stage_ != Stage::commit_classified) return moved(1);
  if (++round_ < draft_.graph().choice_order.size()) return moved(-1);
  round_ = 0;
  edited_start_ = false;
  return passes_time_ ? moved(1) : Stage::idle;
}

/// Returns the number of jobs in the stage.
std::size_t Simulator::enter(Stage stage) {
  stage_ = stage;
  jobs_done_ = 0;
  follow_maps();
  switch (stage) {
    case Stage::events: return events_ ? events_->events.size() : 0;
    case Stage::classify_after_events: {
      const bool follow = biomes_follow_events();
      return list_jobs([&](const PendingWork& due) { return follow && due.choices[round_set()]; });
    }
    case Stage::review_costs:
      return list_jobs([](const PendingWork& due) { return due.costs.any(); });
    case Stage::flood:
      for (const Job& job : jobs_) {
        for (const std::uint64_t source : job.disturbed_sources) footprints_.mark_stale(source);
      }
      return footprints_.begin_refresh();
    case Stage::update_layers:
      return list_jobs([&](const PendingWork& due) { return (due.pushes & layers_due_).any(); });
    case Stage::classify: {
      // Skip the chunks that `update` has already classified in this tick.
      const std::size_t set = round_set();
      std::vector<ActiveChunk*> done;
      for (const Job& job : jobs_) {
        if (!job.classified[set] || !job.active->due.choices[set]) continue;
        job.active->due.choices.reset(set);
        done.push_back(job.active);
      }
      const std::size_t count = list_jobs([&](const PendingWork& due) { return due.choices[set]; });
      for (ActiveChunk* active : done) active->due.choices.set(set);
      return count;
    }
    case Stage::commit_after_events:
    case Stage::stamp:
    case Stage::commit_layers:
    case Stage::commit_classified: return job_count_;
    case Stage::drive_variables: return 1;
    case Stage::idle: break;
  }
  return 0;
}

void Simulator::run_jobs(std::size_t count) {
  if (turn_) return continue_turn(count);
  const std::size_t first = jobs_done_;
  const bool independent = stage_ == Stage::classify_after_events ||
                           stage_ == Stage::review_costs || stage_ == Stage::flood ||
                           stage_ == Stage::update_layers || stage_ == Stage::classify;
  if (independent) {
    parallel_for(draft_.executor(), count, [&](std::size_t i) { run_job(first + i); });
    jobs_done_ += count;
  } else {
    while (jobs_done_ < first + count && !turn_) run_job(jobs_done_++);
  }
}

void Simulator::run_job(std::size_t index) {
  switch (stage_) {
    case Stage::events: return apply(events_->events[index]);
    case Stage::classify_after_events: return classify(jobs_[index], round_set(), 0);
    case Stage::review_costs:
      jobs_[index].disturbed_sources = review_costs(draft_, *jobs_[index].active);
      return;
    case Stage::flood: return footprints_.flood(index, draft_);
    case Stage::stamp: return footprints_.stamp(index, draft_, schedule_);
    case Stage::update_layers: return update(jobs_[index]);
    case Stage::classify: return classify(jobs_[index], round_set(), draft_.spec().settle);
    case Stage::commit_after_events:
    case Stage::commit_layers:
    case Stage::commit_classified: return commit(jobs_[index]);
    case Stage::drive_variables:
      ++draft_.tick;
      regrow();
      return change_variables(draft_.driven_variables());
    case Stage::idle: break;
  }
}

bool Simulator::biomes_follow_events() const { return draft_.spec().settle <= 1 || edited_start_; }

void Simulator::follow_events_now() {
  follow_maps();
  if (!biomes_follow_events()) return;
  edited_start_ = false;
  for (const std::size_t set : draft_.graph().choice_order) {
    list_jobs([&](const PendingWork& due) { return due.choices[set]; });
    parallel_for(draft_.executor(), jobs_.size(),
                 [&](std::size_t i) { classify(jobs_[i], set, 0); });
    for (Job& job : jobs_) commit(job);
    follow_maps();
  }
}

State Simulator::settled_at_once(const State& state) {
  const StandardFloats floats;
  draft_ = state;
  edited_start_ = true;
  follow_events_now();
  jobs_.clear();
  return std::exchange(draft_, {});
}

void Simulator::update(Job& job) {
  ActiveChunk& active = *job.active;
  job.next = draft_.copy_of(active.chunk);
  job.changed = update_layers(draft_, active.due.pushes & layers_due_, active, pool_, *job.next,
                              job.saturated);
  // Rules that read no other chunk can run now, while the new pushes are in the processor's cache.
  const recipe::Graph& graph = draft_.graph();
  const std::size_t set = graph.choice_order.front();
  const recipe::Dependency& rules = graph.dependencies[graph.choices[set].winner.live];
  if (rules.reach == 0 && !rules.reads_followed_maps() &&
      (active.due.choices[set] || (rules.parts & job.changed).any())) {
    classify(job, set, draft_.spec().settle);
  } else if (job.changed.none()) {
    job.next.reset();
  }
}

void Simulator::classify(Job& job, std::size_t set, int settle) {
  ActiveChunk& active = *job.active;
  if (!job.next) job.next = draft_.copy_of(active.chunk);
  evaluate::Evaluator evaluator(draft_);
  evaluator.focus(active.chunk, *job.next, active.workspace->held);
  job.changed[recipe::choice_part(set)] = settle_choices(evaluator, set, settle, *job.next);
  job.classified.set(set);
  active.due.choices[set] = job.next->choices(set).candidate_ticks != nullptr;
}

void Simulator::commit(Job& job) {
  if (!job.next) return;
  note_change(job.active->chunk, job.changed, job.classified);
  draft_.put(std::move(*job.next));
}

void Simulator::put(ChunkState chunk) {
  note_change(chunk.chunk, state::differing_parts(draft_.at(chunk.chunk), chunk));
  draft_.put(std::move(chunk));
}

void Simulator::note_change(Chunk chunk, const recipe::StateParts& parts, ChoiceSets classified) {
  schedule_.changed({chunk, parts}, classified);
  if (draft_.maps) unfollowed_.add({chunk, parts});
}

void Simulator::follow_maps() {
  if (unfollowed_.empty()) return;
  state::Difference changes = std::exchange(unfollowed_, state::Difference(draft_.spec().grid));
  for (const state::ChangedChunk& change : evaluate::follow_whole_maps(draft_, std::move(changes)))
    schedule_.changed(change);
}

Simulator::Result Simulator::finish() {
  jobs_.clear();
  const recipe::Spec& spec = draft_.spec();
  if (passes_time_) {
    if (draft_.feedback_chunks > std::max(spec.max_live_chunks, start_.feedback_chunks)) {
      fail(ErrorKind::limit,
           "a feed would spread influence past the limit of {} chunks that no source or pulse "
           "accounts for, so the world stays at tick {}; weaken the feed, or raise "
           "world.max_live_chunks",
           spec.max_live_chunks, start_.tick);
    }
    schedule_.rest();
    // Keep spare memory for a while, since readers often hold a few old ticks for a moment.
    pool_.trim(at_rest() ? 0 : 32);
  }
  start_ = {};
  const auto events = std::exchange(events_, nullptr);
  return {std::exchange(draft_, {}), events ? events->events.size() : 0,
          std::exchange(dropped_events_, {})};
}

}  // namespace ecotone::detail::tick
