#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "ecotone/event.hpp"
#include "grid/plane.hpp"
#include "recipe/dependency.hpp"

namespace ecotone::detail::state {

/// One owner's push on one layer, in fixed point.
struct Push {
  /// Of the layer.
  std::size_t index = 0;
  int owner = nobody;
  SharedPlane<std::int32_t> plane{};

  static constexpr std::array planes{&Push::plane};
};

/// The edits of one value, which then reads as `formula * (1 - cover) + addition`.
struct EditPlanes {
  /// Into `editable_names`.
  std::size_t index = 0;
  SharedPlane<float> cover{};
  SharedPlane<float> addition{};

  static constexpr std::array planes{&EditPlanes::cover, &EditPlanes::addition};
};

/// One plane for an item of the recipe, such as a layer, a class or a kind of edge.
template <class T>
struct ItemPlane {
  std::size_t index = 0;
  SharedPlane<T> plane{};

  static constexpr std::array planes{&ItemPlane::plane};
};

/// The members that the cells have in one class. As with biomes, a plane of zeros is not null.
struct ClassPlane {
  std::size_t index = 0;
  SharedPlane<std::uint8_t> plane{};

  static constexpr std::array planes{&ClassPlane::plane};
  static constexpr bool keeps_zeros = true;
};

/// What events have done to one kind of edge. Both are edge masks, in which each edge is set at
/// both of its cells, and they share no bit.
struct EdgePlanes {
  std::size_t index = 0;
  SharedPlane<std::uint8_t> laid{};
  /// Only a kind with a rule has these.
  SharedPlane<std::uint8_t> cleared{};

  static constexpr std::array planes{&EdgePlanes::laid, &EdgePlanes::cleared};
};

/// The ticks at which the removed items in one slot of one scatter come back; 0 for never.
struct Regrowth {
  std::size_t index = 0;
  /// The slot.
  int owner = 0;
  SharedPlane<std::uint64_t> plane{};

  static constexpr std::array planes{&Regrowth::plane};
};

/// A cell's entry in a plane of claims is its owner plus this, or 0 if it is not claimed.
inline constexpr int claim_offset = 2;

/// All that a chunk stores about one choice set. `ChunkState` describes the members.
struct Choices {
  SharedPlane<std::uint8_t> pins{};
  SharedPlane<std::uint8_t> current{};
  SharedPlane<std::uint8_t> candidates{};
  SharedPlane<std::uint16_t> candidate_ticks{};
};

// One interface to the entries of every channel. A channel of one plane counts as a list whose
// only entry is that plane, with the index 0.

template <class Entry>
concept Indexed = requires(Entry entry) { entry.index; };
template <class Entry>
concept Owned = requires(Entry entry) { entry.owner; };

/// The index and the owner.
template <class Entry>
std::pair<std::size_t, int> key_of(const Entry& entry) {
  std::pair<std::size_t, int> key{0, nobody};
  if constexpr (Indexed<Entry>) key.first = entry.index;
  if constexpr (Owned<Entry>) key.second = entry.owner;
  return key;
}

/// Calls `visit` with each plane of one entry, or with each pair of planes of two.
template <class Visit, class Entry, class... Other>
void for_each_plane(Visit visit, Entry& entry, Other&... other) {
  if constexpr (Indexed<Entry>) {
    for (const auto plane : Entry::planes) visit(entry.*plane, other.*plane...);
  } else {
    visit(entry, other...);
  }
}

template <class List>
auto first_not_before(List& list, std::pair<std::size_t, int> key) {
  return std::ranges::find_if(list, [&](const auto& entry) { return key_of(entry) >= key; });
}

/// Gives an entry with null planes if the list has none with this key.
template <class Entry>
const Entry& find_entry(const std::vector<Entry>& list, std::pair<std::size_t, int> key) {
  static const Entry none;
  const auto at = first_not_before(list, key);
  return at != list.end() && key_of(*at) == key ? *at : none;
}

/// Planes of zeros are dropped, and unchanged planes keep their address. Returns whether any cell
/// changed.
template <class Entry>
bool set_entry(std::vector<Entry>& list, Entry entry) {
  auto at = first_not_before(list, key_of(entry));
  if (at == list.end() || key_of(*at) != key_of(entry)) {
    at = list.insert(at, Entry{entry.index});
    if constexpr (Owned<Entry>) at->owner = entry.owner;
  }
  bool changed = false;
  bool empty = true;
  for (const auto plane : Entry::planes) {
    auto& stored = (*at).*plane;
    if constexpr (requires { Entry::keeps_zeros; }) {
      changed |= std::exchange(stored, entry.*plane) != entry.*plane;
    } else {
      changed |= update_plane(stored, std::move(entry.*plane));
    }
    empty = empty && !stored;
  }
  if (empty) list.erase(at);
  return changed;
}

/// Why a chunk of an infinite world holds pushes. It tells runaway feedback from a busy game.
enum class PushCause : std::uint8_t {
  /// They spread in, or a feed made them beside a chunk that the game has acted on.
  neighbour,
  /// A source or a pulse has reached the chunk.
  source,
  /// A feed made them, with no source, pulse, edit or pin nearby.
  feedback,
};

/// How a chunk differs from the generated world. Cells off the map are 0, and planes that hold no
/// difference are null, so that equal worlds have equal states.
///
/// Each member that holds planes is a channel, and has a row in `channels.hpp`. A channel is one
/// plane or a list of entries. An entry has an `index`, perhaps an `owner`, and names its `planes`.
/// Lists are sorted by index, then by owner.
struct ChunkState {
  Chunk chunk{};
  std::vector<Push> pushes{};
  std::vector<EditPlanes> edits{};
  /// The pinned biome plus 1, or 0.
  SharedPlane<std::uint8_t> pins{};
  /// Null while all are as generated. Unlike elsewhere, that differs from a plane of zeros.
  SharedPlane<std::uint8_t> biomes{};
  /// The biome that a cell will change to once it has settled, and for how many ticks in a row its
  /// rule has won. Both are 0 where no change is under way.
  SharedPlane<std::uint8_t> candidates{};
  SharedPlane<std::uint16_t> candidate_ticks{};
  /// The same four for each class.
  std::vector<ItemPlane<std::uint8_t>> class_pins{};
  std::vector<ClassPlane> classes{};
  std::vector<ItemPlane<std::uint8_t>> class_candidates{};
  std::vector<ItemPlane<std::uint16_t>> class_candidate_ticks{};
  std::vector<EdgePlanes> edges{};
  /// By layer.
  std::vector<ItemPlane<std::uint16_t>> claims{};
  /// By scatter: a bit for each slot whose item is removed.
  std::vector<ItemPlane<std::uint64_t>> removed_scatter{};
  std::vector<Regrowth> regrowth{};
  /// How many sources keep the cell clear of scatter.
  SharedPlane<std::uint32_t> clearings{};
  /// It lasts as long as the pushes do. It changes no value, and is not hashed.
  PushCause cause = PushCause::neighbour;

