#pragma once

#include "ecotone/recipe_info.hpp"

namespace ecotone::detail::scene {

/// An item is up to this share taller or shorter than its scale says.
inline constexpr float height_variation = 0.12F;

/// How much ground a built-in shape takes up at a scale of 1, in cells from its origin.
struct Footprint {
  /// Seen from above.
  float radius = 0;
  /// How far it can hide the ground from a camera 50° above the horizon.
  float hidden = 0;
};

[[nodiscard]] Footprint footprint_of(ScatterShape shape);

}  // namespace ecotone::detail::scene
