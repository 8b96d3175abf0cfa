#include "landform/nearby.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "base/float_mode.hpp"
#include "base/simd.hpp"
#include "grid/clip.hpp"
#include "grid/geometry.hpp"
#include "grid/steps.hpp"
#include "landform/storable.hpp"

// Highway includes this file again for each instruction set, and they all share these types.
#ifndef ECOTONE_NEARBY_TYPES
#define ECOTONE_NEARBY_TYPES
namespace ecotone::detail::landform {

/// A chunk's square grown by `margin` on every side.
struct Window {
  const float* values = nullptr;
  std::int32_t margin = 0;
  /// Odd rows of the chunk are shifted right by half a cell.
  bool hex = false;
};

/// The cells that a blur covers, as a centred run in each row.
struct BlurShape {
  /// The run's length at each distance in rows from the centre. It never increases.
  std::span<const std::int32_t> runs{};
  std::int32_t rows_above = 0;
  std::int32_t rows_below = 0;
};

}  // namespace ecotone::detail::landform
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "landform/nearby.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "landform/doubles_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::landform::HWY_NAMESPACE {
namespace {

using Integers = hn::ScalableTag<std::int32_t>;
constexpr auto integer_lanes = static_cast<int>(hn::MaxLanes(Integers()));

/// Their ratio is √2 to twelve digits, and sums of integers don't depend on their order.
constexpr std::int32_t straight_step = 470'832;
constexpr std::int32_t diagonal_step = 665'857;
constexpr std::int32_t unreached = 1 << 30;

/// The length of the gradient. Valid only for cells whose neighbours are all on the map.
void inner_slopes(const Window& window, float* plane) {
  const Doubles d;
  constexpr int side = chunk_side + 2;
  for (int y = 0; y < chunk_side; ++y) {
    for (int x = 0; x < chunk_side; x += double_lanes) {
      const float* at = window.values + (y + 1) * side + x + 1;
      auto along = load_wide(at + 1) - load_wide(at - 1);
      hn::Vec<Doubles> squared;
      if (window.hex) {
        const float* left = at - 1 + (y & 1);
        const auto falling = load_wide(left + side + 1) - load_wide(left - side);
        const auto rising = load_wide(left - side + 1) - load_wide(left + side);
        const auto across = falling - rising;
        along = along + along + (falling + rising);
        squared = (along * along + hn::Set(d, 3) * (across * across)) * hn::Set(d, 1.0 / 36);
      } else {
        const auto across = load_wide(at + side) - load_wide(at - side);
        squared = (along * along + across * across) * hn::Set(d, 0.25);
      }
      store_narrow(hn::Sqrt(squared), plane + y * chunk_side + x);
    }
  }
}

/// Grows a horizontal run around each cell of `row`, one cell at a time on alternate sides, and
/// adds it to each row of sums whose footprint has a run of that length. Unlike a sliding sum this
/// never subtracts, so a huge value leaves no rounding error outside its radius. Handles four
/// vectors of columns.
void add_runs(const double* row, int y, bool left_first, const BlurShape& footprint, double* sums) {
  const Doubles d;
  auto a = hn::Zero(d), b = a, c = a, e = a;
  int length = 0;
  const int nearest = std::max({0, -y, y - (chunk_side - 1)});
  const int farthest =
      std::min(static_cast<int>(footprint.runs.size()) - 1, std::max(y, chunk_side - 1 - y));
  for (int away = farthest; away >= nearest; --away) {
    for (; length < footprint.runs[static_cast<std::size_t>(away)]; ++length) {
      const int outward = (length + 1) / 2;
      const double* next = row + (((length & 1) != 0) == left_first ? -outward : outward);
      a = a + hn::LoadU(d, next);
      b = b + hn::LoadU(d, next + double_lanes);
      c = c + hn::LoadU(d, next + 2 * double_lanes);
      e = e + hn::LoadU(d, next + 3 * double_lanes);
    }
    for (const int to : {y + away, y - away}) {
      const int reach = to > y ? footprint.rows_above : footprint.rows_below;
      if (to < 0 || to >= chunk_side || away > reach) continue;
      double* sum = sums + to * chunk_side;
      hn::StoreU(hn::LoadU(d, sum) + a, d, sum);
      hn::StoreU(hn::LoadU(d, sum + double_lanes) + b, d, sum + double_lanes);
      hn::StoreU(hn::LoadU(d, sum + 2 * double_lanes) + c, d, sum + 2 * double_lanes);
      hn::StoreU(hn::LoadU(d, sum + 3 * double_lanes) + e, d, sum + 3 * double_lanes);
      if (away == 0) break;
    }
  }
}

/// Adds to `sums` the values under the footprint of each cell, in an order that is the same
/// wherever in a chunk the cell lies.
void add_footprints(const Window& window, const BlurShape& footprint, double* sums) {
  const int side = chunk_side + 2 * window.margin;
  std::vector<double> row(static_cast<std::size_t>(side));
  for (int y = -footprint.rows_above; y < chunk_side + footprint.rows_below; ++y) {
    const float* values = window.values + (y + window.margin) * side;
    for (int x = 0; x < side; x += double_lanes) {
      const int at = std::min(x, side - double_lanes);
      hn::StoreU(load_wide(values + at), Doubles(), row.data() + at);
    }
    const bool shifted = window.hex && (y & 1) != 0;
    for (int x = 0; x < chunk_side; x += 4 * double_lanes) {
      add_runs(row.data() + window.margin + x, y, shifted, footprint, sums + x);
    }
  }
}

void divide_sums(const double* sums, const double* counts, float* plane) {
  for (std::size_t i = 0; i < chunk_cells; i += double_lanes) {
    store_narrow(hn::LoadU(Doubles(), sums + i) / hn::LoadU(Doubles(), counts + i), plane + i);
  }
}

/// Carries distances from row to row, down (1) or up (-1), into the chunk's rows of `nearest`.
void sweep_rows(const Window& window, int direction, std::int32_t* nearest) {
  const Integers d;
  const hn::RebindToFloat<Integers> floats;
  const int side = chunk_side + 2 * window.margin;
  std::vector<std::int32_t> rows(2 * static_cast<std::size_t>(side + 2), unreached);
  std::int32_t* last = rows.data() + 1;
  std::int32_t* next = last + side + 2;
  const auto straight = hn::Set(d, straight_step);
  const auto diagonal = hn::Set(d, window.hex ? straight_step : diagonal_step);
  for (int i = -window.margin; i < chunk_side; ++i, std::swap(last, next)) {
    const int y = direction > 0 ? i : chunk_side - 1 - i;
    const float* mask = window.values + (y + window.margin) * side;
    const int right = window.hex && (y & 1) == 0 ? -1 : 1;
    const int left = window.hex ? right : -1;
    for (int from = 0; from < side; from += integer_lanes) {
      const int x = std::min(from, side - integer_lanes);
      const auto beside = hn::Min(hn::LoadU(d, last + x + left), hn::LoadU(d, last + x + right));
      const auto carried = hn::Min(hn::LoadU(d, last + x) + straight, beside + diagonal);
      const auto empty = hn::RebindMask(d, hn::Eq(hn::LoadU(floats, mask + x), hn::Zero(floats)));
      const auto here = hn::IfThenElseZero(empty, carried);
      hn::StoreU(here, d, next + x);
      if (i < 0) continue;
      std::int32_t* best = nearest + y * side + x;
      hn::StoreU(hn::Min(here, hn::LoadU(d, best)), d, best);
    }
  }
}

/// There is always a shortest path that changes rows first and then follows one row, so only the
/// chunk's own rows need horizontal sweeps.
void nearest_distances(const Window& window, float limit, float* plane) {
  const int side = chunk_side + 2 * window.margin;
  std::vector<std::int32_t> nearest(static_cast<std::size_t>(side) * chunk_side, unreached);
  sweep_rows(window, 1, nearest.data());
  sweep_rows(window, -1, nearest.data());
  const Doubles d;
  for (int y = 0; y < chunk_side; ++y) {
    std::int32_t* row = nearest.data() + y * side + window.margin;
    std::int32_t eastward = unreached;
    std::int32_t westward = unreached;
    for (int x = -window.margin; x < chunk_side; ++x) {
      row[x] = eastward = std::min(row[x], eastward + straight_step);
      std::int32_t& mirrored = row[chunk_side - 1 - x];
      mirrored = westward = std::min(mirrored, westward + straight_step);
    }
    for (int x = 0; x < chunk_side; x += double_lanes) {
      const auto steps = hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::int32_t, Doubles>(), row + x));
      store_narrow(hn::Min(steps / hn::Set(d, straight_step), hn::Set(d, limit)),
                   plane + y * chunk_side + x);
    }
  }
}

}  // namespace
}  // namespace ecotone::detail::landform::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::landform {
namespace {

/// The map's columns or rows, counted from the chunk's first.
struct Axis {
  std::int64_t first;
  std::int64_t end;
  /// After how many cells it repeats.
  std::int32_t period;

