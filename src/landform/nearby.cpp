#include "landform/nearby.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "base/float_mode.hpp"
#include "grid/geometry.hpp"
#include "grid/steps.hpp"
#include "landform/nearby_kernels.hpp"
#include "landform/storable.hpp"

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
  if (size > 0) return {-origin, size - origin, Coordinate::max()};
  return {Coordinate::min() - origin, Coordinate::max() - origin + 1, Coordinate::max()};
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
  inner_slopes(simd, area.window, plane);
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
  add_footprints(simd, {on_map.data(), margin, area.window.hex}, footprint, counts.data());
  for (double& count : counts) count = std::max(count, 1.0);
  return counts;
}

void blur(const Neighbourhood& area, float radius, Simd simd, float* plane) {
  const std::vector<std::int32_t> runs = runs_within(area, radius);
  const BlurShape footprint{runs, std::min(area.window.margin, area.rows.period / 2),
                            std::min(area.window.margin, (area.rows.period - 1) / 2)};
  std::vector<double> sums(chunk_cells);
  add_footprints(simd, area.window, footprint, sums.data());
  divide_sums(simd, sums.data(), cell_counts(area, footprint, simd).data(), plane);
}

void compute(Nearby function, float radius, const Neighbourhood& area, Simd simd, float* plane) {
  switch (function) {
    case Nearby::slope: slope(area, simd, plane); break;
    case Nearby::blur: blur(area, radius, simd, plane); break;
    case Nearby::distance_to: nearest_distances(simd, area.window, radius, plane); break;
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
