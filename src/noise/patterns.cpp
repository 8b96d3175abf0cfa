// Noise that is computed sample by sample: simplex, cellular and anything warped.

#include "base/simd.hpp"
#include "noise/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/patterns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "noise/lattice_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::HWY_NAMESPACE {
namespace {

using namespace lattice;

/// After Perlin, "An Image Synthesizer" (1985). The same noise as separable.cpp makes.
struct Gradient {
  static constexpr float spread = gradient_spread * draw_range;

  static HWY_INLINE Floats point(Words first, Floats dx, Floats dy) {
    return signed_draw(first) * dx + signed_draw(first * all_words(second_draw)) * dy +
           signed_draw(first * all_words(third_draw)) * all(point_height);
  }

  static HWY_INLINE Floats at(const Ruler& across, const Ruler& down, Floats x, Floats y) {
    const Interval columns = interval_at(across, x);
    const Interval rows = interval_at(down, y);
    const Words left = column_key(columns.before);
    const Words right = column_key(columns.after);
    const Words upper = row_key(rows.before);
    const Words lower = row_key(rows.after);
    const Floats dx = columns.t;
    const Floats dy = rows.t;
    const Floats u = fade(dx);
    return mix(mix(point(left * upper, dx, dy), point(right * upper, dx - all(1), dy), u),
               mix(point(left * lower, dx, dy - all(1)),
                   point(right * lower, dx - all(1), dy - all(1)), u),
               fade(dy));
  }
};

/// Triangles in rows, with a point wherever column and row are both even or both odd. Unlike the
/// usual skewed lattice, this one tiles a rectangle.
struct Simplex {
  static constexpr float row_height = 0.8660254F;
  static constexpr float spread = 0.046F * draw_range;

  static HWY_INLINE Floats point(Words label, Floats dx, Floats dy) {
    const Words bits = (label ^ hn::ShiftRight<15>(label)) * all_words(0x2c1b3c6dU);
    const Floats near = hn::Max(all(0.75F) - dx * dx - dy * dy, all(0));
    return near * near * near *
           (signed_draw(bits) * dx + signed_draw(hn::ShiftLeft<12>(bits)) * dy);
  }

  static HWY_INLINE Floats at(const Ruler& across, const Ruler& down, Floats x, Floats y) {
    const Floats v = down.place(y);
    const Floats u = (across.place(x) + v) * all(0.5F);
    const Floats row = hn::Floor(v);
    const Floats diagonal = hn::Floor(u);
    const Floats tu = u - diagonal;
    const Floats tv = v - row;

    const Words upper = down.label(row);
    const Words lower = down.next(upper);
    const Words lower_left = across.label(diagonal + diagonal - row - all(1));
    const Words upper_left = across.next(lower_left);
    const Words lower_right = across.next(upper_left);
    const Words upper_right = across.next(lower_right);

    const Floats dx = tu - tv * all(0.5F);
    const Floats dy = tv * all(row_height);
    const Floats dy_lower = dy - all(row_height);
    const auto points_down = tu > tv;
    const Words third =
        hn::IfThenElse(hn::RebindMask(words, points_down), upper_right + upper, lower_left + lower);
    return point(upper_left + upper, dx, dy) +
           point(lower_right + lower, dx - all(0.5F), dy_lower) +
           point(third, dx + hn::IfThenElse(points_down, all(-1), all(0.5F)),
                 hn::IfThenElse(points_down, dy, dy_lower));
  }
};

/// After Worley, "A Cellular Texture Basis Function" (1996): a point anywhere in each lattice cell.
/// Distances are capped at one cell, so that the nine nearest cells give the exact answer.
template <bool borders>
struct Cellular {
  static constexpr float cell = 2 * draw_range;
  static constexpr float mean_distance = 0.429F * cell;
  static constexpr float spread = (borders ? 0.3F : 0.178F) * cell;

