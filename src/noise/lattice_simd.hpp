// Compiled once for each instruction set, by means of Highway's toggling include guard.
#if defined(ECOTONE_LATTICE_SIMD) == defined(HWY_TARGET_TOGGLE)
#ifdef ECOTONE_LATTICE_SIMD
#undef ECOTONE_LATTICE_SIMD
#else
#define ECOTONE_LATTICE_SIMD
#endif

#include <hwy/highway.h>

#include "noise/lattice.hpp"

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::noise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> floats;
inline constexpr hn::ScalableTag<std::int32_t> ints;
inline constexpr hn::ScalableTag<std::uint32_t> words;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Words = hn::Vec<hn::ScalableTag<std::uint32_t>>;
inline constexpr std::size_t lanes = hn::MaxLanes(floats);

/// `signed_random` gives numbers in plus or minus this.
inline constexpr float random_range = 2147483648.0F;

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }
HWY_INLINE Words all_words(std::uint32_t value) { return hn::Set(words, value); }
HWY_INLINE Floats signed_random(Words bits) {
  return hn::ConvertTo(floats, hn::BitCast(ints, bits));
}
HWY_INLINE Floats fade(Floats t) { return t * t * t * (t * (t * all(6) - all(15)) + all(10)); }

/// The nearest integer plus `rounding_offset`, for numbers under 2^22. Quicker than converting.
inline constexpr std::uint32_t rounding_offset = 0x4b400000;
HWY_INLINE Words rounded_bits(Floats value) { return hn::BitCast(words, value + all(0x1.8p23F)); }

/// For `TableLookupLanes`: the lanes named by the low bits of each number.
template <class D>
HWY_INLINE auto lanes_named(D d, Words numbers) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  // These permutes ignore the high bits by themselves.
  return decltype(hn::IndicesFromVec(d, numbers)){numbers.raw};
#else
  return hn::IndicesFromVec(d, numbers & all_words(lanes - 1));
#endif
}

/// A cheap hash. Only its high half is well mixed.
HWY_INLINE Words hashed(Words label) { return hn::ShiftRight<16>(label) * label; }

/// An odd 16-bit key, in the low half of each lane.
HWY_INLINE Words column_key(Words label) {
  return hn::ShiftRight<16>(hashed(label)) | all_words(1);
}

/// The same in the high half, so that its product with a column's key fills the lane.
HWY_INLINE Words row_key(Words label) {
  return (hashed(label) & all_words(0xffff0000U)) | all_words(0x10000U);
}

/// A lattice axis relative to one patch. Line 0 is an even line near the patch's origin.
class LocalAxis {
 public:
  /// Samples may lie `reach` cells outside the patch.
  LocalAxis(const LatticeAxis& axis, std::int32_t origin, double reach)
      : frequency_(static_cast<float>(axis.frequency)),
        period_(static_cast<float>(axis.period)),
        label_(axis.label),
        label_step_(axis.label_step) {
    const LatticePosition place(axis, origin);
    start_ = place.offset;
    // Most patches are far from where the map wraps, and can skip the modulo.
    const auto line = static_cast<double>(place.line);
    wraps_ = axis.period != 0 && (line - reach * axis.frequency < 4 ||
                                  line + (chunk_side + reach) * axis.frequency + 6 > axis.period);
    if (wraps_) {
      first_line_ = static_cast<float>(place.line);
      per_period_ = 1 / period_;
      end_label_ = label_ + static_cast<std::uint32_t>(axis.period) * label_step_;
    } else {
      label_ += static_cast<std::uint32_t>(place.line) * label_step_;
    }
  }

  [[nodiscard]] HWY_INLINE Floats place(Floats cells) const {
    return cells * all(frequency_) + all(start_);
  }

  [[nodiscard]] HWY_INLINE float place(float cells) const { return cells * frequency_ + start_; }

  [[nodiscard]] HWY_INLINE Words label(Floats line) const {
    if (wraps_) {
      // Exact below 2^22, which the limits on warp and frequency guarantee.
      line = line + all(first_line_);
      line = line - all(period_) * hn::Floor((line + all(0.5F)) * all(per_period_));
    }
    return rounded_bits(line) * all_words(label_step_) +
           all_words(label_ - rounding_offset * label_step_);
  }

  [[nodiscard]] HWY_INLINE Words next(Words label) const {
    const Words after = label + all_words(label_step_);
    if (!wraps_) return after;
    return hn::IfThenElse(after == all_words(end_label_), all_words(label_), after);
  }

 private:
  float frequency_;
  float period_;
  float start_ = 0;
  float first_line_ = 0;
  float per_period_ = 0;
  std::uint32_t label_;
  std::uint32_t label_step_;
  std::uint32_t end_label_ = 0;
  bool wraps_ = false;
};

/// The lattice lines on either side of some samples, and the fraction `t` between them.
struct Interval {
  Words before;
  Words after;
  Floats line;
  Floats t;
};

HWY_INLINE Interval interval_at(const LocalAxis& axis, Floats cells) {
  const Floats place = axis.place(cells);
  const Floats line = hn::Floor(place);
  const Words label = axis.label(line);
  return {label, axis.next(label), line, place - line};
}

/// The x of each cell centre in a normal row, and in a row shifted by half a cell.
inline constexpr auto centres = [] {
  std::array<std::array<float, chunk_side>, 2> rows{};
  for (std::size_t x = 0; x < chunk_side; ++x) {
    rows[0][x] = static_cast<float>(x);
    rows[1][x] = rows[0][x] + 0.5F;
  }
  return rows;
}();

HWY_INLINE Floats counting_from(std::size_t first) { return hn::LoadU(floats, &centres[0][first]); }

}  // namespace ecotone::detail::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
