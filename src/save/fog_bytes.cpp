#include "save/fog_bytes.hpp"

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "evaluate/remember.hpp"
#include "save/planes.hpp"

namespace ecotone::detail::save {
namespace {

using world::SavedFog;

constexpr std::string_view visibility_tag = "FOGS";
constexpr std::string_view memory_tag = "FOGM";
constexpr std::string_view edited_tag = "FOGE";

void write_visibilities(ByteWriter& out, const std::pair<int, const state::FogChunk*>& entry) {
  const auto& [player, chunk] = entry;
  if (!chunk->seen.any()) return;
  out.integer(player);
  write_place(out, chunk->chunk);
  write_plane(out, chunk->visibilities());
}

SavedFog::Visibilities read_visibilities(ByteReader& in) {
  SavedFog::Visibilities seen{.player = in.integer32(), .chunk = read_place(in)};
  read_plane(in, seen.cells);
  if (!seen.cells) in.refuse("a chunk holds nothing");
  return seen;
}

void write_memory(ByteWriter& out, const SavedFog::Memory& memory) {
  out.integer(memory.player);
  write_place(out, memory.chunk);
  out.natural(static_cast<std::uint64_t>(memory.kind));
  out.text(memory.name);
  state::CellValues values;
  memory.plane->unpack(values.data());
  std::vector<std::uint8_t> held(chunk_cells);
  std::vector<std::uint32_t> bits;
  memory.plane->cells().for_each([&](std::size_t i) {
    held[i] = 1;
    bits.push_back(state::bits_at(values.data(), i));
  });
  write_cells<std::uint8_t>(out, held);
  write_cells<std::uint32_t>(out, bits);
}

SavedFog::Memory read_memory(ByteReader& in) {
  constexpr auto last_kind = static_cast<std::uint64_t>(recipe::MemoryKind::call);
  SavedFog::Memory memory{.player = in.integer32(),
                          .chunk = read_place(in),
                          .kind = static_cast<recipe::MemoryKind>(in.natural(last_kind)),
                          .name = in.text()};
  std::vector<std::uint8_t> held(chunk_cells);
  read_cells<std::uint8_t>(in, held);
  state::CellMask cells;
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    if (held[i] > 1) in.refuse("a cell holds a number out of its range");
    if (held[i] == 1) cells.set(i);
  }
  if (!cells.any()) in.refuse("a chunk holds nothing");
  std::vector<std::uint32_t> bits(cells.count());
  read_cells<std::uint32_t>(in, bits);
  state::CellValues values;
  std::size_t next = 0;
  cells.for_each([&](std::size_t i) { state::set_bits_at(values.data(), i, bits[next++]); });
  memory.plane = std::make_shared<const state::RememberedPlane>(cells, values.data());
  return memory;
}

}  // namespace

void add_fog_sections(ArchiveWriter& archive, const state::State& state, const state::Fog& fog) {
  const recipe::CompiledRecipe& compiled = state.generator->compiled;
  std::map<recipe::MemoryKind, std::vector<std::string>> names;
  std::vector<std::pair<int, const state::FogChunk*>> chunks;
  std::vector<SavedFog::Memory> memories;
  for (const auto& [player, own] : fog.players()) {
    for (const Chunk place : own->places()) chunks.emplace_back(player, &own->at(place));
    for (const auto& [chunk, memory] : evaluate::outdated_memories(state, *own)) {
      const auto [kind, index] = memory.id;
      if (!names.contains(kind)) names[kind] = memory_names(compiled, kind);
      memories.push_back({player, chunk, kind, names[kind][index], memory.plane});
    }
  }
  add_list(archive, visibility_tag, chunks, write_visibilities);
  if (memories.empty()) return;
  add_list(archive, memory_tag, memories, write_memory);
  add_list(archive, edited_tag, state.plan->edited(),
           [&](ByteWriter& out, std::size_t editable) { out.text(compiled.editable[editable]); });
}

bool read_fog_section(std::string_view tag, ByteReader& in, SavedFog& fog) {
  if (tag == visibility_tag) {
    while (in.left() > 0) fog.visibilities.push_back(read_visibilities(in));
  } else if (tag == memory_tag) {
    while (in.left() > 0) fog.memories.push_back(read_memory(in));
  } else if (tag == edited_tag) {
    while (in.left() > 0) fog.edited.insert(in.text());
  } else {
    return false;
  }
  return true;
}

}  // namespace ecotone::detail::save
