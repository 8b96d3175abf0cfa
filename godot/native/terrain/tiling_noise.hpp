#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ecotone/grid.hpp"

/// Noise for textures, which repeats from 0 to 1 along both axes.
namespace ecotone::godot {

using Plane = std::vector<float>;

/// A fixed number in [0, 1) for each pair.
[[nodiscard]] float chance(std::uint32_t a, std::uint32_t b);

/// Octaves of gradient noise, mostly within [-1, 1]. The first has `waves` along each axis.
[[nodiscard]] Plane tiling_clouds(int side, std::uint32_t seed, Size waves, int octaves,
                                  float gain);

/// Worley's cellular noise: one point in each square of a grid.
class Stones {
 public:
  struct Nearest {
    /// The distances to the two nearest points, in squares.
    float first = 9;
    float second = 9;
    /// In [0, 1), fixed for the nearest point.
    float luck = 0;
    /// From the nearest point, in squares.
    float x = 0;
    float y = 0;
  };

  Stones(std::uint32_t seed, Size squares);

  /// Takes positions from -1 to 2.
  [[nodiscard]] Nearest at(float x, float y) const;

 private:
  Size squares_;
  /// Position and luck, with one more square on each side.
  std::vector<std::array<float, 3>> points_;
};

}  // namespace ecotone::godot
