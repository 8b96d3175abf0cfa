#include "influence/footprint.hpp"

#include <hwy/cache_control.h>

#include <array>
#include <numbers>

#include "ecotone/limits.hpp"
#include "grid/steps.hpp"
#include "influence/fixed_point.hpp"

namespace ecotone::detail::influence {
namespace {

std::int32_t diagonal_cost(float resistance) { return to_cost(resistance * std::numbers::sqrt2); }

class FalloffCurve {
 public:
  explicit FalloffCurve(Reach reach) : falloff_(reach.falloff), budget_(to_cost(reach.radius)) {}

  [[nodiscard]] std::int32_t budget() const { return budget_; }
  [[nodiscard]] float weight(std::int64_t cost) const {
    if (cost > budget_) return 0;
    return static_cast<float>(
        weight_at(falloff_, static_cast<double>(cost) / (budget_ + cost_unit)));
  }

 private:
  Falloff falloff_;
  std::int32_t budget_;
};

/// Dijkstra's search with Dial's buckets (1969). No step is cheaper than a bucket is wide, so the
/// cells in a bucket need no order.
class Flood {
 public:
  Flood(const Grid& grid, Reach reach, const TerrainOf& terrain_of)
      : grid_(grid),
        curve_(reach),
        terrain_of_(terrain_of),
        buckets_(static_cast<std::size_t>(curve_.budget() / bucket_width) + 2, none) {}

  Footprint run(std::span<const Cell> origins) {
    for (const Cell origin : origins) {
      const Place place = place_of(origin);
      make_room();
      relax(*place.tile, place.index, 0);
    }
    for (const std::int32_t& first : buckets_) {
      for (std::int32_t at = first; at != none;) {
        const Entry entry = entries_[static_cast<std::size_t>(at)];
        at = entry.next;
        if (entry.tile->costs[entry.index] != entry.cost) continue;
        entry.tile->barriers != nullptr ? expand<true>(entry) : expand<false>(entry);
      }
    }
    return footprint();
  }

 private:
  static constexpr std::int32_t bucket_width = 10'000;
  static constexpr std::int32_t none = -1;

  struct Tile {
    Region on_map;
    const float* resistances;
    const float* barriers;
    /// The first and last columns and rows that were looked at.
    Cell low;
    Cell high;
    std::array<std::int32_t, chunk_cells> costs;

    void cover(Cell first, Cell last) {
      low = {std::min(low.x, first.x), std::min(low.y, first.y)};
      high = {std::max(high.x, last.x), std::max(high.y, last.y)};
    }
    [[nodiscard]] Region covered() const {
      return {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
    }
  };

  struct Place {
    Tile* tile = nullptr;
    std::uint32_t index = 0;
  };

  struct Entry {
    Tile* tile;
    std::uint32_t index;
    std::int32_t cost;
    std::int32_t next;
  };

  Place place_of(Cell cell) {
    const Chunk chunk = chunk_of(cell);
    const Cell local{cell.x & (chunk_side - 1), cell.y & (chunk_side - 1)};
    std::unique_ptr<Tile>& tile = tiles_[chunk];
    if (!tile) {
      tile = std::make_unique_for_overwrite<Tile>();
      tile->on_map = region_of(grid_, chunk);
      const Terrain terrain = terrain_of_(chunk);
      tile->resistances = terrain.resistances;
      tile->barriers = terrain.barriers;
      tile->low = tile->high = local;
      // Prefetch the nearby rows together; the search would miss the cache on each in turn.
      for (std::int32_t y = std::max(0, local.y - 8); y < std::min(chunk_side, local.y + 9); ++y) {
        hwy::Prefetch(tile->resistances + index_in_chunk(std::max(0, local.x - 8), y));
        hwy::Prefetch(tile->resistances + index_in_chunk(std::min(chunk_side - 1, local.x + 8), y));
      }
      tile->costs.fill(curve_.budget() + 1);
    }
    tile->cover(local, local);
    return {tile.get(), static_cast<std::uint32_t>(index_in_chunk(cell))};
  }

  /// Reserves the entries that expanding one cell can add.
  void make_room() {
    if (entries_.size() < used_ + 8) entries_.resize(2 * used_ + 256);
  }

