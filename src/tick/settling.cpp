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
                         state::Choices& stored) {
  auto members = copy_of(current);
  auto candidates = copy_of(stored.candidates);
  auto ticks = copy_of(stored.candidate_ticks);
  const auto count = [needed = static_cast<std::uint16_t>(settle)](
                         const std::uint8_t* __restrict winner, std::uint8_t* __restrict member,
                         std::uint8_t* __restrict candidate, std::uint16_t* __restrict tick_count) {
    for (std::size_t i = 0; i < chunk_cells; ++i) {
      const std::uint8_t best = winner[i];
      const std::uint8_t old = member[i];
      const std::uint16_t before = tick_count[i];
      const auto streak = static_cast<std::uint16_t>((candidate[i] == best ? before : 0) + 1);
      const std::uint8_t next = streak >= needed ? best : old;
      member[i] = next;
      candidate[i] = next != best ? best : 0;
      tick_count[i] = next != best ? streak : 0;
    }
  };
  count(winners->data(), members->data(), candidates->data(), ticks->data());
  update_plane(stored.candidates, std::move(candidates));
  update_plane(stored.candidate_ticks, std::move(ticks));
  return members;
}

}  // namespace

bool settle_choices(evaluate::Evaluator& evaluator, std::size_t set, int settle,
                    ChunkState& chunk) {
  state::Choices stored = chunk.choices(set);
  const Bytes defaults = evaluator.default_choices(set, chunk.chunk);
  const Bytes current = stored.current ? stored.current : defaults;
  // A pinned cell already has its pin, so it never has a candidate.
  Bytes members = with_pins(evaluator.winners(set, chunk.chunk), stored.pins);
  if (settle > 1 && !same_cells(members, current)) {
    members = advance_candidates(members, current, settle, stored);
  } else {
    stored.candidates = nullptr;
    stored.candidate_ticks = nullptr;
  }
  const bool changed = update_plane(stored.current, std::move(members), defaults);
  chunk.set_choices(set, std::move(stored));
  return changed;
}

void turn_choices(evaluate::Evaluator& before, evaluate::Evaluator& after, std::size_t set,
                  ChunkState& chunk) {
  state::Choices stored = chunk.choices(set);
  const Bytes old_winners = with_pins(before.winners(set, chunk.chunk), stored.pins);
  const Bytes winners = with_pins(after.winners(set, chunk.chunk), stored.pins);
  auto members = copy_of(before.choices(set, chunk.chunk));
  auto candidates = copy_of(stored.candidates);
  auto ticks = copy_of(stored.candidate_ticks);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    if (winners->data()[i] == old_winners->data()[i]) continue;
    members->data()[i] = winners->data()[i];
    candidates->data()[i] = 0;
    ticks->data()[i] = 0;
  }
  update_plane(stored.candidates, std::move(candidates));
  update_plane(stored.candidate_ticks, std::move(ticks));
  // The defaults may have changed under a plane that has not.
  const Bytes defaults = after.default_choices(set, chunk.chunk);
  if (same_cells<std::uint8_t>(members, defaults)) stored.current = nullptr;
  update_plane(stored.current, std::move(members), defaults);
  chunk.set_choices(set, std::move(stored));
}

}  // namespace ecotone::detail::tick
