#include "world/resources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "ecotone/placement.hpp"
#include "grid/tract.hpp"
#include "world/access.hpp"
#include "world/cell_random.hpp"
#include "world/reading.hpp"

namespace ecotone {

using namespace detail;

namespace {

struct Ticket {
  float turn;
  std::uint32_t index;

  /// The first turn comes to the top of a heap.
  friend bool operator<(Ticket a, Ticket b) {
    return a.turn != b.turn ? a.turn > b.turn : a.index > b.index;
  }
};

/// Each cell's turn is a random number over its weight, so it comes early in proportion to that.
std::vector<Ticket> draw_tickets(const State& state, const ResourceInfo& resource, Region map) {
  Plan::Query query = state.plan->query(resource.weight);
  query.term.live = query.term.generated;
  std::vector<float> weights(map.area());
  read_term(state, query.plan(*state.plan), query.term, map, weights);
  const std::uint64_t stream =
      hash_text(resource.name, hash_of(state.engine->seed, Draw::resource));
  std::vector<Ticket> tickets;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    if (weights[i] <= 0) continue;
    const auto bits = static_cast<std::uint32_t>(cell_bits(stream, map.cell(i)) >> 32);
    tickets.push_back({static_cast<float>(bits * 0x1p-32 / weights[i]), i});
  }
  return tickets;
}

/// Of the first `kinds` kinds: later ones never displace them.
std::vector<Resource> place(const State& state, std::size_t kinds) {
  if (kinds == 0) return {};
  const StandardFloats floats;
  const Spec& spec = state.engine->spec;
  const Region map = spec.grid.bounds();
  const Tract tract(spec.grid, map);
  std::vector<Resource> placed;
  std::vector<bool> used(map.area());
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    const ResourceInfo& resource = spec.resources[kind];
    std::vector<Ticket> tickets = draw_tickets(state, resource, map);
    std::make_heap(tickets.begin(), tickets.end());
    std::vector<bool> closed = used;
    std::vector<std::uint32_t> chosen;
    for (; !tickets.empty() && std::ssize(chosen) < resource.count; tickets.pop_back()) {
      std::pop_heap(tickets.begin(), tickets.end());
      const std::uint32_t index = tickets.back().index;
      if (closed[index]) continue;
      chosen.push_back(index);
      used[index] = true;
      tract.for_each_nearer(map.cell(index), resource.spacing,
                            [&](std::size_t near) { closed[near] = true; });
    }
    std::ranges::sort(chosen);
    for (const std::uint32_t index : chosen) placed.push_back({map.cell(index), kind});
  }
  return placed;
}

}  // namespace

std::vector<Resource> resources(const WorldView& world) {
  const auto state = Access::state(world);
  return place(*state, state->engine->spec.resources.size());
}

std::vector<AddSource> detail::resource_sources(const WorldView& world) {
  const auto state = Access::state(world);
  const Spec& spec = state->engine->spec;
  std::size_t kinds = spec.resources.size();
  while (kinds > 0 && !spec.resources[kinds - 1].source) --kinds;
  std::vector<AddSource> sources;
  for (const auto& [cell, kind] : place(*state, kinds)) {
    const ResourceInfo& resource = spec.resources[kind];
    if (!resource.source) continue;
    sources.push_back({.kind = spec.sources[*resource.source].name,
                       .route = {cell},
                       .options = {.id = fmt::format("{}@{},{}", resource.name, cell.x, cell.y)}});
  }
  return sources;
}

}  // namespace ecotone
