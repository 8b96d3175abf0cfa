#pragma once

#include <cstdint>
#include <functional>

#include "grid/chunk.hpp"
#include "grid/symmetry.hpp"

namespace ecotone::detail::landform {

/// How the values at a cell's images become one.
enum class Symmetrize : std::uint8_t {
  /// The value at the first of them. It leaves a seam unless the values are almost equal already.
  copy,
  /// The same, but only where the two are equal except for rounding.
  copy_if_close,
  lowest,
  /// One part of the map keeps its values, and fades into its images across the axes.
  blend,
};

struct BlendSettings {
  /// The width of the fade, in cells.
  float band = 0;
  /// For noise around 0, the distance over which it stays alike. The blend then keeps its contrast,
  /// which a mean would lose. 0 for other values.
  float alike_within = 0;
};

/// Computes one chunk. `plane_of` gives the values of any chunk of the map.
void symmetrize(Symmetrize method, BlendSettings settings, const Grid& grid,
                const MapSymmetry& symmetry, Chunk chunk,
                const std::function<const float*(Chunk)>& plane_of, float* plane);

}  // namespace ecotone::detail::landform
