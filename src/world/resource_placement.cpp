#include "world/resource_placement.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"
#include "grid/cell_random.hpp"
#include "grid/map_rect.hpp"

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

std::vector<float> generated_values(const state::State& state, std::string_view formula) {
  const Region map = state.spec().grid.bounds();
  state::Query query = state.plan->query(formula);
  query.term.live = query.term.generated;
  std::vector<float> values(map.area());
  evaluate::read_query(state, query, map, values);
  return values;
}

/// A cell's key is a random number divided by its weight, so heavier cells tend to come first. On a
/// symmetric map, the first of a cell's images stands for them all.
std::vector<Candidate> draw_candidates(const state::State& state, const ResourceInfo& resource) {
  const Region map = state.spec().grid.bounds();
  const MapSymmetry& symmetry = state.spec().symmetry;
  const std::vector<float> weights = generated_values(state, resource.weight);
  const std::uint64_t stream =
      hash_text(resource.name, hash_of(state.generator->seed, Draw::resource));
  std::vector<Candidate> candidates;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    if (weights[i] <= 0) continue;
    const Cell cell = map.cell(i);
    if (symmetry.any() && (!symmetry.in_play(cell) || symmetry.part_to_first(cell) != 0)) continue;
    const auto bits = static_cast<std::uint32_t>(cell_bits(stream, cell) >> 32);
    candidates.push_back({static_cast<float>(bits * 0x1p-32 / weights[i]), i});
  }
  return candidates;
}

class ResourcePlacer {
 public:
  ResourcePlacer(const state::State& state, std::vector<Resource> placed)
      : state_(state),
        spec_(state.spec()),
        map_(spec_.grid.bounds()),
        placed_(std::move(placed)),
        used_(map_.area()) {
    for (const Resource& earlier : placed_) used_[map_.index(earlier.cell)] = true;
  }

  void place(std::size_t kind, int had) {
    const ResourceInfo& resource = spec_.resources[kind];
    if (!resource.share && resource.count <= had) return;
    std::vector<bool> closed = used_;
    const MapRect rect(spec_.grid, map_);
    const auto close_around = [&](Cell cell) {
      rect.for_each_nearer(cell, resource.spacing, [&](std::size_t near) { closed[near] = true; });
    };
    for (const Resource& earlier : placed_) {
      if (earlier.kind == kind) close_around(earlier.cell);
    }
    std::vector<Candidate> candidates = draw_candidates(state_, resource);
    if (!resource.one_region.empty()) keep_one_region(kind, candidates);
    int left = wanted(resource, candidates.size()) - had;
    std::make_heap(candidates.begin(), candidates.end());
    for (; !candidates.empty() && left > 0; candidates.pop_back()) {
      std::pop_heap(candidates.begin(), candidates.end());
      if (closed[candidates.back().index]) continue;
      const PartList<Cell> cells = spec_.symmetry.images(map_.cell(candidates.back().index));
      const auto is_crowded = [&](Cell image) {
        return closed[map_.index(image)] ||
               spec_.grid.distance(*cells.begin(), image) < resource.spacing;
      };
      if (std::any_of(cells.begin() + 1, cells.end(), is_crowded)) continue;
      for (const Cell cell : cells) {
        add(cell, kind);
        close_around(cell);
        --left;
      }
    }
  }

  /// Returns whether every start has one.
  bool place_near(std::size_t kind, std::span<const Cell> starts, double reach) {
    std::vector<Candidate> candidates;
    for (const Cell start : starts) {
      const auto serves = [&](Cell cell) { return spec_.grid.distance(start, cell) <= reach; };
      if (std::ranges::any_of(placed_, [&](const Resource& resource) {
            return resource.kind == kind && serves(resource.cell);
          }))
        continue;
      if (candidates.empty()) {
        candidates = draw_candidates(state_, spec_.resources[kind]);
        std::sort(candidates.rbegin(), candidates.rend());
      }
      const auto images = [&](Candidate drawn) {
        return spec_.symmetry.images(map_.cell(drawn.index));
      };
      const auto best = std::ranges::find_if(candidates, [&](Candidate drawn) {
        return !used_[drawn.index] && std::ranges::any_of(images(drawn), serves);
      });
      if (best == candidates.end()) return false;
      for (const Cell cell : images(*best)) add(cell, kind);
    }
    return true;
  }

