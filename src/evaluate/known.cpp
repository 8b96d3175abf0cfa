// What the evaluator does otherwise in a known view.
#include <algorithm>

#include "evaluate/fog_reader.hpp"
#include "state/factions.hpp"

namespace ecotone::detail::evaluate {
namespace {

using recipe::MemoryKind;

FogReader reader_of(const State& known_view) {
  return {*known_view.known->truth, *known_view.known->fog};
}

}  // namespace

std::uint64_t Evaluator::known_version(const recipe::Dependency& dependency, Chunk chunk) const {
  const FogReader reader = reader_of(state_);
  if (dependency.global_parts.none()) {
    return reader.version(
        chunk, dependency.reach + (recipe::edge_part.overlaps(dependency.parts) ? 1 : 0));
  }
  return state_.known->version.get([&] {
    std::uint64_t sum = 1;
    state_.known->fog->chunks().for_each([&](const state::FogChunk& fog) {
      sum += hash_of(fog.serial, reader.version(fog.chunk, 0));
    });
    return sum;
  });
}

SharedPlane<float> Evaluator::known_values(recipe::MemoryId id, Chunk chunk) {
  const recipe::RememberedValue& value = graph_.remembered->at(id);
  FogReader reader = reader_of(state_);
  return reader.version(value, chunk) != 0 ? values(value.term.live, chunk)
                                           : reader.generated_plane(value, chunk);
}

void Evaluator::compute_remembered(const recipe::RememberedValue& value, Chunk chunk,
                                   float* plane) {
  reader_of(state_).read(value, chunk, plane);
}

void Evaluator::compute_known_share(const recipe::Leaf& leaf, Chunk chunk, float* plane) {
  const float owner = leaf.numbers.front();
  const SharedPlane<float> known = known_values({MemoryKind::owner, leaf.index}, chunk);
  for (std::size_t i = 0; i < chunk_cells; ++i) plane[i] = known->data()[i] == owner ? 1 : 0;
  state::CellValues live;
  state::find_share(state_.known->truth->at(chunk), leaf.index, static_cast<int>(owner),
                    live.data());
  state::copy_cells(live.data(), state_.known->fog->at(chunk).visible, plane);
}

SharedPlane<std::uint64_t> Evaluator::removed_scatter(std::size_t scatter, Chunk chunk) {
  if (!state_.known) return state_of(chunk).removed(scatter);
  const SharedPlane<float> low = known_values({MemoryKind::removed_low, scatter}, chunk);
  const SharedPlane<float> high = known_values({MemoryKind::removed_high, scatter}, chunk);
  if (same_cells<float>(low, nullptr) && same_cells<float>(high, nullptr)) return nullptr;
  auto slots = new_plane<std::uint64_t>();
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    slots->data()[i] =
        std::uint64_t{state::bits_at(high->data(), i)} << 32 | state::bits_at(low->data(), i);
  }
  return slots;
}

void Evaluator::owners(std::size_t layer, Chunk chunk, int* plane) {
  if (!state_.known) return state::find_owners(state_of(chunk), layer, state_.claim(layer), plane);
  const SharedPlane<float> known = known_values({MemoryKind::owner, layer}, chunk);
  std::ranges::transform(known->cells(), plane,
                         [](float owner) { return static_cast<int>(owner); });
}

}  // namespace ecotone::detail::evaluate
