// Simplex and cellular noise.

#include <span>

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

  struct Gradient {
    Floats x, y;
  };

  /// The gradients at a triangle's corners.
  struct Triangle {
    Gradient upper_left, lower_right, third;
  };

  /// The labels of a triangle's corners.
  struct Corners {
    Words upper_left, lower_right, third;

    [[nodiscard]] HWY_INLINE Triangle gradients() const {
      return {gradient(upper_left), gradient(lower_right), gradient(third)};
    }
  };

  static HWY_INLINE Gradient gradient(Words label) {
    const Words bits = hashed(label);
    return {signed_random(bits), signed_random(hn::ShiftLeft<10>(bits))};
  }

  /// A row of the lattice and a diagonal hold two triangles, one of which points down.
  static HWY_INLINE void find_corners(const LocalAxis& across, const LocalAxis& down, Floats row,
                                      Floats diagonal, hn::Mask<decltype(floats)> points_down,
                                      Corners& corners) {
    const Words upper = down.label(row);
    const Words lower = down.next(upper);
    const Words lower_left = across.label(diagonal + diagonal - row - all(1));
    const Words upper_left = across.next(lower_left);
    const Words lower_right = across.next(upper_left);
    const Words upper_right = across.next(lower_right);

    corners.upper_left = upper_left + upper;
    corners.lower_right = lower_right + lower;
    corners.third =
        hn::IfThenElse(hn::RebindMask(words, points_down), upper_right + upper, lower_left + lower);
  }

  static HWY_INLINE Floats point(Gradient gradient, Floats dx, Floats dy, Floats near) {
    near = hn::Max(near, all(0));
    return near * near * (near * (gradient.x * dx + gradient.y * dy));
  }

  /// What depends on the offset `tv` from the upper lattice row alone.
  template <class Number>
  struct Depth {
    Number tv, half_tv, dy, dy_lower, dy_squared;
  };

  static HWY_INLINE Depth<Floats> depth_at(Floats tv) {
    const Floats dy = tv * all(row_height);
    return {tv, tv * all(0.5F), dy, dy - all(row_height), dy * dy};
  }

  /// 0.75 minus the squared distance to each corner.
  struct Nearness {
    Floats dx, upper_left, lower_right, third;
  };

  /// `tu` is the offset from the upper left corner along the row.
  static HWY_INLINE Nearness nearness(Floats tu, const Depth<Floats>& depth) {
    const Floats dx = tu - depth.half_tv;
    const Floats near = all(0.75F) - dx * dx - depth.dy_squared;
    // The other two differ by linear terms.
    const Floats beyond = near - all(1);
    const Floats both = tu + depth.tv;
    return {dx, near, beyond + both, beyond - both + all(3) * hn::Max(tu, depth.tv)};
  }

  static HWY_INLINE Floats value_in(const Triangle& triangle, const Nearness& near,
                                    const Depth<Floats>& depth,
                                    hn::Mask<decltype(floats)> points_down) {
    return point(triangle.upper_left, near.dx, depth.dy, near.upper_left) +
           point(triangle.lower_right, near.dx - all(0.5F), depth.dy_lower, near.lower_right) +
           point(triangle.third, near.dx + hn::IfThenElse(points_down, all(-1), all(0.5F)),
                 hn::IfThenElse(points_down, depth.dy, depth.dy_lower), near.third);
  }

  struct Lookup {
    Corners corners;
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
    find_corners(across, down, row, diagonal, lookup.tu > lookup.tv, lookup.corners);
  }

  static HWY_INLINE Floats value(const Lookup& lookup) {
    const Depth<Floats> depth = depth_at(lookup.tv);
    return value_in(lookup.corners.gradients(), nearness(lookup.tu, depth), depth,
                    lookup.tu > lookup.tv);
  }
};

/// Simplex noise at the cells' centres. Between two lattice rows, a strip one vector wide meets few
/// triangles. So their gradients are computed once, one triangle in each lane, and looked up.
class SimplexAtCentres {
 public:
  /// Whether a strip's triangles fit in a vector. Its samples are up to `lanes - 0.5` cells apart,
  /// and the diagonals move by half of their spacing from one lattice row to the next.
  static bool suits(const Octave& octave) {
    const double diagonals = ((lanes - 0.5) * octave.x.frequency + 1) / 2;
    // The margin is for rounding.
    return diagonals + 1.01 < lanes / 2.0 && octave.y.frequency < 0.5;
  }

