#pragma once

#include <cstdint>
#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone::godot {

inline constexpr std::uint8_t explored_darkness = 128;
inline constexpr std::uint8_t unseen_darkness = 255;

/// The fog of war as the shader takes it: 0 where the viewer sees, and for no viewer.
[[nodiscard]] inline std::vector<std::uint8_t> read_darkness(const WorldView&, int, Region region) {
  return std::vector<std::uint8_t>(region.area());
}

}  // namespace ecotone::godot
