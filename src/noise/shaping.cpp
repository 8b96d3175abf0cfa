// What is done to octaves once they are made.

#include "base/simd.hpp"
#include "noise/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/shaping.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "noise/lattice_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::noise::HWY_NAMESPACE {
namespace {

using namespace lattice;

/// A cubic that meets ±1 with no slope, so that the rare extremes are rounded and not cut off. Its
/// factor is one step under 1.5, which keeps rounding from passing 1.
HWY_INLINE Floats softened(Floats value) {
  const Floats s = hn::Min(hn::Max(value, all(-1)), all(1));
  return s * (all(0x1.7ffffep0F) - all(0.5F) * s * s);
}

HWY_INLINE Floats load_shorts(const std::int16_t* from) {
  constexpr hn::Rebind<std::int16_t, hn::ScalableTag<float>> half;
  return hn::ConvertTo(floats, hn::PromoteTo(ints, hn::Load(half, from)));
}

/// The same cubic in 16 bits.
void soften_shorts(std::int16_t* HWY_RESTRICT shorts, float* HWY_RESTRICT plane) {
  static_assert(fbm_spread == 2 * short_spread);
  constexpr hn::ScalableTag<std::int16_t> tag;
  for (std::size_t i = 0; i < chunk_cells; i += hn::MaxLanes(tag)) {
    const auto half = hn::Load(tag, shorts + i);
    const auto s = hn::SaturatedAdd(half, half);
    const auto bend = hn::MulFixedPoint15(s, hn::Set(tag, 1 << 14) - hn::MulHigh(s, s));
    hn::Store(hn::SaturatedAdd(s, bend), tag, shorts + i);
  }
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < chunk_cells; i += lanes) {
    hn::Store(all(1 / short_unit) * load_shorts(shorts + i), floats, plane + i);
  }
}

void soften_plane(const std::int16_t* shorts, float scale, float* plane) {
  if (shorts == nullptr) {
    for (std::size_t i = 0; i < chunk_cells; i += lanes) {
      hn::Store(softened(hn::Load(floats, plane + i)), floats, plane + i);
    }
  } else {
    for (std::size_t i = 0; i < chunk_cells; i += lanes) {
      const Floats both = hn::Load(floats, plane + i) + all(scale) * load_shorts(shorts + i);
      hn::Store(softened(both), floats, plane + i);
    }
  }
}

/// After Musgrave's ridged multifractal: detail grows on the ridges and leaves the valleys smooth.
void add_ridge_octave(float share, float* octave, float* weights, float* sum) {
  for (std::size_t i = 0; i < chunk_cells; i += lanes) {
    const Floats near = hn::Max(all(1) - hn::Abs(hn::Load(floats, octave + i)), all(0));
    const Floats weighted = near * near * hn::Load(floats, weights + i);
    // Products of many small weights would turn denormal, and slow.
    const Floats ridge = hn::IfThenElseZero(weighted > all(0x1p-40F), weighted);
    hn::Store(hn::Load(floats, sum + i) + all(share) * ridge, floats, sum + i);
    hn::Store(ridge * (all(2) - ridge), floats, weights + i);
    hn::Store(all(0), floats, octave + i);
  }
}

void level_plane(float lift, float* plane) {
  for (std::size_t i = 0; i < chunk_cells; i += lanes) {
    const Floats height = hn::Load(floats, plane + i);
    const Floats lifted = height * all(2 + 2 * lift) / (all(1) + all(lift) * height);
    hn::Store(hn::Min(lifted - all(1), all(1)), floats, plane + i);
  }
}

/// Deals the cells into four piles, which moves the two low bits of each index to the top.
void deal(const float* HWY_RESTRICT from, float* HWY_RESTRICT to) {
  constexpr std::size_t pile = chunk_cells / 4;
  for (std::size_t i = 0; i < pile; i += lanes) {
    Floats first, second, third, fourth;
    hn::LoadInterleaved4(floats, from + 4 * i, first, second, third, fourth);
    hn::Store(first, floats, to + i);
    hn::Store(second, floats, to + pile + i);
    hn::Store(third, floats, to + 2 * pile + i);
    hn::Store(fourth, floats, to + 3 * pile + i);
  }
}

void transpose_plane(float* from, float* to) {
  static_assert(chunk_side == 4 * 4 * 4);
  deal(from, to);
  deal(to, from);
  deal(from, to);
}

}  // namespace
}  // namespace ecotone::detail::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::noise {

void soften(Simd simd, float* plane, const std::int16_t* shorts, float scale) {
  ECOTONE_KERNEL(simd, soften_plane)(shorts, scale, plane);
}

void soften_into(Simd simd, std::int16_t* shorts, float* plane) {
  ECOTONE_KERNEL(simd, soften_shorts)(shorts, plane);
}

void add_ridges(Simd simd, float share, float* octave, float* weights, float* sum) {
  ECOTONE_KERNEL(simd, add_ridge_octave)(share, octave, weights, sum);
}

void level_ridges(Simd simd, float lift, float* plane) {
  ECOTONE_KERNEL(simd, level_plane)(lift, plane);
}

void transpose(Simd simd, float* from, float* to) {
  ECOTONE_KERNEL(simd, transpose_plane)(from, to);
}

}  // namespace ecotone::detail::noise
#endif
