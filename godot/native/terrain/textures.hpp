#pragma once

#include <cstdint>
#include <vector>

#include "ecotone/recipe_info.hpp"

/// The built-in textures. All are square, RGBA and tile.
namespace ecotone::godot {

struct MaterialTextures {
  int side = 0;
  /// sRGB whose mean is the material's colour, and in alpha the relief.
  std::vector<std::uint8_t> albedo{};
  /// A normal's x and y as in OpenGL, roughness, and how well it bears being drawn much larger.
  std::vector<std::uint8_t> normal{};
};

[[nodiscard]] MaterialTextures make_material_textures(Pattern pattern, Color color);

inline constexpr int noise_side = 256;

/// The two slopes of a rippled surface, and two independent noises.
[[nodiscard]] std::vector<std::uint8_t> make_noise_texture();

}  // namespace ecotone::godot
