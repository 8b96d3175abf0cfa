// Gradient noise at the cells' centres. Along a lattice row it has a height L(x) and a slope M(x)
// across the row, so a sample between two rows is L0 + v (L1 - L0) + a M0 + b M1, where v, a and b
// depend on y alone: three multiplications.

#include "base/simd.hpp"
#include "noise/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/separable.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "noise/lattice_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::HWY_NAMESPACE {
namespace {

using namespace lattice;

constexpr std::size_t side = chunk_side;

template <class T>
struct alignas(64) Line : std::array<T, side> {};

/// The arithmetic of long wavelengths.
struct FloatFormat {
  using Number = float;
  using Vector = Floats;
  using Keys = Words;
  /// A number as kept for broadcasting.
  using Stored = float;
  static constexpr hn::ScalableTag<float> tag{};
  /// Takes a weight to one that multiplies draws.
  static constexpr float draw_scale = 1 / draw_range;

  static HWY_INLINE Vector times(Vector a, Vector b) { return a * b; }
  static HWY_INLINE Vector total(Vector a, Vector b) { return a + b; }
  static HWY_INLINE Vector constant(float value) { return all(value); }
  static HWY_INLINE Vector one_less(Vector t) { return t - all(1); }
  static HWY_INLINE Vector faded(Vector t) { return fade(t); }
  static HWY_INLINE Vector draw(Keys product) { return signed_draw(product); }
  static HWY_INLINE Keys multiplier(std::uint16_t value) { return all_words(value); }

  static HWY_INLINE void store_weights(Floats weights, Stored* to) {
    hn::Store(weights, floats, to);
  }
  static HWY_INLINE Vector broadcast(Stored weight) { return all(weight); }
  static HWY_INLINE Words row_keys(Words labels) { return row_key(labels); }
  static HWY_INLINE Keys broadcast_key(std::uint32_t key) { return all_words(key); }

  static HWY_INLINE void store_columns(Interval x, Number* before, Number* after, Number* t) {
    hn::Store(hn::BitCast(floats, column_key(x.before)), floats, before);
    hn::Store(hn::BitCast(floats, column_key(x.after)), floats, after);
    hn::Store(x.t, floats, t);
  }
  static HWY_INLINE Keys load_keys(const Number* from) {
    return hn::BitCast(words, hn::Load(floats, from));
  }
};

/// Fixed point with 15 bits of fraction.
struct ShortFormat {
  using Number = std::int16_t;
  using Vector = hn::Vec<hn::ScalableTag<std::int16_t>>;
  using Keys = Vector;
  /// Twice over, since broadcasting 32 bits is a plain load and broadcasting 16 is not.
  using Stored = std::uint32_t;
  static constexpr hn::ScalableTag<std::int16_t> tag{};
  static constexpr float draw_scale = 1;

  static HWY_INLINE Vector times(Vector a, Vector b) { return hn::MulFixedPoint15(a, b); }
  static HWY_INLINE Vector total(Vector a, Vector b) { return hn::SaturatedAdd(a, b); }
  static HWY_INLINE Vector constant(float value) {
    return hn::Set(tag, static_cast<Number>(value * short_unit + 0.5F));
  }
  static HWY_INLINE Vector one_less(Vector t) { return t | hn::Set(tag, INT16_MIN); }
  static HWY_INLINE Vector faded(Vector t) {
    const Vector square = times(t, t);
    const Vector bulge = times(square, one_less(t));
    return hn::SaturatedSub(square, bulge + bulge);
  }
  static HWY_INLINE Vector draw(Keys product) { return product; }
  static HWY_INLINE Keys multiplier(std::uint16_t value) {
    return hn::Set(tag, static_cast<Number>(value));
  }

