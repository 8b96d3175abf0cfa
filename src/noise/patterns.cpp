// Simplex and cellular noise, which are computed sample by sample.

#include "base/simd.hpp"
#include "noise/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/patterns.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "noise/lattice_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::noise::HWY_NAMESPACE {
namespace {

/// Triangles in rows, with a point wherever column and row are both even or both odd. Unlike the
/// usual skewed lattice, this one tiles a rectangle.
struct Simplex {
  static constexpr float row_height = 0.8660254F;
  static constexpr float deviation = 0.046F * random_range;

  static HWY_INLINE Floats point(Words label, Floats dx, Floats dy, Floats near) {
    const Words bits = hashed(label);
    near = hn::Max(near, all(0));
    return near * near *
           (near * (signed_random(bits) * dx + signed_random(hn::ShiftLeft<10>(bits)) * dy));
  }

  /// The triangle around each sample: its corners' labels, and the offset from the upper left one.
  struct Lookup {
    Words upper_left, lower_right, third;
    Floats tu, tv;
  };

  static HWY_INLINE void locate(const LocalAxis& across, const LocalAxis& down, Floats x, Floats y,
                                Lookup& lookup) {
    const Floats v = down.place(y);
    const Floats u = (across.place(x) + v) * all(0.5F);
    const Floats row = hn::Floor(v);
    const Floats diagonal = hn::Floor(u);
    lookup.tu = u - diagonal;
    lookup.tv = v - row;

    const Words upper = down.label(row);
    const Words lower = down.next(upper);
    const Words lower_left = across.label(diagonal + diagonal - row - all(1));
    const Words upper_left = across.next(lower_left);
    const Words lower_right = across.next(upper_left);
    const Words upper_right = across.next(lower_right);

    lookup.upper_left = upper_left + upper;
    lookup.lower_right = lower_right + lower;
    lookup.third = hn::IfThenElse(hn::RebindMask(words, lookup.tu > lookup.tv), upper_right + upper,
                                  lower_left + lower);
  }

  static HWY_INLINE Floats value(const Lookup& lookup) {
    const Floats dx = lookup.tu - lookup.tv * all(0.5F);
    const Floats dy = lookup.tv * all(row_height);
    const Floats dy_lower = dy - all(row_height);
    const auto points_down = lookup.tu > lookup.tv;
    // 0.75 minus the squared distance to one corner. The other two differ by linear terms.
    const Floats near = all(0.75F) - dx * dx - dy * dy;
    const Floats beyond = near - all(1);
    const Floats most = hn::Max(lookup.tu, lookup.tv);
    const Floats both = lookup.tu + lookup.tv;
    return point(lookup.upper_left, dx, dy, near) +
           point(lookup.lower_right, dx - all(0.5F), dy_lower, beyond + both) +
           point(lookup.third, dx + hn::IfThenElse(points_down, all(-1), all(0.5F)),
                 hn::IfThenElse(points_down, dy, dy_lower), beyond - both + all(3) * most);
  }
};

/// After Worley, "A Cellular Texture Basis Function" (1996): a point anywhere in each lattice cell.
/// Distances are capped at one cell, so that the nine nearest cells give the exact answer.
template <bool borders>
struct Cellular {
  static constexpr float cell = 2 * random_range;
  static constexpr float mean_distance = 0.429F * cell;
  static constexpr float deviation = (borders ? 0.35F : 0.178F) * cell;

  static HWY_INLINE void visit(Words first, Floats dx, Floats dy, Floats& nearest, Floats& second) {
    dx = dx + signed_random(first);
    dy = dy + signed_random(first * all_words(second_multiplier));
    const Floats square = dx * dx + dy * dy;
    if constexpr (borders) second = hn::Min(second, hn::Max(nearest, square));
    nearest = hn::Min(nearest, square);
  }

  /// The keys of three columns and rows, and the offset to the centre of the middle cell.
  struct Lookup {
    Words left, middle, right;
    Words upper, level, lower;
    Floats dx, dy;
  };

