#include "state/chunk_state.hpp"

#include <algorithm>
#include <cmath>

#include "influence/fixed_point.hpp"
#include "state/channels.hpp"

namespace ecotone::detail::state {

std::span<const Push> ChunkState::pushes_on(std::size_t layer) const {
  const auto first = std::ranges::find_if(pushes, [&](const Push& p) { return p.index >= layer; });
  return {first, std::find_if(first, pushes.end(), [&](const Push& p) { return p.index > layer; })};
}

Choices ChunkState::choices(std::size_t set) const {
  if (set == recipe::biome_set) return {pins, biomes, candidates, candidate_ticks};
  const std::pair key(set - 1, nobody);
  return {find_entry(class_pins, key).plane, find_entry(classes, key).plane,
          find_entry(class_candidates, key).plane, find_entry(class_candidate_ticks, key).plane};
}

void ChunkState::set_choices(std::size_t set, Choices planes) {
  if (set == recipe::biome_set) {
    pins = std::move(planes.pins);
    biomes = std::move(planes.current);
    candidates = std::move(planes.candidates);
    candidate_ticks = std::move(planes.candidate_ticks);
    return;
  }
  set_entry(class_pins, {set - 1, std::move(planes.pins)});
  set_entry(classes, {set - 1, std::move(planes.current)});
  set_entry(class_candidates, {set - 1, std::move(planes.candidates)});
  set_entry(class_candidate_ticks, {set - 1, std::move(planes.candidate_ticks)});
}

bool ChunkState::empty() const {
  bool none = true;
  for_each_channel([&](const auto& channel) { none = none && channel.entries(*this).empty(); });
  return none;
}

std::uint64_t ChunkState::version(const recipe::StateParts& parts) const {
  std::uint64_t sum = 0;
  for_each_channel([&](const auto& channel) {
    if (channel.part.count == 0) return;
    for (const auto& entry : channel.entries(*this)) {
      if (!parts[channel.part(key_of(entry).first)]) continue;
      for_each_plane([&](const auto& plane) { sum += plane ? scramble(plane->serial()) : 0; },
                     entry);
    }
  });
  return sum;
}

/// State hashes never change between releases. So the channels of the first section keep their
/// layout, with single planes before lists, and any other channel adds nothing while it is empty.
std::uint64_t ChunkState::hash() const {
  std::uint64_t result = hash_of(chunk.x, chunk.y);
  const auto add_plane = [&](const auto& plane) {
    result = hash_append(result, plane ? plane->hash() : 0);
  };
  for_each_channel([&]<class Entry>(const Channel<Entry>& channel) {
    if constexpr (!Indexed<Entry>) {
      if (channel.section == first_section) add_plane(this->*channel.store);
    }
  });
  result = hash_append(result, pushes.size());
  std::uint64_t row = 0;
  for_each_channel([&]<class Entry>(const Channel<Entry>& channel) {
    ++row;
    if (!Indexed<Entry> && channel.section == first_section) return;
    for (const Entry& entry : channel.entries(*this)) {
      result = hash_of(result, key_of(entry).first);
      if constexpr (Owned<Entry>)
        result = hash_append(result, static_cast<std::uint64_t>(entry.owner));
      for_each_plane(add_plane, entry);
      if (channel.section != first_section) result = hash_append(result, row);
    }
  });
  return result;
}

recipe::StateParts differing_parts(const ChunkState& a, const ChunkState& b) {
  recipe::StateParts parts;
  for_each_channel([&]<class Entry>(const Channel<Entry>& channel) {
    if (channel.part.count == 0) return;
    // Walks both sorted lists in step. An entry that only one of them has is a difference.
    const auto left = channel.entries(a);
    const auto right = channel.entries(b);
    for (auto l = left.begin(), r = right.begin(); l != left.end() || r != right.end();) {
      const bool in_left = r == right.end() || (l != left.end() && key_of(*l) <= key_of(*r));
      const bool in_right = l == left.end() || (r != right.end() && key_of(*r) <= key_of(*l));
      bool same = in_left && in_right;
      if (same) for_each_plane([&](const auto& x, const auto& y) { same &= x == y; }, *l, *r);
      if (!same) parts[channel.part(key_of(in_left ? *l : *r).first)] = true;
      if (in_left) ++l;
      if (in_right) ++r;
    }
  });
  return parts;
}

SharedPlane<std::int32_t> shifted(const SharedPlane<std::int32_t>& pushes, int from, int to) {
  using influence::largest_push;
  if (from == to) return pushes;
  const double factor = std::ldexp(1.0, from - to);
  auto plane = copy_of(pushes);
  for (std::int32_t& push : plane->cells()) {
    push =
        static_cast<std::int32_t>(std::clamp<double>(push * factor, -largest_push, largest_push));
  }
  return plane;
}

}  // namespace ecotone::detail::state
