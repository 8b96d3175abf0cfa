#include "influence/target.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/simd.hpp"
#include "influence/fixed_point.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "influence/target.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::influence::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Integers, class Doubles>
HWY_INLINE auto nearest(Integers integers, Doubles values) {
  const hn::DFromV<Doubles> d;
  // Adding this leaves the nearest integer in a double's low bits.
  const auto rounder = hn::Set(d, 0x1.8p52);
  if constexpr (sizeof(hn::TFromD<Integers>) == sizeof(double)) {
    return hn::BitCast(integers, values + rounder) - hn::BitCast(integers, rounder);
  } else {
    const auto bits = hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), values + rounder);
    return hn::BitCast(integers, hn::TruncateTo(hn::RebindToUnsigned<Integers>(), bits));
  }
}

template <class Sum>
void add_contribution(const Contribution& contribution, Sum* sums) {
  const hn::CappedTag<double, FootprintSlice::overrun> d;
  const hn::Rebind<float, decltype(d)> floats;
  const hn::Rebind<Sum, decltype(d)> integers;
  const FootprintSlice slice = contribution.slice;
  const auto amount = hn::Set(d, contribution.amount * push_unit);
  const auto add = [&](auto weight, Sum* to) HWY_ATTR {
    hn::StoreU(hn::LoadU(integers, to) + nearest(integers, weight * amount), integers, to);
  };

  const auto width = static_cast<std::size_t>(slice.cells.width);
  const std::size_t last = (width - 1) / hn::Lanes(d) * hn::Lanes(d);
  const auto inside = hn::FirstN(d, width - last);
  const float* weights = slice.weights;
  Sum* row = sums + index_in_chunk(slice.cells.x, slice.cells.y);
  for (std::int32_t y = 0; y < slice.cells.height; ++y) {
    const float* from = weights + static_cast<std::size_t>(y) * slice.stride;
    for (std::size_t x = 0; x < last; x += hn::Lanes(d)) {
      add(hn::PromoteTo(d, hn::LoadU(floats, from + x)), row + x);
    }
    add(hn::IfThenElseZero(inside, hn::PromoteTo(d, hn::LoadU(floats, from + last))), row + last);
    row += chunk_side;
  }
}

template <class Sum>
bool sum_as(const std::int32_t* start, std::span<const Contribution> contributions,
            std::int32_t* out) {
  // Process only the rows that some contribution touches.
  std::size_t first = chunk_cells;
  std::size_t end = 0;
  for (const Contribution& contribution : contributions) {
    const Region cells = contribution.slice.cells;
    first = std::min(first, static_cast<std::size_t>(cells.y) * chunk_side);
    end = std::max(end, static_cast<std::size_t>(cells.y + cells.height) * chunk_side);
  }
  first = std::min(first, end);
  std::copy_n(start, first, out);
  std::copy(start + end, start + chunk_cells, out + end);

  alignas(64) std::array<Sum, chunk_cells + 2 * chunk_side> sums;
  for (std::size_t i = first; i < end; ++i) sums[i] = start[i];
  std::fill_n(&sums[end], FootprintSlice::overrun, 0);
  for (const Contribution& contribution : contributions)
    add_contribution(contribution, sums.data());
  Sum cut = 0;
  for (std::size_t i = first; i < end; ++i) {
    const Sum raised = sums[i] < -largest_push ? -largest_push : sums[i];
    out[i] = static_cast<std::int32_t>(raised > largest_push ? largest_push : raised);
    cut |= out[i] ^ sums[i];
  }
  return cut != 0;
}

}  // namespace

bool sum_exactly(const std::int32_t* start, std::span<const Contribution> contributions,
                 std::int32_t* out) {
  double most = largest_push;
  for (const Contribution& contribution : contributions) {
    most += std::abs(contribution.amount) * contribution.largest_weight * push_unit + 1;
  }
  if (most < INT32_MAX) return sum_as<std::int32_t>(start, contributions, out);
  return sum_as<std::int64_t>(start, contributions, out);
}

}  // namespace ecotone::detail::influence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::influence {

bool sum_contributions(const std::int32_t* start, std::span<const Contribution> contributions,
                       Simd simd, std::int32_t* sum) {
  return ECOTONE_KERNEL(simd, sum_exactly)(start, contributions, sum);
}

}  // namespace ecotone::detail::influence
#endif