  static HWY_INLINE void visit(Words first, Floats dx, Floats dy, Floats& nearest, Floats& second) {
    dx = dx + signed_draw(first);
    dy = dy + signed_draw(first * all_words(second_draw));
    const Floats square = dx * dx + dy * dy;
    if constexpr (borders) second = hn::Min(second, hn::Max(nearest, square));
    nearest = hn::Min(nearest, square);
  }

  static HWY_INLINE Floats at(const Ruler& across, const Ruler& down, Floats x, Floats y) {
    const Interval columns = interval_at(across, x);
    const Interval rows = interval_at(down, y);
    // The sample counts as lying in the middle one of the three cells from `before`.
    const Words left = column_key(columns.before);
    const Words middle = column_key(columns.after);
    const Words right = column_key(across.next(columns.after));
    const Floats dx = (all(0.5F) - columns.t) * all(cell);
    const Floats dy = (all(0.5F) - rows.t) * all(cell);

    Floats nearest = all(cell * cell);
    Floats second = nearest;
    Words label = rows.before;
    HWY_UNROLL(3)
    for (int row = -1; row <= 1; ++row, label = down.next(label)) {
      const Words key = row_key(label);
      const Floats row_dy = dy + all(static_cast<float>(row) * cell);
      visit(left * key, dx - all(cell), row_dy, nearest, second);
      visit(middle * key, dx, row_dy, nearest, second);
      visit(right * key, dx + all(cell), row_dy, nearest, second);
    }
    if constexpr (borders) return hn::Sqrt(second) - hn::Sqrt(nearest);
    return hn::Sqrt(nearest) - all(mean_distance);
  }
};

template <class Kind>
void add_kind(const Octave& octave, Patch patch, const Samples& samples, float* HWY_RESTRICT sum) {
  const Ruler across(octave.x, patch.origin.x);
  const Ruler down(octave.y, patch.origin.y);
  const Floats amplitude = all(octave.spread / Kind::spread);
  for (std::size_t i = 0; i < chunk_cells; i += lanes) {
    const Floats value =
        Kind::at(across, down, hn::Load(floats, &samples.x[i]), hn::Load(floats, &samples.y[i]));
    hn::Store(hn::Load(floats, sum + i) + amplitude * value, floats, sum + i);
  }
}

void add_any_pattern(Pattern pattern, const Octave& octave, Patch patch, const Samples& samples,
                     float* sum) {
  switch (pattern) {
    case Pattern::gradient: return add_kind<Gradient>(octave, patch, samples, sum);
    case Pattern::simplex: return add_kind<Simplex>(octave, patch, samples, sum);
    case Pattern::cell_distance: return add_kind<Cellular<false>>(octave, patch, samples, sum);
    case Pattern::cell_border: return add_kind<Cellular<true>>(octave, patch, samples, sum);
  }
}

void shifts_to_places(Patch patch, Point reach, Samples& samples) {
  const Floats columns = all(static_cast<float>(reach.x));
  const Floats rows = all(static_cast<float>(reach.y));
  for (std::size_t y = 0; y < chunk_side; ++y) {
    const Floats stagger = all(patch.staggered && y % 2 == 1 ? 0.5F : 0.0F);
    for (std::size_t x = 0; x < chunk_side; x += lanes) {
      float* const xs = &samples.x[y * chunk_side + x];
      float* const ys = &samples.y[y * chunk_side + x];
      hn::Store(counting_from(x) + stagger + columns * hn::Load(floats, xs), floats, xs);
      hn::Store(all(counting[y]) + rows * hn::Load(floats, ys), floats, ys);
    }
  }
}

}  // namespace
}  // namespace ecotone::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail {

void add_pattern(Simd simd, Pattern pattern, const Octave& octave, Patch patch,
                 const Samples& samples, float* sum) {
  ECOTONE_KERNEL(simd, add_any_pattern)(pattern, octave, patch, samples, sum);
}

void place_samples(Simd simd, Patch patch, Point reach, Samples& samples) {
  ECOTONE_KERNEL(simd, shifts_to_places)(patch, reach, samples);
}

}  // namespace ecotone::detail
#endif
