#include "tick/schedule.hpp"

#include <algorithm>

namespace ecotone::detail::tick {

void Due::include(const Due& other) {
  pushes |= other.pushes;
  targets |= other.targets;
  links |= other.links;
  costs |= other.costs;
  biomes = biomes || other.biomes;
}

Schedule::Schedule(const state::State& state) : grid_(state.engine->spec.grid) { listen(state); }

void Schedule::listen(const state::State& state) {
  const recipe::Graph& graph = state.plan->graph();
  listeners_ = {{graph.dependencies[graph.winner.live], {.biomes = true}}};
  for (std::size_t i = 0; i < graph.layers.size(); ++i) {
    const state::LayerSet layer = state::LayerSet().set(i);
    const recipe::LayerNodes& nodes = graph.layers[i];
    const bool spreads = state.engine->spec.layers[i].spread > 0;
    listeners_.push_back(
        {{recipe::StateParts().set(recipe::push_part(i)), spreads ? 1 : 0}, {.pushes = layer}});
    listeners_.push_back({graph.dependencies[nodes.fed], {.pushes = layer, .targets = layer}});
    listeners_.push_back({graph.dependencies[nodes.cost], {.costs = layer}});
    if (spreads) {
      const recipe::Dependency& blocked = graph.dependencies[nodes.blocked];
      listeners_.push_back({{blocked.parts, blocked.reach + 1}, {.pushes = layer, .links = layer}});
    }
  }
  std::erase_if(listeners_, [](const Listener& listener) { return !listener.trigger.live(); });
  std::sort(listeners_.begin(), listeners_.end(),
            [](const Listener& a, const Listener& b) { return a.trigger.reach < b.trigger.reach; });
}

ActiveChunk& Schedule::wake(Chunk chunk, const Due& due) {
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

void Schedule::moved(Chunk chunk, const recipe::StateParts& parts, bool classified) {
  for (auto listener = listeners_.begin(); listener != listeners_.end();) {
    const std::int32_t reach = listener->trigger.reach;
    Due due;
    for (; listener != listeners_.end() && listener->trigger.reach == reach; ++listener) {
      if ((listener->trigger.parts & parts).any()) due.include(listener->due);
    }
    if (reach == 0 && classified) due.biomes = false;
    if (!due.any()) continue;
    for (const Chunk near : chunks_near(grid_, chunk, reach)) wake(near, due);
  }
}

void Schedule::rest() {
  std::erase_if(awake_, [&](ActiveChunk* active) {
    if (active->due.any()) return false;
    active->workspace = nullptr;
    if (active->stamps.empty()) active_chunks_.erase(Chunk(active->chunk));
    return true;
  });
}

void Schedule::forget_ground() {
  for (auto& entry : active_chunks_) entry.second.costs.clear();
}

}  // namespace ecotone::detail::tick
