#include "influence/window_flood.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numbers>
#include <type_traits>

#include "base/simd.hpp"
#include "influence/fixed_point.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "influence/window_flood.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::influence::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Ints = hn::CappedTag<std::int32_t, 16>;
using Doubles = hn::CappedTag<double, 8>;
using HalfInts = hn::Rebind<std::int32_t, Doubles>;
using HalfFloats = hn::Rebind<float, Doubles>;

constexpr std::int32_t largest_half = 31;
/// The cost of entering a blocked cell. No other cost has this bit, and two of them can be added.
constexpr std::int32_t blocked = 1 << 29;

/// Bellman and Ford's search: each round offers every cell the cheapest of its neighbours. That is
/// several times the work of Dijkstra's, but it has no queue and no branch, so it runs on vectors.
class WindowFlood {
 public:
  /// The window has `half` cells on each side of the origin.
  WindowFlood(const Grid& grid, Cell origin, Reach reach, std::int32_t half)
      : grid_(grid),
        origin_(origin),
        falloff_(reach.falloff),
        budget_(to_cost(reach.radius)),
        half_(half),
        side_(2 * half + 1),
        stride_((side_ + row_unit) / row_unit * row_unit) {}

  std::optional<Footprint> run(const TerrainOf& terrain_of) {
    if ((grid_.wraps_x() && side_ > grid_.size().width) ||
        (grid_.wraps_y() && side_ > grid_.size().height)) {
      return std::nullopt;
    }
    const std::vector<ChunkSlice> slices = slices_of(grid_, {origin_.x, origin_.y, 1, 1}, half_);
    if (!read_terrain(slices, terrain_of)) return std::nullopt;
    switch (grid_.shape()) {
      case GridShape::hex: spread<GridShape::hex>(); break;
      case GridShape::hex_flat: spread<GridShape::hex_flat>(); break;
      case GridShape::square: spread<GridShape::square>(); break;
    }
    const Region seen = cells_seen();
    if (seen.x < 0 || seen.y < 0 || seen.x + seen.width > side_ || seen.y + seen.height > side_)
      return std::nullopt;
    return footprint(slices, seen);
  }

 private:
  /// Rows are whole vectors long, and end in at least one blocked cell, which keeps them apart.
  static constexpr std::int32_t row_unit = std::max<std::int32_t>(8, hn::MaxLanes(Ints()));
  /// The cells before and after the window, which the neighbours of its border lie in.
  static constexpr std::int32_t margin = 2 * largest_half + 18;

  struct alignas(64) Cells {
    std::array<std::int32_t, 4 * (largest_half + 1) * (largest_half + 1) + 2 * margin> all;

    std::int32_t* first() { return all.data() + margin; }
  };

  void fill(Cells& cells, std::int32_t value) const {
    const Ints d;
    const std::int32_t count = side_ * stride_ + 2 * margin;
    for (std::int32_t i = 0; i < count; i += hn::MaxLanes(d))
      hn::Store(hn::Set(d, value), d, cells.all.data() + i);
  }

  /// `to_cost` of each resistance times `length`.
  HWY_INLINE static void write_costs(const float* resistances, double length, std::int32_t* to) {
    const Doubles d;
    const HalfInts ints;
    const auto cells = hn::PromoteTo(d, hn::LoadU(HalfFloats(), resistances)) * hn::Set(d, length);
    const auto cost = hn::DemoteTo(ints, cells * hn::Set(d, cost_unit) + hn::Set(d, 0.5));
    hn::StoreU(hn::IfThenElse(cost == hn::Zero(ints), hn::Set(ints, blocked), cost), ints, to);
  }

  void read_slice(const ChunkSlice& slice, const float* resistances, double length, Cells& costs) {
    constexpr auto lanes = static_cast<std::int32_t>(hn::MaxLanes(Doubles()));
    const float* from = resistances + index_in_chunk(slice.chunk_x, slice.chunk_y);
    std::int32_t* to = costs.first() + slice.window_y * stride_ + slice.window_x;
    const std::int32_t width = slice.width;
    const std::int32_t stride = stride_;
    for (std::int32_t y = slice.height; y > 0; --y, from += chunk_side, to += stride) {
      if (width < lanes) {
        for (std::int32_t x = 0; x < width; ++x)
          to[x] = from[x] > 0 ? to_cost(from[x] * length) : blocked;
        continue;
      }
      for (std::int32_t x = 0; x < width - lanes; x += lanes) write_costs(from + x, length, to + x);
      write_costs(from + width - lanes, length, to + width - lanes);
    }
  }