  static HWY_INLINE void store_weights(Floats weights, Stored* to) {
    const Words bits = hn::BitCast(words, hn::ConvertTo(ints, weights * all(short_unit - 1)));
    hn::Store(hn::ShiftLeft<16>(bits) | (bits & all_words(0xffff)), words, to);
  }
  static HWY_INLINE Vector broadcast(Stored twice) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(tag, static_cast<Number>(twice));
#else
    return hn::BitCast(tag, all_words(twice));
#endif
  }
  static HWY_INLINE Words row_keys(Words labels) {
    const Words key = column_key(labels);
    return hn::ShiftLeft<16>(key) | key;
  }
  static HWY_INLINE Keys broadcast_key(std::uint32_t key) { return broadcast(key); }

  static HWY_INLINE void store_columns(Interval x, Number* before, Number* after, Number* t) {
    constexpr hn::Rebind<Number, hn::ScalableTag<float>> half;
    const auto signed_before = hn::ShiftRight<16>(hn::BitCast(ints, row_key(x.before)));
    const auto signed_after = hn::ShiftRight<16>(hn::BitCast(ints, row_key(x.after)));
    hn::Store(hn::DemoteTo(half, signed_before), half, before);
    hn::Store(hn::DemoteTo(half, signed_after), half, after);
    hn::Store(hn::DemoteTo(half, hn::ConvertTo(ints, x.t * all(short_unit))), half, t);
  }
  static HWY_INLINE Keys load_keys(const Number* from) { return hn::Load(tag, from); }
};

/// What depends on x alone.
template <class Format>
struct Columns {
  HWY_INLINE void fill(const Ruler& ruler, float shift) {
    for (std::size_t x = 0; x < side; x += lanes) {
      Format::store_columns(interval_at(ruler, counting_from(x) + all(shift)), &before[x],
                            &after[x], &t[x]);
    }
  }

  Line<typename Format::Number> before, after, t;
};

/// What depends on y alone.
template <class Format>
struct Rows {
  HWY_INLINE void fill(const Ruler& ruler) {
    for (std::size_t y = 0; y < side; y += lanes) {
      const Interval at = interval_at(ruler, counting_from(y));
      const Floats faded = fade(at.t);
      hn::Store(Format::row_keys(at.before), words, &before[y]);
      hn::Store(Format::row_keys(at.after), words, &after[y]);
      Format::store_weights(faded, &v[y]);
      Format::store_weights(at.t - at.t * faded, &a[y]);
      Format::store_weights(at.t * faded - faded, &b[y]);
    }
  }

  Line<std::uint32_t> before, after;
  Line<typename Format::Stored> v, a, b;
};

/// One vector of columns on its way down a patch.
template <class Format>
class Strip {
  using Vector = typename Format::Vector;
  using Keys = typename Format::Keys;

 public:
  HWY_INLINE Strip(const Columns<Format>& columns, std::size_t x, Vector amplitude)
      : left_key_(Format::load_keys(&columns.before[x])),
        right_key_(Format::load_keys(&columns.after[x])) {
    const Vector t = hn::Load(Format::tag, &columns.t[x]);
    right_ = Format::times(amplitude, Format::faded(t));
    left_ = amplitude - right_;
    left_run_ = Format::times(left_, t);
    right_run_ = Format::times(right_, Format::one_less(t));
    left_height_ = Format::times(left_, Format::constant(point_height));
    right_height_ = Format::times(right_, Format::constant(point_height));
  }

  /// Makes the lower lattice row the upper one, and this one the lower.
  HWY_INLINE void descend(Keys row) {
    const Keys left = left_key_ * row;
    const Keys right = right_key_ * row;
    const Keys second = Format::multiplier(second_draw);
    const Keys third = Format::multiplier(third_draw);
    upper_height_ = lower_height_;
    upper_slope_ = lower_slope_;
    lower_height_ = weigh(left_run_, left, right_run_, right) +
                    weigh(left_height_, left * third, right_height_, right * third);
    lower_slope_ = weigh(left_, left * second, right_, right * second);
    rise_ = lower_height_ - upper_height_;
  }

