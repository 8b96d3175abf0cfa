#include "terrain/tiling_noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ecotone::godot {
namespace {

/// Where a texel lies between two lattice lines.
struct Between {
  int low = 0;
  int high = 0;
  float along = 0;
  float eased = 0;
};

std::vector<Between> lattice_lines(int side, int waves) {
  std::vector<Between> lines;
  for (int texel = 0; texel < side; ++texel) {
    const float at = (static_cast<float>(texel) + 0.5F) * static_cast<float>(waves) / side;
    const int low = static_cast<int>(at);
    const float t = at - static_cast<float>(low);
    lines.push_back({low, (low + 1) % waves, t, t * t * t * (t * (t * 6 - 15) + 10)});
  }
  return lines;
}

void add_octave(Plane& plane, int side, std::uint32_t seed, Size waves, float amplitude) {
  std::vector<std::array<float, 2>> gradients;
  for (int k = 0; k < waves.width * waves.height; ++k) {
    const float angle = 2 * std::numbers::pi_v<float> * chance(seed, k);
    gradients.push_back({std::cos(angle) * amplitude, std::sin(angle) * amplitude});
  }
  const std::vector<Between> columns = lattice_lines(side, waves.width);
  float* out = plane.data();
  for (const Between& y : lattice_lines(side, waves.height)) {
    for (const Between& x : columns) {
      const auto row = [&](int line, float dy) {
        const auto& left = gradients[line * waves.width + x.low];
        const auto& right = gradients[line * waves.width + x.high];
        const float from = left[0] * x.along + left[1] * dy;
        return from + (right[0] * (x.along - 1) + right[1] * dy - from) * x.eased;
      };
      const float upper = row(y.low, y.along);
      *out++ += upper + (row(y.high, y.along - 1) - upper) * y.eased;
    }
  }
}

}  // namespace

float chance(std::uint32_t a, std::uint32_t b) {
  std::uint64_t bits = (std::uint64_t{a} << 32 | b) + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15U;
  return static_cast<float>(bits >> 40) * 0x1p-24F;
}

Plane tiling_clouds(int side, std::uint32_t seed, Size waves, int octaves, float gain) {
  Plane plane(static_cast<std::size_t>(side) * side);
  float amplitude = 1.6F * std::sqrt(1 - std::min(gain * gain, 0.6F));
  for (int octave = 0; octave < octaves; ++octave, amplitude *= gain) {
    add_octave(plane, side, seed * 16 + octave, {waves.width << octave, waves.height << octave},
               amplitude);
  }
  return plane;
}

Stones::Stones(std::uint32_t seed, Size squares) : squares_(squares) {
  for (int y = -1; y <= squares.height; ++y) {
    for (int x = -1; x <= squares.width; ++x) {
      const int square = (y + squares.height) % squares.height * squares.width +
                         (x + squares.width) % squares.width;
      points_.push_back({static_cast<float>(x) + 0.1F + 0.8F * chance(seed, square * 3),
                         static_cast<float>(y) + 0.1F + 0.8F * chance(seed, square * 3 + 1),
                         chance(seed, square * 3 + 2)});
    }
  }
}

Stones::Nearest Stones::at(float x, float y) const {
  const auto wrapped = [](float at, int squares) {
    return (at + 1 - static_cast<float>(static_cast<int>(at + 1))) * static_cast<float>(squares);
  };
  x = wrapped(x, squares_.width);
  y = wrapped(y, squares_.height);
  const int column = std::min(static_cast<int>(x), squares_.width - 1);
  const int row = std::min(static_cast<int>(y), squares_.height - 1);
  Nearest nearest;
  for (int k = 0; k < 9; ++k) {
    const auto& [px, py, luck] = points_[(row + k / 3) * (squares_.width + 2) + column + k % 3];
    const float squared = (px - x) * (px - x) + (py - y) * (py - y);
    nearest.second = std::min(nearest.second, std::max(nearest.first, squared));
    if (squared < nearest.first) nearest = {squared, nearest.second, luck, x - px, y - py};
  }
  nearest.first = std::sqrt(nearest.first);
  nearest.second = std::sqrt(nearest.second);
  return nearest;
}

}  // namespace ecotone::godot
