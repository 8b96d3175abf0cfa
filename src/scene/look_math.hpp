#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "grid/cell_random.hpp"

namespace ecotone::detail::scene {

inline constexpr float tau = 2 * std::numbers::pi_v<float>;

/// Within 1e-5 of `std::sin`, whose last bits differ between platforms.
[[nodiscard]] inline float sine(float radians) {
  float turns = radians * (1 / tau);
  turns -= std::floor(turns + 0.5F);
  const float x = tau * std::copysign(0.25F - std::abs(std::abs(turns) - 0.25F), turns);
  const float xx = x * x;
  return x * (1 - xx * (1.0F / 6 - xx * (1.0F / 120 - xx * (1.0F / 5040 - xx * (1.0F / 362880)))));
}

[[nodiscard]] inline float cosine(float radians) { return sine(radians + tau / 4); }

/// As in GLSL, except that `from` may be the greater.
[[nodiscard]] inline float smoothstep(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

/// From [0, 1].
[[nodiscard]] inline std::uint8_t to_byte(float value) {
  const float rounded = std::clamp(value, 0.0F, 1.0F) * 255 + 0.5F;
  return static_cast<std::uint8_t>(rounded);
}

/// A fixed number in [0, 1) for each pair.
[[nodiscard]] inline float random_unit(std::uint32_t a, std::uint32_t b) {
  std::uint64_t bits = (std::uint64_t{a} << 32 | b) + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15U;
  return unit_float(bits);
}

}  // namespace ecotone::detail::scene
