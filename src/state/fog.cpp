#include "state/fog.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "state/chunk_state.hpp"

namespace ecotone::detail::state {

void check_player(int player) {
  if (player < 0 || player >= limits::owners) {
    fail(ErrorKind::argument, "players are numbered from 0 to {}, not {}", limits::owners - 1,
         player);
  }
}

const RememberedPlane* FogChunk::memory(recipe::MemoryId id) const {
  const auto at = std::ranges::lower_bound(memories, id, std::less(), &Memory::id);
  return at != memories.end() && at->id == id ? at->plane.get() : nullptr;
}

void FogChunk::set_memory(recipe::MemoryId id, std::shared_ptr<const RememberedPlane> plane) {
  auto at = std::ranges::lower_bound(memories, id, std::less(), &Memory::id);
  if (at == memories.end() || at->id != id) at = memories.insert(at, {id});
  at->plane = std::move(plane);
  if (!at->plane) memories.erase(at);
}

SharedPlane<std::uint8_t> FogChunk::visibilities() const {
  if (!seen.any()) return nullptr;
  auto plane = grid::copy_of<std::uint8_t>(nullptr);
  const auto fill = [&](const CellMask& cells, Visibility level) {
    cells.for_each_run([&](std::size_t first, std::size_t count) {
      std::fill_n(plane->data() + first, count, static_cast<std::uint8_t>(level));
    });
  };
  fill(seen, Visibility::explored);
  fill(visible, Visibility::visible);
  return plane;
}

void FogChunk::set_visibilities(const SharedPlane<std::uint8_t>& cells) {
  seen = visible = {};
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    const auto level = static_cast<Visibility>(data_or_zeros(cells)[i]);
    if (level != Visibility::unseen) seen.set(i);
    if (level == Visibility::visible) visible.set(i);
  }
}

const FogChunk& PlayerFog::at(Chunk chunk) const {
  static const FogChunk empty;
  const FogChunk* found = chunks_.find(chunk_key(chunk));
  return found != nullptr ? *found : empty;
}

FogChunk PlayerFog::copy_of(Chunk chunk) const {
  FogChunk copy = at(chunk);
  copy.chunk = chunk;
  return copy;
}

void PlayerFog::put(FogChunk chunk) {
  const Chunk place = chunk.chunk;
  const auto listed = std::ranges::lower_bound(in_sight_, place, std::less());
  const bool was_in_sight = listed != in_sight_.end() && *listed == place;
  if (chunk.visible.any() && !was_in_sight) in_sight_.insert(listed, place);
  if (!chunk.visible.any() && was_in_sight) in_sight_.erase(listed);
  chunk.serial = next_plane_serial();
  const bool empty = !chunk.seen.any() && chunk.memories.empty();
  chunks_.set(chunk_key(place),
              empty ? nullptr : std::make_shared<const FogChunk>(std::move(chunk)));
}

Visibility PlayerFog::visibility(Cell wrapped) const {
  const FogChunk& chunk = at(chunk_of(wrapped));
  if (chunk.visible[index_in_chunk(wrapped)]) return Visibility::visible;
  return chunk.seen[index_in_chunk(wrapped)] ? Visibility::explored : Visibility::unseen;
}

std::vector<Chunk> PlayerFog::places() const {
  std::vector<Chunk> found;
  found.reserve(chunks_.size());
  chunks_.for_each([&](const FogChunk& chunk) { found.push_back(chunk.chunk); });
  sort_unique(found);
  return found;
}

const std::shared_ptr<const PlayerFog>& Fog::of(int player) const {
  static const auto nothing_seen = std::make_shared<const PlayerFog>();
  check_player(player);
  const auto found = players_.find(player);
  return found != players_.end() ? found->second : nothing_seen;
}

void Fog::set(int player, std::shared_ptr<const PlayerFog> fog) {
  check_player(player);
  if (fog->chunks().size() == 0) {
    players_.erase(player);
  } else {
    players_[player] = std::move(fog);
  }
}

}  // namespace ecotone::detail::state
