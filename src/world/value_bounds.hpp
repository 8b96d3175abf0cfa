#pragma once

#include <optional>
#include <string_view>

#include "ecotone/world_view.hpp"
#include "formula/intervals.hpp"

/// How low and how high a formula gets, without reading every cell. An empty formula stands for the
/// height.
namespace ecotone::detail::world {

/// Bounds that hold for every cell under any pushes. They may be wider than the values that occur.
/// Nothing if the formula is unbounded.
[[nodiscard]] std::optional<formula::Interval> value_bounds(const WorldView& world,
                                                            std::string_view formula);

/// No cell has a lower value. This is quick enough for every search, since it reads no chunk.
[[nodiscard]] float lower_bound_of(const WorldView& world, std::string_view formula);

/// For an infinite world: the highest value minus the lowest, over a sample of distant chunks and
/// those that have changed. It is 0 if the generated values there are all equal, as most layers'
/// are.
[[nodiscard]] double sampled_spread(const WorldView& world, std::string_view formula);

}  // namespace ecotone::detail::world
