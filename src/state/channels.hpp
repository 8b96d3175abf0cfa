#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/fail.hpp"
#include "formula/program.hpp"
#include "state/chunk_state.hpp"
#include "state/migration.hpp"

/// The table of the kinds of per-chunk state. Versions, hashes, comparisons, saves, validation and
/// patches all loop over it.
namespace ecotone::detail::state {

inline constexpr std::string_view first_section = "CHNK";
/// For a channel that follows from the rest of the state, and is not saved.
inline constexpr std::string_view no_section{};

/// Refuses a save unless the condition holds.
inline void require(bool holds, std::string_view fault) {
  if (!holds) throw Error(ErrorKind::data, std::string(fault));
}

/// Validates the planes that a save holds for one chunk.
struct ChunkCheck {
  const recipe::Spec& spec;
  Region on_map;

  /// Throws if the chunk is off the map.
  [[nodiscard]] static ChunkCheck of(const recipe::Spec& recipe, Chunk chunk) {
    require(recipe.grid.wrapped(chunk.origin()) == chunk.origin(), "a chunk is off the map");
    return {recipe, region_of(recipe.grid, chunk)};
  }

  /// Throws unless `allowed` leaves every cell as it is, and all are 0 off the map. Null if all are
  /// 0.
  template <class T, class Allowed>
  [[nodiscard]] SharedPlane<T> fitting(const SharedPlane<T>& plane, Allowed allowed) const {
    if (same_cells<T>(plane, nullptr)) return nullptr;
    auto expected = copy_of(plane);
    clear_off_map(on_map, expected->data());
    for (T& cell : expected->cells()) cell = static_cast<T>(allowed(cell));
    require(same_cells<T>(plane, expected), "a cell holds a number out of its range");
    return plane;
  }

