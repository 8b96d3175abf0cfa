#include "state/migration.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "state/channels.hpp"

namespace ecotone::detail::state {
namespace {

template <class Entry>
void carry_channel(const Channel<Entry>& channel, ChunkMigration& migration, const ChunkState& old,
                   ChunkState& chunk) {
  if (channel.carry == nullptr) return;
  for (const Entry& entry : channel.entries(old)) {
    if constexpr (!Indexed<Entry>) {
      channel.carry(migration, entry, 0, chunk);
    } else if (const auto index = migration.renumbering(*channel.list)[entry.index]) {
      channel.carry(migration, entry, *index, chunk);
    } else {
      CellSet& lost = migration.lost(*channel.loss, *channel.list, entry.index);
      for (const auto plane : Entry::planes) lost |= differing_cells(entry.*plane);
    }
  }
}

}  // namespace

void Losses::add(const LossType& type, const std::string& name, std::uint64_t count) {
  if (count > 0) counts_.try_emplace({type.kind, name}, type, 0).first->second.second += count;
}

void Losses::forget(LossKind kind) {
  std::erase_if(counts_, [&](const auto& entry) { return entry.first.first == kind; });
}

std::vector<Loss> Losses::list() const {
  std::vector<Loss> losses;
  losses.reserve(counts_.size());
  for (const auto& [key, total] : counts_) {
    const std::string& name = key.second;
    const auto& [type, count] = total;
    losses.push_back({type.kind, name, count,
                      type.unit.empty() ? fmt::format("{} {}", type.what, name)
                                        : fmt::format("{} '{}' ({} {}{})", type.what, name, count,
                                                      type.unit, count == 1 ? "" : "s")});
  }
  return losses;
}

Renumbering renumber(const std::vector<std::string>& before, const std::vector<std::string>& after,
                     recipe::Names names, const recipe::Renaming& renamed) {
  Renumbering indices;
  for (const std::string& name : before) {
    const auto found = std::ranges::find(after, renamed(names, name));
    indices.push_back(found == after.end() ? std::nullopt
                                           : std::optional<std::size_t>(found - after.begin()));
  }
  return indices;
}

VariableValues carry_variables(const State& from, const recipe::CompiledRecipe& after,
                               const recipe::Renaming& renamed, Losses& losses) {
  const std::vector<std::string> names = names_of(from.spec().variables);
  const Renumbering indices =
      renumber(names, names_of(after.spec.variables), recipe::Names::value, renamed);
  VariableValues carried;
  for (const auto& [old, value] : from.variables) {
    if (from.generator->compiled.variables.driven(old)) continue;
    const std::optional<std::size_t> index = indices[old];
    if (!index || after.variables.driven(*index) || !carried.emplace(*index, value).second)
      losses.add({LossKind::variables, "the value of the variable", ""}, names[old]);
  }
  return carried;
}

void ChunkMigration::run(Losses& losses) {
  const Renumbering& layers = renumbering(layer_list);
  for (std::size_t old = 0; old < layers.size(); ++old) {
    if (!layers[old]) continue;
    std::uint8_t& shift = to.push_shifts[*layers[old]];
    shift = static_cast<std::uint8_t>(
        std::min<int>(std::max(shift, from.push_shifts[old]),
                      recipe::most_push_shift(after.spec.layers[*layers[old]])));
  }
  from.chunks.for_each([&](const ChunkState& old) {
    ChunkState chunk{.chunk = old.chunk, .cause = old.cause};
    for_each_channel([&](const auto& channel) { carry_channel(channel, *this, old, chunk); });
    to.put(std::move(chunk));
    for (const auto& [what, cells] : std::exchange(lost_in_chunk, {}))
      losses.add(*what.first, *what.second, cells.count());
  });
}

const Renumbering& ChunkMigration::renumbering(const RecipeList& list) {
  const auto [entry, is_new] = lists.try_emplace(&list);
  auto& [names, indices] = entry->second;
  if (is_new) {
    names = list.of(from.generator->compiled);
    indices = renumber(names, list.of(after), list.names, renamed);
  }
  return indices;
}

CellSet& ChunkMigration::lost(const LossType& type, const RecipeList& list, std::size_t old_index) {
  return lost_in_chunk[{&type, &lists.at(&list).first[old_index]}];
}

}  // namespace ecotone::detail::state
