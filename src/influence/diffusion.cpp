#include "influence/diffusion.hpp"

#include "base/simd.hpp"
#include "grid/plane.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "influence/diffusion.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
/// Pushes are integers, and their sums are exact. The two steps of an update are computed in
/// doubles, and each is truncated towards zero once, which makes a layer converge exactly.
namespace ecotone::detail::influence::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Ints = hn::CappedTag<std::int32_t, 16>;
using Doubles = hn::CappedTag<double, 8>;
using HalfInts = hn::Rebind<std::int32_t, Doubles>;

/// The cells that are updated or skipped together: one cache line.
constexpr std::size_t run_cells = 16;
/// A chunk is processed in bands of rows, so that intermediate results stay in the L1 cache.
constexpr std::int32_t band_rows = 16;

/// For each cell of a band, the sum of (neighbour - cell) over its unblocked neighbours.
struct Inflow {
  using Cells = std::array<std::int32_t, std::size_t{band_rows} * chunk_side>;

  alignas(64) Cells low;
  /// Where pushes are so large that a sum could overflow, it is `256 * high + low`.
  alignas(64) Cells high;
  bool split = false;
};

constexpr std::int32_t neighbour_count(GridShape shape) {
  return shape == GridShape::square ? 4 : 6;
}

HWY_INLINE auto load_fixed(const std::int32_t* from) {
  return hn::PromoteTo(Doubles(), hn::Load(HalfInts(), from));
}

HWY_INLINE auto load_links(const std::uint8_t* from) {
  return hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::uint8_t, Ints>(), from));
}

/// Prefetching the update's own pushes does nothing, and saves a test.
HWY_INLINE const std::int32_t* or_own(const std::int32_t* upcoming, const Diffusion& job) {
  return upcoming != nullptr ? upcoming : job.push;
}

HWY_INLINE void prefetch_row(const std::int32_t* row) {
  for (std::size_t x = 0; x < chunk_side; x += run_cells) hwy::Prefetch(row + x);
}

/// The pushes of a band and its one-cell halo, with 0 where blocked.
template <bool linked>
class Window {
 public:
  HWY_INLINE Window(const Diffusion& job, std::int32_t top, std::int32_t rows)
      : upcoming_(or_own(job.upcoming.push, job) + top * chunk_side),
        links_(linked ? job.links->row(top) : nullptr),
        cuts_(linked ? job.links->cuts(top, rows) : std::span<const Links::Cut>()),
        top_(top),
        shape_(job.shape),
        neighbours_(neighbour_count(job.shape)),
        rows_(rows) {
    const Ints d;
    const Halo& halo = *job.halo;
    const std::int32_t* const pushes = job.push;
    const std::int32_t width = linked ? job.on_map.width : chunk_side;
    const std::int32_t height = job.on_map.height;
    const std::int32_t* const other = or_own(job.upcoming.other, job);
    auto sizes = hn::Zero(d);
    for (std::int32_t row = -1; row <= rows; ++row) {
      const std::int32_t y = top + row;
      if (row >= 0 && row < rows) prefetch_row(other + y * chunk_side);
      const std::int32_t* from =
          y < 0 ? halo.top.data() : (y < height ? pushes + y * chunk_side : halo.bottom.data());
      const std::uint8_t* links = linked ? links_ + row * Links::stride : nullptr;
      std::int32_t* to = &values_[offset(row)];
      HWY_UNROLL(8)
      for (std::size_t x = 0; x < chunk_side; x += hn::MaxLanes(d)) {
        auto push = hn::Load(d, from + x);
        if constexpr (linked) push = hn::IfThenZeroElse(load_links(links + x) == hn::Zero(d), push);
        hn::Store(push, d, to + x);
        sizes = sizes | hn::Abs(push);
      }
      to[chunk_side] = 0;
      to[-1] = linked && links[-1] == 0 ? 0 : halo.left[y + 1];
      to[width] = linked && links[width] == 0 ? 0 : halo.right[y + 1];
    }
    std::int32_t side_sizes = 0;
    for (std::int32_t y = top; y < top + band_rows + 2; ++y) {
      side_sizes |= std::abs(halo.left[y]) | std::abs(halo.right[y]);
    }
    large_ = !hn::AllTrue(d, (sizes | hn::Set(d, side_sizes)) < hn::Set(d, 1 << 27));
  }