  HWY_INLINE void add(Vector v, Vector a, Vector b, typename Format::Number* sum) const {
    const Vector value = (upper_height_ + Format::times(v, rise_)) +
                         (Format::times(a, upper_slope_) + Format::times(b, lower_slope_));
    hn::Store(Format::total(hn::Load(Format::tag, sum), value), Format::tag, sum);
  }

 private:
  static HWY_INLINE Vector weigh(Vector left_weight, Keys left, Vector right_weight, Keys right) {
    return Format::times(left_weight, Format::draw(left)) +
           Format::times(right_weight, Format::draw(right));
  }

  Keys left_key_, right_key_;
  Vector left_{}, right_{}, left_run_{}, right_run_{}, left_height_{}, right_height_{};
  Vector upper_height_{}, upper_slope_{}, lower_height_{}, lower_slope_{}, rise_{};
};

/// Adds to every `stride`th row from `y`, two vectors wide so that they share their broadcasts.
template <class Format>
HWY_INLINE void add_strips(const Columns<Format>& columns, const Rows<Format>& rows,
                           float amplitude, std::size_t x, std::size_t y, std::size_t stride,
                           typename Format::Number* HWY_RESTRICT sum) {
  constexpr std::size_t width = hn::MaxLanes(Format::tag);
  Strip<Format> left(columns, x, Format::constant(amplitude));
  Strip<Format> right(columns, x + width, Format::constant(amplitude));
  std::uint32_t lower = 0;  // No key is even.
  while (y < side) {
    const std::uint32_t upper = rows.before[y];
    if (upper != lower) {
      left.descend(Format::broadcast_key(upper));
      right.descend(Format::broadcast_key(upper));
    }
    lower = rows.after[y];
    left.descend(Format::broadcast_key(lower));
    right.descend(Format::broadcast_key(lower));
    do {
      const auto v = Format::broadcast(rows.v[y]);
      const auto a = Format::broadcast(rows.a[y]);
      const auto b = Format::broadcast(rows.b[y]);
      left.add(v, a, b, sum + y * side + x);
      right.add(v, a, b, sum + y * side + x + width);
      y += stride;
    } while (y < side && rows.before[y] == upper && rows.after[y] == lower);
  }
}

template <class Format>
HWY_INLINE void add_octave(const Octave& octave, Patch patch, typename Format::Number* sum) {
  const std::size_t passes = patch.staggered ? 2 : 1;
  const Ruler across(octave.x, patch.origin.x);
  std::array<Columns<Format>, 2> columns;
  columns[0].fill(across, 0);
  if (patch.staggered) columns[1].fill(across, 0.5F);
  Rows<Format> rows;
  rows.fill(Ruler(octave.y, patch.origin.y));

  const float amplitude = octave.spread * (Format::draw_scale / gradient_spread);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    for (std::size_t x = 0; x < side; x += 2 * hn::MaxLanes(Format::tag)) {
      add_strips(columns[pass], rows, amplitude, x, pass, passes, sum);
    }
  }
}

void add_float_octave(const Octave& octave, Patch patch, float* sum) {
  add_octave<FloatFormat>(octave, patch, sum);
}

void add_short_octaves(std::span<const Octave> octaves, Patch patch, std::int16_t* sum) {
  for (const Octave& octave : octaves) add_octave<ShortFormat>(octave, patch, sum);
}

}  // namespace
}  // namespace ecotone::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail {

void add_gradient(Simd simd, const Octave& octave, Patch patch, float* sum) {
  ECOTONE_KERNEL(simd, add_float_octave)(octave, patch, sum);
}

void add_short_gradients(Simd simd, std::span<const Octave> octaves, Patch patch,
                         std::int16_t* sum) {
  ECOTONE_KERNEL(simd, add_short_octaves)(octaves, patch, sum);
}

}  // namespace ecotone::detail
#endif
