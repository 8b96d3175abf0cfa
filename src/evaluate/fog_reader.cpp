#include "evaluate/fog_reader.hpp"

#include <cstring>
#include <optional>

#include "grid/steps.hpp"

namespace ecotone::detail::evaluate {
namespace {

void set_edge_bit(float& mask, int direction, bool present) {
  const unsigned bit = 1U << direction;
  const auto bits = static_cast<unsigned>(mask);
  mask = static_cast<float>(present ? bits | bit : bits & ~bit);
}

}  // namespace

std::uint64_t FogReader::version(const Value& value, Chunk chunk) const {
  return version_near(&value, chunk, is_edges(value) ? 1 : 0);
}

std::uint64_t FogReader::version(Chunk chunk, std::int32_t reach) const {
  return version_near(nullptr, chunk, reach);
}

std::uint64_t FogReader::version_near(const Value* only, Chunk chunk, std::int32_t reach) const {
  const recipe::Dependency& dependency =
      only != nullptr ? graph_.dependencies[only->term.live] : graph_.remembered->dependency;
  std::uint64_t sum = 0;
  bool changed = false;
  const auto add = [&](Chunk place) {
    const state::FogChunk& fog = fog_.at(place);
    const std::uint64_t now = fog.visible.any() ? evaluator_.version(dependency, place) : 0;
    changed = changed || now != 0 ||
              (only != nullptr ? fog.memory(only->id) != nullptr : !fog.memories.empty());
    // Even a chunk that is as generated may see an edge that its neighbour remembers otherwise.
    sum += hash_of(fog.serial, now);
  };
  if (reach == 0) {
    add(chunk);
  } else {
    for (const Chunk near : chunks_near(spec_.grid, chunk, reach)) add(near);
  }
  return changed ? sum : 0;
}

SharedPlane<float> FogReader::generated_plane(const Value& value, Chunk chunk) {
  const formula::NodeId node = value.term.generated;
  const bool same_everywhere =
      graph_.nodes.constant_value(node) || value.id.kind == recipe::MemoryKind::variable;
  return evaluator_.values(node, same_everywhere ? Chunk() : chunk);
}

FogReader::Values FogReader::generated(const Value& value, Chunk chunk) {
  const SharedPlane<float> plane = generated_plane(value, chunk);
  return {plane, plane->data()};
}

FogReader::Values FogReader::live(const Value& value, Chunk chunk) {
  if (evaluator_.version(graph_.dependencies[value.term.live], chunk) == 0) return nullptr;
  return evaluator_.leaf_cells(value.term.live, chunk);
}

void FogReader::read(const Value& value, Chunk chunk, float* out) {
  std::memcpy(out, generated(value, chunk).get(), Plane<float>::bytes);
  if (is_edges(value)) {
    recall_edges(value, chunk, out);
  } else if (const state::RememberedPlane* memory = fog_.at(chunk).memory(value.id)) {
    memory->unpack(out);
  }
  see_cells(value, chunk, &state::FogChunk::visible, out);
}

void FogReader::read_as_if_visible(const Value& value, Chunk chunk, float* out) {
  std::memcpy(out, generated(value, chunk).get(), Plane<float>::bytes);
  see_cells(value, chunk, &state::FogChunk::seen, out);
}

void FogReader::see_cells(const Value& value, Chunk chunk, state::CellMask state::FogChunk::* cells,
                          float* out) {
  if (is_edges(value)) {
    const auto seen = [&](Cell cell) {
      return (fog_.at(chunk_of(cell)).*cells)[index_in_chunk(cell)];
    };
    Values now = live(value, chunk);
    if (!now) now = generated(value, chunk);
    clear_off_map(region_of(spec_.grid, chunk), out);
    return see_edges(chunk, state::CellMask::all(), now.get(), seen, out);
  }
  const state::CellMask& seen = fog_.at(chunk).*cells;
  if (!seen.any()) return;
  const Values now = live(value, chunk);
  state::copy_cells((now ? now : generated(value, chunk)).get(), seen, out);
}

void FogReader::see_edges(Chunk chunk, const state::CellMask& cells, const float* now,
                          const std::function<bool(Cell)>& seen, float* masks) const {
  const Grid& grid = spec_.grid;
  const Region on_map = region_of(grid, chunk);
  state::unequal_cells(masks, now, cells).for_each([&](std::size_t i) {
    const Cell cell = chunk.cell(i);
    if (!on_map.contains(cell)) return;
    const auto truth = static_cast<unsigned>(now[i]);
    const unsigned unlike = truth ^ static_cast<unsigned>(masks[i]);
    for (int direction = 0; unlike >> direction != 0; ++direction) {
      if ((unlike >> direction & 1U) == 0) continue;
      const std::optional<Cell> other = grid.neighbour(cell, direction);
      if (seen(cell) || (other && seen(*other)))
        set_edge_bit(masks[i], direction, (truth >> direction & 1U) != 0);
    }
  });
}

void FogReader::recall_edges(const Value& edges, Chunk chunk, float* masks) const {
  const Grid& grid = spec_.grid;
  const bool is_border = spec_.edges[edges.id.index].shape == EdgeShape::border;
  for (const Chunk holder : chunks_near(grid, chunk, 1)) {
    const state::RememberedPlane* memory = fog_.at(holder).memory(edges.id);
    if (memory == nullptr) continue;
    state::CellValues stored;
    memory->unpack(stored.data());
    memory->cells().for_each([&](std::size_t i) {
      const Cell cell = holder.cell(i);
      for (int direction = 0; direction < grid.directions() / 2; ++direction) {
        // A patch may have made a link into a border.
        if (is_border && is_diagonal(grid.shape(), direction)) continue;
        const std::optional<Cell> other = take_step(
            grid, cell, directions_from(grid.shape(), cell)[static_cast<std::size_t>(direction)]);
        if (!other || *other == cell) continue;
        const bool present = (static_cast<unsigned>(stored[i]) >> direction & 1U) != 0;
        if (holder == chunk) set_edge_bit(masks[i], direction, present);
        if (chunk_of(*other) == chunk)
          set_edge_bit(masks[index_in_chunk(*other)], opposite(grid.shape(), direction), present);
      }
    });
  }
}

void FogReader::keep_stored_edges(Chunk chunk, float* masks) const {
  for (std::size_t i = 0; i < chunk_cells; ++i) masks[i] = stored_edges(masks[i]);
  clear_off_map(region_of(spec_.grid, chunk), masks);
}

void add_chunks_touched(const recipe::Spec& spec, Chunk chunk, const state::CellMask& cells,
                        std::vector<Chunk>& chunks) {
  chunks.push_back(chunk);
  if (spec.edges.empty() || !cells.any()) return;
  for (const Chunk near : chunks_near(spec.grid, cells.bounds(chunk), 1)) chunks.push_back(near);
}

}  // namespace ecotone::detail::evaluate