  /// The same for a range.
  template <class T>
  [[nodiscard]] SharedPlane<T> within(const SharedPlane<T>& plane, double low, double high) const {
    return fitting(plane, [&](T cell) {
      if constexpr (std::is_same_v<T, float>) cell = formula::canonical(cell);
      return std::clamp(cell, static_cast<T>(low), static_cast<T>(high));
    });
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
using ItemBytes = ItemPlane<std::uint8_t>;
using ItemWords = ItemPlane<std::uint16_t>;
using RemovedItems = ItemPlane<std::uint64_t>;

inline constexpr RecipeList layer_list{
    recipe::Names::value, [](const recipe::CompiledRecipe& r) { return names_of(r.spec.layers); }};
inline constexpr RecipeList editable_list{
    recipe::Names::value, [](const recipe::CompiledRecipe& r) { return r.editable; }};
inline constexpr RecipeList biome_list{
    recipe::Names::biome, [](const recipe::CompiledRecipe& r) { return names_of(r.spec.biomes); }};
inline constexpr RecipeList class_list{
    recipe::Names::cell_class,
    [](const recipe::CompiledRecipe& r) { return names_of(r.spec.classes); }};
/// The members of all classes in order, named as `feature.forest`.
std::vector<std::string> class_member_names(const recipe::CompiledRecipe& recipe);
inline constexpr RecipeList class_member_list{recipe::Names::class_member, class_member_names};
inline constexpr RecipeList edge_list{
    recipe::Names::edge, [](const recipe::CompiledRecipe& r) { return names_of(r.spec.edges); }};
inline constexpr RecipeList scatter_list{
    recipe::Names::scatter,
    [](const recipe::CompiledRecipe& r) { return names_of(r.spec.scatters); }};

inline constexpr LossType lost_pushes{LossKind::pushes, "pushes on the layer"};
inline constexpr LossType lost_owners{LossKind::owners, "owners of the layer"};
inline constexpr LossType lost_edits{LossKind::edits, "edits of"};
inline constexpr LossType lost_pins{LossKind::pins, "pins of the biome"};
inline constexpr LossType lost_class_pins{LossKind::pins, "pins of the class"};
inline constexpr LossType lost_member_pins{LossKind::pins, "pins of the class member"};
inline constexpr LossType lost_edges{LossKind::edges, "edges of the kind"};
inline constexpr LossType lost_claims{LossKind::claims, "claims on the layer"};
inline constexpr LossType lost_removals{LossKind::scatter, "removals of the scatter"};

// `channel_rules.cpp` defines these.
Push check_push(const ChunkCheck& check, const Push& push);
void carry_push(ChunkMigration& migration, const Push& old, std::size_t layer, ChunkState& chunk);
EditPlanes check_edit(const ChunkCheck& check, const EditPlanes& edit);
void carry_edit(ChunkMigration& migration, const EditPlanes& old, std::size_t editable,
                ChunkState& chunk);
BytePlane check_pins(const ChunkCheck& check, const BytePlane& pins);
void carry_pins(ChunkMigration& migration, const BytePlane& old, std::size_t index,
                ChunkState& chunk);
BytePlane check_biomes(const ChunkCheck& check, const BytePlane& biomes);
BytePlane check_candidates(const ChunkCheck& check, const BytePlane& biomes);
SharedPlane<std::uint16_t> check_candidate_ticks(const ChunkCheck& check,
                                                 const SharedPlane<std::uint16_t>& ticks);
ItemBytes check_class_pins(const ChunkCheck& check, const ItemBytes& pins);
void carry_class_pins(ChunkMigration& migration, const ItemBytes& old, std::size_t cell_class,
                      ChunkState& chunk);
ClassPlane check_class(const ChunkCheck& check, const ClassPlane& members);
ItemBytes check_class_candidates(const ChunkCheck& check, const ItemBytes& members);
ItemWords check_class_candidate_ticks(const ChunkCheck& check, const ItemWords& ticks);
EdgePlanes check_edges(const ChunkCheck& check, const EdgePlanes& edges);
void carry_edges(ChunkMigration& migration, const EdgePlanes& old, std::size_t kind,
                 ChunkState& chunk);
ItemWords check_claims(const ChunkCheck& check, const ItemWords& claims);
void carry_claims(ChunkMigration& migration, const ItemWords& old, std::size_t layer,
                  ChunkState& chunk);
RemovedItems check_removed(const ChunkCheck& check, const RemovedItems& removed);
void carry_removed(ChunkMigration& migration, const RemovedItems& old, std::size_t scatter,
                   ChunkState& chunk);
Regrowth check_regrowth(const ChunkCheck& check, const Regrowth& regrowth);
void carry_regrowth(ChunkMigration& migration, const Regrowth& old, std::size_t scatter,
                    ChunkState& chunk);

/// Refuses a loaded state in which an edge is set at only one of its cells.
void check_both_ends(const State& state);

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
    Channel<ItemBytes>{.store = &ChunkState::class_pins,
                       .section = "CLAS",
                       .list = &class_list,
                       .loss = &lost_class_pins,
                       .check = check_class_pins,
                       .carry = carry_class_pins},
    Channel<ClassPlane>{.store = &ChunkState::classes,
                        .section = "CLAS",
                        .part = recipe::class_part,
                        .list = &class_list,
                        .loss = &lost_class_pins,
                        .check = check_class},
    Channel<ItemBytes>{.store = &ChunkState::class_candidates,
                       .section = "CLAS",
                       .list = &class_list,
                       .loss = &lost_class_pins,
                       .check = check_class_candidates},
    Channel<ItemWords>{.store = &ChunkState::class_candidate_ticks,
                       .section = "CLAS",
                       .list = &class_list,
                       .loss = &lost_class_pins,
                       .check = check_class_candidate_ticks},
    Channel<EdgePlanes>{.store = &ChunkState::edges,
                        .section = "EDGE",
                        .part = recipe::edge_part,
                        .list = &edge_list,
                        .loss = &lost_edges,
                        .check = check_edges,
                        .carry = carry_edges},
    Channel<ItemWords>{.store = &ChunkState::claims,
                       .section = "CLAM",
                       .part = recipe::push_part,
                       .list = &layer_list,
                       .loss = &lost_claims,
                       .check = check_claims,
                       .carry = carry_claims},
    Channel<RemovedItems>{.store = &ChunkState::removed_scatter,
                          .section = "SCAT",
                          .part = recipe::scatter_part,
                          .list = &scatter_list,
                          .loss = &lost_removals,
                          .check = check_removed,
                          .carry = carry_removed},
    Channel<Regrowth>{.store = &ChunkState::regrowth,
                      .section = "SCAT",
                      .list = &scatter_list,
                      .loss = &lost_removals,
                      .check = check_regrowth,
                      .carry = carry_regrowth},
    Channel<SharedPlane<std::uint32_t>>{
        .store = &ChunkState::clearings, .section = no_section, .part = recipe::scatter_part},
};

/// Unrolled, so that a loop over the table compiles to direct reads of the members.
template <class Visit>
void for_each_channel(Visit visit) {
  std::apply([&](const auto&... channel) { (visit(channel), ...); }, channels);
}

}  // namespace ecotone::detail::state