  SimplexAtCentres(const Octave& octave, const NoisePatch& patch)
      : across_(octave.x, patch.origin.x, 0),
        down_(octave.y, patch.origin.y, 0),
        amplitude_(octave.deviation / Simplex::deviation),
        stagger_(patch.staggered ? 1 : 0) {
    for (std::size_t i = 0; i < chunk_side; i += lanes) {
      const Floats v = down_.place(counting_from(i));
      hn::Store(hn::Floor(v), floats, &rows_[i]);
      const Simplex::Depth<Floats> depth = Simplex::depth_at(v - hn::Floor(v));
      hn::Store(depth.tv, floats, &depths_.tv[i]);
      hn::Store(depth.half_tv, floats, &depths_.half_tv[i]);
      hn::Store(depth.dy, floats, &depths_.dy[i]);
      hn::Store(depth.dy_lower, floats, &depths_.dy_lower[i]);
      hn::Store(depth.dy_squared, floats, &depths_.dy_squared[i]);
      hn::Store(v * all(0.5F), floats, &half_v_[i]);
      for (std::size_t shifted = 0; shifted < 2; ++shifted) {
        hn::Store(across_.place(hn::LoadU(floats, &centres[shifted][i])) * all(0.5F), floats,
                  &half_x_[shifted][i]);
      }
    }
  }

  HWY_INLINE void add(float* HWY_RESTRICT sum) const {
    std::array<std::size_t, chunk_side> band_ends;
    std::size_t bands = 0;
    for (std::size_t y = 1; y < chunk_side; ++y) {
      band_ends[bands] = y;
      bands += rows_[y] > rows_[y - 1] ? 1 : 0;
    }
    band_ends[bands++] = chunk_side;
    for (std::size_t x = 0; x < chunk_side; x += lanes)
      add_strip(x, std::span(band_ends).first(bands), sum + x);
  }

 private:
  using Row = std::array<float, chunk_side>;

  [[nodiscard]] HWY_INLINE Simplex::Depth<Floats> depth_of(std::size_t y) const {
    return {all(depths_.tv[y]), all(depths_.half_tv[y]), all(depths_.dy[y]),
            all(depths_.dy_lower[y]), all(depths_.dy_squared[y])};
  }

  /// Each lane has the triangle, from `first` diagonal on, whose `lane_of` names that lane.
  [[nodiscard]] HWY_INLINE Simplex::Triangle triangles(Floats row, Floats first) const {
    const Words ahead = (hn::Iota(words, 0) - lane_of(first)) & all_words(lanes - 1);
    const Floats halves = hn::ConvertTo(floats, hn::BitCast(ints, ahead)) * all(0.5F);
    Simplex::Corners corners;
    Simplex::find_corners(across_, down_, row, first + hn::Floor(halves),
                          halves > hn::Floor(halves), corners);
    return corners.gradients();
  }

  /// Twice the diagonal, in the low bits. A triangle that points down has the next lane.
  static HWY_INLINE Words lane_of(Floats diagonal, Floats offset = all(up)) {
    return hn::BitCast(words, diagonal + offset);
  }
  static constexpr float up = 0x1.8p22F;

  /// Short loops overlap better in the processor than one long one.
  HWY_INLINE void add_strip(std::size_t x, std::span<const std::size_t> band_ends,
                            float* HWY_RESTRICT sum) const {
    std::array<Floats, chunk_side> tus;
    std::array<Words, chunk_side> from;
    for (std::size_t y = 0; y < chunk_side; ++y) {
      const Floats u = hn::Load(floats, &half_x_[y & stagger_][x]) + all(half_v_[y]);
      const Floats diagonal = hn::Floor(u);
      tus[y] = u - diagonal;
      from[y] =
          lane_of(diagonal, hn::IfThenElse(tus[y] > all(depths_.tv[y]), all(up + 0.5F), all(up)));
    }
    const Floats amplitude = all(amplitude_);
    std::size_t y = 0;
    for (const std::size_t end : band_ends) {
      const Simplex::Triangle table =
          triangles(all(rows_[y]), hn::Floor(all(half_x_[0][x] + half_v_[y])));
      for (; y < end; ++y) {
        const auto named = lanes_named(floats, from[y]);
        const auto pick = [&](Simplex::Gradient each) HWY_ATTR {
          return Simplex::Gradient{hn::TableLookupLanes(each.x, named),
                                   hn::TableLookupLanes(each.y, named)};
        };
        const Simplex::Depth<Floats> depth = depth_of(y);
        const Floats value =
            Simplex::value_in({pick(table.upper_left), pick(table.lower_right), pick(table.third)},
                              Simplex::nearness(tus[y], depth), depth, tus[y] > depth.tv);
        float* const to = sum + y * chunk_side;
        hn::Store(hn::Load(floats, to) + amplitude * value, floats, to);
      }
    }
  }

