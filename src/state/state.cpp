#include "state/state.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ecotone::detail::state {
namespace {

std::uint64_t chunk_key(Chunk chunk) {
  return std::uint64_t{static_cast<std::uint32_t>(chunk.y)} << 32 |
         static_cast<std::uint32_t>(chunk.x);
}

const ChunkState& or_empty(const ChunkState* state) {
  static const ChunkState empty;
  return state != nullptr ? *state : empty;
}

}  // namespace

KeptResources::KeptResources(std::vector<Resource> kept) : list(std::move(kept)) {
  for (const auto& [cell, kind] : list) hash = hash_of(hash, cell.x, cell.y, kind);
}

std::uint64_t State::origin_hash() const {
  return resources ? hash_of(generator->hash, resources->hash) : generator->hash;
}

double State::push_scale(std::size_t layer) const {
  return push_shifts[layer] == 0 ? 1 : std::ldexp(1.0, push_shifts[layer]);
}

double State::claim(std::size_t layer) const {
  return generator->spec.layers[layer].claim / push_scale(layer);
}

std::uint64_t State::global_version(const recipe::Dependency& dependency) const {
  const recipe::StateParts& parts = dependency.global_parts;
  std::uint64_t of_variables = 0;
  for (const auto& [index, value] : variables) {
    if (parts[recipe::variable_part(index)])
      of_variables += hash_of(index, std::bit_cast<std::uint32_t>(value));
  }
  if (!dependency.reads_whole_map()) return of_variables;
  const std::lock_guard lock(map_versions.mutex);
  for (const auto& [known, version] : map_versions.known) {
    if (known == parts) return of_variables + version;
  }
  std::uint64_t of_chunks = 0;
  chunks.for_each([&](const ChunkState& chunk) { of_chunks += chunk.version(parts); });
  map_versions.known.emplace_back(parts, of_chunks);
  return of_variables + of_chunks;
}

const ChunkState& State::at(Chunk chunk) const { return or_empty(chunks.find(chunk_key(chunk))); }

ChunkState State::copy_of(Chunk chunk) const {
  ChunkState copy = at(chunk);
  copy.chunk = chunk;
  return copy;
}

void State::put(ChunkState chunk) {
  const std::uint64_t key = chunk_key(chunk.chunk);
  if (chunk.pushes.empty()) chunk.cause = PushCause::neighbour;
  feedback_chunks -= at(chunk.chunk).cause == PushCause::feedback ? 1 : 0;
  feedback_chunks += chunk.cause == PushCause::feedback ? 1 : 0;
  map_versions.known.clear();
  chunks.set(key, chunk.empty() ? nullptr : std::make_shared<const ChunkState>(std::move(chunk)));
}

const Source* State::source(std::string_view id) const {
  const Source* found = sources.find(source_key(id));
  return found != nullptr && found->added.options.id == id ? found : nullptr;
}

recipe::StateParts differing_variables(const State& before, const State& after) {
  recipe::StateParts parts;
  for (const auto& [one, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    for (const auto& [index, value] : one->variables) {
      const auto found = other->variables.find(index);
      if (found == other->variables.end() || found->second != value)
        parts.set(recipe::variable_part(index));
    }
  }
  return parts;
}

void compare_chunks(const State& before, const State& after,
                    const std::function<void(Chunk, const ChunkState&, const ChunkState&)>& visit) {
  SharedMap<ChunkState>::compare(
      before.chunks, after.chunks,
      [&](std::uint64_t /*key*/, const ChunkState* a, const ChunkState* b) {
        visit((a != nullptr ? a : b)->chunk, or_empty(a), or_empty(b));
      });
}

Difference::Difference(const State& before, const State& after)
    : grid_(after.spec().grid), parts_(differing_variables(before, after)) {
  compare_chunks(before, after, [&](Chunk chunk, const ChunkState& a, const ChunkState& b) {
    const recipe::StateParts parts = differing_parts(a, b);
    if (parts.any()) chunks_.push_back({chunk, parts});
    parts_ |= parts;
  });
  std::ranges::sort(chunks_, std::less(), &ChangedChunk::chunk);
}

std::optional<std::vector<Region>> Difference::stale(const recipe::Dependency& dependency) const {
  std::vector<Chunk> found;
  if ((dependency.global_parts & parts_).any()) {
    if (!grid_.finite()) return std::nullopt;
    for (const ChunkSlice& slice : slices_of(grid_, grid_.bounds())) found.push_back(slice.chunk);
  }
  for (const auto& [chunk, parts] : chunks_) {
    if ((dependency.parts & parts).none()) continue;
    const std::vector<Chunk> near = chunks_near(grid_, chunk, dependency.reach);
    found.insert(found.end(), near.begin(), near.end());
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  std::vector<Region> regions;
  regions.reserve(found.size());
  for (const Chunk chunk : found) regions.push_back(region_of(grid_, chunk));
  return regions;
}

}  // namespace ecotone::detail::state
