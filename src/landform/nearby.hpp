#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "ecotone/grid.hpp"
#include "ecotone/runtime.hpp"
#include "grid/chunk.hpp"

namespace ecotone::detail::landform {

enum class Nearby : std::uint8_t { slope, blur, distance_to };

/// How many columns and rows away a function looks. `radius` is unused by `slope`.
[[nodiscard]] inline std::int32_t margin_of(Nearby function, float radius) {
  return function == Nearby::slope ? 1 : static_cast<std::int32_t>(std::floor(radius));
}

/// Computes a nearby-cell function for one chunk. `window` holds the argument for the chunk's
/// whole square grown by `margin_of` on every side, row by row, with wraps followed and 0 off the
/// map. Writes `chunk_cells` finite values, never -0 or denormal, to a plane aligned to 64 bytes.
void compute_nearby(Nearby function, float radius, const Grid& grid, Chunk chunk,
                    std::span<const float> window, Simd simd, float* plane);

}  // namespace ecotone::detail::landform
