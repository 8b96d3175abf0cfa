#include "tick/push_scale.hpp"

#include <algorithm>

namespace ecotone::detail::tick {

state::LayerSet coarsenable_layers(const state::State& state) {
  const std::vector<LayerInfo>& layers = state.engine->spec.layers;
  state::LayerSet found;
  for (std::size_t i = 0; i < layers.size(); ++i)
    found[i] = state.push_shifts[i] < recipe::most_push_shift(layers[i]);
  return found;
}

state::State coarsened(const state::State& state, state::LayerSet layers) {
  // Each change costs a pass over the layer, so it leaves room to grow.
  constexpr int bits_at_a_time = 4;
  state::State result = state;
  const std::vector<LayerInfo>& infos = state.engine->spec.layers;
  for (std::size_t i = 0; i < infos.size(); ++i) {
    if (!layers[i]) continue;
    result.push_shifts[i] = static_cast<std::uint8_t>(
        std::min(state.push_shifts[i] + bits_at_a_time, recipe::most_push_shift(infos[i])));
  }
  state.chunks.for_each([&](const state::ChunkState& old) {
    state::ChunkState chunk = old;
    bool changed = false;
    for (const auto& [layer, owner, plane] : old.pushes) {
      changed |= chunk.set_push(
          layer, owner, state::shifted(plane, state.push_shifts[layer], result.push_shifts[layer]));
    }
    if (changed) result.put(std::move(chunk));
  });
  return result;
}

}  // namespace ecotone::detail::tick
