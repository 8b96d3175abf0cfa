#include "state/state.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ecotone::detail::state {
namespace {

std::uint64_t key_of(Chunk chunk) {
  return std::uint64_t{static_cast<std::uint32_t>(chunk.y)} << 32 |
         static_cast<std::uint32_t>(chunk.x);
}

const ChunkState& or_empty(const ChunkState* state) {
  static const ChunkState empty;
  return state != nullptr ? *state : empty;
}

template <class T>
std::uint64_t hash_plane(const SharedPlane<T>& plane) {
  return plane ? plane->hash() : 0;
}

template <class T>
std::uint64_t version_of(const SharedPlane<T>& plane) {
  return plane ? scramble(plane->serial()) : 0;
}

}  // namespace

std::span<const Push> ChunkState::pushes_on(std::size_t layer) const {
  const auto first =
      std::find_if(pushes.begin(), pushes.end(), [&](const Push& p) { return p.layer >= layer; });
  return {first, std::find_if(first, pushes.end(), [&](const Push& p) { return p.layer > layer; })};
}

const SharedPlane<std::int32_t>& ChunkState::push(std::size_t layer, int owner) const {
  static const SharedPlane<std::int32_t> none;
  for (const Push& entry : pushes_on(layer)) {
    if (entry.owner == owner) return entry.plane;
  }
  return none;
}

bool ChunkState::set_push(std::size_t layer, int owner, SharedPlane<std::int32_t> plane) {
  auto at = std::find_if(pushes.begin(), pushes.end(), [&](const Push& p) {
    return std::pair(p.layer, p.owner) >= std::pair(layer, owner);
  });
  if (at == pushes.end() || at->layer != layer || at->owner != owner)
    at = pushes.insert(at, {layer, owner});
  const bool changed = update_plane(at->plane, std::move(plane));
  if (!at->plane) pushes.erase(at);
  return changed;
}

EditPlanes ChunkState::edit(std::size_t editable) const {
  for (const EditPlanes& planes : edits) {
    if (planes.editable == editable) return planes;
  }
  return {editable};
}

void ChunkState::set_edit(EditPlanes planes) {
  std::erase_if(edits, [&](const EditPlanes& e) { return e.editable == planes.editable; });
  if (!planes.cover && !planes.addition) return;
  const auto at = std::find_if(edits.begin(), edits.end(),
                               [&](const EditPlanes& e) { return e.editable > planes.editable; });
  edits.insert(at, std::move(planes));
}

std::uint64_t ChunkState::version(const recipe::StateParts& parts) const {
  std::uint64_t sum = parts[recipe::biome_part] ? version_of(biomes) : 0;
  for (const Push& entry : pushes) {
    if (parts[recipe::push_part(entry.layer)]) sum += version_of(entry.plane);
  }
  for (const EditPlanes& entry : edits) {
    if (parts[recipe::edit_part(entry.editable)])
      sum += version_of(entry.cover) + version_of(entry.addition);
  }
  return sum;
}

std::uint64_t ChunkState::hash() const {
  std::uint64_t hash = hash_of(chunk.x, chunk.y, hash_plane(pins), hash_plane(biomes),
                               hash_plane(challengers), hash_plane(wins), pushes.size());
  for (const Push& entry : pushes)
    hash = hash_of(hash, entry.layer, entry.owner, hash_plane(entry.plane));
  for (const EditPlanes& entry : edits) {
    hash = hash_of(hash, entry.editable, hash_plane(entry.cover), hash_plane(entry.addition));
  }
  return hash;
}

recipe::StateParts differing_parts(const ChunkState& a, const ChunkState& b) {
  recipe::StateParts parts;
  parts[recipe::biome_part] = a.biomes != b.biomes;
  for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const Push& entry : one->pushes) {
      if (parts[recipe::push_part(entry.layer)]) continue;
      parts[recipe::push_part(entry.layer)] = entry.plane != other->push(entry.layer, entry.owner);
    }
    for (const EditPlanes& entry : one->edits) {
      const EditPlanes twin = other->edit(entry.editable);
      if (entry.cover != twin.cover || entry.addition != twin.addition)
        parts.set(recipe::edit_part(entry.editable));
    }
  }
  return parts;
}

KeptResources::KeptResources(std::vector<Resource> kept) : list(std::move(kept)) {
  for (const auto& [cell, kind] : list) hash = hash_of(hash, cell.x, cell.y, kind);
}

double State::push_scale(std::size_t layer) const {
  return push_shifts[layer] == 0 ? 1 : std::ldexp(1.0, push_shifts[layer]);
}

const ChunkState& State::at(Chunk chunk) const { return or_empty(chunks.find(key_of(chunk))); }

ChunkState State::copy_of(Chunk chunk) const {
  ChunkState copy = at(chunk);
  copy.chunk = chunk;
  return copy;
}

void State::put(ChunkState chunk) {
  const std::uint64_t key = key_of(chunk.chunk);
  if (chunk.pushes.empty()) chunk.cause = PushCause::neighbour;
  feedback_chunks -= at(chunk.chunk).cause == PushCause::feedback ? 1 : 0;
  feedback_chunks += chunk.cause == PushCause::feedback ? 1 : 0;
  chunks.set(key, chunk.empty() ? nullptr : std::make_shared<const ChunkState>(std::move(chunk)));
}

const Source* State::source(std::string_view id) const {
  const Source* found = sources.find(source_key(id));
  return found != nullptr && found->added.options.id == id ? found : nullptr;
}

void compare_chunks(const State& before, const State& after,
                    const std::function<void(Chunk, const ChunkState&, const ChunkState&)>& visit) {
  SharedMap<ChunkState>::compare(
      before.chunks, after.chunks,
      [&](std::uint64_t /*key*/, const ChunkState* a, const ChunkState* b) {
        visit((a != nullptr ? a : b)->chunk, or_empty(a), or_empty(b));
      });
}

}  // namespace ecotone::detail::state
