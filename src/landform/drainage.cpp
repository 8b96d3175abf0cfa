#include <tuple>

#include "base/hash.hpp"
#include "grid/cell_random.hpp"
#include "landform/algorithms.hpp"

namespace ecotone::detail::landform {
namespace {

/// A number in [0, 1), hashed from the key and the cell.
double unit_random(std::uint64_t key, CellIndex cell) {
  return unit_float(cell_bits(key, {cell, 0}));
}

/// Picks a random lower neighbour, or the cell itself if there is none. Always taking the steepest
/// would align rivers with the grid's axes. Weighting by slope makes the average step point
/// straight downhill on a plane of any orientation, on both hexes and squares.
CellIndex step_down(const MapGraph& map, const std::vector<float>& level, CellIndex cell,
                    double roll) {
  const std::span<const Link> links = map.links(cell);
  std::array<double, 8> odds_up_to{};
  double total = 0;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const double drop =
        level[cell] - static_cast<double>(std::min(level[cell], level[cell + links[i].offset]));
    // A diagonal's slope is less by √2, and its step longer by as much.
    odds_up_to[i] = total += drop * (links[i].length > 1 ? 0.5 : 1);
  }
  if (total == 0) return cell;
  std::size_t chosen = 0;
  for (std::size_t i = 0; i < links.size(); ++i) chosen += odds_up_to[i] <= roll * total ? 1 : 0;
  return cell + links[chosen].offset;
}

/// Routes water across flats and lakes along the cheapest path to an outlet. Costs are noisy, so
/// that streams wander and join, and are lower along the floor of a flooded valley.
class FlatRouter {
 public:
  FlatRouter(const MapGraph& map, const Relief& relief, Drainage& drainage, std::uint64_t key)
      : map_(map),
        relief_(relief),
        drainage_(drainage),
        key_(key),
        costs_(relief.height.size()),
        step_costs_(costs_.size()) {}

  /// Returns each cell's cost, which falls downstream wherever the level doesn't.
  std::vector<std::int64_t> run(const std::vector<CellIndex>& flat_cells) && {
    for (const CellIndex cell : flat_cells) {
      costs_[cell] = unreached;
      step_costs_[cell] = step_cost_of(cell);
    }
    for (const CellIndex cell : flat_cells) {
      for (const Link link : map_.links(cell)) {
        if (costs_[cell + link.offset] == 0) relax(cell, cell + link.offset, link.length);
      }
    }
    for (std::int64_t cost = 0; waiting_ > 0; ++cost) {
      std::vector<CellIndex>& bucket = buckets_[cost % bucket_count];
      for (const CellIndex cell : bucket) {
        if (costs_[cell] != cost) continue;
        for (const Link link : map_.links(cell)) {
          if (costs_[cell + link.offset] > cost) relax(cell + link.offset, cell, link.length);
        }
      }
      waiting_ -= bucket.size();
      bucket.clear();
    }
    return std::move(costs_);
  }

 private:
  static constexpr std::int64_t unreached = std::numeric_limits<std::int64_t>::max();
  /// More than any one step costs.
  static constexpr std::int64_t bucket_count = 512;

  void relax(CellIndex cell, CellIndex to, float length) {
    if (drainage_.level[cell] != drainage_.level[to]) return;
    const std::int64_t cost = costs_[to] + static_cast<std::int64_t>(step_costs_[cell] * length);
    if (cost >= costs_[cell]) return;
    costs_[cell] = cost;
    drainage_.downstream[cell] = to;
    buckets_[cost % bucket_count].push_back(cell);
    ++waiting_;
  }

  [[nodiscard]] std::uint8_t step_cost_of(CellIndex cell) const {
    int lower = 0;
    for (const Link link : map_.sides(cell)) {
      lower += relief_.height[cell + link.offset] < relief_.height[cell] ? 1 : 0;
    }
    const double roll = unit_random(key_, cell);
    return static_cast<std::uint8_t>(3 + 4 * lower * lower + 100 * roll * roll);
  }

  const MapGraph& map_;
  const Relief& relief_;
  Drainage& drainage_;
  std::uint64_t key_;
  std::vector<std::int64_t> costs_;
  std::vector<std::uint8_t> step_costs_;
  std::array<std::vector<CellIndex>, bucket_count> buckets_{};
  std::size_t waiting_ = 0;
};

/// Where two diagonal flows cross, redirects each to the other's destination if that is downhill.
/// At least one of them always is.
void undo_crossings(const Grid& grid, const std::vector<std::int64_t>& costs, Drainage& drainage) {
  std::vector<CellIndex>& down = drainage.downstream;
  const auto [width, height] = grid.size();
  const auto key = [&](CellIndex cell) { return std::tuple(drainage.level[cell], costs[cell]); };
  for (std::int32_t y = 0; y < (grid.wraps_y() ? height : height - 1); ++y) {
    const CellIndex top = y * width;
    const CellIndex bottom = (y + 1) % height * width;
    for (std::int32_t x = 0; x < (grid.wraps_x() ? width : width - 1); ++x) {
      const auto source = [&](CellIndex a, CellIndex b) {
        return a == b ? -1 : (down[a] == b ? a : (down[b] == a ? b : -1));
      };
      const std::int32_t right = x + 1 == width ? 0 : x + 1;
      const CellIndex one = source(top + x, bottom + right);
      const CellIndex other = source(top + right, bottom + x);
      if (one < 0 || other < 0) continue;
      const CellIndex end_of_one = down[one];
      if (key(down[other]) < key(one)) down[one] = down[other];
      if (key(end_of_one) < key(other)) down[other] = end_of_one;
    }
  }
}

}  // namespace

Drainage drain(const MapGraph& map, const Relief& relief, std::uint64_t seed) {
  WaterSurface water = fill_depressions(map, relief);
  Drainage drainage{std::move(water.level), std::vector<CellIndex>(relief.height.size())};
  const auto water_ends = [&](CellIndex cell) {
    return relief.is_sea(cell) || map.on_open_border(cell) || cell == water.sink;
  };
  const std::uint64_t slope_key = hash_of(seed, 0);
  map.for_each_cell([&](CellIndex cell) {
    drainage.downstream[cell] =
        water_ends(cell) ? cell
                         : step_down(map, drainage.level, cell, unit_random(slope_key, cell));
  });

  std::vector<CellIndex> flat_cells;
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    if (drainage.downstream[cell] == cell && !water_ends(cell)) flat_cells.push_back(cell);
  }
  const auto costs = FlatRouter(map, relief, drainage, hash_of(seed, 1)).run(flat_cells);
  if (map.grid().shape() == GridShape::square) undo_crossings(map.grid(), costs, drainage);
  return drainage;
}

std::vector<CellIndex> upstream_first(const std::vector<CellIndex>& downstream) {
  constexpr std::uint8_t listed = 0xff;
  // Topological sort. An outlet drains to itself, so its count stays above 0 and it is not listed.
  std::vector<std::uint8_t> waits_for(downstream.size());
  for (const CellIndex cell : downstream) ++waits_for[cell];
  std::vector<CellIndex> order;
  order.reserve(downstream.size());
  for (CellIndex start = 0; start < static_cast<CellIndex>(downstream.size()); ++start) {
    for (CellIndex cell = start; waits_for[cell] == 0; --waits_for[cell]) {
      order.push_back(cell);
      waits_for[cell] = listed;
      cell = downstream[cell];
    }
  }
  return order;
}

}  // namespace ecotone::detail::landform
