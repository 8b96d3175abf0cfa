#include "world/push_scale.hpp"

#include <algorithm>
#include <cmath>

#include "influence/fixed_point.hpp"
#include "world/engine.hpp"

namespace ecotone::detail {

SharedPlane<std::int32_t> shifted(const SharedPlane<std::int32_t>& pushes, int from, int to) {
  if (from == to) return pushes;
  const double factor = std::ldexp(1.0, from - to);
  auto plane = copy_of(pushes);
  for (std::int32_t& push : plane->cells()) {
    push =
        static_cast<std::int32_t>(std::clamp<double>(push * factor, -largest_push, largest_push));
  }
  return plane;
}

LayerSet coarsenable_layers(const State& state) {
  const std::vector<LayerInfo>& layers = state.engine->spec.layers;
  LayerSet found;
  for (std::size_t i = 0; i < layers.size(); ++i)
    found[i] = state.push_shifts[i] < most_push_shift(layers[i]);
  return found;
}

State coarsened(const State& state, LayerSet layers) {
  // Each change costs a pass over the layer, so it leaves room to grow.
  constexpr int bits_at_a_time = 4;
  State result = state;
  const std::vector<LayerInfo>& infos = state.engine->spec.layers;
  for (std::size_t i = 0; i < infos.size(); ++i) {
    if (!layers[i]) continue;
    result.push_shifts[i] = static_cast<std::uint8_t>(
        std::min(state.push_shifts[i] + bits_at_a_time, most_push_shift(infos[i])));
  }
  state.chunks.for_each([&](const ChunkState& old) {
    ChunkState chunk = old;
    bool changed = false;
    for (const auto& [layer, owner, plane] : old.pushes) {
      changed |= chunk.set_push(
          layer, owner, shifted(plane, state.push_shifts[layer], result.push_shifts[layer]));
    }
    if (changed) result.put(std::move(chunk));
  });
  return result;
}

}  // namespace ecotone::detail
