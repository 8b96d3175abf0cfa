#include "strategy/start_sites.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <numbers>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "landform/area_map.hpp"
#include "landform/regions.hpp"
#include "state/access.hpp"
#include "strategy/islands.hpp"
#include "strategy/movement.hpp"
#include "strategy/step_graph.hpp"
#include "world/known_view.hpp"
#include "world/resource_placement.hpp"

namespace ecotone::detail::strategy {
namespace {

/// If there are more candidates than this, a random sample is used.
constexpr std::size_t most_candidates = 16'384;

/// The line break is needed because a formula may end in a comment.
std::string enclosed(std::string_view formula) { return fmt::format("({}\n)", formula); }

std::string where_formula(const Recipe& recipe, const StartsInfo& rules) {
  if (!rules.where.empty()) return enclosed(rules.where) + " != 0";
  std::string formula = dry_ground(recipe);
  if (recipe.movements().empty()) return formula;
  formula += " and not (1";
  for (const MovementInfo& movement : recipe.movements()) {
    formula += " and " + enclosed(without_steps(movement.blocked));
  }
  return formula + ")";
}

/// Each cell's island, from 1; 0 where starts are not allowed. Without `connected_by`, all are 1.
std::vector<std::int32_t> read_islands(const Snapshot& world, const StartsInfo& rules,
                                       const std::string& where) {
  const Region map = world.grid().bounds();
  const std::vector<float> allowed = world.read_values(where, map);
  std::vector<std::int32_t> islands(allowed.begin(), allowed.end());
  if (!rules.connected_by) return islands;
  const StepGraph graph(world, world.recipe().movements()[*rules.connected_by],
                        MapRect(world.grid(), map));
  const Islands found(graph);
  for (std::size_t i = 0; i < islands.size(); ++i) islands[i] *= found.of(*graph.node(map.cell(i)));
  return islands;
}

/// For each cell, whether one of the `marked` is within a grid distance.
std::vector<bool> cells_within(const landform::MapGraph& map, std::vector<bool> marked,
                               double reach) {
  std::vector<double> distances(marked.size(), reach + 1e-4);
  std::deque<landform::CellIndex> waiting;
  for (landform::CellIndex cell = 0; cell < map.size(); ++cell) {
    if (marked[cell]) distances[waiting.emplace_back(cell)] = 0;
  }
  for (; !waiting.empty(); waiting.pop_front()) {
    const landform::CellIndex cell = waiting.front();
    for (const landform::Link link : map.links(cell)) {
      const landform::CellIndex other = cell + link.offset;
      if (distances[cell] + link.length >= distances[other]) continue;
      distances[waiting.emplace_back(other)] = distances[cell] + link.length;
      marked[other] = true;
    }
  }
  return marked;
}

}  // namespace

std::string dry_ground(const Recipe& recipe) {
  return fmt::format("{} >= {}", enclosed(recipe.surface().height),
                     enclosed(recipe.surface().water_level));
}

StartSites::StartSites(const Snapshot& world, const StartsInfo& rules, std::vector<int> parts)
    : world_(world),
      grid_(world.grid()),
      map_(grid_.bounds()),
      symmetry_(grid_, world.recipe().symmetry()),
      parts_(std::move(parts)),
      seed_(world.seed()),
      margin_(rules.margin.value_or(std::min(map_.width, map_.height) / 10)) {
  const std::string where = where_formula(world.recipe(), rules);
  islands_ = read_islands(world, rules, where);
  const std::string worth = rules.score.empty() ? where : rules.score;
  // Evaluate it alone first, so that an error points into the user's formula, not our wrapper.
  static_cast<void>(world.value(worth, {}));
  scores_ = world.read_values(fmt::format("blur({}, {})", enclosed(worth), rules.radius), map_);
  if (rules.on_coast > 0) {
    const std::string by_water =
        fmt::format("distance_to(not ({}), 2) <= 1", dry_ground(world.recipe()));
    coast_ = world.read_values(rules.coast.empty() ? by_water : rules.coast, map_);
  }
  if (!rules.landmasses.empty()) read_landmasses(rules.landmasses, worth);

  std::vector<float> allowed;
  for (std::size_t i = 0; i < scores_.size(); ++i) {
    if (!symmetry_.all_in_play() && !symmetry_.in_play(map_.cell(i))) islands_[i] = 0;
    if (islands_[i] != 0) allowed.push_back(scores_[i]);
  }
  allowed_cells_ = allowed.size();
  if (allowed.empty()) return;
  const auto middle = allowed.begin() + std::ssize(allowed) / 2;
  std::ranges::nth_element(allowed, middle);
  median_ = *middle;
}

void StartSites::read_landmasses(const std::string& formula, const std::string& worth) {
  std::vector<float> land = world_.read_values(formula, map_);
  for (float& value : land) value = value != 0 ? 1 : 0;
  const landform::MapGraph graph(grid_, *world_.executor(), landform::Numbering::by_row,
                                 landform::Lattice::cells, symmetry_);
  const landform::AreaMap areas = landform::find_areas(graph, land);
  const std::vector<float> worths = world_.read_values(worth, map_);
  landmasses_ = areas.of_cell;
  worths_.assign(areas.sizes.size(), 0);
  for (landform::CellIndex cell = 0; cell < graph.size(); ++cell) {
    std::int32_t& landmass = landmasses_[cell];
    if (land[cell] == 0 || landmass == landform::no_area) {
      islands_[cell] = 0;
      continue;
    }
    // A landmass and its images share one quota.
    for (const int part : parts_)
      landmass = std::min(landmass, areas.of_cell[graph.image(part, cell)]);
    worths_[landmass] += std::max(worths[cell], 0.0F);
  }
}

std::vector<bool> StartSites::near_resources(ResourceSupply supply) const {
  const auto state = Access::state(world_);
  const std::vector<ResourceInfo>& kinds = state->spec().resources;
  std::size_t needed_kinds = kinds.size();
  while (needed_kinds > 0 && !kinds[needed_kinds - 1].near_starts) --needed_kinds;
  const std::vector<Resource> placed = world::resources_of(world::truth_of(*state), needed_kinds);
  std::vector<bool> near_all(map_.area(), true);
  for (std::size_t kind = 0; kind < needed_kinds; ++kind) {
    const std::optional<double> reach = kinds[kind].near_starts;
    if (!reach) continue;
    std::vector<bool> has = supply == ResourceSupply::may_be_added
                                ? world::suitable_cells(*state, kind)
                                : std::vector<bool>(map_.area());
    for (const Resource& resource : placed) {
      if (resource.kind == kind) has[map_.index(resource.cell)] = true;
    }
    const std::vector<bool> near =
        cells_within({grid_, *world_.executor()}, std::move(has), *reach);
    for (std::size_t i = 0; i < near.size(); ++i) near_all[i] = near_all[i] && near[i];
  }
  return near_all;
}

std::vector<Candidates> StartSites::candidates(LeastScore least,
                                               const std::vector<bool>& supplied) const {
  const auto qualifies = [&](std::size_t i) {
    const float score = scores_[i];
    const bool high = least == LeastScore::any ||
                      (least == LeastScore::median ? score >= median_ : score > median_);
    return islands_[i] != 0 && score > 0 && high && supplied[i] && inside_margin(map_.cell(i));
  };
  // Once play has changed the land, the images of a cell may no longer be as good as it is.
  const auto is_candidate = [&](std::size_t i) {
    return qualifies(i) && std::all_of(parts_.begin() + 1, parts_.end(), [&](int part) {
             const std::size_t image = map_.index(symmetry_.image(part, map_.cell(i)));
             return image > i && qualifies(image) && islands_[image] == islands_[i] &&
                    scores_[image] == scores_[i];
           });
  };
  // Sample by the number of candidates, not the map's size: if they are rare, all are needed.
  std::vector<std::uint32_t> cells;
  for (std::uint32_t i = 0; i < scores_.size(); ++i) {
    if (is_candidate(i)) cells.push_back(i);
  }
  const std::size_t thinning = cells.size() / most_candidates + 1;

  std::map<std::int32_t, Candidates> by_island;
  for (const std::uint32_t i : cells) {
    if (thinning > 1 && random(map_.cell(i)) % thinning != 0) continue;
    const std::int32_t own = landmass(map_.cell(i));
    by_island[islands_[i]].push_back(
        {{map_.cell(i), scores_[i]}, own, own, !coast_.empty() && coast_[i] != 0});
  }
  std::vector<Candidates> groups;
  for (auto& [island, candidates] : by_island) {
    // Break ties at random, so that starts are not biased towards one side of the map.
    std::ranges::stable_sort(candidates, [&](const ScoredCell& a, const ScoredCell& b) {
      return a.score != b.score ? a.score > b.score : random(a.cell) < random(b.cell);
    });
    groups.push_back(std::move(candidates));
  }
  return groups;
}

Homelands StartSites::homelands(const std::vector<int>& quotas) const {
  const bool symmetric = parts_.size() > 1;
  if (landmasses_.empty() || (symmetric && std::ssize(parts_) != symmetry_.parts())) return {};
  const landform::MapGraph graph(grid_, *world_.executor(), landform::Numbering::by_row,
                                 landform::Lattice::cells, symmetric ? symmetry_ : MapSymmetry());
  std::vector<float> costs(landmasses_.size());
  for (std::size_t i = 0; i < costs.size(); ++i)
    costs[i] = landmasses_[i] != landform::no_area && quotas[landmasses_[i]] > 0 ? 1 : 0;
  const landform::RegionMap regions =
      landform::divide_into_regions(graph, costs, seed_, [&](auto pieces) {
        std::vector<int> shares;
        shares.reserve(pieces.size());
        for (const auto& cells : pieces) shares.push_back(quotas[landmasses_[cells.front()]]);
        return shares;
      });
  Homelands homes{.count = regions.middles.size()};
  homes.of_cell.resize(costs.size(), -1);
  homes.off_middle.resize(costs.size());
  const auto images = static_cast<std::int32_t>(parts_.size());
  std::vector<double> sizes(homes.count);
  for (std::size_t i = 0; i < costs.size(); ++i) {
    if (regions.numbers[i] >= 0)
      ++sizes[homes.of_cell[i] = static_cast<int>(regions.numbers[i]) / images];
  }
  const landform::CellPositions positions(grid_);
  for (landform::CellIndex cell = 0; cell < graph.size(); ++cell) {
    const std::int32_t home = homes.of_cell[cell];
    if (home < 0) continue;
    const int part = static_cast<int>(regions.numbers[cell]) % images;
    const double radius = std::sqrt(sizes[home] / images / std::numbers::pi);
    homes.off_middle[cell] = static_cast<float>(
        positions.distance(cell, graph.image(part, regions.middles[home])) / radius);
  }
  return homes;
}

std::uint64_t StartSites::random(Cell cell) const { return hash_of(seed_, cell.x, cell.y); }

bool StartSites::inside_margin(Cell cell) const {
  return (grid_.wraps_x() || std::min(cell.x, map_.width - 1 - cell.x) >= margin_) &&
         (grid_.wraps_y() || std::min(cell.y, map_.height - 1 - cell.y) >= margin_);
}

}  // namespace ecotone::detail::strategy
