#include "tick/schedule.hpp"

#include <algorithm>
#include <utility>

namespace ecotone::detail::tick {

void PendingWork::include(const PendingWork& other) {
  pushes |= other.pushes;
  targets |= other.targets;
  links |= other.links;
  costs |= other.costs;
  choices |= other.choices;
}

Schedule::Schedule(const State& state) : grid_(state.spec().grid) { listen(state); }

void Schedule::listen(const State& state) {
  const recipe::Graph& graph = state.graph();
  listeners_.clear();
  for (std::size_t set = 0; set < graph.choices.size(); ++set) {
    listeners_.push_back(
        {graph.dependencies[graph.choices[set].winner.live], {.choices = ChoiceSets().set(set)}});
  }
  for (std::size_t i = 0; i < graph.layers.size(); ++i) {
    const LayerSet layer = LayerSet().set(i);
    const recipe::LayerNodes& nodes = graph.layers[i];
    const bool spreads = state.spec().layers[i].spread > 0;
    const auto pushes = recipe::Dependency::on_cell(recipe::push_part(i));
    listeners_.push_back({pushes.grown(spreads ? 1 : 0), {.pushes = layer}});
    listeners_.push_back({graph.dependencies[nodes.fed], {.pushes = layer, .targets = layer}});
    listeners_.push_back({graph.dependencies[nodes.cost], {.costs = layer}});
    const recipe::Dependency& blocked = graph.dependencies[nodes.blocked];
    if (spreads) listeners_.push_back({blocked.grown(1), {.pushes = layer, .links = layer}});
    listeners_.push_back(
        {graph.dependencies[nodes.barriers], {.pushes = layer, .links = layer, .costs = layer}});
  }
  // A part that is read only at the cell itself must not wake the chunks around it.
  for (std::size_t i = listeners_.size(); i-- > 0;) {
    recipe::Dependency& trigger = listeners_[i].trigger;
    if (trigger.reach == 0 || trigger.parts == trigger.near_parts) continue;
    const recipe::StateParts own_parts = std::exchange(trigger.parts, trigger.near_parts);
    listeners_.push_back({{.parts = own_parts}, listeners_[i].due});
  }
  std::erase_if(listeners_, [](const Listener& listener) { return !listener.trigger.live(); });
  std::ranges::sort(listeners_, {},
                    [](const Listener& listener) { return listener.trigger.reach; });
}

ActiveChunk& Schedule::wake(Chunk chunk, const PendingWork& due) {
  ActiveChunk& active = active_chunks_[chunk];
  if (!active.workspace) {
    active.chunk = chunk;
    active.workspace = std::make_unique<Workspace>();
    active.due.targets.set();
    awake_.push_back(&active);
  }
  active.due.include(due);
  return active;
}

void Schedule::changed(const state::ChangedChunk& change, ChoiceSets classified) {
  for (auto listener = listeners_.begin(); listener != listeners_.end();) {
    const std::int32_t reach = listener->trigger.reach;
    PendingWork due;
    for (; listener != listeners_.end() && listener->trigger.reach == reach; ++listener) {
      if ((listener->trigger.parts & change.parts).any()) due.include(listener->due);
    }
    if (reach == 0) due.choices &= ~classified;
    if (!due.any()) continue;
    for (const Chunk near : change.near(grid_, reach)) wake(near, due);
  }
}

void Schedule::variables_changed(const State& state, const recipe::StateParts& parts,
                                 bool classified) {
  PendingWork due;
  for (const Listener& listener : listeners_) {
    if ((listener.trigger.global_parts & parts).any()) due.include(listener.due);
  }
  if (classified) due.choices.reset();
  if (!due.any()) return;
  if (grid_.finite()) {
    for (const Chunk chunk : all_chunks(grid_)) wake(chunk, due);
    return;
  }
  // An infinite world updates choices only in chunks that hold state. Layers are also updated where
  // pushes may appear: beside those chunks, and where sources reach.
  PendingWork layers = due;
  layers.choices.reset();
  state.chunks.for_each([&](const ChunkState& held) {
    wake(held.chunk, due);
    if (!layers.any()) return;
    for (const Chunk near : chunks_near(grid_, held.chunk, 1)) wake(near, layers);
  });
  if (!layers.any()) return;
  for (const auto& entry : active_chunks_) wake(entry.first, layers);
}

void Schedule::rest() {
  std::erase_if(awake_, [&](ActiveChunk* active) {
    if (active->due.any()) return false;
    active->workspace = nullptr;
    if (active->stamps.empty()) active_chunks_.erase(Chunk(active->chunk));
    return true;
  });
}

void Schedule::forget_costs() {
  for (auto& entry : active_chunks_) entry.second.costs.clear();
}

}  // namespace ecotone::detail::tick
