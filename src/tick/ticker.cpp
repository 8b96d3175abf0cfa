#include "tick/ticker.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/parallel.hpp"
#include "state/event_check.hpp"
#include "tick/brushes.hpp"
#include "tick/layer_update.hpp"
#include "tick/push_scale.hpp"
#include "tick/settling.hpp"

namespace ecotone::detail::tick {

Ticker::Ticker(const state::State& state) : schedule_(state) {
  jump({state.engine, state.plan}, state);
}

void Ticker::jump(const state::State& from, const state::State& to) {
  state::compare_chunks(
      from, to, [&](Chunk chunk, const state::ChunkState& before, const state::ChunkState& after) {
        schedule_.wake(chunk, {.biomes = true});
        schedule_.moved(chunk, state::differing_parts(before, after));
      });
  SharedMap<state::Source>::compare(
      from.sources, to.sources,
      [&](std::uint64_t key, const state::Source* before, const state::Source* after) {
        placements_.mark_stale(key);
        schedule_.wake(chunk_of((after != nullptr ? after : before)->added.route.front()), {});
      });
}

/// A value's first edit can make a resistance that was fixed one that changes.
void Ticker::adopt_plan(const evaluate::Plan& before, const state::State& now) {
  schedule_.listen(now);
  const auto cost_key = [](const recipe::Graph& graph, std::size_t layer) {
    return graph.nodes[graph.layers[layer].cost].key;
  };
  for (std::size_t layer = 0; layer < now.engine->spec.layers.size(); ++layer) {
    if (cost_key(before.graph(), layer) == cost_key(now.plan->graph(), layer)) continue;
    schedule_.forget_ground();
    now.sources.for_each([&](const state::Source& source) {
      placements_.mark_stale(state::source_key(source.added.options.id));
    });
    return;
  }
}

void Ticker::begin(const state::State& state,
                   std::shared_ptr<const state::EventQueue::Batch> events, bool passes_time) {
  start_ = state;
  draft_ = state;
  saturated_.reset();
  events_ = std::move(events);
  passes_time_ = passes_time;
  layers_due_.reset();
  const std::vector<LayerInfo>& layers = state.engine->spec.layers;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    layers_due_[i] = (state.tick + 1) % static_cast<std::uint64_t>(layers[i].every) == 0;
  }
  job_count_ = enter(Stage::events);
}

std::optional<Ticker::Result> Ticker::work(std::optional<Clock::time_point> deadline) {
  const StandardFloats floats;
  std::size_t batch = 1;
  while (busy()) {
    if (jobs_done_ == job_count_) {
      if (!start_over_if_saturated()) job_count_ = enter(next_stage());
      batch = 1;
    } else if (!deadline) {
      run_jobs(job_count_ - jobs_done_);
    } else {
      const Clock::time_point start = Clock::now();
      run_jobs(std::min(batch, job_count_ - jobs_done_));
      const Clock::time_point now = Clock::now();
      if (now >= *deadline) return std::nullopt;
      // Batches grow while a few more would fit, and shrink towards the deadline.
      batch = (now - start) * 4 < *deadline - now ? batch * 2 : std::max<std::size_t>(1, batch / 2);
    }
  }
  return finish();
}

/// Between stages, so that the layers that it finds do not depend on the order of the jobs.
bool Ticker::start_over_if_saturated() {
  if (stage_ == Stage::update_layers) {
    for (const Job& job : jobs_) saturated_ |= job.saturated;
  }
  if (saturated_.none()) return false;
  const state::LayerSet layers = std::exchange(saturated_, {}) & coarsenable_layers(draft_);
  if (layers.none()) return false;
  const state::State start = coarsened(start_, layers);
  jobs_.clear();
  dropped_events_.clear();
  schedule_ = Schedule(start);
  placements_ = {};
  jump({start.engine, start.plan}, start);
  begin(start, events_, passes_time_);
  return true;
}

Ticker::Stage Ticker::next_stage() const {
  if (stage_ == Stage::commit_followed && !passes_time_) return Stage::idle;
  return static_cast<Stage>(static_cast<int>(stage_) + 1);
}

template <class Wanted>
std::size_t Ticker::list_sites(Wanted wanted) {
  jobs_.clear();
  for (ActiveChunk* active : schedule_.awake()) {
    if (wanted(active->due)) jobs_.push_back({active});
  }
  // Row by row, so that a chunk's neighbours are still in the processor's cache.
  std::sort(jobs_.begin(), jobs_.end(),
            [](const Job& a, const Job& b) { return a.active->chunk < b.active->chunk; });
  return jobs_.size();
}