  std::vector<Resource> listed() && {
    std::ranges::sort(placed_, {}, listing_order);
    return std::move(placed_);
  }

 private:
  void add(Cell cell, std::size_t kind) {
    placed_.push_back({cell, kind});
    used_[map_.index(cell)] = true;
  }

  [[nodiscard]] int wanted(const ResourceInfo& resource, std::size_t candidates) const {
    if (!resource.share) return resource.count;
    const double cells = static_cast<double>(candidates) * spec_.symmetry.parts();
    return static_cast<int>(
        std::min<double>(std::ceil(*resource.share * cells - 1e-6), limits::resource_count));
  }

  /// The region is the one where the kind lies already. Otherwise it is the one that has the fewest
  /// other such kinds, among those with at least a third as much room for it as the roomiest.
  void keep_one_region(std::size_t kind, std::vector<Candidate>& candidates) {
    const std::string& formula = spec_.resources[kind].one_region;
    std::vector<float>& regions = regions_[formula];
    if (regions.empty()) regions = generated_values(state_, formula);
    std::erase_if(candidates, [&](Candidate drawn) { return regions[drawn.index] < 0; });
    if (candidates.empty()) return;
    std::map<float, std::size_t> room;
    std::size_t most_room = 0;
    for (const Candidate drawn : candidates)
      most_room = std::max(most_room, ++room[regions[drawn.index]]);
    std::map<float, std::set<std::size_t>> kinds_in;
    for (const auto& [cell, other] : placed_) {
      if (spec_.resources[other].one_region == formula)
        kinds_in[regions[map_.index(spec_.symmetry.first(cell))]].insert(other);
    }
    std::map<float, std::tuple<bool, bool, std::size_t>> order;
    for (const auto& [region, cells] : room) {
      const std::set<std::size_t>& kinds = kinds_in[region];
      order[region] = {!kinds.contains(kind), 3 * cells < most_room, kinds.size()};
    }
    const Candidate best = std::ranges::min(candidates, {}, [&](Candidate drawn) {
      return std::tuple(order[regions[drawn.index]], drawn.key, drawn.index);
    });
    std::erase_if(candidates,
                  [&](Candidate drawn) { return regions[drawn.index] != regions[best.index]; });
  }

  const state::State& state_;
  const recipe::Spec& spec_;
  Region map_;
  std::vector<Resource> placed_;
  std::vector<bool> used_;
  /// The values of each `one_region` formula.
  std::map<std::string, std::vector<float>> regions_;
};

}  // namespace

std::vector<Resource> place_resources(const state::State& state, std::vector<Resource> placed,
                                      std::span<const std::optional<int>> had) {
  if (had.empty()) return placed;
  const StandardFloats floats;
  ResourcePlacer placer(state, std::move(placed));
  for (std::size_t kind = 0; kind < had.size(); ++kind) {
    if (const std::optional<int> count = had[kind]) placer.place(kind, *count);
  }
  return std::move(placer).listed();
}

std::vector<Resource> resources_of(const state::State& state, std::size_t kinds) {
  kinds = std::min(kinds, state.spec().resources.size());
  if (!state.resources) return place_resources(state, {}, std::vector(kinds, std::optional(0)));
  std::vector<Resource> kept = state.resources->list;
  std::erase_if(kept, [&](const Resource& resource) { return resource.kind >= kinds; });
  return kept;
}

std::vector<bool> suitable_cells(const state::State& state, std::size_t kind) {
  const Region map = state.spec().grid.bounds();
  std::vector<bool> suitable(map.area());
  for (const Candidate drawn : draw_candidates(state, state.spec().resources[kind])) {
    for (const Cell cell : state.spec().symmetry.images(map.cell(drawn.index)))
      suitable[map.index(cell)] = true;
  }
  return suitable;
}

std::optional<std::vector<Resource>> resources_for_starts(const state::State& state,
                                                          std::vector<Resource> placed,
                                                          std::span<const Cell> starts) {
  const StandardFloats floats;
  ResourcePlacer placer(state, std::move(placed));
  for (std::size_t kind = 0; kind < state.spec().resources.size(); ++kind) {
    const std::optional<double> reach = state.spec().resources[kind].near_starts;
    if (reach && !placer.place_near(kind, starts, *reach)) return std::nullopt;
  }
  return std::move(placer).listed();
}

}  // namespace ecotone::detail::world
