#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/fail.hpp"
#include "formula/program.hpp"
#include "influence/fixed_point.hpp"
#include "state/chunk_state.hpp"
#include "state/migration.hpp"

/// The table of the kinds of per-chunk state. Versions, hashes, comparisons, saves, validation and
/// patches all loop over it.
namespace ecotone::detail::state {

inline constexpr std::string_view first_section = "CHNK";

/// Refuses a save unless the condition holds.
inline void require(bool holds, std::string_view fault) {
  if (!holds) throw Error(ErrorKind::data, std::string(fault));
}

/// Validates the planes that a save holds for one chunk.
struct ChunkCheck {
  const recipe::Spec& spec;
  Region on_map;

  /// Throws unless every cell is in this range, and is 0 off the map. Null if all are 0.
  template <class T>
  [[nodiscard]] SharedPlane<T> within(const SharedPlane<T>& plane, double low, double high) const {
    if (same_cells<T>(plane, nullptr)) return nullptr;
    auto expected = copy_of(plane);
    clear_off_map(on_map, expected->data());
    for (T& cell : expected->cells()) {
      if constexpr (std::is_same_v<T, float>) cell = formula::canonical(cell);
      cell = std::clamp(cell, static_cast<T>(low), static_cast<T>(high));
    }
    require(same_cells<T>(plane, expected), "a cell holds a number out of its range");
    return plane;
  }
};

template <class Entry>
struct Channel {
  std::conditional_t<Indexed<Entry>, std::vector<Entry>, Entry> ChunkState::* store = nullptr;
  /// The section of a save that holds it. A section's layout never changes once it is released, so
  /// a new channel needs a new tag of four capitals.
  std::string_view section = first_section;
  /// The part of the state that changes when an entry does. Empty if no formula reads the channel.
  recipe::PartRange part{};
  /// For a list of entries: what their indices refer to, and what is lost if a patch removes that.
  const RecipeList* list = nullptr;
  const LossType* loss = nullptr;
  /// Validates an entry from a save, whose index is known to be valid.
  Entry (*check)(const ChunkCheck&, const Entry&) = nullptr;
  /// Adds an old entry to the patched chunk at its new index. Two entries may be renamed to one
  /// index. Null if the channel is computed afresh after a patch.
  void (*carry)(ChunkMigration&, const Entry& old, std::size_t index, ChunkState&) = nullptr;

