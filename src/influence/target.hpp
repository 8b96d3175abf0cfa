#pragma once

#include <cstdint>
#include <span>

#include "ecotone/runtime.hpp"
#include "influence/footprint.hpp"

namespace ecotone::detail::influence {

struct Contribution {
  Patch patch;
  /// At a weight of 1. Times any weight, it is within `limits::strength`.
  double amount = 0;
  /// No weight is further from 0.
  double largest_weight = 1;
};

/// Rounds each contribution to fixed point, adds them to `start` exactly, and then saturates.
/// Returns whether any cell was saturated.
[[nodiscard]] bool sum_contributions(const std::int32_t* start,
                                     std::span<const Contribution> contributions, Simd simd,
                                     std::int32_t* sum);

}  // namespace ecotone::detail::influence
