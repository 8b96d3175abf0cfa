#include "world/restore_fog.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "evaluate/generate.hpp"
#include "evaluate/remember.hpp"
#include "influence/fixed_point.hpp"
#include "state/channels.hpp"

namespace ecotone::detail::world {
namespace {

using recipe::MemoryKind;
using state::require;

std::size_t saved_index(const std::vector<std::string>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  require(found != names.end(), "its fog remembers something that its recipe does not have");
  return static_cast<std::size_t>(found - names.begin());
}

bool can_be_remembered(const recipe::Spec& spec, recipe::MemoryId id, std::uint32_t bits) {
  const auto value = std::bit_cast<float>(bits);
  const bool canonical =
      std::isfinite(value) && std::bit_cast<std::uint32_t>(formula::canonical(value)) == bits;
  const auto whole = [&](int first, auto end) {
    return canonical && value == std::floor(value) && value >= static_cast<float>(first) &&
           value < static_cast<float>(end);
  };
  switch (id.kind) {
    case MemoryKind::push:
      return std::abs(std::int64_t{std::bit_cast<std::int32_t>(bits)}) <= influence::largest_push;
    case MemoryKind::removed_low:
    case MemoryKind::removed_high: return true;
    case MemoryKind::owner: return whole(nobody, spec.layers[id.index].owners);
    case MemoryKind::claim: return whole(0, spec.layers[id.index].owners + state::claim_offset);
    case MemoryKind::choice: return whole(0, members_of(spec, id.index).size());
    case MemoryKind::edges: return whole(0, 1 << spec.grid.directions() / 2);
    case MemoryKind::edit_cover: return canonical && value >= 0 && value <= 1;
    default: return canonical;
  }
}

void check_memory(const recipe::Spec& spec, const state::PlayerFog& fog,
                  const evaluate::OutdatedMemory& outdated) {
  const recipe::MemoryId id = outdated.memory.id;
  const state::RememberedPlane& plane = *outdated.memory.plane;
  const Region on_map = state::ChunkCheck::of(spec, outdated.chunk).on_map;
  const state::FogChunk& chunk = fog.at(outdated.chunk);
  // An edge may be held by an unseen cell beside an explored one.
  require(id.kind == MemoryKind::edges || !plane.cells().without(chunk.seen).any(),
          "its fog remembers a cell that was never seen");
  state::CellValues values;
  plane.unpack(values.data());
  plane.cells().for_each([&](std::size_t i) {
    require(on_map.contains(outdated.chunk.cell(i)) &&
                can_be_remembered(spec, id, state::bits_at(values.data(), i)),
            "its fog remembers a number out of its range");
  });
}

}  // namespace

state::Fog restored_fog(const SavedFog& saved, state::State& state) {
  const recipe::CompiledRecipe& compiled = state.generator->compiled;
  std::set<std::size_t> edited = state.plan->edited();
  for (const std::string& name : saved.edited) edited.insert(saved_index(compiled.editable, name));
  if (edited != state.plan->edited()) evaluate::plan_for_edits(state, edited);

  std::map<int, state::PlayerFog> players;
  for (const auto& [player, place, cells] : saved.visibilities) {
    constexpr auto most = static_cast<std::uint8_t>(Visibility::visible);
    state::FogChunk chunk{place};
    chunk.set_visibilities(state::ChunkCheck::of(compiled.spec, place).within(cells, 0, most));
    players[player].put(std::move(chunk));
  }

  std::map<MemoryKind, std::vector<std::string>> names;
  std::map<int, std::vector<evaluate::OutdatedMemory>> outdated;
  for (const SavedFog::Memory& memory : saved.memories) {
    if (!names.contains(memory.kind)) names[memory.kind] = memory_names(compiled, memory.kind);
    const recipe::MemoryId id{memory.kind, saved_index(names[memory.kind], memory.name)};
    require(state.graph().remembered->find(id) != nullptr,
            "its fog remembers something that cannot change");
    require(players.contains(memory.player), "its fog remembers a cell that was never seen");
    outdated[memory.player].push_back({memory.chunk, {id, memory.plane}});
    check_memory(compiled.spec, players[memory.player], outdated[memory.player].back());
  }

  state::Fog fog;
  for (auto& [player, own] : players) {
    static_cast<void>(fog.of(player));  // Checks the number before any work is done for it.
    evaluate::restore_memories(state, outdated[player], own);
    fog.set(player, std::make_shared<const state::PlayerFog>(std::move(own)));
  }
  return fog;
}

}  // namespace ecotone::detail::world