  /// Branchless, because whether the cost improves is unpredictable: it always writes an entry,
  /// and keeps it only if it does.
  void relax(Tile& tile, std::uint32_t index, std::int32_t cost) {
    const std::int32_t known = tile.costs[index];
    const std::int32_t best = std::min(cost, known);
    const std::int32_t better = cost < known ? 1 : 0;
    std::int32_t& first = buckets_[static_cast<std::uint32_t>(best) / bucket_width];
    const std::int32_t next = first;
    tile.costs[index] = best;
    entries_[used_] = {&tile, index, cost, next};
    first = next + (static_cast<std::int32_t>(used_) - next) * better;
    used_ += static_cast<std::size_t>(better);
  }

  template <bool barred>
  void expand(const Entry& from) {
    make_room();
    Tile& tile = *from.tile;
    const Cell local = Chunk{}.cell(from.index);
    if (local.x > 0 && local.y > 0 && local.x < tile.on_map.width - 1 &&
        local.y < tile.on_map.height - 1) {
      tile.cover({local.x - 1, local.y - 1}, {local.x + 1, local.y + 1});
      step_out<barred>(from, local, [&](Step step) {
        return Place{&tile, from.index + static_cast<std::uint32_t>(step.y * chunk_side + step.x)};
      });
    } else {
      const Cell cell{tile.on_map.x + local.x, tile.on_map.y + local.y};
      step_out<barred>(from, local, [&](Step step) {
        const std::optional<Cell> next = take_step(grid_, cell, step);
        return next ? place_of(*next) : Place{};
      });
    }
  }

  template <bool barred, class Locate>
  void step_out(const Entry& from, Cell local, Locate locate) {
    const auto bars = [](const Place& place, unsigned directions) {
      return barred && (static_cast<unsigned>(place.tile->barriers[place.index]) & directions) != 0;
    };
    // `sides` are those of the cell entered that must have no barrier.
    const auto enter = [&](Step step, unsigned sides, auto cost_of) {
      const Place to = locate(step);
      const float resistance =
          to.tile != nullptr && !bars(to, sides) ? to.tile->resistances[to.index] : 0;
      if (resistance > 0) relax(*to.tile, to.index, from.cost + cost_of(resistance));
      return resistance > 0;
    };
    const bool square = grid_.shape() == GridShape::square;
    const auto facing = [&](std::size_t side) {
      return 1U << opposite(grid_.shape(), static_cast<int>(square ? 2 * side : side));
    };
    const std::span<const Step> steps = steps_from(grid_.shape(), local);
    std::array<bool, 6> open{};
    for (std::size_t i = 0; i < steps.size(); ++i) {
      open[i] = enter(steps[i], facing(i), [](float resistance) { return to_cost(resistance); });
    }
    if (!square) return;
    for (std::size_t i = 0; i < 4; ++i) {
      const std::size_t j = (i + 1) % 4;
      if (open[i] && open[j])
        enter({steps[i].x + steps[j].x, steps[i].y + steps[j].y}, facing(i) | facing(j),
              diagonal_cost);
    }
  }

  [[nodiscard]] Footprint footprint() const {
    std::size_t total = FootprintSlice::overrun;
    for (const auto& [chunk, tile] : tiles_) total += tile->covered().area();
    auto weights = std::make_shared<std::vector<float>>(total);
    Footprint result{.slices = {}, .weights = weights};
    float* out = weights->data();
    for (const auto& [chunk, tile] : tiles_) {
      const Region cells = tile->covered();
      result.slices.push_back({chunk, cells, out, static_cast<std::size_t>(cells.width)});
      for (std::int32_t y = cells.y; y < cells.y + cells.height; ++y) {
        const std::int32_t* row = &tile->costs[index_in_chunk(cells.x, y)];
        for (std::int32_t x = 0; x < cells.width; ++x) *out++ = curve_.weight(row[x]);
      }
    }
    return result;
  }

