// Post-processing of octaves: soft clipping, ridges and transposition.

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

/// A cubic that reaches ±1 with zero slope, so that rare extremes are rounded instead of cut off.
/// Its factor is one ULP under 1.5, so that rounding never takes the result past 1.
HWY_INLINE Floats soft_clipped(Floats value) {
  const Floats s = hn::Min(hn::Max(value, all(-1)), all(1));
  return s * (all(0x1.7ffffep0F) - all(0.5F) * s * s);
}

HWY_INLINE Floats load_shorts(const std::int16_t* from) {
  constexpr hn::Rebind<std::int16_t, hn::ScalableTag<float>> half;
  return hn::ConvertTo(floats, hn::PromoteTo(ints, hn::Load(half, from)));
}

/// The same cubic in 16 bits.
void soft_clip_shorts(std::int16_t* HWY_RESTRICT shorts, float* HWY_RESTRICT plane) {
  static_assert(fbm_deviation == 2 * short_deviation);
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

void soft_clip_plane(const std::int16_t* shorts, float scale, float* plane) {
  if (shorts == nullptr) {
    for (std::size_t i = 0; i < chunk_cells; i += lanes) {
      hn::Store(soft_clipped(hn::Load(floats, plane + i)), floats, plane + i);
    }
  } else {
    for (std::size_t i = 0; i < chunk_cells; i += lanes) {
      const Floats both = hn::Load(floats, plane + i) + all(scale) * load_shorts(shorts + i);
      hn::Store(soft_clipped(both), floats, plane + i);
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

/// Splits the cells by index mod 4, which moves the two low bits of each index to the top.
void deinterleave(const float* HWY_RESTRICT from, float* HWY_RESTRICT to) {
  constexpr std::size_t quarter = chunk_cells / 4;
  for (std::size_t i = 0; i < quarter; i += lanes) {
    Floats first, second, third, fourth;
    hn::LoadInterleaved4(floats, from + 4 * i, first, second, third, fourth);
    hn::Store(first, floats, to + i);
    hn::Store(second, floats, to + quarter + i);
    hn::Store(third, floats, to + 2 * quarter + i);
    hn::Store(fourth, floats, to + 3 * quarter + i);
  }
}

void transpose_plane(float* from, float* to) {
  static_assert(chunk_side == 4 * 4 * 4);
  deinterleave(from, to);
  deinterleave(to, from);
  deinterleave(from, to);
}

}  // namespace
}  // namespace ecotone::detail::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::noise {

void soft_clip(Simd simd, float* plane, const std::int16_t* shorts, float scale) {
  ECOTONE_KERNEL(simd, soft_clip_plane)(shorts, scale, plane);
}

void soft_clip_into(Simd simd, std::int16_t* shorts, float* plane) {
  ECOTONE_KERNEL(simd, soft_clip_shorts)(shorts, plane);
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
