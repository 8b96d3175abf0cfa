#pragma once

#include <cstdint>

#include "ecotone/recipe_info.hpp"

namespace ecotone::detail::influence {

/// Pushes and targets are integers in units of 2^-24: they add exactly, and fade to exactly 0.
inline constexpr double push_unit = 1 << 24;
inline constexpr std::int32_t largest_push = 64 << 24;

/// Costs are integers in decimal units, so that ten steps at a resistance of 0.1 cost exactly 1.
inline constexpr double cost_unit = 100'000;

inline std::int32_t to_cost(double cells) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and far from where this errs
  return static_cast<std::int32_t>(cells * cost_unit + 0.5);
}

/// `t` is distance / (radius + 1).
inline double weight_at(Falloff falloff, double t) {
  switch (falloff) {
    case Falloff::linear: return 1 - t;
    case Falloff::quadratic: return (1 - t) * (1 - t);
    case Falloff::smooth: return 1 - t * t * (3 - 2 * t);
    case Falloff::constant: break;
  }
  return 1;
}

}  // namespace ecotone::detail::influence
