// Gradient noise, after Perlin, "An Image Synthesizer" (1985) and "Improving Noise" (2002).
// Along a lattice row it has a height L(x) and a slope M(x) across the row, so a sample between two
// rows is L0 + v (L1 - L0) + a M0 + b M1, where v, a and b depend on y alone. At the cells' centres
// that leaves three multiplications for each sample.

#include "base/simd.hpp"
#include "noise/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/gradient.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "noise/lattice_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::noise::HWY_NAMESPACE {
namespace {

constexpr std::size_t side = chunk_side;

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

/// The kernels are written once, for two number formats with the same interface.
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

/// L and M.
template <class Format>
struct RowShape {
  typename Format::Vector height;
  typename Format::Vector slope;
};

/// What depends on x alone, for one vector of samples.
template <class Format>
class Strip {
  using Vector = typename Format::Vector;
  using Keys = typename Format::Keys;

 public:
  HWY_INLINE void set(const KeyedInterval<Format>& x, Vector amplitude) {
    set(x, amplitude, Format::times(amplitude, Format::faded(x.t)));
  }

  /// `right` is the right line's share of the amplitude.
  HWY_INLINE void set(const KeyedInterval<Format>& x, Vector amplitude, Vector right) {
    left_key_ = x.before;
    right_key_ = x.after;
    right_ = right;
    left_ = amplitude - right_;
    left_run_ = Format::times(left_, x.t);
    right_run_ = Format::times(right_, Format::one_less(x.t));
    left_height_ = Format::times(left_, Format::constant(point_height));
    right_height_ = Format::times(right_, Format::constant(point_height));
  }

  [[nodiscard]] HWY_INLINE RowShape<Format> along(Keys row) const {
    const Keys second = row * Format::multiplier(second_multiplier);
    const Keys third = row * Format::multiplier(third_multiplier);
    return {weigh(left_run_, right_run_, row) + weigh(left_height_, right_height_, third),
            weigh(left_, right_, second)};
  }

 private:
  [[nodiscard]] HWY_INLINE Vector weigh(Vector left, Vector right, Keys row) const {
    return Format::times(left, Format::to_random(left_key_ * row)) +
           Format::times(right, Format::to_random(right_key_ * row));
  }

  Keys left_key_, right_key_;
  Vector right_, left_, left_run_, right_run_, left_height_, right_height_;
};

/// The noise between two lattice rows.
template <class Format>
class Band {
  using Vector = typename Format::Vector;

 public:
  HWY_INLINE Band(RowShape<Format> upper, RowShape<Format> lower)
      : height_(upper.height),
        rise_(lower.height - upper.height),
        upper_slope_(upper.slope),
        lower_slope_(lower.slope) {}

  HWY_INLINE void add(Vector v, Vector a, Vector b, typename Format::Number* sum) const {
    const Vector value = (height_ + Format::times(v, rise_)) +
                         (Format::times(a, upper_slope_) + Format::times(b, lower_slope_));
    hn::Store(Format::total(hn::Load(Format::tag, sum), value), Format::tag, sum);
  }

 private:
  Vector height_, rise_, upper_slope_, lower_slope_;
};

/// What depends on y alone, for each row of cells.
template <class Format>
struct alignas(64) Rows {
  HWY_INLINE explicit Rows(const LocalAxis& axis) {
    for (std::size_t y = 0; y < side; y += lanes) {
      const Interval at = interval_at(axis, counting_from(y));
      const Floats faded = fade(at.t);
      hn::Store(Format::keys_to_broadcast(at.before), words, &before[y]);
      hn::Store(Format::keys_to_broadcast(at.after), words, &after[y]);
      Format::store_weights(faded, &v[y]);
      Format::store_weights(at.t - at.t * faded, &a[y]);
      Format::store_weights(at.t * faded - faded, &b[y]);
      hn::Store(rounded_bits(at.line), words, &line[y]);
    }
    line[side] = line[side + 1] = 0;
  }