  [[nodiscard]] bool has(std::int64_t at) const { return at >= first && at < end; }
  [[nodiscard]] bool has_around(std::int64_t at) const { return has(at - 1) && has(at + 1); }
  [[nodiscard]] bool has_window(std::int32_t margin) const {
    return has(-margin) && has(chunk_side - 1 + margin);
  }
};

Axis axis_of(std::int64_t origin, std::int32_t size, bool wraps) {
  using Coordinate = std::numeric_limits<std::int32_t>;
  if (wraps) return {Coordinate::min(), Coordinate::max(), size};
  const CellSpan map = map_span(size);
  return {map.first - origin, map.end - origin, Coordinate::max()};
}

/// A window on squares or pointy hexes, and where the map ends in it.
struct Neighbourhood {
  Window window;
  Axis columns;
  Axis rows;

  [[nodiscard]] GridShape shape() const { return window.hex ? GridShape::hex : GridShape::square; }
  [[nodiscard]] int side() const { return chunk_side + 2 * window.margin; }
  [[nodiscard]] int index(int x, int y) const {
    return (y + window.margin) * side() + x + window.margin;
  }
  [[nodiscard]] bool all_on_map() const {
    return columns.has_window(window.margin) && rows.has_window(window.margin);
  }
};

/// Solves the normal equations over the neighbours that are on the map.
double border_slope(const Neighbourhood& area, Cell cell) {
  const GridShape shape = area.shape();
  const double here = area.window.values[area.index(cell.x, cell.y)];
  double xx = 0, xy = 0, yy = 0, rise_x = 0, rise_y = 0;
  for (const Step step : steps_from(shape, cell)) {
    const Cell next{cell.x + step.x, cell.y + step.y};
    if (!area.columns.has(next.x) || !area.rows.has(next.y)) continue;
    const Point offset =
        vector_of(shape, axial_of(shape, {next.x, next.y}) - axial_of(shape, {cell.x, cell.y}));
    const double rise = area.window.values[area.index(next.x, next.y)] - here;
    xx += offset.x * offset.x;
    xy += offset.x * offset.y;
    yy += offset.y * offset.y;
    rise_x += offset.x * rise;
    rise_y += offset.y * rise;
  }
  const double determinant = xx * yy - xy * xy;
  if (determinant < 0.1) {
    // The neighbours lie on one line, and say nothing of the slope across it.
    return xx + yy > 0 ? std::sqrt(rise_x * rise_x + rise_y * rise_y) / (xx + yy) : 0;
  }
  const double x = yy * rise_x - xy * rise_y;
  const double y = xx * rise_y - xy * rise_x;
  return std::sqrt(x * x + y * y) / determinant;
}

void slope(const Neighbourhood& area, Simd simd, float* plane) {
  ECOTONE_KERNEL(simd, inner_slopes)(area.window, plane);
  if (area.all_on_map()) return;
  for (int y = 0; y < chunk_side && area.rows.has(y); ++y) {
    for (int x = 0; x < chunk_side && area.columns.has(x); ++x) {
      if (area.rows.has_around(y) && area.columns.has_around(x)) continue;
      plane[y * chunk_side + x] = storable(border_slope(area, {x, y}));
    }
  }
}

std::vector<std::int32_t> runs_within(const Neighbourhood& area, float radius) {
  const std::int32_t reach = area.window.margin;
  std::vector<std::int32_t> runs;
  for (std::int32_t away = 0, half = reach; away <= reach; ++away) {
    while (length_of(GridShape::square, {half, away}) > radius) --half;
    const std::int32_t run = area.window.hex ? 2 * reach + 1 - away : 2 * half + 1;
    runs.push_back(std::min(run, area.columns.period));
  }
  return runs;
}

/// How many of the map's cells lie under each footprint; at least 1.
std::vector<double> cell_counts(const Neighbourhood& area, const BlurShape& footprint, Simd simd) {
  if (area.all_on_map()) {
    double count = 0;
    for (int y = -footprint.rows_above; y <= footprint.rows_below; ++y) {
      count += footprint.runs[static_cast<std::size_t>(std::abs(y))];
    }
    return std::vector<double>(chunk_cells, count);
  }
  const std::int32_t margin = area.window.margin;
  std::vector<float> on_map(static_cast<std::size_t>(area.side() * area.side()));
  const auto first = static_cast<int>(std::max<std::int64_t>(area.columns.first, -margin));
  const auto end = static_cast<int>(std::min<std::int64_t>(area.columns.end, chunk_side + margin));
  for (int y = -margin; y < chunk_side + margin; ++y) {
    if (area.rows.has(y)) std::fill_n(on_map.begin() + area.index(first, y), end - first, 1.0F);
  }
  std::vector<double> counts(chunk_cells);
  const Window mask{on_map.data(), margin, area.window.hex};
  ECOTONE_KERNEL(simd, add_footprints)(mask, footprint, counts.data());
  for (double& count : counts) count = std::max(count, 1.0);
  return counts;
}

void blur(const Neighbourhood& area, float radius, Simd simd, float* plane) {
  const std::vector<std::int32_t> runs = runs_within(area, radius);
  const BlurShape footprint{runs, std::min(area.window.margin, area.rows.period / 2),
                            std::min(area.window.margin, (area.rows.period - 1) / 2)};
  std::vector<double> sums(chunk_cells);
  ECOTONE_KERNEL(simd, add_footprints)(area.window, footprint, sums.data());
  const std::vector<double> counts = cell_counts(area, footprint, simd);
  ECOTONE_KERNEL(simd, divide_sums)(sums.data(), counts.data(), plane);
}

void compute(Nearby function, float radius, const Neighbourhood& area, Simd simd, float* plane) {
  switch (function) {
    case Nearby::slope: slope(area, simd, plane); break;
    case Nearby::blur: blur(area, radius, simd, plane); break;
    case Nearby::distance_to:
      ECOTONE_KERNEL(simd, nearest_distances)(area.window, radius, plane);
      break;
  }
}

void transpose(const float* from, int side, float* to) {
  constexpr int band = 16;
  for (int top = 0; top < side; top += band) {
    for (int x = 0; x < side; ++x) {
      for (int y = top; y < std::min(top + band, side); ++y) to[x * side + y] = from[y * side + x];
    }
  }
}

}  // namespace

void compute_nearby(Nearby function, float radius, const Grid& grid, Chunk chunk,
                    std::span<const float> window, Simd simd, float* plane) {
  const StandardFloats floats;
  Neighbourhood area{
      {window.data(), margin_of(function, radius), grid.shape() != GridShape::square},
      axis_of(chunk.origin().x, grid.size().width, grid.wraps_x()),
      axis_of(chunk.origin().y, grid.size().height, grid.wraps_y())};
  if (grid.shape() != GridShape::hex_flat) {
    compute(function, radius, area, simd, plane);
    return;
  }
  // Flat-top hexes are pointy-top ones transposed.
  std::vector<float> transposed_window(window.size());
  std::vector<float> transposed_plane(chunk_cells);
  transpose(window.data(), area.side(), transposed_window.data());
  area.window.values = transposed_window.data();
  std::swap(area.columns, area.rows);
  compute(function, radius, area, simd, transposed_plane.data());
  transpose(transposed_plane.data(), chunk_side, plane);
}

}  // namespace ecotone::detail::landform
#endif