  /// The owners' pushes on one layer.
  [[nodiscard]] std::span<const Push> pushes_on(std::size_t layer) const;
  [[nodiscard]] const SharedPlane<std::int32_t>& push(std::size_t layer, int owner) const {
    return find_entry(pushes, {layer, owner}).plane;
  }
  /// Returns whether any cell changed.
  bool set_push(std::size_t layer, int owner, SharedPlane<std::int32_t> plane) {
    return set_entry(pushes, {layer, owner, std::move(plane)});
  }
  [[nodiscard]] const EditPlanes& edit(std::size_t editable) const {
    return find_entry(edits, {editable, nobody});
  }
  [[nodiscard]] const EdgePlanes& edge(std::size_t kind) const {
    return find_entry(edges, {kind, nobody});
  }
  [[nodiscard]] const SharedPlane<std::uint16_t>& claims_on(std::size_t layer) const {
    return find_entry(claims, {layer, nobody}).plane;
  }
  [[nodiscard]] const SharedPlane<std::uint64_t>& removed(std::size_t scatter) const {
    return find_entry(removed_scatter, {scatter, nobody}).plane;
  }

  /// For a choice set: the biomes or a class.
  [[nodiscard]] Choices choices(std::size_t set) const;
  [[nodiscard]] const SharedPlane<std::uint8_t>& current_choices(std::size_t set) const {
    return set == 0 ? biomes : find_entry(classes, {set - 1, nobody}).plane;
  }
  void set_choices(std::size_t set, Choices planes);

  [[nodiscard]] bool empty() const;
  /// Changes whenever one of those parts does; 0 if the chunk has none of them.
  [[nodiscard]] std::uint64_t version(const recipe::StateParts& parts) const;
  [[nodiscard]] std::uint64_t hash() const;
};

/// For a `SharedMap` of chunks.
inline std::uint64_t chunk_key(Chunk chunk) {
  return std::uint64_t{static_cast<std::uint32_t>(chunk.y)} << 32 |
         static_cast<std::uint32_t>(chunk.x);
}

/// `hash_of`, one integer at a time.
constexpr std::uint64_t hash_append(std::uint64_t hash, std::uint64_t integer) {
  return scramble((hash ^ integer) + 0x9e3779b97f4a7c15U);
}
static_assert(hash_append(hash_of(1, 2), 3) == hash_of(1, 2, 3));

/// Compares planes by address, so it may list a part whose cells are equal.
[[nodiscard]] recipe::StateParts differing_parts(const ChunkState& a, const ChunkState& b);

/// The same pushes in the units of another push shift, cut toward zero and saturated.
[[nodiscard]] SharedPlane<std::int32_t> shifted(const SharedPlane<std::int32_t>& pushes, int from,
                                                int to);

}  // namespace ecotone::detail::state
