#include "world/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <span>

#include "base/fail.hpp"
#include "ecotone/placement.hpp"
#include "state/access.hpp"
#include "state/events.hpp"
#include "state/fog.hpp"
#include "world/known_view.hpp"

namespace ecotone::detail::world {
namespace {

/// The sources that the recipe puts on these resources.
std::vector<AddSource> sources_on(std::span<const Resource> resources, const recipe::Spec& spec) {
  std::vector<AddSource> sources;
  for (const auto& [cell, kind] : resources) {
    const ResourceInfo& resource = spec.resources[kind];
    if (!resource.source) continue;
    sources.push_back({.kind = spec.sources[*resource.source].name,
                       .route = {cell},
                       .options = {.id = fmt::format("{}@{},{}", resource.name, cell.x, cell.y)}});
  }
  return sources;
}

bool are_all_sources(const state::State& state, std::span<const AddSource> sources) {
  return state.sources.size() == sources.size() &&
         std::ranges::all_of(sources, [&](const AddSource& added) {
           const state::Source* source = state.source(added.options.id);
           return source != nullptr && source->added == added;
         });
}

bool queue_starts_with(std::span<const TimedEvent> queued, std::span<const AddSource> sources) {
  return queued.size() >= sources.size() &&
         std::equal(sources.begin(), sources.end(), queued.begin(),
                    [](const AddSource& added, const TimedEvent& timed) {
                      return timed == TimedEvent{0, added};
                    });
}

bool any_event_names(std::span<const TimedEvent> queued, std::span<const AddSource> sources) {
  std::set<std::string_view> ids;
  for (const AddSource& added : sources) ids.insert(added.options.id);
  return std::ranges::any_of(queued, [&](const TimedEvent& timed) {
    const std::string* id = state::id_of(timed.event);
    return id != nullptr && ids.contains(*id);
  });
}

/// The number of queued events that add the resources' sources, or nothing once play has begun.
/// Edits and pins at tick 0 (the starting map) and fog (which differs between peers) are not play.
std::optional<std::size_t> own_events_before_play(const state::State& state,
                                                  const state::EventQueue& queue) {
  bool pushed = false;
  state.chunks.for_each([&](const state::ChunkState& chunk) { pushed |= !chunk.pushes.empty(); });
  if (state.tick > 0 || state.resources || pushed) return std::nullopt;
  const std::vector<AddSource> own = starting_sources(state);
  const std::vector<TimedEvent> queued = queue.all();
  const bool waiting = state.sources.size() == 0 && queue_starts_with(queued, own);
  if (!waiting && !are_all_sources(state, own)) return std::nullopt;
  const std::size_t count = waiting ? own.size() : 0;
  if (any_event_names(std::span(queued).subspan(count), own)) return std::nullopt;
  return count;
}

}  // namespace

std::vector<AddSource> starting_sources(const state::State& state) {
  const recipe::Spec& spec = state.spec();
  std::size_t kinds = spec.resources.size();
  while (kinds > 0 && !spec.resources[kinds - 1].source) --kinds;
  return sources_on(resources_of(state, kinds), spec);
}

ResourceMigration::ResourceMigration(const state::State& from, const state::EventQueue& queue,
                                     const recipe::Spec& after, const recipe::Renaming& renamed,
                                     state::Losses& losses)
    : before_(from.spec()),
      kinds_(state::renumber(names_of(before_.resources), names_of(after.resources),
                             recipe::Names::resource, renamed)) {
  if (const std::optional<std::size_t> own_events = own_events_before_play(from, queue)) {
    begun_ = false;
    replaced_events_ = *own_events;
    return;
  }
  existing_ = resources_of(from);
  for (const Resource& resource : existing_) {
    if (!kinds_[resource.kind])
      losses.add({LossKind::resources, "resources of the kind"},
                 before_.resources[resource.kind].name);
  }
}

std::vector<AddSource> ResourceMigration::place(state::State& to) const {
  if (!begun_) return starting_sources(to);
  const recipe::Spec& after = to.spec();
  std::vector<Resource> staying;
  // These get no new source, even if the game has removed the one that they had.
  std::vector<Resource> with_source;
  std::vector<int> present(after.resources.size());
  for (const auto& [cell, old_kind] : existing_) {
    const std::optional<std::size_t> kind = kinds_[old_kind];
    if (!kind) continue;
    staying.push_back({cell, *kind});
    ++present[*kind];
    if (before_.resources[old_kind].source) with_source.push_back({cell, *kind});
  }

  // Only a higher count or share adds resources. More suitable cells alone do not.
  std::vector<std::optional<int>> had(present.begin(), present.end());
  for (std::size_t kind = 0; kind < had.size(); ++kind) {
    int asked_before = 0;
    std::optional<double> share_before;
    for (std::size_t old = 0; old < kinds_.size(); ++old) {
      if (kinds_[old] != kind) continue;
      share_before = before_.resources[old].share;
      asked_before += share_before ? 0 : before_.resources[old].count;
    }
    had[kind] = std::max(asked_before, present[kind]);
    if (after.resources[kind].share && after.resources[kind].share <= share_before)
      had[kind].reset();
  }
  std::vector<Resource> all = place_resources(to, std::move(staying), had);

  std::ranges::sort(with_source, {}, listing_order);
  std::vector<Resource> without_source;
  std::ranges::set_difference(all, with_source, std::back_inserter(without_source), {},
                              listing_order, listing_order);
  if (all != resources_of(to))
    to.resources = std::make_shared<state::KeptResources>(std::move(all));
  std::vector<AddSource> sources = sources_on(without_source, after);
  std::erase_if(sources,
                [&](const AddSource& added) { return to.source(added.options.id) != nullptr; });
  return sources;
}

}  // namespace ecotone::detail::world

std::vector<ecotone::Resource> ecotone::resources(const WorldView& world) {
  const auto now = detail::Access::state(world);
  std::vector<Resource> all = detail::world::resources_of(detail::world::truth_of(*now));
  std::erase_if(all, [&](const Resource& resource) {
    return now->known && now->known->fog->visibility(resource.cell) == Visibility::unseen;
  });
  return all;
}