  [[nodiscard]] std::span<const Entry> entries(const ChunkState& chunk) const {
    if constexpr (Indexed<Entry>) {
      return chunk.*store;
    } else {
      return {&(chunk.*store), chunk.*store ? 1U : 0U};
    }
  }
};

using BytePlane = SharedPlane<std::uint8_t>;

inline constexpr RecipeList layer_list{
    recipe::Names::value, [](const recipe::CompiledRecipe& r) { return names_of(r.spec.layers); }};
inline constexpr RecipeList editable_list{
    recipe::Names::value, [](const recipe::CompiledRecipe& r) { return r.editable; }};
inline constexpr RecipeList biome_list{
    recipe::Names::biome, [](const recipe::CompiledRecipe& r) { return names_of(r.spec.biomes); }};

inline constexpr LossType lost_pushes{LossKind::pushes, "pushes on the layer"};
inline constexpr LossType lost_owners{LossKind::owners, "owners of the layer"};
inline constexpr LossType lost_edits{LossKind::edits, "edits of"};
inline constexpr LossType lost_pins{LossKind::pins, "pins of the biome"};

inline Push check_push(const ChunkCheck& check, const Push& push) {
  require(push.owner >= nobody && push.owner < check.spec.layers[push.index].owners,
          "a push has an owner that its layer does not have");
  return {push.index, push.owner,
          check.within(push.plane, -influence::largest_push, influence::largest_push)};
}

inline void carry_push(ChunkMigration& migration, const Push& old, std::size_t layer,
                       ChunkState& chunk) {
  const int old_shift = migration.from.push_shifts[old.index];
  const int shift = migration.to.push_shifts[layer];
  SharedPlane<std::int32_t> plane = shifted(old.plane, old_shift, shift);
  CellSet& lost = migration.lost(lost_pushes, layer_list, old.index);
  // A narrower range holds smaller pushes.
  if (shift < old_shift) lost |= differing_cells(old.plane, shifted(plane, shift, old_shift));
  const int owner = old.owner < migration.after.spec.layers[layer].owners ? old.owner : nobody;
  if (owner != old.owner)
    migration.lost(lost_owners, layer_list, old.index) |= differing_cells(old.plane);
  if (const SharedPlane<std::int32_t>& earlier = chunk.push(layer, owner)) {
    auto sums = copy_of(earlier);
    for (std::size_t i = 0; i < chunk_cells; ++i) {
      const std::int64_t sum = std::int64_t{sums->data()[i]} + plane->data()[i];
      sums->data()[i] = static_cast<std::int32_t>(
          std::clamp<std::int64_t>(sum, -influence::largest_push, influence::largest_push));
      if (sums->data()[i] != sum) lost.set(i);
    }
    plane = std::move(sums);
  }
  chunk.set_push(layer, owner, std::move(plane));
}

inline EditPlanes check_edit(const ChunkCheck& check, const EditPlanes& edit) {
  constexpr double largest = std::numeric_limits<float>::max();
  return {edit.index, check.within(edit.cover, 0, 1),
          check.within(edit.addition, -largest, largest)};
}

/// Where two values are renamed to one, the edits of the second apply on top of the first's.
inline void carry_edit(ChunkMigration& /*migration*/, const EditPlanes& old, std::size_t editable,
                       ChunkState& chunk) {
  EditPlanes planes{editable, old.cover, old.addition};
  if (const EditPlanes& earlier = chunk.edit(editable); earlier.cover || earlier.addition) {
    auto covers = copy_of(earlier.cover);
    auto additions = copy_of(earlier.addition);
    for (std::size_t i = 0; i < chunk_cells; ++i) {
      const double kept = 1 - double{data_or_zeros(old.cover)[i]};
      float& cover = covers->data()[i];
      float& addition = additions->data()[i];
      cover = formula::canonical(1 - (1 - double{cover}) * kept);
      addition = formula::canonical(addition * kept + data_or_zeros(old.addition)[i]);
    }
    planes = {editable, std::move(covers), std::move(additions)};
  }
  set_entry(chunk.edits, std::move(planes));
}

inline BytePlane check_pins(const ChunkCheck& check, const BytePlane& pins) {
  return check.within(pins, 0, check.spec.biomes.size());
}

inline void carry_pins(ChunkMigration& migration, const BytePlane& old, std::size_t /*index*/,
                       ChunkState& chunk) {
  const Renumbering& biomes = migration.renumbering(biome_list);
  auto pins = copy_of(old);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    std::uint8_t& pin = pins->data()[i];
    if (pin == 0) continue;
    const std::optional<std::size_t> biome = biomes[pin - 1];
    if (!biome) migration.lost(lost_pins, biome_list, pin - 1).set(i);
    pin = biome ? static_cast<std::uint8_t>(*biome + 1) : 0;
  }
  update_plane(chunk.pins, std::move(pins));
}

inline BytePlane check_candidates(const ChunkCheck& check, const BytePlane& biomes) {
  return check.within(biomes, 0, check.spec.biomes.size() - 1);
}

/// Keeps a plane of zeros, which means that every cell has the first biome.
inline BytePlane check_biomes(const ChunkCheck& check, const BytePlane& biomes) {
  static_cast<void>(check_candidates(check, biomes));
  return biomes;
}

inline SharedPlane<std::uint16_t> check_candidate_ticks(const ChunkCheck& check,
                                                        const SharedPlane<std::uint16_t>& ticks) {
  return check.within(ticks, 0, std::max(check.spec.settle - 1, 0));
}

/// Saves and state hashes depend on the order of the rows, so new rows go at the end.
inline constexpr std::tuple channels{
    Channel<Push>{.store = &ChunkState::pushes,
                  .part = recipe::push_part,
                  .list = &layer_list,
                  .loss = &lost_pushes,
                  .check = check_push,
                  .carry = carry_push},
    Channel<EditPlanes>{.store = &ChunkState::edits,
                        .part = recipe::edit_part,
                        .list = &editable_list,
                        .loss = &lost_edits,
                        .check = check_edit,
                        .carry = carry_edit},
    Channel<BytePlane>{.store = &ChunkState::pins, .check = check_pins, .carry = carry_pins},
    Channel<BytePlane>{
        .store = &ChunkState::biomes, .part = {recipe::biome_part, 1}, .check = check_biomes},
    Channel<BytePlane>{.store = &ChunkState::candidates, .check = check_candidates},
    Channel<SharedPlane<std::uint16_t>>{.store = &ChunkState::candidate_ticks,
                                        .check = check_candidate_ticks},
};

/// Unrolled, so that a loop over the table compiles to direct reads of the members.
template <class Visit>
void for_each_channel(Visit visit) {
  std::apply([&](const auto&... channel) { (visit(channel), ...); }, channels);
}

}  // namespace ecotone::detail::state
