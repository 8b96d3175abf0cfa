#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "grid/cell_random.hpp"
#include "landform/map_graph.hpp"

// The rules that give each cell its downstream neighbour. A whole run applies them to arrays, and
// an update to chunked maps, so they take any type that the graph's cell numbers can index.
namespace ecotone::detail::landform {

class RoutingRules {
 public:
  RoutingRules(const MapGraph& map, std::uint64_t seed)
      : map_(map),
        wanders_(map.lattice() == Lattice::corners),
        slope_key_(hash_of(seed, 0)),
        flat_key_(hash_of(seed, 1)) {}

  /// Picks a random lower neighbour, or the cell itself if there is none. Always taking the
  /// steepest would align rivers with the grid's axes. Weighting by slope makes the average step
  /// point straight downhill on a plane of any orientation, on both hexes and squares.
  template <class Levels>
  [[nodiscard]] CellIndex step_down(const Levels& level, CellIndex cell) const {
    if (!map_.symmetry().any()) return step_down(level, cell, map_.links(cell));
    std::array<Link, 8> room{};
    return step_down(level, cell, map_.matching_links(cell, room));
  }

  /// The cost of leaving a cell of a flat or a lake. It is noisy, so that streams wander and join,
  /// and lower along the floor of a flooded valley.
  template <class Heights>
  [[nodiscard]] std::uint8_t flat_step_cost(const Heights& height, CellIndex cell) const {
    const float here = height[cell];
    int lower = 0;
    for (const Link link : map_.sides(cell)) lower += height[cell + link.offset] < here ? 1 : 0;
    const double drawn = roll(flat_key_, cell);
    return static_cast<std::uint8_t>(3 + 4 * lower * lower + 100 * drawn * drawn);
  }

 private:
  template <class Levels>
  [[nodiscard]] CellIndex step_down(const Levels& level, CellIndex cell,
                                    std::span<const Link> links) const {
    const float here = level[cell];
    std::array<double, 8> odds_up_to{};
    double total = 0;
    for (std::size_t i = 0; i < links.size(); ++i) {
      const double drop = here - static_cast<double>(std::min(here, level[cell + links[i].offset]));
      // A diagonal's slope is less by √2, and its step longer by as much.
      odds_up_to[i] = total += wanders_ ? std::sqrt(drop) : drop * (links[i].length > 1 ? 0.5 : 1);
    }
    if (total == 0) return cell;
    const double drawn = roll(slope_key_, cell) * total;
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < links.size(); ++i) chosen += odds_up_to[i] <= drawn ? 1 : 0;
    return cell + links[chosen].offset;
  }

  /// A number in [0, 1), hashed from the key and the cell.
  [[nodiscard]] double roll(std::uint64_t key, CellIndex cell) const {
    if (map_.symmetry().any()) cell = map_.first(cell);
    return unit_float(cell_bits(key, {map_.row_index(cell), 0}));
  }

  const MapGraph& map_;
  /// Corners have so few ways down that gentle ones need better odds, or streams would seldom join.
  bool wanders_;
  std::uint64_t slope_key_;
  std::uint64_t flat_key_;
};

inline constexpr std::int64_t unrouted = std::numeric_limits<std::int64_t>::max();

/// Routes water across flats and lakes along the cheapest path to an outlet, and sets each cell's
/// cost. `cells` lists whole flats, row by row; cells that are on no flat have a cost of 0.
/// One flat's result does not depend on which others are listed, and it touches no cost or
/// direction at another level.
template <class Levels, class StepCosts, class Costs, class Directions>
void route_flats(const MapGraph& map, std::span<const CellIndex> cells, const Levels& level,
                 const StepCosts& step_costs, Costs& costs, Directions& downstream) {
  // More than any one step costs.
  constexpr std::int64_t bucket_count = 512;
  // Each bucket is a queue, linked through one array.
  struct Entry {
    CellIndex cell = 0;
    std::uint32_t next = 0;
  };
  struct Bucket {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };
  std::array<Bucket, bucket_count> buckets{};
  // Entry 0 marks the end of a queue.
  std::vector<Entry> entries(1);
  std::size_t waiting = 0;
  const auto relax = [&](CellIndex cell, CellIndex to, std::int64_t cost_there, float length) {
    const std::int64_t cost = cost_there + static_cast<std::int64_t>(step_costs[cell] * length);
    if (cost >= costs[cell]) return;
    costs.set(cell, cost);
    downstream.set(cell, to);
    Bucket& bucket = buckets[cost % bucket_count];
    const auto added = static_cast<std::uint32_t>(entries.size());
    (bucket.first == 0 ? bucket.first : entries[bucket.last].next) = added;
    bucket.last = added;
    entries.push_back({cell});
    ++waiting;
  };

  for (const CellIndex cell : cells) costs.set(cell, unrouted);
  for (const CellIndex cell : cells) {
    for (const Link link : map.links(cell)) {
      const CellIndex to = cell + link.offset;
      if (level[to] == level[cell] && costs[to] == 0) relax(cell, to, 0, link.length);
    }
  }
  for (std::int64_t cost = 0; waiting > 0; ++cost) {
    const Bucket bucket = std::exchange(buckets[cost % bucket_count], {});
    for (std::uint32_t entry = bucket.first; entry != 0; entry = entries[entry].next) {
      --waiting;
      const CellIndex cell = entries[entry].cell;
      if (costs[cell] != cost) continue;
      for (const Link link : map.links(cell)) {
        const CellIndex from = cell + link.offset;
        if (level[from] == level[cell] && costs[from] > cost) relax(from, cell, cost, link.length);
      }
    }
  }
  if (!map.symmetry().any()) return;
  // The costs are symmetric, but the order of the search has broken the ties between ways.
  std::array<Link, 8> room{};
  for (const CellIndex cell : cells) {
    for (const Link link : map.matching_links(cell, room)) {
      const CellIndex to = cell + link.offset;
      const auto step = static_cast<std::int64_t>(step_costs[cell] * link.length);
      if (level[to] == level[cell] && costs[to] == costs[cell] - step) downstream.set(cell, to);
    }
  }
}

/// For a cell on an axis, a bit for each part that takes `next` to another way down that is just as
/// good. The water takes them all, or one side of the map would get its river.
template <class Levels, class Costs>
float forks_at(const MapGraph& map, const Levels& level, const Costs& costs, CellIndex cell,
               CellIndex next) {
  unsigned forks = 0;
  for (int part = 1; part < map.symmetry().parts(); ++part) {
    if (next == cell || map.image(part, cell) != cell) continue;
    const CellIndex other = map.image(part, next);
    if (other != next && level[other] == level[next] &&
        (level[next] < level[cell] || costs[other] == costs[next]))
      forks |= 1U << part;
  }
  return static_cast<float>(forks);
}

/// The one of two cells that flows to the other, or -1.
template <class Directions>
CellIndex flowing_between(const Directions& down, CellIndex a, CellIndex b) {
  return a == b ? -1 : (down[a] == b ? a : (down[b] == a ? b : -1));
}

/// A flow that starts on an axis may fork, so it and those that cross it stay as they are.
inline bool may_uncross(const MapGraph& map, CellIndex one, CellIndex other) {
  return map.parts_sharing(one) == 1 && map.parts_sharing(other) == 1;
}

/// Where two diagonal flows cross, each takes the other's destination if that is downhill. For at
/// least one of them it always is.
template <class Levels, class Costs>
bool is_downhill(const Levels& level, const Costs& costs, CellIndex from, CellIndex to) {
  return std::pair(level[to], costs[to]) < std::pair(level[from], costs[from]);
}

}  // namespace ecotone::detail::landform