  std::array<typename Format::Weight, side> v, a, b;
  std::array<std::uint32_t, side> before, after;
  /// Never 0, except for two sentinels that end the last band.
  std::array<std::uint32_t, side + 2> line;
};

/// Adds to every `stride`th row from `y`, two strips at once so that they share their broadcasts.
template <class Format>
HWY_INLINE void add_strips(const Strip<Format>& left, const Strip<Format>& right,
                           const Rows<Format>& rows, std::size_t y, std::size_t stride,
                           typename Format::Number* HWY_RESTRICT sum) {
  RowShape<Format> left_lower{}, right_lower{};
  std::uint32_t line = 0;
  while (y < side) {
    RowShape<Format> left_upper = left_lower, right_upper = right_lower;
    if (rows.line[y] != line + 1) {
      left_upper = left.along(Format::broadcast_key(rows.before[y]));
      right_upper = right.along(Format::broadcast_key(rows.before[y]));
    }
    line = rows.line[y];
    left_lower = left.along(Format::broadcast_key(rows.after[y]));
    right_lower = right.along(Format::broadcast_key(rows.after[y]));
    const Band<Format> left_band(left_upper, left_lower), right_band(right_upper, right_lower);
    do {
      const auto v = Format::broadcast(rows.v[y]);
      const auto a = Format::broadcast(rows.a[y]);
      const auto b = Format::broadcast(rows.b[y]);
      left_band.add(v, a, b, sum + y * side);
      right_band.add(v, a, b, sum + y * side + hn::MaxLanes(Format::tag));
      y += stride;
    } while (rows.line[y] == line);
  }
}

template <class Format>
HWY_INLINE typename Format::Vector amplitude_of(const Octave& octave) {
  return Format::constant(octave.deviation * (Format::random_scale / gradient_deviation));
}

template <class Format>
void add_at_centres(const Octave& octave, const NoisePatch& patch, typename Format::Number* sum) {
  constexpr std::size_t width = hn::MaxLanes(Format::tag);
  const LocalAxis across(octave.x, patch.origin.x, 0);
  const Rows<Format> rows(LocalAxis(octave.y, patch.origin.y, 0));
  const auto amplitude = amplitude_of<Format>(octave);
  const std::size_t passes = patch.staggered ? 2 : 1;
  constexpr std::size_t across_patch = side / width;
  // Set up every strip first, so that their long chains of arithmetic overlap.
  std::array<std::array<Strip<Format>, across_patch>, 2> strips;
  for (std::size_t pass = 0; pass < passes; ++pass) {
    for (std::size_t i = 0; i < across_patch; ++i) {
      strips[pass][i].set(Format::columns(across, &centres[pass][i * width]), amplitude);
    }
  }
  for (std::size_t pass = 0; pass < passes; ++pass) {
    for (std::size_t i = 0; i < across_patch; i += 2) {
      add_strips(strips[pass][i], strips[pass][i + 1], rows, pass, passes, sum + i * width);
    }
  }
}

#if HWY_TARGET != HWY_SCALAR
/// The 16-bit keys of the lattice lines that one tile's samples lie between. They are hashed once,
/// one interval in each lane, and looked up.
class TileKeys {
 public:
  /// Returns whether the lanes cover the range.
  HWY_INLINE bool set(const LocalAxis& axis, SampleRange range) {
    const Floats first = hn::Floor(all(axis.place(range.low)));
    const Words label = axis.label(first + counting_from(0));
    keys_ = column_key(label) | row_key(axis.next(label));
    to_lane_ = all(0x1.8p23F) - first;
    return axis.place(range.high) < hn::GetLane(first) + lanes;
  }

  /// What `ShortFormat::columns` gives. The halves of the vector may lie in different tiles.
  static HWY_INLINE KeyedInterval<ShortFormat> at(const LocalAxis& axis, const float* cells,
                                                  const TileKeys& left, const TileKeys& right) {
    constexpr auto tag = ShortFormat::tag;
    const auto [left_keys, left_t] = left.half(axis, cells);
    const auto [right_keys, right_t] = right.half(axis, cells + lanes);
    return {hn::ConcatEven(tag, right_keys, left_keys), hn::ConcatOdd(tag, right_keys, left_keys),
            hn::ConcatEven(tag, right_t, left_t)};
  }

 private:
  struct Half {
    ShortFormat::Vector keys, t;
  };

  [[nodiscard]] HWY_INLINE Half half(const LocalAxis& axis, const float* cells) const {
    const Floats place = axis.place(hn::Load(floats, cells));
    const Floats line = hn::Floor(place);
    const auto from = lanes_named(words, hn::BitCast(words, line + to_lane_));
    return {hn::BitCast(ShortFormat::tag, hn::TableLookupLanes(keys_, from)),
            hn::BitCast(ShortFormat::tag, rounded_bits((place - line) * all(short_unit - 1)))};
  }

  /// The key before each interval in the low half, and the key after it in the high half.
  Words keys_;
  /// Added to a line, this leaves its lane in the low bits.
  Floats to_lane_;
};
#endif

/// Warped noise, a strip one vector wide and one tile high at a time.
template <class Format>
class SampleStrips {
 public:
  static constexpr std::size_t width = hn::MaxLanes(Format::tag);