  /// Halving is exact, so the sum of these halves is the `u` of `Simplex::locate`.
  alignas(64) std::array<Row, 2> half_x_;
  alignas(64) Row half_v_;
  alignas(64) Row rows_;
  alignas(64) Simplex::Depth<Row> depths_;
  LocalAxis across_;
  LocalAxis down_;
  float amplitude_;
  std::size_t stagger_;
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
  const Samples* const samples = patch.samples;
  const Point reach = samples != nullptr ? samples->reach : Point{};
  const LocalAxis across(octave.x, patch.origin.x, reach.x);
  const LocalAxis down(octave.y, patch.origin.y, reach.y);
  const Floats amplitude = all(octave.deviation / Kind::deviation);
  // Short loops over a row overlap better in the processor than one long one.
  std::array<typename Kind::Lookup, chunk_side / lanes> lookups;
  for (std::size_t first = 0; first < chunk_cells; first += chunk_side) {
    const std::size_t y = first / chunk_side;
    const float* const xs =
        samples != nullptr ? &samples->x[first] : centres[patch.staggered ? y % 2 : 0].data();
    for (std::size_t i = 0; i < lookups.size(); ++i) {
      const Floats ys = samples != nullptr ? hn::Load(floats, &samples->y[first + i * lanes])
                                           : all(centres[0][y]);
      Kind::locate(across, down, hn::LoadU(floats, xs + i * lanes), ys, lookups[i]);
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
    case NoisePattern::simplex:
      if (patch.samples == nullptr && SimplexAtCentres::suits(octave))
        return SimplexAtCentres(octave, patch).add(sum);
      return add_kind<Simplex>(octave, patch, sum);
    case NoisePattern::cell_distance: return add_kind<Cellular<false>>(octave, patch, sum);
    case NoisePattern::cell_border: return add_kind<Cellular<true>>(octave, patch, sum);
  }
}

void offsets_to_positions(bool staggered, Samples& samples) {
  const Floats columns = all(static_cast<float>(samples.reach.x));
  const Floats rows = all(static_cast<float>(samples.reach.y));
  const auto range = [](Floats low, Floats high) HWY_ATTR {
    return SampleRange{hn::GetLane(hn::MinOfLanes(floats, low)),
                       hn::GetLane(hn::MaxOfLanes(floats, high))};
  };
  for (std::size_t tile = 0; tile < samples.x_ranges.size(); ++tile) {
    const std::size_t left = tile % tiles_across * tile_side;
    const std::size_t top = tile / tiles_across * tile_side;
    Floats low_x = all(hwy::HighestValue<float>()), low_y = low_x;
    Floats high_x = all(hwy::LowestValue<float>()), high_y = high_x;
    for (std::size_t y = top; y < top + tile_side; ++y) {
      const auto& row = centres[staggered ? y % 2 : 0];
      for (std::size_t x = left; x < left + tile_side; x += lanes) {
        float* const xs = &samples.x[y * chunk_side + x];
        float* const ys = &samples.y[y * chunk_side + x];
        const Floats across = hn::LoadU(floats, &row[x]) + columns * hn::Load(floats, xs);
        const Floats down = all(centres[0][y]) + rows * hn::Load(floats, ys);
        hn::Store(across, floats, xs);
        hn::Store(down, floats, ys);
        low_x = hn::Min(low_x, across);
        high_x = hn::Max(high_x, across);
        low_y = hn::Min(low_y, down);
        high_y = hn::Max(high_y, down);
      }
    }
    samples.x_ranges[tile] = range(low_x, high_x);
    samples.y_ranges[tile] = range(low_y, high_y);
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
