#include "landform/nearby_kernels.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <vector>

#include "base/simd.hpp"
#include "grid/chunk.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "landform/nearby_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::landform::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Halves = hn::Rebind<float, Doubles>;
using Integers = hn::ScalableTag<std::int32_t>;
constexpr auto double_lanes = static_cast<int>(hn::MaxLanes(Doubles()));
constexpr auto integer_lanes = static_cast<int>(hn::MaxLanes(Integers()));

/// Their ratio is √2 to twelve digits, and sums of integers don't depend on their order.
constexpr std::int32_t straight_step = 470'832;
constexpr std::int32_t diagonal_step = 665'857;
constexpr std::int32_t unreached = 1 << 30;

HWY_INLINE hn::Vec<Doubles> load_wide(const float* from) {
  return hn::PromoteTo(Doubles(), hn::LoadU(Halves(), from));
}

/// As `storable`, for values that are not below the lowest float.
HWY_INLINE void store_narrow(hn::Vec<Doubles> value, float* to) {
  using Float = std::numeric_limits<float>;
  const Doubles d;
  value = hn::IfThenZeroElse(hn::Lt(hn::Abs(value), hn::Set(d, Float::min())), value);
  hn::StoreU(hn::DemoteTo(Halves(), hn::Min(value, hn::Set(d, Float::max()))), Halves(), to);
}

void slopes(const Window& window, float* plane) {
  const Doubles d;
  constexpr int side = chunk_side + 2;
  for (int y = 0; y < chunk_side; ++y) {
    for (int x = 0; x < chunk_side; x += double_lanes) {
      const float* at = window.values + (y + 1) * side + x + 1;
      auto along = load_wide(at + 1) - load_wide(at - 1);
      hn::Vec<Doubles> squared;
      if (window.hex) {
        const float* left = at - 1 + (y & 1);
        const auto falling = load_wide(left + side + 1) - load_wide(left - side);
        const auto rising = load_wide(left - side + 1) - load_wide(left + side);
        const auto across = falling - rising;
        along = along + along + (falling + rising);
        squared = (along * along + hn::Set(d, 3) * (across * across)) * hn::Set(d, 1.0 / 36);
      } else {
        const auto across = load_wide(at + side) - load_wide(at - side);
        squared = (along * along + across * across) * hn::Set(d, 0.25);
      }
      store_narrow(hn::Sqrt(squared), plane + y * chunk_side + x);
    }
  }
}

/// Grows a horizontal run around each cell of `row`, one cell at a time on alternate sides, and
/// adds it to each row of sums whose footprint has a run of that length. Unlike a sliding sum this
/// never subtracts, so a huge value leaves no rounding error outside its radius. Handles four
/// vectors of columns.
void add_runs(const double* row, int y, bool left_first, const BlurShape& footprint, double* sums) {
  const Doubles d;
  auto a = hn::Zero(d), b = a, c = a, e = a;
  int length = 0;
  const int nearest = std::max({0, -y, y - (chunk_side - 1)});
  const int farthest =
      std::min(static_cast<int>(footprint.runs.size()) - 1, std::max(y, chunk_side - 1 - y));
  for (int away = farthest; away >= nearest; --away) {
    for (; length < footprint.runs[static_cast<std::size_t>(away)]; ++length) {
      const int outward = (length + 1) / 2;
      const double* next = row + (((length & 1) != 0) == left_first ? -outward : outward);
      a = a + hn::LoadU(d, next);
      b = b + hn::LoadU(d, next + double_lanes);
      c = c + hn::LoadU(d, next + 2 * double_lanes);
      e = e + hn::LoadU(d, next + 3 * double_lanes);
    }
    for (const int to : {y + away, y - away}) {
      const int reach = to > y ? footprint.rows_above : footprint.rows_below;
      if (to < 0 || to >= chunk_side || away > reach) continue;
      double* sum = sums + to * chunk_side;
      hn::StoreU(hn::LoadU(d, sum) + a, d, sum);
      hn::StoreU(hn::LoadU(d, sum + double_lanes) + b, d, sum + double_lanes);
      hn::StoreU(hn::LoadU(d, sum + 2 * double_lanes) + c, d, sum + 2 * double_lanes);
      hn::StoreU(hn::LoadU(d, sum + 3 * double_lanes) + e, d, sum + 3 * double_lanes);
      if (away == 0) break;
    }
  }
}