  void find(Inflow& inflow) {
    inflow.split = large_;
    if (large_) {
      Window high = *this;
      for (std::int32_t y = -1; y <= rows_; ++y) {
        for (std::size_t i = offset(y) - 1; i <= offset(y) + chunk_side; ++i) {
          high.values_[i] >>= 8;
          values_[i] &= 255;
        }
      }
      high.sum(inflow.high.data());
      high.undo_cuts(inflow.high.data());
    }
    sum(inflow.low.data());
    undo_cuts(inflow.low.data());
  }

 private:
  static constexpr std::size_t margin = 16;
  static constexpr std::ptrdiff_t stride = chunk_side + margin;
  static constexpr std::size_t offset(std::int32_t y) {
    return static_cast<std::size_t>((y + 1) * stride) + margin;
  }

  /// Barriers are few, so it is quicker to take back what crossed them than to test every side.
  void undo_cuts(std::int32_t* inflow) const {
    const auto push = [&](Cell cell) { return (&values_[offset(cell.y - top_)])[cell.x]; };
    for (const auto& [cell, neighbour] : cuts_)
      inflow[index_in_chunk(cell.x, cell.y - top_)] -= push(neighbour) - push(cell);
  }

  HWY_NOINLINE void sum(std::int32_t* inflow) const {
    switch (shape_) {
      case GridShape::hex: return sum_on<GridShape::hex>(inflow);
      case GridShape::hex_flat: return sum_on<GridShape::hex_flat>(inflow);
      case GridShape::square: return sum_on<GridShape::square>(inflow);
    }
  }

  template <GridShape shape>
  HWY_INLINE void sum_on(std::int32_t* HWY_RESTRICT inflow) const {
    const Ints d;
    const auto neighbours = hn::Set(d, neighbours_);
    for (std::int32_t y = 0; y < rows_; ++y, inflow += chunk_side) {
      prefetch_row(upcoming_ + y * chunk_side);
      const std::int32_t* here = &values_[offset(y)];
      const std::uint8_t* links = linked ? links_ + y * Links::stride : nullptr;
      HWY_UNROLL(8)
      for (std::size_t x = 0; x < chunk_side; x += hn::MaxLanes(d)) {
        const auto own = hn::Load(d, here + x);
        auto sum = sum_around<shape>(here + x, x, y);
        if constexpr (linked) {
          const auto count = load_links(links + x);
          sum = hn::IfThenZeroElse(count == hn::Zero(d), sum + own - count * own);
        } else {
          sum = sum - neighbours * own;
        }
        hn::Store(sum, d, inflow + x);
      }
    }
  }

  template <GridShape shape>
  HWY_INLINE static auto sum_around(const std::int32_t* here, std::size_t x, std::int32_t y) {
    const Ints d;
    const std::int32_t* above = here - stride;
    const std::int32_t* below = here + stride;
    const auto four =
        hn::LoadU(d, here - 1) + hn::LoadU(d, here + 1) + hn::Load(d, above) + hn::Load(d, below);
    if constexpr (shape == GridShape::hex) {
      const std::ptrdiff_t side = (y & 1) != 0 ? 1 : -1;
      return four + hn::LoadU(d, above + side) + hn::LoadU(d, below + side);
    } else if constexpr (shape == GridShape::hex_flat) {
      const auto odd = hn::TestBit(hn::Iota(d, static_cast<std::int32_t>(x & 1)), hn::Set(d, 1));
      return four + hn::IfThenElse(odd, hn::LoadU(d, below - 1) + hn::LoadU(d, below + 1),
                                   hn::LoadU(d, above - 1) + hn::LoadU(d, above + 1));
    } else {
      return four;
    }
  }

  alignas(64) std::array<std::int32_t, (band_rows + 2) * stride + margin> values_;
  const std::int32_t* upcoming_;
  const std::uint8_t* links_;
  std::span<const Links::Cut> cuts_;
  std::int32_t top_;
  GridShape shape_;
  std::int32_t neighbours_;
  std::int32_t rows_;
  bool large_;
};

/// Which of an `Inflow`'s arrays are in use.
enum class Parts { none, low, both };

