#pragma once

#include <cstdint>
#include <span>

#include "ecotone/runtime.hpp"
#include "influence/footprint.hpp"

namespace ecotone::detail::influence {

struct Contribution {
  FootprintSlice slice;
  /// The amount at a weight of 1. Its product with any weight is within `limits::strength`.
  double amount = 0;
  /// An upper bound on the magnitude of the weights.
  double largest_weight = 1;
};

/// Rounds each contribution to fixed point, adds them to `start` exactly, and then saturates.
/// Returns whether any cell was saturated.
[[nodiscard]] bool sum_contributions(const std::int32_t* start,
                                     std::span<const Contribution> contributions, Simd simd,
                                     std::int32_t* sum);

}  // namespace ecotone::detail::influence