  static bool has_barrier(const ChunkSlice& slice, const float* barriers) {
    int found = 0;
    for (std::int32_t y = 0; y < slice.height && barriers != nullptr; ++y) {
      const float* row = barriers + index_in_chunk(slice.chunk_x, slice.chunk_y + y);
      for (std::int32_t x = 0; x < slice.width; ++x) found |= row[x] != 0 ? 1 : 0;
    }
    return found != 0;
  }

  bool read_terrain(const std::vector<ChunkSlice>& slices, const TerrainOf& terrain_of) {
    const bool square = grid_.shape() == GridShape::square;
    fill(straight_, blocked);
    if (square) fill(diagonal_, blocked);
    for (const ChunkSlice& slice : slices) {
      const Terrain terrain = terrain_of(slice.chunk);
      if (has_barrier(slice, terrain.barriers)) return false;
      read_slice(slice, terrain.resistances, 1, straight_);
      if (square) read_slice(slice, terrain.resistances, std::numbers::sqrt2, diagonal_);
    }
    return true;
  }

  /// The cheapest way into the cells at `i` from a neighbour. `shifted` tells whether the row, or
  /// on flat hexes the column, of the first cell is odd.
  template <GridShape shape>
  HWY_INLINE auto offer(const std::int32_t* costs, std::ptrdiff_t i, std::ptrdiff_t stride,
                        bool shifted) {
    const Ints d;
    const auto at = [&](std::ptrdiff_t step) HWY_ATTR { return hn::LoadU(d, costs + i + step); };
    const auto entry = hn::Load(d, straight_.first() + i);
    const auto four = hn::Min(hn::Min(at(-1), at(1)), hn::Min(at(-stride), at(stride)));
    if constexpr (shape == GridShape::hex) {
      const std::ptrdiff_t side = shifted ? 1 : -1;
      return hn::Min(four, hn::Min(at(side - stride), at(side + stride))) + entry;
    } else if constexpr (shape == GridShape::hex_flat) {
      const auto odd = hn::TestBit(hn::Iota(d, shifted ? 1 : 0), hn::Set(d, 1));
      return hn::Min(four, hn::IfThenElse(odd, hn::Min(at(stride - 1), at(stride + 1)),
                                          hn::Min(at(-stride - 1), at(-stride + 1)))) +
             entry;
    } else {
      // A diagonal step needs both of the cells that it passes to be open.
      const auto wall = [&](std::ptrdiff_t step) HWY_ATTR {
        return hn::LoadU(d, straight_.first() + i + step) & hn::Set(d, blocked);
      };
      const auto from_row = [&](std::ptrdiff_t row) HWY_ATTR {
        return hn::Min(at(row - 1) | wall(-1), at(row + 1) | wall(1)) | wall(row);
      };
      const auto corner = hn::Min(from_row(-stride), from_row(stride));
      return hn::Min(four + entry, corner + hn::Load(d, diagonal_.first() + i));
    }
  }

  /// Each round reads one array and writes the other. They end up equal.
  template <GridShape shape>
  void spread() {
    const Ints d;
    const std::int32_t stride = stride_;
    const std::int32_t half = half_;
    const std::int32_t parity = ((shape == GridShape::hex ? origin_.y : origin_.x) ^ half) & 1;
    for (Cells& costs : costs_) fill(costs, budget_ + 1);
    std::int32_t* from = costs_[0].first();
    std::int32_t* to = costs_[1].first();
    from[half * stride + half] = 0;
    for (std::int32_t rows = 1;; rows = std::min(rows + 1, half), std::swap(from, to)) {
      auto changes = hn::Zero(d);
      for (std::int32_t y = half - rows; y <= half + rows; ++y) {
        for (std::int32_t x = 0; x < stride; x += hn::MaxLanes(d)) {
          const std::ptrdiff_t i = y * stride + x;
          const bool shifted = (((shape == GridShape::hex ? y : x) ^ parity) & 1) != 0;
          const auto known = hn::Load(d, from + i);
          const auto best = hn::Min(known, offer<shape>(from, i, stride, shifted));
          changes = changes | (best ^ known);
          hn::Store(best, d, to + i);
        }
      }
      if (hn::AllTrue(d, changes == hn::Zero(d))) return;
    }
  }

  /// The cells within the budget and their neighbours, in the window's columns and rows.
  Region cells_seen() {
    const Ints d;
    const auto too_far = hn::Set(d, budget_ + 1);
    std::uint64_t columns = 0;
    std::uint64_t rows = 0;
    for (std::int32_t y = 0; y < side_; ++y) {
      std::uint64_t row = 0;
      for (std::int32_t x = 0; x < stride_; x += hn::MaxLanes(d)) {
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(d, hn::Load(d, costs_[0].first() + y * stride_ + x) < too_far,
                          bits.data());
        row |= (bits[0] | std::uint64_t{bits[1]} << 8) << x;
      }
      columns |= row;
      rows |= std::uint64_t{row != 0} << y;
    }
    const auto first = [](std::uint64_t bits) { return std::countr_zero(bits) - 1; };
    const auto end = [](std::uint64_t bits) { return 65 - std::countl_zero(bits); };
    return {first(columns), first(rows), end(columns) - first(columns), end(rows) - first(rows)};
  }

