#pragma once

#include <algorithm>

namespace ecotone::detail::surface {

/// A value at a point, and its derivatives along the rows (x) and across them (y), per cell.
struct Sloped {
  float value = 0;
  float x = 0;
  float y = 0;

  friend Sloped operator+(Sloped a, Sloped b) { return {a.value + b.value, a.x + b.x, a.y + b.y}; }
  friend Sloped operator-(Sloped a, Sloped b) { return {a.value - b.value, a.x - b.x, a.y - b.y}; }
  friend Sloped operator*(Sloped a, float k) { return {a.value * k, a.x * k, a.y * k}; }
  friend Sloped operator*(Sloped a, Sloped b) {
    return {a.value * b.value, a.x * b.value + a.value * b.x, a.y * b.value + a.value * b.y};
  }
};

/// From 0 at `from` to 1 at `to`, level at both ends.
[[nodiscard]] inline Sloped ease(float from, float to, Sloped at) {
  const float t = std::clamp((at.value - from) / (to - from), 0.0F, 1.0F);
  const float slope = 6 * t * (1 - t) / (to - from);
  return {t * t * (3 - 2 * t), at.x * slope, at.y * slope};
}

}  // namespace ecotone::detail::surface
