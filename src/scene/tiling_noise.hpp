#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ecotone/grid.hpp"

/// Noise for textures. It repeats along both axes.
namespace ecotone::detail::scene {

/// Octaves of gradient noise, row by row, mostly within [-1, 1]. The first octave has `waves` along
/// each axis. Octaves that are too fine for the texels fade out.
[[nodiscard]] std::vector<float> tiling_noise(Size texels, std::uint32_t seed, Size waves,
                                              int octaves, float gain);

/// Cellular noise (Worley, 1996), with one point in each square of a grid. It repeats at 1.
class WorleyNoise {
 public:
  struct Nearest {
    /// The distances to the two nearest points, in squares.
    float first = 9;
    float second = 9;
    /// In [0, 1), fixed for the nearest point.
    float random = 0;
    /// From the nearest point, in squares.
    float x = 0;
    float y = 0;
  };

  WorleyNoise(std::uint32_t seed, Size squares);

  /// Takes positions from -1 to 2.
  [[nodiscard]] Nearest at(float x, float y) const;

 private:
  Size squares_;
  /// Each point's x, y and random number, with one more square on each side.
  std::vector<std::array<float, 3>> points_;
};

}  // namespace ecotone::detail::scene
