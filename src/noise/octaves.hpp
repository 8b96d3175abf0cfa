#pragma once

#include <cstdint>
#include <vector>

#include "ecotone/grid.hpp"
#include "noise/lattice.hpp"
#include "noise/noise.hpp"

namespace ecotone::detail::noise {

/// A grid as the kernels see it: flat hexes are transposed into pointy ones.
struct NoiseGrid {
  explicit NoiseGrid(const Grid& grid);

  bool transposed;
  bool staggered;
  double row_height;
  /// Cells around each wrap; 0 where there is none.
  Size wrap;
};

/// The octaves, longest first. Their deviations are relative: the squares sum to 1. Octaves too
/// faint to affect a float are left out.
[[nodiscard]] std::vector<Octave> make_octaves(const NoiseSettings& settings, const NoiseGrid& grid,
                                               std::uint64_t stream);

}  // namespace ecotone::detail::noise
