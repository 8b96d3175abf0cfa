#include "world/resources.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "ecotone/placement.hpp"
#include "evaluate/reading.hpp"
#include "grid/cell_random.hpp"
#include "grid/map_rect.hpp"
#include "state/access.hpp"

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
  state::Plan::Query query = state.plan->query(resource.weight);
  query.term.live = query.term.generated;
  std::vector<float> weights(map.area());
  evaluate::read_term(state, query.plan(*state.plan), query.term, map, weights);
  const std::uint64_t stream =
      hash_text(resource.name, hash_of(state.engine->seed, Draw::resource));
  std::vector<Candidate> candidates;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    if (weights[i] <= 0) continue;
    const auto bits = static_cast<std::uint32_t>(cell_bits(stream, map.cell(i)) >> 32);
    candidates.push_back({static_cast<float>(bits * 0x1p-32 / weights[i]), i});
  }
  return candidates;
}

/// Adds up to `counts[kind]` of each kind to those that are there. Kinds go in the recipe's order.
std::vector<Resource> place(const state::State& state, std::vector<Resource> placed,
                            std::span<const int> counts) {
  if (std::ranges::all_of(counts, [](int count) { return count <= 0; })) return placed;
  const StandardFloats floats;
  const recipe::Spec& spec = state.engine->spec;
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
  return placed;
}

std::vector<int> counts_of(const recipe::Spec& spec) {
  std::vector<int> counts;
  counts.reserve(spec.resources.size());
  for (const ResourceInfo& resource : spec.resources) counts.push_back(resource.count);
  return counts;
}

}  // namespace

std::vector<Resource> place_resources(const state::State& state, std::vector<Resource> existing,
                                      std::span<const int> counts) {
  std::vector<Resource> placed = place(state, std::move(existing), counts);
  std::ranges::sort(placed, {}, listing_order);
  return placed;
}

std::vector<Resource> resources_of(const state::State& state) {
  if (state.resources) return state.resources->list;
  return place_resources(state, {}, counts_of(state.engine->spec));
}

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

std::vector<AddSource> starting_sources(const state::State& state) {
  const recipe::Spec& spec = state.engine->spec;
  std::vector<int> counts = counts_of(spec);
  // Later kinds never displace earlier ones, so those after the last with a source do not matter.
  while (!counts.empty() && !spec.resources[counts.size() - 1].source) counts.pop_back();
  return sources_on(place_resources(state, {}, counts), spec);
}

}  // namespace ecotone::detail::world

std::vector<ecotone::Resource> ecotone::resources(const WorldView& world) {
  return detail::world::resources_of(*detail::Access::state(world));
}
