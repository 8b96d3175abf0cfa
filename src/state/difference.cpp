#include "state/difference.hpp"

#include <algorithm>

namespace ecotone::detail::state {
namespace {

/// One of a state's followed maps. Both are null if the state does not follow it.
struct MapPair {
  const landform::Map* now = nullptr;
  const landform::Map* generated = nullptr;

  MapPair() = default;
  MapPair(const State& state, const recipe::FollowedNode& node)
      : now(&state.followed_map(node)), generated(&state.generated_map(node)) {}

  /// Null if the chunk is as generated. Two worlds need not share their generated planes.
  [[nodiscard]] const void* changed_plane(std::size_t chunk) const {
    if (now == nullptr || now->plane(chunk) == generated->plane(chunk)) return nullptr;
    return now->plane(chunk).get();
  }
  [[nodiscard]] std::vector<std::size_t> changed_chunks() const {
    return now != nullptr ? now->chunks_unlike(*generated) : std::vector<std::size_t>();
  }
};

std::vector<std::size_t> differing_chunks(const MapPair& a, const MapPair& b) {
  if (a.generated == b.generated) return a.now->chunks_unlike(*b.now);
  std::vector<std::size_t> chunks = a.changed_chunks();
  for (const std::size_t chunk : b.changed_chunks()) chunks.push_back(chunk);
  std::erase_if(chunks, [&](std::size_t i) { return a.changed_plane(i) == b.changed_plane(i); });
  return chunks;
}

}  // namespace

ChangedChunk map_change(const recipe::Graph& graph, const recipe::StateParts& parts,
                        const landform::Map& before, const landform::Map& after,
                        std::size_t chunk) {
  const bool read_nearby = (graph.maps_read_nearby & parts).any();
  return {after.layout().chunk(chunk), parts,
          read_nearby ? after.bounds_of_cells_unlike(before, chunk) : Region()};
}

recipe::StateParts differing_variables(const State& before, const State& after) {
  recipe::StateParts parts;
  for (const State* state : {&before, &after}) {
    for (const auto& entry : state->variables) {
      if (before.variable(entry.first) != after.variable(entry.first))
        parts.set(recipe::variable_part(entry.first));
    }
  }
  return parts;
}

Difference::Difference(const State& before, const State& after)
    : grid_(after.spec().grid), parts_(differing_variables(before, after)) {
  compare_chunks(before, after, [&](Chunk chunk, const ChunkState& a, const ChunkState& b) {
    add({chunk, differing_parts(a, b)});
  });
  if (before.maps != after.maps) add_followed_maps(before, after);
  std::ranges::sort(chunks_, std::less(), &ChangedChunk::chunk);
}

void Difference::add_followed_maps(const State& before, const State& after) {
  // The two states may have different plans, so their maps are matched by key.
  struct Match {
    std::array<MapPair, 2> sides{};
    recipe::StateParts parts{};
  };
  std::map<std::uint64_t, Match> matches;
  for (std::size_t side = 0; side < 2; ++side) {
    const State& state = side == 0 ? before : after;
    if (!state.maps) continue;
    for (const auto& [id, node] : state.graph().followed) {
      Match& match = matches[state.graph().nodes[id].key];
      match.sides.at(side) = MapPair(state, node);
      match.parts.set(node.part);
    }
  }
  for (const auto& [key, match] : matches) {
    const auto& [from, to] = match.sides;
    for (const std::size_t chunk : differing_chunks(from, to)) {
      add(map_change(after.graph(), match.parts, from.now != nullptr ? *from.now : *to.generated,
                     to.now != nullptr ? *to.now : *from.generated, chunk));
    }
  }
}

void Difference::add(const ChangedChunk& changed) {
  if (changed.parts.none()) return;
  parts_ |= changed.parts;
  chunks_.push_back(changed);
}

bool Difference::unbounded(const recipe::Dependency& dependency) const {
  return !grid_.finite() && (dependency.global_parts & parts_).any();
}

std::vector<Chunk> Difference::stale(const recipe::Dependency& dependency) const {
  if (grid_.finite() && (dependency.global_parts & parts_).any()) return all_chunks(grid_);
  std::vector<Chunk> found;
  for (const ChangedChunk& changed : chunks_) {
    if ((dependency.near_parts & changed.parts).any()) {
      const std::vector<Chunk> near = changed.near(grid_, dependency.reach);
      found.insert(found.end(), near.begin(), near.end());
    } else if ((dependency.parts & changed.parts).any()) {
      found.push_back(changed.chunk);
    }
  }
  sort_unique(found);
  return found;
}

}  // namespace ecotone::detail::state
