#include "scene/tiling_noise.hpp"

#include <algorithm>
#include <cmath>

#include "scene/look_math.hpp"

namespace ecotone::detail::scene {
namespace {

/// Where a texel lies between two lattice lines.
struct LatticeSpan {
  int low = 0;
  int high = 0;
  float along = 0;
  float eased = 0;
};

std::vector<LatticeSpan> lattice_lines(int side, int waves) {
  std::vector<LatticeSpan> lines;
  for (int texel = 0; texel < side; ++texel) {
    const float at =
        (static_cast<float>(texel) + 0.5F) * static_cast<float>(waves) / static_cast<float>(side);
    const int low = static_cast<int>(at);
    const float t = at - static_cast<float>(low);
    lines.push_back({low, (low + 1) % waves, t, t * t * t * (t * (t * 6 - 15) + 10)});
  }
  return lines;
}

void add_octave(std::vector<float>& plane, Size texels, std::uint32_t seed, Size waves,
                float amplitude) {
  std::vector<std::array<float, 2>> gradients;
  for (int k = 0; k < waves.width * waves.height; ++k) {
    const float angle = tau * random_unit(seed, k);
    gradients.push_back({cosine(angle) * amplitude, sine(angle) * amplitude});
  }
  const std::vector<LatticeSpan> columns = lattice_lines(texels.width, waves.width);
  // For the current row, at each lattice column: the noise's slope along x, and its value.
  std::vector<std::array<float, 2>> blended(static_cast<std::size_t>(waves.width));
  float* out = plane.data();
  for (const LatticeSpan& y : lattice_lines(texels.height, waves.height)) {
    for (int column = 0; column < waves.width; ++column) {
      const auto& upper = gradients[y.low * waves.width + column];
      const auto& lower = gradients[y.high * waves.width + column];
      blended[column] = {upper[0] + (lower[0] - upper[0]) * y.eased,
                         upper[1] * y.along * (1 - y.eased) + lower[1] * (y.along - 1) * y.eased};
    }
    for (const LatticeSpan& x : columns) {
      const float left = blended[x.low][0] * x.along + blended[x.low][1];
      const float right = blended[x.high][0] * (x.along - 1) + blended[x.high][1];
      *out++ += left + (right - left) * x.eased;
    }
  }
}

}  // namespace

std::vector<float> tiling_noise(Size texels, std::uint32_t seed, Size waves, int octaves,
                                float gain) {
  std::vector<float> plane(static_cast<std::size_t>(texels.width) * texels.height);
  float amplitude = 1.6F * std::sqrt(1 - std::min(gain * gain, 0.6F));
  for (int octave = 0; octave < octaves; ++octave) {
    const float wavelength =
        std::max(static_cast<float>(texels.width) / static_cast<float>(waves.width),
                 static_cast<float>(texels.height) / static_cast<float>(waves.height));
    if (wavelength <= 1) break;
    const float fade = std::min((wavelength - 1) / 1.5F, 1.0F);
    add_octave(plane, texels, seed * 16 + octave, waves, amplitude * fade);
    waves = {2 * waves.width, 2 * waves.height};
    amplitude *= gain;
  }
  return plane;
}

WorleyNoise::WorleyNoise(std::uint32_t seed, Size squares) : squares_(squares) {
  for (int y = -1; y <= squares.height; ++y) {
    for (int x = -1; x <= squares.width; ++x) {
      const int square = (y + squares.height) % squares.height * squares.width +
                         (x + squares.width) % squares.width;
      points_.push_back({static_cast<float>(x) + 0.1F + 0.8F * random_unit(seed, square * 3),
                         static_cast<float>(y) + 0.1F + 0.8F * random_unit(seed, square * 3 + 1),
                         random_unit(seed, square * 3 + 2)});
    }
  }
}

WorleyNoise::Nearest WorleyNoise::at(float x, float y) const {
  const auto wrapped = [](float at, int squares) {
    return (at + 1 - static_cast<float>(static_cast<int>(at + 1))) * static_cast<float>(squares);
  };
  x = wrapped(x, squares_.width);
  y = wrapped(y, squares_.height);
  const int column = std::min(static_cast<int>(x), squares_.width - 1);
  const int row = std::min(static_cast<int>(y), squares_.height - 1);
  Nearest nearest;
  for (int k = 0; k < 9; ++k) {
    const auto& [px, py, random] = points_[(row + k / 3) * (squares_.width + 2) + column + k % 3];
    const float squared = (px - x) * (px - x) + (py - y) * (py - y);
    nearest.second = std::min(nearest.second, std::max(nearest.first, squared));
    if (squared < nearest.first) nearest = {squared, nearest.second, random, x - px, y - py};
  }
  nearest.first = std::sqrt(nearest.first);
  nearest.second = std::sqrt(nearest.second);
  return nearest;
}

}  // namespace ecotone::detail::scene