/// Returns the number of its jobs.
std::size_t Ticker::enter(Stage stage) {
  stage_ = stage;
  jobs_done_ = 0;
  switch (stage) {
    case Stage::events: return events_ ? events_->events.size() : 0;
    case Stage::follow_events: {
      const bool follow = biomes_follow_events();
      edited_start_ = false;
      return list_sites([&](const Due& due) { return follow && due.biomes; });
    }
    case Stage::review_costs: return list_sites([](const Due& due) { return due.costs.any(); });
    case Stage::flood:
      for (const Job& job : jobs_) {
        for (const std::uint64_t source : job.disturbed_sources) placements_.mark_stale(source);
      }
      return placements_.begin_refresh();
    case Stage::update_layers:
      return list_sites([&](const Due& due) { return (due.pushes & layers_due_).any(); });
    case Stage::classify: {
      // Those classified along with their layers are due again only at the next tick.
      std::vector<ActiveChunk*> done;
      for (const Job& job : jobs_) {
        if (job.classified && std::exchange(job.active->due.biomes, false))
          done.push_back(job.active);
      }
      const std::size_t count = list_sites([](const Due& due) { return due.biomes; });
      for (ActiveChunk* active : done) active->due.biomes = true;
      return count;
    }
    case Stage::commit_followed:
    case Stage::stamp:
    case Stage::commit_layers:
    case Stage::commit_classified: return job_count_;
    case Stage::idle: break;
  }
  return 0;
}

void Ticker::run_jobs(std::size_t count) {
  const std::size_t first = jobs_done_;
  jobs_done_ += count;
  const bool independent = stage_ == Stage::follow_events || stage_ == Stage::review_costs ||
                           stage_ == Stage::flood || stage_ == Stage::update_layers ||
                           stage_ == Stage::classify;
  if (independent) {
    parallel_for(draft_.engine->executor(), count, [&](std::size_t i) { run_job(first + i); });
  } else {
    for (std::size_t i = first; i < jobs_done_; ++i) run_job(i);
  }
}

void Ticker::run_job(std::size_t index) {
  switch (stage_) {
    case Stage::events:
      return std::visit([this](const auto& event) { apply(event); }, events_->events[index]);
    case Stage::follow_events: return classify(jobs_[index], 0);
    case Stage::review_costs:
      jobs_[index].disturbed_sources = review_costs(draft_, *jobs_[index].active);
      return;
    case Stage::flood: return placements_.flood(index, draft_);
    case Stage::stamp: return placements_.stamp(index, draft_, schedule_);
    case Stage::update_layers: return update(jobs_[index]);
    case Stage::classify: return classify(jobs_[index], draft_.engine->spec.settle);
    case Stage::commit_followed:
    case Stage::commit_layers:
    case Stage::commit_classified: return commit(jobs_[index]);
    case Stage::idle: break;
  }
}

void Ticker::apply(const AddSource& event) {
  const bool full = draft_.sources.size() >= limits::sources;
  if (full || draft_.sources.find(state::source_key(event.options.id)) != nullptr) {
    dropped_events_.push_back(
        fmt::format("tick {}: '{}' was not added: {}", draft_.tick, event.options.id,
                    full ? "the world is at its limit of sources" : "its id is taken"));
    return;
  }
  place(event.options.id, std::make_shared<state::Source>(state::Source{
                              event, index_of(draft_.engine->spec.sources, "source", event.kind)}));
}

void Ticker::apply(const ChangeSource& event) {
  const state::Source* before = draft_.source(event.id);
  if (before == nullptr) {
    dropped_events_.push_back(
        fmt::format("tick {}: '{}' was not changed: it is gone", draft_.tick, event.id));
    return;
  }
  auto source = std::make_shared<state::Source>(*before);
  SourceOptions& options = source->added.options;
  if (event.route) source->added.route = *event.route;
  options.owner = event.owner.value_or(options.owner);
  options.strength = event.strength.value_or(options.strength);
  if (event.radius) options.radius = event.radius;
  if (source->added != before->added) place(event.id, std::move(source));
}

void Ticker::apply(const RemoveSource& event) {
  if (draft_.source(event.id) == nullptr) {
    dropped_events_.push_back(
        fmt::format("tick {}: '{}' was not removed: it is gone", draft_.tick, event.id));
    return;
  }
  place(event.id, nullptr);
}

void Ticker::place(const std::string& id, std::shared_ptr<const state::Source> source) {
  const std::uint64_t key = state::source_key(id);
  if (!passes_time_)
    schedule_.wake(
        chunk_of((source ? source.get() : draft_.sources.find(key))->added.route.front()), {});
  placements_.mark_stale(key);
  draft_.sources.set(key, std::move(source));
}

