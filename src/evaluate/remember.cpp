#include "evaluate/remember.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "base/parallel.hpp"
#include "evaluate/fog_reader.hpp"
#include "grid/checks.hpp"

namespace ecotone::detail::evaluate {
namespace {

using state::CellMask;
using state::CellValues;
using state::FogChunk;
using state::PlayerFog;
using CellsByChunk = std::map<Chunk, CellMask>;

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

/// Changes the memory of one chunk.
class MemoryWriter {
 public:
  MemoryWriter(const State& truth, const PlayerFog& fog, Chunk chunk)
      : reader_(truth, fog), chunk_(fog.copy_of(chunk)) {}

  /// `learnt` holds the cells to copy from the true world, in this chunk and in others.
  void learn(const recipe::RememberedValue& value, const CellsByChunk& learnt) {
    const auto own = learnt.find(chunk_.chunk);
    if (own == learnt.end() && !is_edges(value)) return;
    const FogReader::Values live = reader_.live(value, chunk_.chunk);
    if (!live && chunk_.memory(value.id) == nullptr) return;
    if (!is_edges(value)) {
      const FogReader::Values now = live ? live : reader_.generated(value, chunk_.chunk);
      if (already_remembers(value, own->second, now.get())) return;
      recall(value);
      return write(value, own->second, now.get(), live);
    }

    recall(value);
    CellValues masks = remembered_;
    const auto seen = [&](Cell cell) {
      const auto found = learnt.find(chunk_of(cell));
      return found != learnt.end() && found->second[index_in_chunk(cell)];
    };
    reader_.see_edges(value, chunk_.chunk, seen, masks.data());
    reader_.keep_stored_edges(chunk_.chunk, masks.data());
    const CellMask cells = state::unequal_cells(masks.data(), remembered_.data(), CellMask::all());
    if (cells.any()) write(value, cells, masks.data());
  }

  void overwrite(const recipe::RememberedValue& value, const state::RememberedPlane& cells) {
    CellValues values;
    cells.unpack(values.data());
    recall(value);
    write(value, cells.cells(), values.data());
  }

  /// Nothing if it has not changed.
  [[nodiscard]] std::optional<FogChunk> result() && {
    return changed_ ? std::optional(std::move(chunk_)) : std::nullopt;
  }

 private:
  /// The usual case when a scout passes again, so it looks only at the rows of these cells.
  bool already_remembers(const recipe::RememberedValue& value, const CellMask& cells,
                         const float* values) {
    state::copy_cells(reader_.generated(value, chunk_.chunk).get(), cells, remembered_.data());
    if (const state::RememberedPlane* old = chunk_.memory(value.id))
      old->unpack_rows(cells, remembered_.data());
    return !state::unequal_cells(remembered_.data(), values, cells).any();
  }

  void recall(const recipe::RememberedValue& value) {
    generated_ = reader_.generated(value, chunk_.chunk);
    std::memcpy(remembered_.data(), generated_.get(), sizeof(remembered_));
    if (is_edges(value)) {
      reader_.keep_stored_edges(chunk_.chunk, remembered_.data());
      const auto stored = std::make_shared<const CellValues>(remembered_);
      generated_ = {stored, stored->data()};
    }
    if (const state::RememberedPlane* old = chunk_.memory(value.id))
      old->unpack(remembered_.data());
  }

  /// Call it after `recall`. `shareable` is as for `RememberedPlane`.
  void write(const recipe::RememberedValue& value, const CellMask& cells, const float* values,
             const FogReader::Values& shareable = nullptr) {
    state::copy_cells(values, cells, remembered_.data());
    CellMask kept = state::unequal_cells(values, generated_.get(), cells);
    if (const state::RememberedPlane* old = chunk_.memory(value.id))
      kept |= old->cells().without(cells);
    // A visible cell is written again when it leaves sight.
    kept = kept.without(chunk_.visible);
    chunk_.set_memory(value.id, kept.any() ? std::make_shared<const state::RememberedPlane>(
                                                 kept, remembered_.data(), shareable)
                                           : nullptr);
    changed_ = true;
  }

  FogReader reader_;
  FogChunk chunk_;
  bool changed_ = false;
  /// Of the value being written.
  FogReader::Values generated_;
  CellValues remembered_{};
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

SharedFog with_visible_cells(const State& truth, const SharedFog& fog,
                             std::span<const Cell> cells) {
  CellsByChunk given = by_chunk(truth.spec().grid, cells);
  for (const Chunk chunk : fog->in_sight()) given.try_emplace(chunk);
  return changed_fog(truth, fog, given,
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
