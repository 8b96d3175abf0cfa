#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "state/chunk_state.hpp"

/// One interface to the entries of every channel. A channel of one plane counts as a list whose
/// only entry is that plane, with the index 0.
namespace ecotone::detail::state {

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
    changed |= update_plane((*at).*plane, std::move(entry.*plane));
    empty = empty && !((*at).*plane);
  }
  if (empty) list.erase(at);
  return changed;
}

}  // namespace ecotone::detail::state