template <class Brush>
void Ticker::apply(const Brush& event) {
  if constexpr (std::is_same_v<Brush, Pulse>) {
    const recipe::Graph& graph = draft_.plan->graph();
    const auto reads_biomes = [&](const recipe::LayerNodes& layer) {
      return graph.dependencies[layer.cost].parts[recipe::biome_part];
    };
    if (edited_start_ || std::ranges::any_of(graph.layers, reads_biomes)) follow_events_now();
  }
  if constexpr (std::is_same_v<Brush, Edit>) {
    edited_start_ = draft_.tick == 0;
    std::set<std::size_t> edited = draft_.plan->edited();
    if (edited.insert(state::editable_index(draft_.engine->compiled, event.name)).second) {
      const auto before = std::exchange(
          draft_.plan, std::make_shared<evaluate::Plan>(draft_.engine->recipe, std::move(edited)));
      adopt_plan(*before, draft_);
    }
  }
  std::vector<state::ChunkState> chunks;
  if constexpr (std::is_same_v<Brush, Pulse>) {
    chunks = brushed(draft_, event, saturated_);
  } else {
    chunks = brushed(draft_, event);
  }
  for (state::ChunkState& chunk : chunks) {
    schedule_.moved(chunk.chunk, state::differing_parts(draft_.at(chunk.chunk), chunk));
    draft_.put(std::move(chunk));
  }
}

bool Ticker::biomes_follow_events() const {
  return draft_.engine->spec.settle <= 1 || edited_start_;
}

void Ticker::follow_events_now() {
  if (!biomes_follow_events()) return;
  edited_start_ = false;
  list_sites([](const Due& due) { return due.biomes; });
  parallel_for(draft_.engine->executor(), jobs_.size(),
               [&](std::size_t i) { classify(jobs_[i], 0); });
  for (Job& job : jobs_) commit(job);
}

state::State Ticker::settled_at_once(const state::State& state) {
  const StandardFloats floats;
  draft_ = state;
  edited_start_ = true;
  follow_events_now();
  jobs_.clear();
  return std::exchange(draft_, {});
}

void Ticker::update(Job& job) {
  ActiveChunk& active = *job.active;
  job.next = draft_.copy_of(active.chunk);
  job.moved = update_layers(draft_, active.due.pushes & layers_due_, active, pool_, *job.next,
                            job.saturated);
  // Rules that read no neighbour can run now, while the new pushes are in the processor's cache.
  const recipe::Graph& graph = draft_.plan->graph();
  const recipe::Dependency& rules = graph.dependencies[graph.winner.live];
  if (rules.reach == 0 && (active.due.biomes || (rules.parts & job.moved).any())) {
    classify(job, draft_.engine->spec.settle);
  } else if (job.moved.none()) {
    job.next.reset();
  }
}

void Ticker::classify(Job& job, int settle) {
  ActiveChunk& active = *job.active;
  if (!job.next) job.next = draft_.copy_of(active.chunk);
  evaluate::Evaluator evaluator(draft_);
  evaluator.focus(active.chunk, *job.next, active.workspace->held);
  job.moved[recipe::biome_part] = settle_biomes(evaluator, settle, *job.next);
  job.classified = true;
  active.due.biomes = job.next->wins != nullptr;
}

void Ticker::commit(Job& job) {
  if (!job.next) return;
  schedule_.moved(job.active->chunk, job.moved, job.classified);
  draft_.put(std::move(*job.next));
}

Ticker::Result Ticker::finish() {
  jobs_.clear();
  const recipe::Spec& spec = draft_.engine->spec;
  if (passes_time_) {
    if (draft_.feedback_chunks > std::max(spec.max_live_chunks, start_.feedback_chunks)) {
      fail(ErrorKind::limit,
           "a feed would spread influence past the limit of {} chunks that no source or pulse "
           "accounts for, so the world stays at tick {}; weaken the feed, or raise "
           "world.max_live_chunks",
           spec.max_live_chunks, draft_.tick);
    }
    ++draft_.tick;
    schedule_.rest();
    // Readers hold on to a few ticks now and then, so the need for memory comes and goes.
    pool_.trim(at_rest() ? 0 : 32);
  }
  start_ = {};
  const auto events = std::exchange(events_, nullptr);
  return {std::exchange(draft_, {}), events ? events->events.size() : 0,
          std::exchange(dropped_events_, {})};
}

}  // namespace ecotone::detail::tick
