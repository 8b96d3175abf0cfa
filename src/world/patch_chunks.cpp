#include "world/patch_chunks.hpp"

#include <algorithm>
#include <bitset>

#include "base/fail.hpp"
#include "evaluate/engine.hpp"
#include "influence/fixed_point.hpp"
#include "tick/push_scale.hpp"

namespace ecotone::detail::world {
namespace {

using CellSet = std::bitset<chunk_cells>;

template <class T>
CellSet differing_cells(const SharedPlane<T>& a, const SharedPlane<T>& b = nullptr) {
  CellSet cells;
  if (a == b) return cells;
  for (std::size_t i = 0; i < chunk_cells; ++i)
    cells[i] = data_or_zeros(a)[i] != data_or_zeros(b)[i];
  return cells;
}

/// `cut` gains the cells where the sum does not fit.
SharedPlane<std::int32_t> added(const SharedPlane<std::int32_t>& a,
                                const SharedPlane<std::int32_t>& b, CellSet& cut) {
  if (!a) return b;
  auto plane = copy_of(a);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    const std::int64_t sum = std::int64_t{a->data()[i]} + b->data()[i];
    plane->data()[i] = static_cast<std::int32_t>(
        std::clamp<std::int64_t>(sum, -influence::largest_push, influence::largest_push));
    if (plane->data()[i] != sum) cut.set(i);
  }
  return plane;
}

/// For two values that were renamed to one: as if the later's strokes came after the earlier's.
state::EditPlanes layered(const state::EditPlanes& earlier, const state::EditPlanes& later) {
  if (!earlier.cover && !earlier.addition) return {earlier.editable, later.cover, later.addition};
  auto covers = copy_of(earlier.cover);
  auto additions = copy_of(earlier.addition);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    const double kept = 1 - double{data_or_zeros(later.cover)[i]};
    float& cover = covers->data()[i];
    float& addition = additions->data()[i];
    cover = formula::canonical(1 - (1 - double{cover}) * kept);
    addition = formula::canonical(addition * kept + data_or_zeros(later.addition)[i]);
  }
  state::EditPlanes planes{earlier.editable};
  update_plane(planes.cover, std::move(covers));
  update_plane(planes.addition, std::move(additions));
  return planes;
}

class ChunkCarrier {
 public:
  ChunkCarrier(const state::State& from, const recipe::CompiledRecipe& after,
               const recipe::Renaming& renamed, state::State& to, Losses& losses)
      : from_(from),
        before_(from.engine->compiled),
        after_(after),
        to_(to),
        losses_(losses),
        layers_(renumber(names_of(before_.spec.layers), names_of(after.spec.layers),
                         recipe::Names::value, renamed)),
        editable_(renumber(before_.editable, after.editable, recipe::Names::value, renamed)),
        biomes_(renumber(names_of(before_.spec.biomes), names_of(after.spec.biomes),
                         recipe::Names::biome, renamed)) {
    for (std::size_t old = 0; old < layers_.size(); ++old) {
      const std::optional<std::size_t> layer = layers_[old];
      if (!layer) continue;
      std::uint8_t& shift = to.push_shifts[*layer];
      shift = static_cast<std::uint8_t>(
          std::min<int>(std::max(shift, from.push_shifts[old]),
                        recipe::most_push_shift(after.spec.layers[*layer])));
    }
  }

  void carry(const state::ChunkState& old) {
    state::ChunkState chunk{.chunk = old.chunk, .cause = old.cause};
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) carry_pushes(old, layer, chunk);
    for (const state::EditPlanes& edit : old.edits) carry_edits(edit, chunk);
    if (old.pins) carry_pins(old.pins, chunk);
    to_.put(std::move(chunk));
  }

 private:
  void carry_pushes(const state::ChunkState& old, std::size_t old_layer, state::ChunkState& chunk) {
    const std::optional<std::size_t> layer = layers_[old_layer];
    CellSet lost;
    CellSet disowned;
    for (const state::Push& push : old.pushes_on(old_layer)) {
      if (!layer) {
        lost |= differing_cells(push.plane);
        continue;
      }
      const int old_shift = from_.push_shifts[old_layer];
      const int shift = to_.push_shifts[*layer];
      const SharedPlane<std::int32_t> plane = tick::shifted(push.plane, old_shift, shift);
      // A narrower range holds smaller pushes.
      if (shift < old_shift)
        lost |= differing_cells(push.plane, tick::shifted(plane, shift, old_shift));
      const int owner = push.owner < after_.spec.layers[*layer].owners ? push.owner : nobody;
      if (owner != push.owner) disowned |= differing_cells(push.plane);
      chunk.set_push(*layer, owner, added(chunk.push(*layer, owner), plane, lost));
    }
    const std::string& name = before_.spec.layers[old_layer].name;
    losses_.add(LossKind::pushes, name, lost.count());
    losses_.add(LossKind::owners, name, disowned.count());
  }

  void carry_edits(const state::EditPlanes& edit, state::ChunkState& chunk) {
    if (const std::optional<std::size_t> index = editable_[edit.editable]) {
      chunk.set_edit(layered(chunk.edit(*index), edit));
    } else {
      losses_.add(LossKind::edits, before_.editable[edit.editable],
                  (differing_cells(edit.cover) | differing_cells(edit.addition)).count());
    }
  }

  void carry_pins(const SharedPlane<std::uint8_t>& old, state::ChunkState& chunk) {
    std::vector<std::uint64_t> lost(biomes_.size());
    auto pins = copy_of(old);
    for (std::uint8_t& pin : pins->cells()) {
      if (pin == 0) continue;
      const std::optional<std::size_t> biome = biomes_[pin - 1];
      if (!biome) ++lost[pin - 1];
      pin = biome ? static_cast<std::uint8_t>(*biome + 1) : 0;
    }
    update_plane(chunk.pins, std::move(pins));
    for (std::size_t biome = 0; biome < lost.size(); ++biome)
      losses_.add(LossKind::pins, before_.spec.biomes[biome].name, lost[biome]);
  }

  const state::State& from_;
  const recipe::CompiledRecipe& before_;
  const recipe::CompiledRecipe& after_;
  state::State& to_;
  Losses& losses_;
  const Renumbering layers_;
  const Renumbering editable_;
  const Renumbering biomes_;
};

}  // namespace

Renumbering renumber(const std::vector<std::string>& before, const std::vector<std::string>& after,
                     recipe::Names names, const recipe::Renaming& renamed) {
  Renumbering indices;
  for (const std::string& name : before) {
    const auto found = std::ranges::find(after, renamed(names, name));
    indices.push_back(found == after.end() ? std::nullopt
                                           : std::optional<std::size_t>(found - after.begin()));
  }
  return indices;
}

void carry_chunks(const state::State& from, const recipe::CompiledRecipe& after,
                  const recipe::Renaming& renamed, state::State& to, Losses& losses) {
  ChunkCarrier carrier(from, after, renamed, to, losses);
  from.chunks.for_each([&](const state::ChunkState& old) { carrier.carry(old); });
}

}  // namespace ecotone::detail::world
