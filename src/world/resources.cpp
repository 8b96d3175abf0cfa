#include "world/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <span>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/placement.hpp"
#include "evaluate/reading.hpp"
#include "grid/cell_random.hpp"
#include "grid/map_rect.hpp"
#include "state/access.hpp"
#include "state/events.hpp"
#include "world/known_view.hpp"

namespace ecotone::detail::world {
namespace {

struct Candidate {
  float key;
  std::uint32_t index;

  /// Reversed, so that the lowest key comes to the top of a heap.
  friend bool operator<(Candidate a, Candidate b) {
    return a.key != b.key ? a.key > b.key : a.index > b.index;
  }
};

/// A cell's key is a random number divided by its weight, so heavier cells tend to come first.
std::vector<Candidate> draw_candidates(const state::State& state, const ResourceInfo& resource,
                                       Region map) {
  state::Query query = state.plan->query(resource.weight);
  query.term.live = query.term.generated;
  std::vector<float> weights(map.area());
  evaluate::read_query(state, query, map, weights);
  const std::uint64_t stream =
      hash_text(resource.name, hash_of(state.generator->seed, Draw::resource));
  std::vector<Candidate> candidates;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    if (weights[i] <= 0) continue;
    const auto bits = static_cast<std::uint32_t>(cell_bits(stream, map.cell(i)) >> 32);
    candidates.push_back({static_cast<float>(bits * 0x1p-32 / weights[i]), i});
  }
  return candidates;
}

/// Adds up to `counts[kind]` of each kind to those that are there, on the generated world. Kinds go
/// in the recipe's order. The result is in `listing_order`.
std::vector<Resource> place_resources(const state::State& state, std::vector<Resource> placed,
                                      std::span<const int> counts) {
  std::ranges::sort(placed, {}, listing_order);
  if (std::ranges::all_of(counts, [](int count) { return count <= 0; })) return placed;
  const StandardFloats floats;
  const recipe::Spec& spec = state.spec();
  const Region map = spec.grid.bounds();
  const MapRect rect(spec.grid, map);
  std::vector<bool> used(map.area());
  for (const Resource& earlier : placed) used[map.index(earlier.cell)] = true;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] <= 0) continue;
    const ResourceInfo& resource = spec.resources[kind];
    std::vector<bool> closed = used;
    const auto close_around = [&](Cell cell) {
      rect.for_each_nearer(cell, resource.spacing, [&](std::size_t near) { closed[near] = true; });
    };
    for (const Resource& earlier : placed) {
      if (earlier.kind == kind) close_around(earlier.cell);
    }
    std::vector<Candidate> candidates = draw_candidates(state, resource, map);
    std::make_heap(candidates.begin(), candidates.end());
    for (int left = counts[kind]; !candidates.empty() && left > 0; candidates.pop_back()) {
      std::pop_heap(candidates.begin(), candidates.end());
      const std::uint32_t index = candidates.back().index;
      if (closed[index]) continue;
      placed.push_back({map.cell(index), kind});
      used[index] = true;
      close_around(map.cell(index));
      --left;
    }
  }
  std::ranges::sort(placed, {}, listing_order);
  return placed;
}

std::vector<int> counts_of(const recipe::Spec& spec) {
  std::vector<int> counts;
  counts.reserve(spec.resources.size());
  for (const ResourceInfo& resource : spec.resources) counts.push_back(resource.count);
  return counts;
}

std::vector<Resource> resources_of(const state::State& state) {
  if (state.resources) return state.resources->list;
  return place_resources(state, {}, counts_of(state.spec()));
}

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
  std::vector<int> counts = counts_of(spec);
  // Later kinds never displace earlier ones, so those after the last with a source do not matter.
  while (!counts.empty() && !spec.resources[counts.size() - 1].source) counts.pop_back();
  return sources_on(place_resources(state, {}, counts), spec);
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

  // Only a higher count adds resources. More suitable cells alone do not.
  std::vector<int> more(after.resources.size());
  for (std::size_t kind = 0; kind < more.size(); ++kind) {
    int asked_before = 0;
    for (std::size_t old = 0; old < kinds_.size(); ++old)
      asked_before += kinds_[old] == kind ? before_.resources[old].count : 0;
    more[kind] = after.resources[kind].count - std::max(asked_before, present[kind]);
  }
  std::vector<Resource> all = place_resources(to, std::move(staying), more);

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
