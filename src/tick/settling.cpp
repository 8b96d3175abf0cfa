#include "tick/settling.hpp"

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
Bytes count_wins(const Bytes& winners, const Bytes& holders, int settle, state::ChunkState& chunk) {
  auto biomes = copy_of(holders);
  auto challengers = copy_of(chunk.challengers);
  auto wins = copy_of(chunk.wins);
  const auto count = [needed = static_cast<std::uint16_t>(settle)](
                         const std::uint8_t* __restrict winner, std::uint8_t* __restrict biome,
                         std::uint8_t* __restrict challenger, std::uint16_t* __restrict won) {
    for (std::size_t i = 0; i < chunk_cells; ++i) {
      const std::uint8_t best = winner[i];
      const std::uint8_t holder = biome[i];
      const std::uint16_t before = won[i];
      const auto streak = static_cast<std::uint16_t>((challenger[i] == best ? before : 0) + 1);
      const std::uint8_t next = streak >= needed ? best : holder;
      biome[i] = next;
      challenger[i] = next != best ? best : 0;
      won[i] = next != best ? streak : 0;
    }
  };
  count(winners->data(), biomes->data(), challengers->data(), wins->data());
  update_plane(chunk.challengers, std::move(challengers));
  update_plane(chunk.wins, std::move(wins));
  return biomes;
}

}  // namespace

bool settle_biomes(evaluate::Evaluator& evaluator, int settle, state::ChunkState& chunk) {
  const Bytes generated = evaluator.generated_biomes(chunk.chunk);
  const Bytes holders = chunk.biomes ? chunk.biomes : generated;
  // A pinned cell already has its pin, so it is never challenged.
  Bytes biomes = with_pins(evaluator.winners(chunk.chunk), chunk.pins);
  if (settle > 1 && !same_cells(biomes, holders)) {
    biomes = count_wins(biomes, holders, settle, chunk);
  } else {
    chunk.challengers = nullptr;
    chunk.wins = nullptr;
  }
  return update_plane(chunk.biomes, std::move(biomes), generated);
}

}  // namespace ecotone::detail::tick
