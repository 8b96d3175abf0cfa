#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ecotone::detail::landform {

/// The indices of the values from lowest to highest. A stable sort, in linear time.
[[nodiscard]] std::vector<std::uint32_t> ascending_order(std::span<const float> values);

/// For each value, the share of the values that are lower.
[[nodiscard]] std::vector<float> ranks_of(std::span<const float> values);

}  // namespace ecotone::detail::landform
