// For each channel: what a save may hold in it, and how it is carried over a patch.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <optional>

#include "grid/steps.hpp"
#include "influence/fixed_point.hpp"
#include "state/channels.hpp"

namespace ecotone::detail::state {
namespace {

/// Lays the cells of `old` that are not 0 over `earlier`, as `carried(value, cell)` gives them.
template <class T, class Carried>
SharedPlane<T> overlaid(const SharedPlane<T>& earlier, const SharedPlane<T>& old, Carried carried) {
  auto plane = copy_of(earlier);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    const T value = data_or_zeros(old)[i];
    if (value == 0) continue;
    if (const auto kept = static_cast<T>(carried(value, i))) plane->data()[i] = kept;
  }
  return plane;
}

/// Where a class's members begin in `class_member_list`.
std::size_t first_member(const recipe::Spec& spec, std::size_t cell_class) {
  std::size_t first = 0;
  for (std::size_t i = 0; i < cell_class; ++i) first += spec.classes[i].members.size();
  return first;
}

/// A link on squares has become a border.
constexpr LossType lost_diagonals{LossKind::edges, "diagonal edges of the kind"};

std::uint8_t possible_edges(const recipe::Spec& spec, std::size_t kind) {
  const GridShape shape = spec.grid.shape();
  const bool diagonals = shape == GridShape::square && spec.edges[kind].shape == EdgeShape::link;
  return diagonals ? 0xff : side_directions(shape);
}

}  // namespace

Push check_push(const ChunkCheck& check, const Push& push) {
  require(push.owner >= nobody && push.owner < check.spec.layers[push.index].owners,
          "a push has an owner that its layer does not have");
  return {push.index, push.owner,
          check.within(push.plane, -influence::largest_push, influence::largest_push)};
}

void carry_push(ChunkMigration& migration, const Push& old, std::size_t layer, ChunkState& chunk) {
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

EditPlanes check_edit(const ChunkCheck& check, const EditPlanes& edit) {
  constexpr double largest = std::numeric_limits<float>::max();
  return {edit.index, check.within(edit.cover, 0, 1),
          check.within(edit.addition, -largest, largest)};
}

/// Where two values are renamed to one, the edits of the second apply on top of the first's.
void carry_edit(ChunkMigration& /*migration*/, const EditPlanes& old, std::size_t editable,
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

BytePlane check_pins(const ChunkCheck& check, const BytePlane& pins) {
  return check.within(pins, 0, check.spec.biomes.size());
}

void carry_pins(ChunkMigration& migration, const BytePlane& old, std::size_t /*index*/,
                ChunkState& chunk) {
  const Renumbering& biomes = migration.renumbering(biome_list);
  update_plane(chunk.pins, overlaid(chunk.pins, old, [&](std::uint8_t pin, std::size_t cell) {
                 const std::optional<std::size_t> biome = biomes[pin - 1];
                 if (!biome) migration.lost(lost_pins, biome_list, pin - 1).set(cell);
                 return biome ? *biome + 1 : 0;
               }));
}

BytePlane check_candidates(const ChunkCheck& check, const BytePlane& biomes) {
  return check.within(biomes, 0, check.spec.biomes.size() - 1);
}

/// Keeps a plane of zeros, which means that every cell has the first biome.
BytePlane check_biomes(const ChunkCheck& check, const BytePlane& biomes) {
  static_cast<void>(check_candidates(check, biomes));
  return biomes;
}

SharedPlane<std::uint16_t> check_candidate_ticks(const ChunkCheck& check,
                                                 const SharedPlane<std::uint16_t>& ticks) {
  return check.within(ticks, 0, std::max(check.spec.settle - 1, 0));
}

std::vector<std::string> class_member_names(const recipe::CompiledRecipe& recipe) {
  std::vector<std::string> names;
  for (const ClassInfo& info : recipe.spec.classes) {
    for (const BiomeInfo& member : info.members)
      names.push_back(fmt::format("{}.{}", info.name, member.name));
  }
  return names;
}

ItemBytes check_class_pins(const ChunkCheck& check, const ItemBytes& pins) {
  return {pins.index, check.within(pins.plane, 0, check.spec.classes[pins.index].members.size())};
}

void carry_class_pins(ChunkMigration& migration, const ItemBytes& old, std::size_t cell_class,
                      ChunkState& chunk) {
  const recipe::Spec& after = migration.after.spec;
  const Renumbering& members = migration.renumbering(class_member_list);
  const std::size_t old_first = first_member(migration.from.spec(), old.index);
  const std::size_t first = first_member(after, cell_class);
  const auto carried = [&](std::uint8_t pin, std::size_t cell) -> std::size_t {
    const std::optional<std::size_t> member = members[old_first + pin - 1];
    if (member && *member - first < after.classes[cell_class].members.size())
      return *member - first + 1;
    migration.lost(lost_member_pins, class_member_list, old_first + pin - 1).set(cell);
    return 0;
  };
  set_entry(chunk.class_pins,
            {cell_class, overlaid(chunk.choices(cell_class + 1).pins, old.plane, carried)});
}

ItemBytes check_class_candidates(const ChunkCheck& check, const ItemBytes& members) {
  const std::size_t count = check.spec.classes[members.index].members.size();
  return {members.index, check.within(members.plane, 0, count - 1)};
}

ClassPlane check_class(const ChunkCheck& check, const ClassPlane& members) {
  static_cast<void>(check_class_candidates(check, {members.index, members.plane}));
  return members;
}

ItemWords check_class_candidate_ticks(const ChunkCheck& check, const ItemWords& ticks) {
  return {ticks.index, check_candidate_ticks(check, ticks.plane)};
}

EdgePlanes check_edges(const ChunkCheck& check, const EdgePlanes& edges) {
  const std::uint8_t possible = possible_edges(check.spec, edges.index);
  require(!edges.cleared || check.spec.edges[edges.index].has_rule(),
          "it clears edges that no rule makes");
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    require((data_or_zeros(edges.laid)[i] & data_or_zeros(edges.cleared)[i]) == 0,
            "an edge is both laid and cleared");
  }
  const auto allowed = [&](std::uint8_t mask) { return mask & possible; };
  return {edges.index, check.fitting(edges.laid, allowed), check.fitting(edges.cleared, allowed)};
}

void check_both_ends(const State& state) {
  const Grid& grid = state.spec().grid;
  const auto check = [&](Chunk chunk, const EdgePlanes& edges, BytePlane EdgePlanes::* plane) {
    for (std::size_t i = 0; i < chunk_cells && edges.*plane; ++i) {
      const unsigned mask = (edges.*plane)->data()[i];
      for (int direction = 0; mask >> direction != 0; ++direction) {
        if ((mask >> direction & 1U) == 0) continue;
        const std::optional<Cell> other = grid.neighbour(chunk.cell(i), direction);
        const std::uint8_t facing =
            other ? data_or_zeros(state.at(chunk_of(*other)).edge(edges.index).*
                                  plane)[index_in_chunk(*other)]
                  : 0;
        require((facing >> opposite(grid.shape(), direction) & 1) != 0, "an edge has only one end");
      }
    }
  };
  state.chunks.for_each([&](const ChunkState& chunk) {
    for (const EdgePlanes& edges : chunk.edges) {
      for (const auto plane : EdgePlanes::planes) check(chunk.chunk, edges, plane);
    }
  });
}

/// Where two kinds are renamed to one, an edge that either has laid stays.
void carry_edges(ChunkMigration& migration, const EdgePlanes& old, std::size_t kind,
                 ChunkState& chunk) {
  const std::uint8_t possible = possible_edges(migration.after.spec, kind);
  const std::uint8_t clearable = migration.after.spec.edges[kind].has_rule() ? possible : 0;
  auto laid = copy_of(chunk.edge(kind).laid);
  auto cleared = copy_of(chunk.edge(kind).cleared);
  CellSet& lost = migration.lost(lost_diagonals, edge_list, old.index);
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    const std::uint8_t mask = data_or_zeros(old.laid)[i];
    if ((mask & ~possible) != 0) lost.set(i);
    laid->data()[i] |= mask & possible;
    cleared->data()[i] |= data_or_zeros(old.cleared)[i] & clearable;
    cleared->data()[i] &= static_cast<std::uint8_t>(~laid->data()[i]);
  }
  set_entry(chunk.edges, {kind, std::move(laid), std::move(cleared)});
}

