#include "tick/chunk_update.hpp"

namespace ecotone::detail::tick {
namespace {

using Bytes = SharedPlane<std::uint8_t>;

Bytes with_pins(const Bytes& winners, const Bytes& pins) {
  if (!pins) return winners;
  auto pinned = copy_of(winners);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    if (const std::uint8_t pin = pins->data()[i])
      pinned->data()[i] = static_cast<std::uint8_t>(pin - 1);
  }
  return pinned;
}

/// Written without branches, on arrays that cannot overlap, so that it runs on vectors.
Bytes advance_candidates(const Bytes& winners, const Bytes& current, int settle,
                         ChunkState& chunk) {
  auto biomes = copy_of(current);
  auto candidates = copy_of(chunk.candidates);
  auto ticks = copy_of(chunk.candidate_ticks);
  const auto count = [needed = static_cast<std::uint16_t>(settle)](
                         const std::uint8_t* __restrict winner, std::uint8_t* __restrict biome,
                         std::uint8_t* __restrict candidate, std::uint16_t* __restrict tick_count) {
    for (std::size_t i = 0; i < chunk_cells; ++i) {
      const std::uint8_t best = winner[i];
      const std::uint8_t old_biome = biome[i];
      const std::uint16_t before = tick_count[i];
      const auto streak = static_cast<std::uint16_t>((candidate[i] == best ? before : 0) + 1);
      const std::uint8_t next = streak >= needed ? best : old_biome;
      biome[i] = next;
      candidate[i] = next != best ? best : 0;
      tick_count[i] = next != best ? streak : 0;
    }
  };
  count(winners->data(), biomes->data(), candidates->data(), ticks->data());
  update_plane(chunk.candidates, std::move(candidates));
  update_plane(chunk.candidate_ticks, std::move(ticks));
  return biomes;
}

}  // namespace

bool settle_biomes(evaluate::Evaluator& evaluator, int settle, ChunkState& chunk) {
  const Bytes defaults = evaluator.default_biomes(chunk.chunk);
  const Bytes current = chunk.biomes ? chunk.biomes : defaults;
  // A pinned cell already has its pin, so it never has a candidate.
  Bytes biomes = with_pins(evaluator.winners(chunk.chunk), chunk.pins);
  if (settle > 1 && !same_cells(biomes, current)) {
    biomes = advance_candidates(biomes, current, settle, chunk);
  } else {
    chunk.candidates = nullptr;
    chunk.candidate_ticks = nullptr;
  }
  return update_plane(chunk.biomes, std::move(biomes), defaults);
}

void turn_biomes(evaluate::Evaluator& before, evaluate::Evaluator& after, ChunkState& chunk) {
  const Bytes old_winners = with_pins(before.winners(chunk.chunk), chunk.pins);
  const Bytes winners = with_pins(after.winners(chunk.chunk), chunk.pins);
  auto biomes = copy_of(before.biomes(chunk.chunk));
  auto candidates = copy_of(chunk.candidates);
  auto ticks = copy_of(chunk.candidate_ticks);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    if (winners->data()[i] == old_winners->data()[i]) continue;
    biomes->data()[i] = winners->data()[i];
    candidates->data()[i] = 0;
    ticks->data()[i] = 0;
  }
  update_plane(chunk.candidates, std::move(candidates));
  update_plane(chunk.candidate_ticks, std::move(ticks));
  // The default biomes may have changed under a plane that has not.
  const Bytes defaults = after.default_biomes(chunk.chunk);
  if (same_cells<std::uint8_t>(biomes, defaults)) chunk.biomes = nullptr;
  update_plane(chunk.biomes, std::move(biomes), defaults);
}

}  // namespace ecotone::detail::tick
