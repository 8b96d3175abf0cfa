#include "evaluate/remember.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <optional>
#include <utility>

#include "base/parallel.hpp"
#include "evaluate/fog_reader.hpp"
#include "grid/checks.hpp"

namespace ecotone::detail::evaluate {
namespace {

using state::CellMask;
using state::CellsByChunk;
using state::CellValues;
using state::FogChunk;
using state::PlayerFog;

/// The cells of a chunk that may have an edge to any of these cells, of this chunk or another.
CellMask cells_beside(const Grid& grid, Chunk chunk, const CellsByChunk& cells) {
  const Region on_map = region_of(grid, chunk);
  const auto rows = static_cast<std::size_t>(on_map.height);
  const std::uint64_t columns = ~std::uint64_t{0} >> (chunk_side - on_map.width);
  const auto own = cells.find(chunk);
  CellMask beside;
  for (std::size_t y = 0; y < rows; ++y) {
    // The rim may lie beside anything.
    const bool rim = y == 0 || y + 1 == rows;
    beside.add_to_row(y, rim ? columns : (columns ^ columns >> 1) | 1U);
    if (rim || own == cells.end()) continue;
    const std::uint64_t near = own->second.row(y - 1) | own->second.row(y) | own->second.row(y + 1);
    beside.add_to_row(y, (near | near << 1 | near >> 1) & columns);
  }
  return beside;
}

/// Changes the memory of one chunk. It looks only at the cells that are learnt, since a moving army
/// leaves a few cells of every chunk at each step.
class MemoryWriter {
 public:
  MemoryWriter(const State& truth, const PlayerFog& fog, Chunk chunk)
      : grid_(truth.spec().grid), reader_(truth, fog), chunk_(fog.copy_of(chunk)) {}

  /// `learnt` holds the cells to copy from the true world, in this chunk and in others.
  void learn(const recipe::RememberedValue& value, const CellsByChunk& learnt) {
    const auto own = learnt.find(chunk_.chunk);
    if (own == learnt.end() && !is_edges(value)) return;
    const FogReader::Values live = reader_.live(value, chunk_.chunk);
    if (!live && chunk_.memory(value.id) == nullptr) return;
    const FogReader::Values generated = reader_.generated(value, chunk_.chunk);
    const float* now = (live ? live : generated).get();
    if (is_edges(value)) return learn_edges(value, learnt, now, generated.get());
    write(value, own->second, now, generated.get(), live);
  }

  void overwrite(const recipe::RememberedValue& value, const state::RememberedPlane& cells) {
    CellValues values;
    cells.unpack(values.data());
    CellValues generated;
    std::memcpy(generated.data(), reader_.generated(value, chunk_.chunk).get(), sizeof(generated));
    if (is_edges(value)) reader_.keep_stored_edges(chunk_.chunk, generated.data());
    write(value, cells.cells(), values.data(), generated.data());
  }

  /// Nothing if it has not changed.
  [[nodiscard]] std::optional<FogChunk> result() && {
    return changed_ ? std::optional(std::move(chunk_)) : std::nullopt;
  }

 private:
  void learn_edges(const recipe::RememberedValue& value, const CellsByChunk& learnt,
                   const float* all_now, const float* all_generated) {
    const state::RememberedPlane* old = chunk_.memory(value.id);
    const CellMask beside = cells_beside(grid_, chunk_.chunk, learnt);
    CellMask cells = state::unequal_cells(all_now, all_generated, beside);
    if (old != nullptr) cells |= beside.within(old->cells());
    CellValues now;
    CellValues generated;
    CellValues masks;
    cells.for_each([&](std::size_t i) {
      now[i] = reader_.stored_edges(all_now[i]);
      masks[i] = generated[i] = reader_.stored_edges(all_generated[i]);
    });
    if (old != nullptr) old->unpack(cells, masks.data());
    const CellMask outdated = state::unequal_cells(masks.data(), now.data(), cells);
    const auto seen = [&](Cell cell) {
      const auto found = learnt.find(chunk_of(cell));
      return found != learnt.end() && found->second[index_in_chunk(cell)];
    };
    reader_.see_edges(chunk_.chunk, outdated, now.data(), seen, masks.data());
    write(value, outdated, masks.data(), generated.data());
  }

  /// It reads the arrays only at these cells. `shareable` is as for `RememberedPlane`.
  void write(const recipe::RememberedValue& value, const CellMask& cells, const float* values,
             const float* generated, const FogReader::Values& shareable = nullptr) {
    using state::RememberedPlane;
    const CellMask changed = state::unequal_cells(values, generated, cells);
    const RememberedPlane* old = chunk_.memory(value.id);
    if (old == nullptr) {
      if (changed.any()) set(value, RememberedPlane(changed, values, shareable));
      return;
    }
    const CellMask dropped = cells.without(changed).within(old->cells());
    CellValues remembered;
    old->unpack(changed, remembered.data());
    CellMask written =
        state::unequal_cells(values, remembered.data(), changed.within(old->cells()));
    written |= changed.without(old->cells());
    if (written.any() || dropped.any()) set(value, old->with(written, values, dropped, shareable));
  }

  void set(const recipe::RememberedValue& value, state::RememberedPlane plane) {
    const bool any = plane.cells().any();
    chunk_.set_memory(
        value.id, any ? std::make_shared<const state::RememberedPlane>(std::move(plane)) : nullptr);
    changed_ = true;
  }