  /// The operations of `weight_at`, in the same order.
  template <class V>
  HWY_INLINE V falloff_at(V t) const {
    const Doubles d;
    const V one = hn::Set(d, 1);
    switch (falloff_) {
      case Falloff::linear: return one - t;
      case Falloff::quadratic: return (one - t) * (one - t);
      case Falloff::smooth: return one - t * t * (hn::Set(d, 3) - hn::Set(d, 2) * t);
      case Falloff::constant: break;
    }
    return one;
  }

  Footprint footprint(const std::vector<ChunkSlice>& slices, Region seen) {
    const Doubles d;
    const auto width = static_cast<std::size_t>(seen.width);
    auto weights = std::make_shared<std::vector<float>>(seen.area() + FootprintSlice::overrun);
    const auto budget = hn::Set(d, budget_);
    const auto full = hn::Set(d, budget_ + cost_unit);
    // What a row writes past its end, the next row overwrites.
    float* out = weights->data();
    for (std::int32_t y = seen.y; y < seen.y + seen.height; ++y, out += width) {
      const std::int32_t* row = costs_[0].first() + y * stride_ + seen.x;
      for (std::size_t x = 0; x < width; x += hn::MaxLanes(d)) {
        const auto cost = hn::PromoteTo(d, hn::LoadU(HalfInts(), row + x));
        const auto weight = hn::IfThenZeroElse(cost > budget, falloff_at(cost / full));
        hn::StoreU(hn::DemoteTo(HalfFloats(), weight), HalfFloats(), out + x);
      }
    }
    Footprint result;
    result.slices.reserve(slices.size());
    for (const ChunkSlice& slice : slices) {
      const std::int32_t left = std::max(slice.window_x, seen.x);
      const std::int32_t top = std::max(slice.window_y, seen.y);
      const std::int32_t right = std::min(slice.window_x + slice.width, seen.x + seen.width);
      const std::int32_t bottom = std::min(slice.window_y + slice.height, seen.y + seen.height);
      if (left >= right || top >= bottom) continue;
      result.slices.push_back({slice.chunk,
                               {slice.chunk_x + left - slice.window_x,
                                slice.chunk_y + top - slice.window_y, right - left, bottom - top},
                               weights->data() + seen.index({left, top}),
                               width});
    }
    result.weights = std::move(weights);
    return result;
  }

  /// The cost of entering each cell across a side, and on squares across a corner.
  Cells straight_;
  Cells diagonal_;
  /// From the origin, and at most one more than the budget.
  std::array<Cells, 2> costs_;
  const Grid& grid_;
  Cell origin_;
  Falloff falloff_;
  std::int32_t budget_;
  std::int32_t half_;
  std::int32_t side_;
  std::int32_t stride_;
};

}  // namespace

std::optional<Footprint> try_windows(const Grid& grid, Cell origin, Reach reach,
                                     const TerrainOf& terrain_of) {
  // Enough unless the resistance is well under 1.
  const auto usual_half = static_cast<std::int32_t>(1.25 * reach.radius) + 2;
  if (usual_half > largest_half) return std::nullopt;
  // On the heap, because a game's job threads may have small stacks. It is aligned by hand, because
  // each of glibc's aligned blocks can leave a hole that the next one does not fit in.
  static_assert(std::is_trivially_destructible_v<WindowFlood>);
  using Block = std::array<std::byte, sizeof(WindowFlood) + alignof(WindowFlood)>;
  const auto block = std::make_unique_for_overwrite<Block>();
  void* place = block->data();
  std::size_t room = block->size();
  std::align(alignof(WindowFlood), sizeof(WindowFlood), place, room);
  const auto flood = [&](std::int32_t half) {
    return (new (place) WindowFlood(grid, origin, reach, half))->run(terrain_of);
  };
  if (auto found = flood(usual_half)) return found;
  return flood(largest_half);
}

}  // namespace ecotone::detail::influence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::influence {

std::optional<Footprint> flood_window(const Grid& grid, Cell origin, Reach reach,
                                      const TerrainOf& terrain_of, Simd simd) {
  // Without vectors, a search with a queue is quicker.
  if (simd == Simd::scalar) return std::nullopt;
  return ECOTONE_KERNEL(simd, try_windows)(grid, origin, reach, terrain_of);
}

}  // namespace ecotone::detail::influence
#endif
