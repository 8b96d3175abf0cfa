#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone::godot {

inline constexpr std::uint8_t explored_darkness = 128;
inline constexpr std::uint8_t unseen_darkness = 255;

/// The fog of war as the shader takes it: 0 where the viewer sees, and for no viewer.
[[nodiscard]] inline std::vector<std::uint8_t> read_darkness(const WorldView& world, int viewer,
                                                             Region region) {
  std::vector<std::uint8_t> darkness(region.area());
  if (viewer == nobody) return darkness;
  std::ranges::transform(world.read_fog(viewer, region), darkness.begin(), [](Visibility fog) {
    if (fog == Visibility::unseen) return unseen_darkness;
    return fog == Visibility::explored ? explored_darkness : std::uint8_t{0};
  });
  return darkness;
}

}  // namespace ecotone::godot