/// Whether a run is at its targets with no inflow, as most runs far from any source are.
template <Parts parts>
HWY_INLINE bool at_rest(const std::int32_t* push, const std::int32_t* target, const Inflow& inflow,
                        std::size_t run) {
  if (push[run] != target[run]) return false;
  const Ints d;
  auto differences = hn::Zero(d);
  for (std::size_t i = run; i < run + run_cells; i += hn::MaxLanes(d)) {
    differences = differences | (hn::Load(d, push + i) ^ hn::Load(d, target + i));
    if constexpr (parts != Parts::none) differences = differences | hn::Load(d, &inflow.low[i]);
    if constexpr (parts == Parts::both) differences = differences | hn::Load(d, &inflow.high[i]);
  }
  return hn::AllTrue(d, differences == hn::Zero(d));
}

template <Parts parts, bool one_rate>
void advance(const Diffusion& job, std::size_t first, std::size_t cells, const Inflow& inflow,
             std::int32_t* HWY_RESTRICT next) {
  const Doubles d;
  const auto per_edge = hn::Set(d, job.layer->spread / neighbour_count(job.shape));
  const auto rise = hn::Set(d, job.layer->rise);
  const auto fade = hn::Set(d, job.layer->fade);
  const std::int32_t* const push = job.push + first;
  const std::int32_t* const target = job.target + first;
  const std::array upcoming{or_own(job.upcoming.target, job) + first,
                            or_own(job.upcoming.result, job) + first};
  for (std::size_t run = 0; run < cells; run += run_cells) {
    if (at_rest<parts>(push, target, inflow, run)) {
      for (std::size_t i = run; i < run + run_cells; i += hn::MaxLanes(Ints())) {
        hn::Store(hn::Load(Ints(), push + i), Ints(), next + i);
      }
      continue;
    }
    for (const std::int32_t* plane : upcoming) hwy::Prefetch(plane + run);
    // Do each step for the whole run, so that adjacent instructions are independent and overlap.
    std::array<hn::Vec<Doubles>, run_cells / hn::MaxLanes(d)> mixed;
    for (std::size_t i = 0; i < mixed.size(); ++i) {
      const std::size_t cell = run + i * hn::MaxLanes(d);
      mixed[i] = load_fixed(push + cell);
      if constexpr (parts != Parts::none) {
        auto sum = load_fixed(&inflow.low[cell]);
        if (parts == Parts::both) sum = sum + hn::Set(d, 256) * load_fixed(&inflow.high[cell]);
        mixed[i] = hn::Trunc(mixed[i] + per_edge * sum);
      }
    }
    for (std::size_t i = 0; i < mixed.size(); ++i) {
      const std::size_t cell = run + i * hn::MaxLanes(d);
      const auto goal = load_fixed(target + cell);
      const auto gap = goal - mixed[i];
      const auto rate = one_rate ? rise : hn::IfThenElse(goal * gap > hn::Zero(d), rise, fade);
      hn::Store(hn::DemoteTo(HalfInts(), mixed[i] + rate * gap), HalfInts(), next + cell);
    }
  }
}

template <bool one_rate>
auto* advancer(const Diffusion& job, const Inflow& inflow) {
  if (job.halo == nullptr) return advance<Parts::none, one_rate>;
  return inflow.split ? advance<Parts::both, one_rate> : advance<Parts::low, one_rate>;
}

}  // namespace

void update_push(const Diffusion& job, std::int32_t* next) {
  Inflow inflow;
  for (std::int32_t top = 0; top < job.on_map.height; top += band_rows) {
    const std::int32_t rows = std::min(band_rows, job.on_map.height - top);
    if (job.halo != nullptr && job.links != nullptr) Window<true>(job, top, rows).find(inflow);
    if (job.halo != nullptr && job.links == nullptr) Window<false>(job, top, rows).find(inflow);
    const std::size_t first = index_in_chunk(0, top);
    const bool one_rate = job.layer->rise == job.layer->fade;
    auto* const advance_band =
        one_rate ? advancer<true>(job, inflow) : advancer<false>(job, inflow);
    advance_band(job, first, static_cast<std::size_t>(rows) * chunk_side, inflow, next + first);
  }
  clear_off_map(job.on_map, next);
}

}  // namespace ecotone::detail::influence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::influence {

void diffuse(const Diffusion& diffusion, Simd simd, std::int32_t* next) {
  ECOTONE_KERNEL(simd, update_push)(diffusion, next);
}

}  // namespace ecotone::detail::influence
#endif
