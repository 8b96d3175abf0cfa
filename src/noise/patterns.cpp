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

using namespace lattice;

/// Triangles in rows, with a point wherever column and row are both even or both odd. Unlike the
/// usual skewed lattice, this one tiles a rectangle.
struct Simplex {
  static constexpr float row_height = 0.8660254F;
  static constexpr float spread = 0.046F * draw_range;

  static HWY_INLINE Floats point(Words label, Floats dx, Floats dy, Floats near) {
    const Words bits = stirred(label);
    near = hn::Max(near, all(0));
    return near * near *
           (near * (signed_draw(bits) * dx + signed_draw(hn::ShiftLeft<10>(bits)) * dy));
  }

  /// The triangle around each sample: its corners' labels, and the way from the upper left one.
  struct Site {
    Words upper_left, lower_right, third;
    Floats tu, tv;
  };

  static HWY_INLINE void locate(const Ruler& across, const Ruler& down, Floats x, Floats y,
                                Site& site) {
    const Floats v = down.place(y);
    const Floats u = (across.place(x) + v) * all(0.5F);
    const Floats row = hn::Floor(v);
    const Floats diagonal = hn::Floor(u);
    site.tu = u - diagonal;
    site.tv = v - row;

    const Words upper = down.label(row);
    const Words lower = down.next(upper);
    const Words lower_left = across.label(diagonal + diagonal - row - all(1));
    const Words upper_left = across.next(lower_left);
    const Words lower_right = across.next(upper_left);
    const Words upper_right = across.next(lower_right);

    site.upper_left = upper_left + upper;
    site.lower_right = lower_right + lower;
    site.third = hn::IfThenElse(hn::RebindMask(words, site.tu > site.tv), upper_right + upper,
                                lower_left + lower);
  }

  static HWY_INLINE Floats value(const Site& site) {
    const Floats dx = site.tu - site.tv * all(0.5F);
    const Floats dy = site.tv * all(row_height);
    const Floats dy_lower = dy - all(row_height);
    const auto points_down = site.tu > site.tv;
    // 0.75 less the squared distance to a corner; the others' differ from it by linear terms.
    const Floats near = all(0.75F) - dx * dx - dy * dy;
    const Floats beyond = near - all(1);
    const Floats most = hn::Max(site.tu, site.tv);
    const Floats both = site.tu + site.tv;
    return point(site.upper_left, dx, dy, near) +
           point(site.lower_right, dx - all(0.5F), dy_lower, beyond + both) +
           point(site.third, dx + hn::IfThenElse(points_down, all(-1), all(0.5F)),
                 hn::IfThenElse(points_down, dy, dy_lower), beyond - both + all(3) * most);
  }
};

/// After Worley, "A Cellular Texture Basis Function" (1996): a point anywhere in each lattice cell.
/// Distances are capped at one cell, so that the nine nearest cells give the exact answer.
template <bool borders>
struct Cellular {
  static constexpr float cell = 2 * draw_range;
  static constexpr float mean_distance = 0.429F * cell;
  static constexpr float spread = (borders ? 0.35F : 0.178F) * cell;

  static HWY_INLINE void visit(Words first, Floats dx, Floats dy, Floats& nearest, Floats& second) {
    dx = dx + signed_draw(first);
    dy = dy + signed_draw(first * all_words(second_draw));
    const Floats square = dx * dx + dy * dy;
    if constexpr (borders) second = hn::Min(second, hn::Max(nearest, square));
    nearest = hn::Min(nearest, square);
  }

  /// The keys of three columns and rows, and the way to the centre of the middle cell.
  struct Site {
    Words left, middle, right;
    Words upper, level, lower;
    Floats dx, dy;
  };

  static HWY_INLINE void locate(const Ruler& across, const Ruler& down, Floats x, Floats y,
                                Site& site) {
    const Interval columns = interval_at(across, x);
    const Interval rows = interval_at(down, y);
    site.left = column_key(columns.before);
    site.middle = column_key(columns.after);
    site.right = column_key(across.next(columns.after));
    site.upper = row_key(rows.before);
    site.level = row_key(rows.after);
    site.lower = row_key(down.next(rows.after));
    site.dx = (all(0.5F) - columns.t) * all(cell);
    site.dy = (all(0.5F) - rows.t) * all(cell);
  }

  static HWY_INLINE void visit_row(const Site& site, Words row, Floats dy, Floats& nearest,
                                   Floats& second) {
    visit(site.left * row, site.dx - all(cell), dy, nearest, second);
    visit(site.middle * row, site.dx, dy, nearest, second);
    visit(site.right * row, site.dx + all(cell), dy, nearest, second);
  }

  static HWY_INLINE Floats value(const Site& site) {
    Floats nearest = all(cell * cell);
    Floats second = nearest;
    visit_row(site, site.upper, site.dy - all(cell), nearest, second);
    visit_row(site, site.level, site.dy, nearest, second);
    visit_row(site, site.lower, site.dy + all(cell), nearest, second);
    if constexpr (borders) return hn::Sqrt(second) - hn::Sqrt(nearest);
    return hn::Sqrt(nearest) - all(mean_distance);
  }
};

template <class Kind>
void add_kind(const Octave& octave, const NoisePatch& patch, float* HWY_RESTRICT sum) {
  const Samples& samples = *patch.samples;
  const Ruler across(octave.x, patch.origin.x, samples.reach.x);
  const Ruler down(octave.y, patch.origin.y, samples.reach.y);
  const Floats amplitude = all(octave.spread / Kind::spread);
  // Short loops over a row overlap better in the processor than one long one.
  std::array<typename Kind::Site, chunk_side / lanes> sites;
  for (std::size_t first = 0; first < chunk_cells; first += chunk_side) {
    for (std::size_t i = 0; i < sites.size(); ++i) {
      Kind::locate(across, down, hn::Load(floats, &samples.x[first + i * lanes]),
                   hn::Load(floats, &samples.y[first + i * lanes]), sites[i]);
    }
    for (std::size_t i = 0; i < sites.size(); ++i) {
      float* const to = sum + first + i * lanes;
      hn::Store(hn::Load(floats, to) + amplitude * Kind::value(sites[i]), floats, to);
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

void shifts_to_places(bool staggered, Samples& samples) {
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
  ECOTONE_KERNEL(simd, shifts_to_places)(staggered, samples);
}

}  // namespace ecotone::detail::noise
#endif
