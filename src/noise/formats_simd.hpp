// Float and 16-bit fixed-point arithmetic for gradient noise, with a common interface.
// Compiled once for each instruction set, by means of Highway's toggling include guard.
#if defined(ECOTONE_FORMATS_SIMD) == defined(HWY_TARGET_TOGGLE)
#ifdef ECOTONE_FORMATS_SIMD
#undef ECOTONE_FORMATS_SIMD
#else
#define ECOTONE_FORMATS_SIMD
#endif

#include <hwy/highway.h>

#include "noise/lattice_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::noise::HWY_NAMESPACE::lattice {

/// The keys of the lattice lines on either side of some samples, and the fraction `t` between them.
template <class Format>
struct KeyedInterval {
  /// Member by member, because g++ would copy the struct through memory, half a vector at a time.
  HWY_INLINE void assign(const KeyedInterval& other) {
    before = other.before;
    after = other.after;
    t = other.t;
  }

  typename Format::Keys before;
  typename Format::Keys after;
  typename Format::Vector t;
};

struct FloatFormat {
  using Number = float;
  using Vector = Floats;
  using Keys = Words;
  /// How a weight is stored for `broadcast`.
  using Weight = float;
  static constexpr hn::ScalableTag<float> tag{};
  /// One over the largest `to_random`.
  static constexpr float random_scale = 1 / random_range;

  static HWY_INLINE Vector constant(float value) { return all(value); }
  static HWY_INLINE Vector times(Vector a, Vector b) { return a * b; }
  static HWY_INLINE Vector total(Vector a, Vector b) { return a + b; }
  static HWY_INLINE Vector one_less(Vector t) { return t - all(1); }
  static HWY_INLINE Vector faded(Vector t) { return fade(t); }
  static HWY_INLINE Vector to_random(Keys product) { return signed_random(product); }
  static HWY_INLINE Keys multiplier(std::uint16_t value) { return all_words(value); }

  static HWY_INLINE KeyedInterval<FloatFormat> columns(const LocalAxis& axis, const float* cells) {
    const Interval at = interval_at(axis, hn::LoadU(floats, cells));
    return {column_key(at.before), column_key(at.after), at.t};
  }
  static HWY_INLINE KeyedInterval<FloatFormat> rows(const LocalAxis& axis, const float* cells) {
    const Interval at = interval_at(axis, hn::LoadU(floats, cells));
    return {row_key(at.before), row_key(at.after), at.t};
  }

  static HWY_INLINE void store_weights(Floats weights, Weight* to) {
    hn::Store(weights, floats, to);
  }
  static HWY_INLINE Vector broadcast(Weight weight) { return all(weight); }
  static HWY_INLINE Words keys_to_broadcast(Words labels) { return row_key(labels); }
  static HWY_INLINE Keys broadcast_key(std::uint32_t key) { return all_words(key); }
};

/// Fixed point with 15 bits of fraction.
struct ShortFormat {
  using Number = std::int16_t;
  using Vector = hn::Vec<hn::ScalableTag<std::int16_t>>;
  using Keys = Vector;
  /// Stored in both halves, since broadcasting 32 bits is a plain load and broadcasting 16 is not.
  using Weight = std::uint32_t;
  static constexpr hn::ScalableTag<std::int16_t> tag{};
  static constexpr float random_scale = 1;

  static HWY_INLINE Vector constant(float value) {
    return hn::Set(tag, static_cast<Number>(value * short_unit));
  }
  static HWY_INLINE Vector times(Vector a, Vector b) { return hn::MulFixedPoint15(a, b); }
  static HWY_INLINE Vector total(Vector a, Vector b) { return hn::SaturatedAdd(a, b); }
  static HWY_INLINE Vector one_less(Vector t) { return t | hn::Set(tag, INT16_MIN); }
  /// `fade`, rearranged so that no term exceeds 1.
  static HWY_INLINE Vector faded(Vector t) {
    const Vector dip = times(t, one_less(t));
    return total(t, times(t + one_less(t), times(dip + dip + dip, dip) - dip));
  }
  static HWY_INLINE Vector to_random(Keys product) { return product; }
  static HWY_INLINE Keys multiplier(std::uint16_t value) {
    return hn::Set(tag, static_cast<Number>(value));
  }

  static HWY_INLINE KeyedInterval<ShortFormat> columns(const LocalAxis& axis, const float* cells) {
    const Interval first = interval_at(axis, hn::LoadU(floats, cells));
    const Interval second = interval_at(axis, hn::LoadU(floats, cells + hn::MaxLanes(tag) - lanes));
    return {high_halves(hashed(first.before), hashed(second.before)) | multiplier(1),
            high_halves(hashed(first.after), hashed(second.after)) | multiplier(1),
            high_halves(fixed_point(first.t), fixed_point(second.t))};
  }
  static HWY_INLINE KeyedInterval<ShortFormat> rows(const LocalAxis& axis, const float* cells) {
    return columns(axis, cells);
  }

  static HWY_INLINE void store_weights(Floats weights, Weight* to) {
    hn::Store(twice(fixed_point(weights)), words, to);
  }
  static HWY_INLINE Vector broadcast(Weight weight) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(tag, static_cast<Number>(weight));
#else
    return hn::BitCast(tag, all_words(weight));
#endif
  }
  static HWY_INLINE Words keys_to_broadcast(Words labels) { return twice(row_key(labels)); }
  static HWY_INLINE Keys broadcast_key(std::uint32_t key) { return broadcast(key); }

 private:
  /// In the high half of each lane.
  static HWY_INLINE Words fixed_point(Floats fraction) {
    return hn::ShiftLeft<16>(rounded_bits(fraction * all(short_unit - 1)));
  }
  static HWY_INLINE Words twice(Words high) { return high | hn::ShiftRight<16>(high); }

  static HWY_INLINE Vector high_halves(Words first, [[maybe_unused]] Words second) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(tag, static_cast<Number>(hn::GetLane(first) >> 16));
#else
    return hn::ConcatOdd(tag, hn::BitCast(tag, second), hn::BitCast(tag, first));
#endif
  }
};

}  // namespace ecotone::detail::noise::HWY_NAMESPACE::lattice
HWY_AFTER_NAMESPACE();

#endif