  const Grid& grid_;
  FogReader reader_;
  FogChunk chunk_;
  bool changed_ = false;
};

/// `fog` already has these cells as explored.
void remember(const State& truth, const CellsByChunk& learnt, PlayerFog& fog) {
  std::vector<Chunk> chunks;
  for (const auto& [chunk, cells] : learnt) add_chunks_touched(truth.spec(), chunk, cells, chunks);
  sort_unique(chunks);
  const recipe::RememberedValues& values = *truth.graph().remembered;
  std::erase_if(chunks, [&](Chunk chunk) {
    return fog.at(chunk).memories.empty() &&
           Evaluator(truth).version(values.dependency, chunk) == 0;
  });
  std::vector<std::optional<FogChunk>> written(chunks.size());
  parallel_for(truth.executor(), chunks.size(), [&](std::size_t i) {
    MemoryWriter writer(truth, fog, chunks[i]);
    for (const recipe::RememberedValue& value : values.list) writer.learn(value, learnt);
    written[i] = std::move(writer).result();
  });
  for (std::optional<FogChunk>& chunk : written) {
    if (chunk) fog.put(std::move(*chunk));
  }
}

/// `change(chunk, cells)` changes what is seen and visible in one of the `given` chunks.
template <class Change>
SharedFog changed_fog(const State& truth, const SharedFog& fog, const CellsByChunk& given,
                      Change change) {
  std::shared_ptr<PlayerFog> next;
  CellsByChunk learnt;
  for (const auto& [place, cells] : given) {
    const FogChunk& old = fog->at(place);
    FogChunk chunk = fog->copy_of(place);
    chunk.seen |= cells;
    change(chunk, cells);
    if (chunk.seen == old.seen && chunk.visible == old.visible) continue;
    const CellMask explored =
        chunk.seen.without(chunk.visible).without(old.seen.without(old.visible));
    if (explored.any()) learnt.emplace(place, explored);
    if (!next) next = std::make_shared<PlayerFog>(*fog);
    next->put(std::move(chunk));
  }
  if (!next) return fog;
  remember(truth, learnt, *next);
  return next;
}

void list_outdated(FogReader& reader, const recipe::RememberedValue& value, Chunk chunk,
                   std::vector<OutdatedMemory>& outdated) {
  if (reader.version(value, chunk) == 0 && !reader.live(value, chunk)) return;
  CellValues known;
  CellValues now;
  reader.read(value, chunk, known.data());
  reader.read_as_if_visible(value, chunk, now.data());
  if (is_edges(value)) {
    reader.keep_stored_edges(chunk, known.data());
    reader.keep_stored_edges(chunk, now.data());
  }
  const CellMask cells = state::unequal_cells(known.data(), now.data(), CellMask::all());
  if (!cells.any()) return;
  outdated.push_back(
      {chunk, {value.id, std::make_shared<const state::RememberedPlane>(cells, known.data())}});
}

}  // namespace

CellsByChunk by_chunk(const Grid& grid, std::span<const Cell> cells) {
  CellsByChunk masks;
  auto last = masks.end();
  for (const Cell given : cells) {
    const Cell cell = checked_cell(grid, given);
    if (last == masks.end() || last->first != chunk_of(cell))
      last = masks.try_emplace(chunk_of(cell)).first;
    last->second.set(index_in_chunk(cell));
  }
  return masks;
}

SharedFog with_visible_cells(const State& truth, const SharedFog& fog, CellsByChunk cells) {
  for (const Chunk chunk : fog->in_sight()) cells.try_emplace(chunk);
  return changed_fog(truth, fog, cells,
                     [](FogChunk& chunk, const CellMask& visible) { chunk.visible = visible; });
}

SharedFog with_explored_cells(const State& truth, const SharedFog& fog,
                              std::span<const Cell> cells) {
  return changed_fog(truth, fog, by_chunk(truth.spec().grid, cells),
                     [](FogChunk& /*chunk*/, const CellMask& /*explored*/) {});
}

std::vector<OutdatedMemory> outdated_memories(const State& truth, const PlayerFog& fog) {
  std::vector<Chunk> chunks;
  fog.chunks().for_each(
      [&](const FogChunk& own) { add_chunks_touched(truth.spec(), own.chunk, own.seen, chunks); });
  sort_unique(chunks);
  std::vector<std::vector<OutdatedMemory>> lists(chunks.size());
  parallel_for(truth.executor(), chunks.size(), [&](std::size_t i) {
    FogReader reader(truth, fog);
    const FogChunk& chunk = fog.at(chunks[i]);
    for (const recipe::RememberedValue& value : truth.graph().remembered->list) {
      if (chunk.seen != chunk.visible || is_edges(value))
        list_outdated(reader, value, chunks[i], lists[i]);
    }
  });
  std::vector<OutdatedMemory> all;
  for (std::vector<OutdatedMemory>& list : lists) std::ranges::move(list, std::back_inserter(all));
  return all;
}

void restore_memories(const State& truth, std::span<const OutdatedMemory> outdated,
                      PlayerFog& fog) {
  CellsByChunk explored;
  fog.chunks().for_each([&](const FogChunk& chunk) {
    if (chunk.seen != chunk.visible) explored[chunk.chunk] = chunk.seen.without(chunk.visible);
  });
  remember(truth, explored, fog);
  for (const auto& [chunk, memory] : outdated) {
    MemoryWriter writer(truth, fog, chunk);
    writer.overwrite(truth.graph().remembered->at(memory.id), *memory.plane);
    if (std::optional<FogChunk> written = std::move(writer).result()) fog.put(std::move(*written));
  }
}

}  // namespace ecotone::detail::evaluate
