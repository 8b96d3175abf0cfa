#pragma once

#include <optional>
#include <string_view>

#include "ecotone/world_view.hpp"
#include "formula/intervals.hpp"

namespace ecotone::detail {

/// For an infinite world, whose cells cannot all be read: an interval that holds a formula's value
/// in every cell, whatever the pushes are. An empty formula stands for the height. Gives nothing if
/// the interval is more than `most_slack` times as wide as the values in a sample of the world.
[[nodiscard]] std::optional<Interval> value_bounds(const WorldView& world, std::string_view formula,
                                                   double most_slack);

}  // namespace ecotone::detail
