#include "evaluate/known_difference.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/parallel.hpp"
#include "evaluate/fog_reader.hpp"

namespace ecotone::detail::evaluate {
namespace {

using state::CellMask;
using state::Knowledge;

/// Those in which the fog or the memory differs, or in which the player sees the true world change.
std::vector<Chunk> chunks_to_compare(const Knowledge& before, const Knowledge& after) {
  std::vector<Chunk> chunks;
  const auto add = [&](const state::FogChunk& fog) {
    CellMask cells = fog.visible;
    for (const state::Memory& memory : fog.memories) {
      if (memory.id.kind == recipe::MemoryKind::edges) cells |= memory.plane->cells();
    }
    add_chunks_touched(after.truth->spec(), fog.chunk, cells, chunks);
  };
  if (before.truth != after.truth) {
    for (const Chunk chunk : after.fog->in_sight()) add(after.fog->at(chunk));
  }
  SharedMap<state::FogChunk>::compare(
      before.fog->chunks(), after.fog->chunks(),
      [&](std::uint64_t /*key*/, const state::FogChunk* a, const state::FogChunk* b) {
        if (a != nullptr) add(*a);
        if (b != nullptr) add(*b);
      });
  sort_unique(chunks);
  return chunks;
}

/// Compares two known views in one chunk.
class KnownComparison {
 public:
  KnownComparison(const Knowledge& before, const Knowledge& after, Chunk chunk)
      : before_(before),
        after_(after),
        chunk_(chunk),
        was_(*before.truth, *before.fog),
        now_(*after.truth, *after.fog) {}

  /// The entry for the remembered values, then that for the other shares.
  std::vector<state::ChangedChunk> run() && {
    const std::int32_t reach = after_.truth->spec().edges.empty() ? 0 : 1;
    if (was_.version(chunk_, reach) == now_.version(chunk_, reach)) return {};
    // The plans may differ in the values that are edited.
    const recipe::RememberedValues& old_values = *before_.truth->graph().remembered;
    const recipe::RememberedValues& values = *after_.truth->graph().remembered;
    for (const recipe::RememberedValue& value : values.list)
      compare(old_values.find(value.id), &value);
    for (const recipe::RememberedValue& old : old_values.list) {
      if (values.find(old.id) == nullptr) compare(&old, nullptr);
    }
    std::vector<state::ChangedChunk> changed;
    if (parts_.any()) changed.push_back({chunk_, parts_, cells_.bounds(chunk_)});
    if (owners_differ_ || visible_pushes_differ())
      changed.push_back({chunk_, recipe::StateParts().set(recipe::other_shares_part)});
    return changed;
  }

 private:
  /// A value that one of the plans lacks is null for it, and is as generated there.
  void compare(const recipe::RememberedValue* old, const recipe::RememberedValue* value) {
    if ((old != nullptr ? was_.version(*old, chunk_) : 0) ==
        (value != nullptr ? now_.version(*value, chunk_) : 0))
      return;
    const recipe::RememberedValue& either = value != nullptr ? *value : *old;
    const auto read = [&](FogReader& reader, const recipe::RememberedValue* own, float* out) {
      if (own != nullptr) return reader.read(*own, chunk_, out);
      FogReader& other = &reader == &was_ ? now_ : was_;
      std::memcpy(out, other.generated(either, chunk_).get(), Plane<float>::bytes);
    };
    state::CellValues from;
    state::CellValues to;
    read(was_, old, from.data());
    read(now_, value, to.data());
    const CellMask unequal = state::unequal_cells(from.data(), to.data(), CellMask::all());
    if (!unequal.any()) return;
    cells_ |= unequal;
    parts_.set(either.part);
    owners_differ_ = owners_differ_ || either.id.kind == recipe::MemoryKind::owner ||
                     either.id.kind == recipe::MemoryKind::claim;
  }

  [[nodiscard]] bool visible_pushes_differ() const {
    const CellMask& old_visible = before_.fog->at(chunk_).visible;
    const CellMask& visible = after_.fog->at(chunk_).visible;
    const state::ChunkState& was = before_.truth->at(chunk_);
    const state::ChunkState& now = after_.truth->at(chunk_);
    const auto differs = [&](const state::Push& push) {
      if (push.owner == nobody) return false;
      const std::int32_t* from = data_or_zeros(was.push(push.index, push.owner));
      const std::int32_t* to = data_or_zeros(now.push(push.index, push.owner));
      bool found = false;
      visible.for_each([&](std::size_t i) { found |= (old_visible[i] ? from[i] : 0) != to[i]; });
      old_visible.without(visible).for_each([&](std::size_t i) { found |= from[i] != 0; });
      return found;
    };
    return std::ranges::any_of(was.pushes, differs) || std::ranges::any_of(now.pushes, differs);
  }

  const Knowledge& before_;
  const Knowledge& after_;
  Chunk chunk_;
  FogReader was_;
  FogReader now_;
  recipe::StateParts parts_;
  CellMask cells_;
  bool owners_differ_ = false;
};

}  // namespace

bool have_one_viewer(const State& before, const State& after) {
  if (!before.known || !after.known) return before.known == after.known;
  return before.known->player == after.known->player;
}

state::Difference difference_between(const State& before, const State& after) {
  if (!after.known) return {before, after};
  const std::vector<Chunk> chunks = chunks_to_compare(*before.known, *after.known);
  std::vector<std::vector<state::ChangedChunk>> found(chunks.size());
  parallel_for(after.executor(), chunks.size(), [&](std::size_t i) {
    found[i] = KnownComparison(*before.known, *after.known, chunks[i]).run();
  });
  state::Difference difference(after.spec().grid);
  for (const std::vector<state::ChangedChunk>& list : found) {
    for (const state::ChangedChunk& changed : list) difference.add(changed);
  }
  return difference;
}

}  // namespace ecotone::detail::evaluate
