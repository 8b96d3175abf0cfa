// Brings back the scattered items that were removed for a time.
#include <algorithm>

#include "tick/simulator.hpp"

namespace ecotone::detail::tick {

void Simulator::note_regrowth(Chunk chunk, std::uint64_t tick) { regrowths_.emplace(tick, chunk); }

void Simulator::note_regrowth(const ChunkState& chunk) {
  if (chunk.regrowth.empty()) return;
  std::uint64_t first = UINT64_MAX;
  for (const state::Regrowth& slot : chunk.regrowth) {
    for (const std::uint64_t tick : slot.plane->cells())
      first = tick != 0 ? std::min(first, tick) : first;
  }
  note_regrowth(chunk.chunk, first);
}

std::optional<std::uint64_t> Simulator::next_regrowth() const {
  if (regrowths_.empty()) return std::nullopt;
  return regrowths_.begin()->first;
}

void Simulator::regrow() {
  while (!regrowths_.empty() && regrowths_.begin()->first <= draft_.tick) {
    const Chunk place = regrowths_.extract(regrowths_.begin()).value().second;
    ChunkState chunk = draft_.copy_of(place);
    for (const state::Regrowth& slot : draft_.at(place).regrowth) {
      auto ticks = copy_of(slot.plane);
      auto removed = copy_of(chunk.removed(slot.index));
      for (std::size_t i = 0; i < chunk_cells; ++i) {
        if (ticks->data()[i] == 0 || ticks->data()[i] > draft_.tick) continue;
        ticks->data()[i] = 0;
        removed->data()[i] &= ~(std::uint64_t{1} << slot.owner);
      }
      state::set_entry(chunk.regrowth, {slot.index, slot.owner, std::move(ticks)});
      state::set_entry(chunk.removed_scatter, {slot.index, std::move(removed)});
    }
    note_regrowth(chunk);
    put(std::move(chunk));
  }
}

}  // namespace ecotone::detail::tick
