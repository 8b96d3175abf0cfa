#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/mesh.hpp"
#include "ecotone/recipe_info.hpp"

/// The shapes of `look.hpp` as pictures, for a map that is seen from above.
namespace ecotone {

/// How far up the map a point is drawn for each cell of its height above the ground.
inline constexpr float sprite_lean = 0.85F;
/// Where that point's shadow falls, from the ground under it.
inline constexpr Point sprite_shadow_way{0.55, 0.2};

/// Multiplies the sRGB colour of a face. The light comes from the west.
[[nodiscard]] constexpr float sprite_light(Vec3 normal) {
  return 0.62F + 0.62F * std::max(-0.62F * normal.x + 0.74F * normal.y + 0.26F * normal.z, 0.0F);
}

/// The pictures in a row of a sheet. Each is turned a little further.
inline constexpr int sprite_turns = 4;
inline constexpr int max_sprite_side = 512;

/// Two rows of square pictures of a lit shape and its shadow: bare, and under snow.
struct SpriteSheet {
  Size size{};
  /// sRGB with premultiplied alpha, row by row.
  std::vector<std::uint8_t> rgba{};
  /// Where each picture's corners lie on the map, in cells from the foot of an item of scale 1.
  Point top_left{};
  Point bottom_right{};
};

/// `side` is that of one picture, in pixels: from 8 to `max_sprite_side`.
[[nodiscard]] SpriteSheet scatter_sprites(ScatterShape shape, Color color, int side = 128);

}  // namespace ecotone
