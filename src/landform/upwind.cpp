#include "landform/upwind.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/float_mode.hpp"
#include "base/simd.hpp"
#include "grid/clip.hpp"
#include "grid/geometry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "landform/upwind.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "landform/doubles_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::landform::HWY_NAMESPACE {
namespace {

using Wide = hn::Vec<Doubles>;

/// Rounds a weight to a multiple of 2^-16. No float holds √3 / 2 or the cosine of a right angle,
/// and without this a vector to one neighbour would take a trace of another.
HWY_INLINE Wide snapped(Wide weight) {
  const auto rounder = hn::Set(Doubles(), 0x1.8p36);
  return (weight + rounder) - rounder;
}

/// The cells around one, mirrored so that the point to read has no negative coordinate. A line is a
/// row, or a column of flat-top hexes.
struct Around {
  Wide here;
  /// The next cell along the line.
  Wide beside;
  /// In the next line: the cells before, level with and after this one.
  Wide before;
  Wide level;
  Wide after;
};

HWY_INLINE Wide between_squares(const Around& cells, Wide along, Wide across) {
  const auto one = hn::Set(Doubles(), 1);
  const Wide length = hn::Max(hn::Max(along, across), one);
  const Wide u = snapped(along / length);
  const Wide v = snapped(across / length);
  return (cells.here * (one - u) + cells.beside * u) * (one - v) +
         (cells.level * (one - u) + cells.after * u) * v;
}

/// `leads` is true where this line is shifted towards the point, relative to the next line.
HWY_INLINE Wide between_hexes(const Around& cells, Wide along, Wide across,
                              hn::Mask<Doubles> leads) {
  const Doubles d;
  const auto one = hn::Set(d, 1);
  const Wide lines = across * hn::Set(d, 1 / hex_pitch);
  // The triangle has this cell, the one at 60°, and the one at 0° or 120° according to this sign.
  const Wide past_corner = along - lines * hn::Set(d, 0.5);
  const Wide corner = hn::IfThenElse(leads, cells.after, cells.level);
  const Wide other = hn::IfThenElse(past_corner >= hn::Zero(d), cells.beside,
                                    hn::IfThenElse(leads, cells.level, cells.before));
  const Wide to_corner = lines + hn::Min(past_corner, hn::Zero(d));
  const Wide to_both = to_corner + hn::Abs(past_corner);
  const Wide length = hn::Max(to_both, one);
  const Wide of_corner = snapped(to_corner / length);
  const Wide of_both = snapped(to_both / length);
  return cells.here * (one - of_both) + corner * of_corner + other * (of_both - of_corner);
}

/// Cells that are off the map hold infinity in `window`, and give 0.
void sample_upwind(GridShape shape, const float* window, const float* dx, const float* dy,
                   float* plane) {
  static constexpr std::array<float, 9> odd_columns{0, 1, 0, 1, 0, 1, 0, 1, 0};
  static_assert(double_lanes < std::ssize(odd_columns));
  constexpr int side = chunk_side + 2;
  const Doubles d;
  const auto zero = hn::Zero(d);
  const auto off_map = hn::Set(d, std::numeric_limits<double>::infinity());
  const bool flat = shape == GridShape::hex_flat;
  const int next_cell = flat ? side : 1;
  const int next_line = flat ? 1 : side;
  for (int y = 0; y < chunk_side; ++y) {
    for (int x = 0; x < chunk_side; x += double_lanes) {
      const int i = y * chunk_side + x;
      const float* at = window + (y + 1) * side + x + 1;
      const Wide along = load_wide((flat ? dy : dx) + i);
      const Wide across = load_wide((flat ? dx : dy) + i);
      // The point lies against the wind.
      const auto forward = along < zero;
      const auto downward = across < zero;
      const auto line_at = [&](int step) HWY_ATTR {
        return hn::IfThenElse(downward, load_wide(at + next_line + step),
                              load_wide(at - next_line + step));
      };
      const Wide centre = load_wide(at);
      const Wide here = hn::IfThenZeroElse(centre == off_map, centre);
      const auto or_here = [&](Wide value)
                               HWY_ATTR { return hn::IfThenElse(value == off_map, here, value); };
      const Wide first = line_at(-next_cell);
      const Wide last = line_at(next_cell);
      const Around cells{
          here,
          or_here(hn::IfThenElse(forward, load_wide(at + next_cell), load_wide(at - next_cell))),
          or_here(hn::IfThenElse(forward, first, last)), or_here(line_at(0)),
          or_here(hn::IfThenElse(forward, last, first))};
      Wide value;
      if (shape == GridShape::square) {
        value = between_squares(cells, hn::Abs(along), hn::Abs(across));
      } else {
        const Wide odd = flat ? load_wide(odd_columns.data() + (x & 1)) : hn::Set(d, y & 1);
        value =
            between_hexes(cells, hn::Abs(along), hn::Abs(across), hn::Xor(forward, odd == zero));
      }
      store_narrow(hn::IfThenZeroElse(centre == off_map, value), plane + i);
    }
  }
}

}  // namespace
}  // namespace ecotone::detail::landform::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::landform {

void compute_upwind(const Grid& grid, Chunk chunk, std::span<const float> window, const float* dx,
                    const float* dy, Simd simd, float* plane) {
  constexpr std::int64_t side = chunk_side + 2;
  const auto on_map = [](std::int64_t origin, std::int32_t size, bool wraps) {
    if (wraps) return CellSpan{0, side};
    const CellSpan cells = clip_span({origin - 1, origin - 1 + side}, size);
    return CellSpan{cells.first - origin + 1, cells.end - origin + 1};
  };
  const CellSpan columns = on_map(chunk.origin().x, grid.size().width, grid.wraps_x());
  const CellSpan rows = on_map(chunk.origin().y, grid.size().height, grid.wraps_y());
  std::vector<float> marked;
  if (columns.count() < side || rows.count() < side) {
    marked.assign(window.size(), std::numeric_limits<float>::infinity());
    for (std::int64_t y = rows.first; y < rows.end; ++y) {
      const std::int64_t first = y * side + columns.first;
      std::copy_n(window.data() + first, columns.count(), marked.data() + first);
    }
    window = marked;
  }
  const StandardFloats floats;
  ECOTONE_KERNEL(simd, sample_upwind)(grid.shape(), window.data(), dx, dy, plane);
}

}  // namespace ecotone::detail::landform
#endif
