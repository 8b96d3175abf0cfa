#include "state/difference.hpp"

#include <algorithm>

namespace ecotone::detail::state {

Difference::Difference(const State& before, const State& after)
    : grid_(after.engine->spec.grid), parts_(differing_variables(before, after)) {
  compare_chunks(before, after, [&](Chunk chunk, const ChunkState& a, const ChunkState& b) {
    const recipe::StateParts parts = differing_parts(a, b);
    if (parts.any()) chunks_.push_back({chunk, parts});
    parts_ |= parts;
  });
  std::sort(chunks_.begin(), chunks_.end(),
            [](const ChangedChunk& a, const ChangedChunk& b) { return a.chunk < b.chunk; });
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