  static HWY_INLINE void locate(const LocalAxis& across, const LocalAxis& down, Floats x, Floats y,
                                Lookup& lookup) {
    const Interval columns = interval_at(across, x);
    const Interval rows = interval_at(down, y);
    lookup.left = column_key(columns.before);
    lookup.middle = column_key(columns.after);
    lookup.right = column_key(across.next(columns.after));
    lookup.upper = row_key(rows.before);
    lookup.level = row_key(rows.after);
    lookup.lower = row_key(down.next(rows.after));
    lookup.dx = (all(0.5F) - columns.t) * all(cell);
    lookup.dy = (all(0.5F) - rows.t) * all(cell);
  }

  static HWY_INLINE void visit_row(const Lookup& lookup, Words row, Floats dy, Floats& nearest,
                                   Floats& second) {
    visit(lookup.left * row, lookup.dx - all(cell), dy, nearest, second);
    visit(lookup.middle * row, lookup.dx, dy, nearest, second);
    visit(lookup.right * row, lookup.dx + all(cell), dy, nearest, second);
  }

  static HWY_INLINE Floats value(const Lookup& lookup) {
    Floats nearest = all(cell * cell);
    Floats second = nearest;
    visit_row(lookup, lookup.upper, lookup.dy - all(cell), nearest, second);
    visit_row(lookup, lookup.level, lookup.dy, nearest, second);
    visit_row(lookup, lookup.lower, lookup.dy + all(cell), nearest, second);
    if constexpr (borders) return hn::Sqrt(second) - hn::Sqrt(nearest);
    return hn::Sqrt(nearest) - all(mean_distance);
  }
};

template <class Kind>
void add_kind(const Octave& octave, const NoisePatch& patch, float* HWY_RESTRICT sum) {
  const Samples& samples = *patch.samples;
  const LocalAxis across(octave.x, patch.origin.x, samples.reach.x);
  const LocalAxis down(octave.y, patch.origin.y, samples.reach.y);
  const Floats amplitude = all(octave.deviation / Kind::deviation);
  // Short loops over a row overlap better in the processor than one long one.
  std::array<typename Kind::Lookup, chunk_side / lanes> lookups;
  for (std::size_t first = 0; first < chunk_cells; first += chunk_side) {
    for (std::size_t i = 0; i < lookups.size(); ++i) {
      Kind::locate(across, down, hn::Load(floats, &samples.x[first + i * lanes]),
                   hn::Load(floats, &samples.y[first + i * lanes]), lookups[i]);
    }
    for (std::size_t i = 0; i < lookups.size(); ++i) {
      float* const to = sum + first + i * lanes;
      hn::Store(hn::Load(floats, to) + amplitude * Kind::value(lookups[i]), floats, to);
    }
  }
}

void add_any_pattern(NoisePattern pattern, const Octave& octave, const NoisePatch& patch,
                     float* sum) {
  switch (pattern) {
    case NoisePattern::simplex: return add_kind<Simplex>(octave, patch, sum);
    case NoisePattern::cell_distance: return add_kind<Cellular<false>>(octave, patch, sum);
    case NoisePattern::cell_border: return add_kind<Cellular<true>>(octave, patch, sum);
  }
}

void offsets_to_positions(bool staggered, Samples& samples) {
  const Floats columns = all(static_cast<float>(samples.reach.x));
  const Floats rows = all(static_cast<float>(samples.reach.y));
  for (std::size_t y = 0; y < chunk_side; ++y) {
    const auto& row = centres[staggered ? y % 2 : 0];
    for (std::size_t x = 0; x < chunk_side; x += lanes) {
      float* const xs = &samples.x[y * chunk_side + x];
      float* const ys = &samples.y[y * chunk_side + x];
      hn::Store(hn::LoadU(floats, &row[x]) + columns * hn::Load(floats, xs), floats, xs);
      hn::Store(all(centres[0][y]) + rows * hn::Load(floats, ys), floats, ys);
    }
  }
}

}  // namespace
}  // namespace ecotone::detail::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::noise {

void add_pattern(Simd simd, NoisePattern pattern, const Octave& octave, const NoisePatch& patch,
                 float* sum) {
  ECOTONE_KERNEL(simd, add_any_pattern)(pattern, octave, patch, sum);
}

void place_samples(Simd simd, bool staggered, Samples& samples) {
  ECOTONE_KERNEL(simd, offsets_to_positions)(staggered, samples);
}

}  // namespace ecotone::detail::noise
#endif