void footprints(const Window& window, const BlurShape& footprint, double* sums) {
  const int side = chunk_side + 2 * window.margin;
  std::vector<double> row(static_cast<std::size_t>(side));
  for (int y = -footprint.rows_above; y < chunk_side + footprint.rows_below; ++y) {
    const float* values = window.values + (y + window.margin) * side;
    for (int x = 0; x < side; x += double_lanes) {
      const int at = std::min(x, side - double_lanes);
      hn::StoreU(load_wide(values + at), Doubles(), row.data() + at);
    }
    const bool shifted = window.hex && (y & 1) != 0;
    for (int x = 0; x < chunk_side; x += 4 * double_lanes) {
      add_runs(row.data() + window.margin + x, y, shifted, footprint, sums + x);
    }
  }
}

void quotients(const double* sums, const double* counts, float* plane) {
  for (std::size_t i = 0; i < chunk_cells; i += double_lanes) {
    store_narrow(hn::LoadU(Doubles(), sums + i) / hn::LoadU(Doubles(), counts + i), plane + i);
  }
}

/// Carries distances from row to row, down (1) or up (-1), into the chunk's rows of `nearest`.
void sweep_rows(const Window& window, int direction, std::int32_t* nearest) {
  const Integers d;
  const hn::RebindToFloat<Integers> floats;
  const int side = chunk_side + 2 * window.margin;
  std::vector<std::int32_t> rows(2 * static_cast<std::size_t>(side + 2), unreached);
  std::int32_t* last = rows.data() + 1;
  std::int32_t* next = last + side + 2;
  const auto straight = hn::Set(d, straight_step);
  const auto diagonal = hn::Set(d, window.hex ? straight_step : diagonal_step);
  for (int i = -window.margin; i < chunk_side; ++i, std::swap(last, next)) {
    const int y = direction > 0 ? i : chunk_side - 1 - i;
    const float* mask = window.values + (y + window.margin) * side;
    const int right = window.hex && (y & 1) == 0 ? -1 : 1;
    const int left = window.hex ? right : -1;
    for (int from = 0; from < side; from += integer_lanes) {
      const int x = std::min(from, side - integer_lanes);
      const auto beside = hn::Min(hn::LoadU(d, last + x + left), hn::LoadU(d, last + x + right));
      const auto carried = hn::Min(hn::LoadU(d, last + x) + straight, beside + diagonal);
      const auto empty = hn::RebindMask(d, hn::Eq(hn::LoadU(floats, mask + x), hn::Zero(floats)));
      const auto here = hn::IfThenElseZero(empty, carried);
      hn::StoreU(here, d, next + x);
      if (i < 0) continue;
      std::int32_t* best = nearest + y * side + x;
      hn::StoreU(hn::Min(here, hn::LoadU(d, best)), d, best);
    }
  }
}

/// There is always a shortest path that changes rows first and then follows one row, so only the
/// chunk's own rows need horizontal sweeps.
void distances(const Window& window, float limit, float* plane) {
  const int side = chunk_side + 2 * window.margin;
  std::vector<std::int32_t> nearest(static_cast<std::size_t>(side) * chunk_side, unreached);
  sweep_rows(window, 1, nearest.data());
  sweep_rows(window, -1, nearest.data());
  const Doubles d;
  for (int y = 0; y < chunk_side; ++y) {
    std::int32_t* row = nearest.data() + y * side + window.margin;
    std::int32_t eastward = unreached;
    std::int32_t westward = unreached;
    for (int x = -window.margin; x < chunk_side; ++x) {
      row[x] = eastward = std::min(row[x], eastward + straight_step);
      std::int32_t& mirrored = row[chunk_side - 1 - x];
      mirrored = westward = std::min(mirrored, westward + straight_step);
    }
    for (int x = 0; x < chunk_side; x += double_lanes) {
      const auto steps = hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::int32_t, Doubles>(), row + x));
      store_narrow(hn::Min(steps / hn::Set(d, straight_step), hn::Set(d, limit)),
                   plane + y * chunk_side + x);
    }
  }
}

}  // namespace
}  // namespace ecotone::detail::landform::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::landform {

void inner_slopes(Simd simd, const Window& window, float* plane) {
  ECOTONE_KERNEL(simd, slopes)(window, plane);
}

void add_footprints(Simd simd, const Window& window, const BlurShape& footprint, double* sums) {
  ECOTONE_KERNEL(simd, footprints)(window, footprint, sums);
}

void divide_sums(Simd simd, const double* sums, const double* counts, float* plane) {
  ECOTONE_KERNEL(simd, quotients)(sums, counts, plane);
}

void nearest_distances(Simd simd, const Window& window, float limit, float* plane) {
  ECOTONE_KERNEL(simd, distances)(window, limit, plane);
}

}  // namespace ecotone::detail::landform
#endif
