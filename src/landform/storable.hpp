#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace ecotone::detail::landform {

/// The nearest float that a formula may yield: finite, and neither denormal nor -0.
inline float storable(double value) {
  using Float = std::numeric_limits<float>;
  if (std::abs(value) < Float::min()) return 0;
  return static_cast<float>(std::clamp<double>(value, Float::lowest(), Float::max()));
}

}  // namespace ecotone::detail::landform