  SampleStrips(const Octave& octave, const NoisePatch& patch)
      : samples_(*patch.samples),
        across_(octave.x, patch.origin.x, samples_.reach.x),
        down_(octave.y, patch.origin.y, samples_.reach.y) {}

  /// Short loops overlap better in the processor than one long one.
  HWY_INLINE void add(std::size_t x, std::size_t top, typename Format::Vector amplitude,
                      typename Format::Number* HWY_RESTRICT sum) const {
    const std::size_t first = top * side + x;
    Intervals columns, rows;
    if (!look_up(x, top, columns, rows)) {
      for (std::size_t y = 0; y < tile_side; ++y) {
        columns[y].assign(Format::columns(across_, &samples_.x[first + y * side]));
        rows[y].assign(Format::rows(down_, &samples_.y[first + y * side]));
      }
    }
    std::array<typename Format::Vector, tile_side> rights, fades;
    for (std::size_t y = 0; y < tile_side; ++y) {
      rights[y] = Format::times(amplitude, Format::faded(columns[y].t));
      fades[y] = Format::faded(rows[y].t);
    }
    for (std::size_t y = 0; y < tile_side; ++y) {
      Strip<Format> strip;
      strip.set(columns[y], amplitude, rights[y]);
      const Band<Format> band(strip.along(rows[y].before), strip.along(rows[y].after));
      const auto v = fades[y];
      const auto run = Format::times(rows[y].t, v);
      band.add(v, rows[y].t - run, run - v, sum + first + y * side);
    }
  }

 private:
  using Intervals = std::array<KeyedInterval<Format>, tile_side>;

  /// Returns false if the keys have to be hashed for each sample.
  HWY_INLINE bool look_up([[maybe_unused]] std::size_t x, [[maybe_unused]] std::size_t top,
                          [[maybe_unused]] Intervals& columns,
                          [[maybe_unused]] Intervals& rows) const {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (std::is_same_v<Format, ShortFormat>) {
      const std::size_t left = top / tile_side * tiles_across + x / tile_side;
      const std::size_t right = left + lanes / tile_side;
      TileKeys left_x, left_y, right_x, right_y;
      if (!left_x.set(across_, samples_.x_ranges[left]) ||
          !left_y.set(down_, samples_.y_ranges[left]) ||
          !right_x.set(across_, samples_.x_ranges[right]) ||
          !right_y.set(down_, samples_.y_ranges[right])) {
        return false;
      }
      for (std::size_t y = 0, i = top * side + x; y < tile_side; ++y, i += side) {
        columns[y].assign(TileKeys::at(across_, &samples_.x[i], left_x, right_x));
        rows[y].assign(TileKeys::at(down_, &samples_.y[i], left_y, right_y));
      }
      return true;
    }
#endif
    return false;
  }

  const Samples& samples_;
  LocalAxis across_;
  LocalAxis down_;
};

template <class Format>
void add_at_samples(const Octave& octave, const NoisePatch& patch,
                    typename Format::Number* HWY_RESTRICT sum) {
  const SampleStrips<Format> strips(octave, patch);
  const auto amplitude = amplitude_of<Format>(octave);
  for (std::size_t top = 0; top < side; top += tile_side) {
    for (std::size_t x = 0; x < side; x += strips.width) strips.add(x, top, amplitude, sum);
  }
}

template <class Format>
void add_octave(const Octave& octave, const NoisePatch& patch, typename Format::Number* sum) {
  if (patch.samples != nullptr) return add_at_samples<Format>(octave, patch, sum);
  add_at_centres<Format>(octave, patch, sum);
}

void add_floats(const Octave& octave, const NoisePatch& patch, float* sum) {
  add_octave<FloatFormat>(octave, patch, sum);
}

void add_shorts(const Octave& octave, const NoisePatch& patch, std::int16_t* sum) {
  add_octave<ShortFormat>(octave, patch, sum);
}

}  // namespace
}  // namespace ecotone::detail::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::noise {

void add_gradient(Simd simd, const Octave& octave, const NoisePatch& patch, float* sum) {
  ECOTONE_KERNEL(simd, add_floats)(octave, patch, sum);
}

void add_gradient(Simd simd, const Octave& octave, const NoisePatch& patch, std::int16_t* sum) {
  ECOTONE_KERNEL(simd, add_shorts)(octave, patch, sum);
}

}  // namespace ecotone::detail::noise
#endif