  const Grid& grid_;
  FalloffCurve curve_;
  const TerrainOf& terrain_of_;
  std::map<Chunk, std::unique_ptr<Tile>> tiles_;
  /// Each bucket is a list through `entries_`.
  std::vector<std::int32_t> buckets_;
  std::vector<Entry> entries_;
  std::size_t used_ = 0;
};

std::vector<float> uniform_shape(GridShape shape, Cell centre, std::int32_t half, Reach reach,
                                 float resistance) {
  const Grid grid(shape);
  const FalloffCurve curve(reach);
  const Region square{centre.x - half, centre.y - half, 2 * half + 1, 2 * half + 1};
  const std::int64_t straight = to_cost(resistance);
  const std::int64_t diagonal = diagonal_cost(resistance);
  std::vector<float> weights(square.area() + FootprintSlice::overrun);
  for (std::size_t i = 0; i < square.area(); ++i) {
    const Axial away = grid.to_axial(square.cell(i)) - grid.to_axial(centre);
    const std::int64_t diagonals = std::min(std::abs(away.q), std::abs(away.r));
    const std::int64_t steps = std::max(std::abs(away.q), std::abs(away.r));
    weights[i] = curve.weight(shape == GridShape::square
                                  ? diagonals * diagonal + (steps - diagonals) * straight
                                  : away.length() * straight);
  }
  return weights;
}

}  // namespace

bool FootprintSlice::has_weight() const {
  for (std::int32_t y = 0; y < cells.height; ++y) {
    const float* row = weights + static_cast<std::size_t>(y) * stride;
    if (std::any_of(row, row + cells.width, [](float weight) { return weight != 0; })) return true;
  }
  return false;
}

float Footprint::weight_at(Cell cell) const {
  const Cell local = Chunk{}.cell(index_in_chunk(cell));
  for (const FootprintSlice& slice : slices) {
    if (slice.chunk != chunk_of(cell) || !slice.cells.contains(local)) continue;
    return slice.weights[static_cast<std::size_t>(local.y - slice.cells.y) * slice.stride +
                         static_cast<std::size_t>(local.x - slice.cells.x)];
  }
  return 0;
}

Footprint flood(const Grid& grid, std::span<const Cell> origins, Reach reach,
                const TerrainOf& terrain_of) {
  return Flood(grid, reach, terrain_of).run(origins);
}

std::optional<Footprint> UniformFootprints::footprint(const Grid& grid, Cell origin, Reach reach,
                                                      float resistance) const {
  constexpr std::size_t most_shapes = 64;
  const std::int32_t half = to_cost(reach.radius) / to_cost(resistance);
  const std::int32_t side = 2 * half + 1;
  const bool oversized = half > limits::radius ||
                         (grid.finite() && half > std::max(grid.size().width, grid.size().height));
  if (oversized || (grid.wraps_x() && side > grid.size().width) ||
      (grid.wraps_y() && side > grid.size().height)) {
    return std::nullopt;
  }
  const int parity = (grid.shape() == GridShape::hex_flat ? origin.x : origin.y) & 1;
  Footprint result;
  {
    const std::lock_guard lock(mutex_);
    if (shapes_.size() > most_shapes) shapes_.clear();
    auto& shape = shapes_[{reach.radius, reach.falloff, resistance, parity}];
    if (!shape) {
      shape = std::make_shared<std::vector<float>>(
          uniform_shape(grid.shape(), {parity, parity}, half, reach, resistance));
    }
    result.weights = shape;
  }
  const auto stride = static_cast<std::size_t>(side);
  const std::vector<ChunkSlice> by_chunk = slices_of(grid, {origin.x, origin.y, 1, 1}, half);
  result.slices.reserve(by_chunk.size());
  for (const ChunkSlice& slice : by_chunk) {
    result.slices.push_back({slice.chunk,
                             {slice.chunk_x, slice.chunk_y, slice.width, slice.height},
                             result.weights->data() + slice.window_y * stride + slice.window_x,
                             stride});
  }
  return result;
}

std::vector<Cell> route_cells(const Grid& grid, std::span<const Cell> waypoints) {
  std::vector<Cell> cells{waypoints.front()};
  for (std::size_t i = 1; i < waypoints.size(); ++i) {
    const std::vector<Cell> leg = grid.line(waypoints[i - 1], waypoints[i]);
    cells.insert(cells.end(), leg.begin() + 1, leg.end());
  }
  return cells;
}

}  // namespace ecotone::detail::influence