ItemWords check_claims(const ChunkCheck& check, const ItemWords& claims) {
  const int owners = check.spec.layers[claims.index].owners;
  return {claims.index, check.within(claims.plane, 0, owners > 0 ? owners - 1 + claim_offset : 0)};
}

void carry_claims(ChunkMigration& migration, const ItemWords& old, std::size_t layer,
                  ChunkState& chunk) {
  const int owners = migration.after.spec.layers[layer].owners;
  const auto carried = [&](std::uint16_t claim, std::size_t cell) -> std::uint16_t {
    if (owners > 0 && claim - claim_offset < owners) return claim;
    migration.lost(lost_claims, layer_list, old.index).set(cell);
    return 0;
  };
  set_entry(chunk.claims, {layer, overlaid(chunk.claims_on(layer), old.plane, carried)});
}

RemovedItems check_removed(const ChunkCheck& check, const RemovedItems& removed) {
  return {removed.index, check.fitting(removed.plane, std::identity())};
}

void carry_removed(ChunkMigration& /*migration*/, const RemovedItems& old, std::size_t scatter,
                   ChunkState& chunk) {
  const SharedPlane<std::uint64_t> earlier = chunk.removed(scatter);
  const auto carried = [&](std::uint64_t slots, std::size_t cell) {
    return slots | data_or_zeros(earlier)[cell];
  };
  set_entry(chunk.removed_scatter, {scatter, overlaid(earlier, old.plane, carried)});
}

Regrowth check_regrowth(const ChunkCheck& check, const Regrowth& regrowth) {
  require(regrowth.owner >= 0 && regrowth.owner < limits::scatter_per_cell,
          "an item regrows in a slot that does not exist");
  return {regrowth.index, regrowth.owner, check.fitting(regrowth.plane, std::identity())};
}

void carry_regrowth(ChunkMigration& /*migration*/, const Regrowth& old, std::size_t scatter,
                    ChunkState& chunk) {
  const auto same = [](std::uint64_t tick, std::size_t /*cell*/) { return tick; };
  set_entry(chunk.regrowth,
            {scatter, old.owner,
             overlaid(find_entry(chunk.regrowth, {scatter, old.owner}).plane, old.plane, same)});
}

}  // namespace ecotone::detail::state
