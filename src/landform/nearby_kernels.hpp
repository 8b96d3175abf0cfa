#pragma once

#include <cstdint>
#include <span>

#include "ecotone/runtime.hpp"

/// The vector loops behind `compute_nearby`. The caller transposes flat-top hexes.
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

/// The length of the gradient. Valid only for cells whose neighbours are all on the map.
void inner_slopes(Simd simd, const Window& window, float* plane);

/// Adds to `sums` the values under the footprint of each cell, in an order that is the same
/// wherever in a chunk the cell lies.
void add_footprints(Simd simd, const Window& window, const BlurShape& footprint, double* sums);

void divide_sums(Simd simd, const double* sums, const double* counts, float* plane);

void nearest_distances(Simd simd, const Window& window, float limit, float* plane);

}  // namespace ecotone::detail::landform
