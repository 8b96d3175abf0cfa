#include "tick/brushes.hpp"

#include <map>

#include "base/fail.hpp"
#include "influence/fixed_point.hpp"
#include "influence/target.hpp"
#include "state/event_check.hpp"
#include "tick/emission.hpp"

namespace ecotone::detail::tick {
namespace {

/// Calls `paint(chunk state, its cells within the radius)`.
template <class Paint>
std::vector<state::ChunkState> paint_range(const state::State& state, Cell centre, double radius,
                                           Paint paint) {
  std::map<Chunk, std::vector<Cell>> cells;
  for (const Cell cell : state.engine->spec.grid.range(centre, radius))
    cells[chunk_of(cell)].push_back(cell);
  std::vector<state::ChunkState> chunks;
  chunks.reserve(cells.size());
  for (const auto& [chunk, inside] : cells)
    paint(chunks.emplace_back(state.copy_of(chunk)), inside);
  return chunks;
}

/// Pins cells to a biome or, without one, gives the pinned ones to their rules. Neither waits.
std::vector<state::ChunkState> repin(const state::State& state, Cell centre, double radius,
                                     std::optional<std::uint8_t> biome) {
  evaluate::Evaluator evaluator(state);
  return paint_range(
      state, centre, radius, [&](state::ChunkState& chunk, const std::vector<Cell>& cells) {
        if (!biome && !chunk.pins) return;
        const SharedPlane<std::uint8_t> winners = biome ? nullptr : evaluator.winners(chunk.chunk);
        auto pins = copy_of(chunk.pins);
        auto biomes = copy_of(evaluator.biomes(chunk.chunk));
        auto challengers = copy_of(chunk.challengers);
        auto wins = copy_of(chunk.wins);
        for (const Cell cell : cells) {
          const std::size_t i = index_in_chunk(cell);
          if (!biome && pins->data()[i] == 0) continue;
          pins->data()[i] = biome ? static_cast<std::uint8_t>(*biome + 1) : 0;
          biomes->data()[i] = biome ? *biome : winners->data()[i];
          challengers->data()[i] = 0;
          wins->data()[i] = 0;
        }
        update_plane(chunk.pins, std::move(pins));
        update_plane(chunk.biomes, std::move(biomes), evaluator.generated_biomes(chunk.chunk));
        update_plane(chunk.challengers, std::move(challengers));
        update_plane(chunk.wins, std::move(wins));
      });
}

}  // namespace

std::vector<state::ChunkState> brushed(const state::State& state, const Pulse& pulse,
                                       state::LayerSet& saturated) {
  const std::size_t kind = index_of(state.engine->spec.sources, "source", pulse.kind);
  std::map<Chunk, state::ChunkState> touched;
  for (const Emitted& emitted : emit(state, kind, pulse.route, pulse.options)) {
    for (const influence::Patch& patch : emitted.footprint.patches) {
      state::ChunkState& chunk =
          touched.try_emplace(patch.chunk, state.copy_of(patch.chunk)).first->second;
      const influence::Contribution contribution = emitted.contribution(state, patch);
      auto push = new_plane<std::int32_t>();
      if (influence::sum_contributions(data_or_zeros(chunk.push(emitted.layer, emitted.owner)),
                                       {&contribution, 1}, state.engine->simd, push->data())) {
        saturated.set(emitted.layer);
      }
      const bool changed = chunk.set_push(emitted.layer, emitted.owner, std::move(push));
      if (changed && !state.engine->spec.grid.finite()) chunk.cause = state::PushCause::source;
    }
  }
  std::vector<state::ChunkState> chunks;
  chunks.reserve(touched.size());
  for (auto& entry : touched) chunks.push_back(std::move(entry.second));
  return chunks;
}

std::vector<state::ChunkState> brushed(const state::State& state, const Edit& edit) {
  const Grid& grid = state.engine->spec.grid;
  const std::size_t editable = state::editable_index(state.engine->compiled, edit.name);
  return paint_range(
      state, edit.at, edit.radius, [&](state::ChunkState& chunk, const std::vector<Cell>& cells) {
        state::EditPlanes planes = chunk.edit(editable);
        auto covers = copy_of(planes.cover);
        auto additions = copy_of(planes.addition);
        for (const Cell cell : cells) {
          float& cover = covers->data()[index_in_chunk(cell)];
          float& addition = additions->data()[index_in_chunk(cell)];
          const double weight =
              influence::weight_at(edit.falloff, grid.distance(edit.at, cell) / (edit.radius + 1));
          const double kept = edit.mode == EditMode::set ? 1 - weight : 1;
          const bool erase = edit.mode == EditMode::erase;
          cover = erase ? 0 : formula::canonical(1 - (1 - double{cover}) * kept);
          addition = erase ? 0 : formula::canonical(addition * kept + edit.amount * weight);
        }
        update_plane(planes.cover, std::move(covers));
        update_plane(planes.addition, std::move(additions));
        chunk.set_edit(std::move(planes));
      });
}

std::vector<state::ChunkState> brushed(const state::State& state, const Pin& pin) {
  const std::size_t biome = index_of(state.engine->spec.biomes, "biome", pin.biome);
  return repin(state, pin.at, pin.radius, static_cast<std::uint8_t>(biome));
}

std::vector<state::ChunkState> brushed(const state::State& state, const Unpin& unpin) {
  return repin(state, unpin.at, unpin.radius, std::nullopt);
}

}  // namespace ecotone::detail::tick
