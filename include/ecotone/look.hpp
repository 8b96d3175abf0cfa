#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ecotone/mesh.hpp"
#include "ecotone/recipe_info.hpp"
#include "ecotone/world_view.hpp"

/// The built-in look: where scattered items stand, their shapes, the ground's textures and the
/// factions' colours. Godot, glTF models and pictures are all drawn from these. `docs/look.md`
/// describes them.
namespace ecotone {

/// By owner. Owners past the last colour start again at the first.
inline constexpr std::array<Color, 8> faction_colors{{{0x2f, 0x7d, 0xe1},
                                                      {0xe0, 0x41, 0x3a},
                                                      {0xf2, 0xc2, 0x30},
                                                      {0x9b, 0x59, 0xd0},
                                                      {0xf0, 0x8a, 0x24},
                                                      {0x25, 0xc2, 0xb5},
                                                      {0xef, 0x7f, 0xb9},
                                                      {0xf4, 0xf4, 0xf4}}};

/// A scattered item as it is drawn. Its mesh is scaled, turned by `item.rotation` about y
/// (counter-clockwise from above), and moved to `at` and `height`.
struct PlacedItem {
  /// With the offset and scale at which it is drawn.
  ScatterItem item{};
  Point at{};
  /// On the ground of mesh level 0.
  float height = 0;
  /// The scale along y. `item.scale` is the scale along x and z.
  float vertical_scale = 1;
  /// Multiplies the mesh's red, green and blue, so that neighbours differ a little.
  std::array<float, 3> tint{1, 1, 1};
  /// How much of the item's cell is snow or ice, from 0 to 1 in eighths.
  float snow = 0;

  friend bool operator==(const PlacedItem&, const PlacedItem&) = default;
};

/// The items that are drawn: those of `WorldView::read_scatter`, in its order, without any that
/// are under water, on or beside a river, road, wall or fence, or on a cliff or a steep slope.
/// Mountains are ground, and are not listed. Plants shrink where they lack room, and in the styles
/// `board` and `prism` items are fitted into their cells. An item's result does not depend on the
/// region that is asked for.
[[nodiscard]] std::vector<PlacedItem> place_scatter(const WorldView& world, Region region);

/// One unit is one cell. The item stands on the origin, and reaches a little below it for slopes.
/// A `tree`, `conifer` or `bush` is a clump of several plants.
struct ScatterMesh {
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
  std::vector<Color> colors{};
  std::vector<std::uint32_t> indices{};
  /// A version with fewer triangles, or as many, for drawing at a distance.
  std::vector<std::uint32_t> far_indices{};
};

/// `clockwise` is as in `MeshOptions`.
[[nodiscard]] ScatterMesh scatter_mesh(ScatterShape shape, Color color, bool clockwise = false);

/// Square RGBA images, row by row, that tile.
struct PatternTextures {
  /// sRGB whose mean is the material's colour. Alpha is the height of the relief.
  std::vector<std::uint8_t> albedo{};
  /// The normal's x and y as in OpenGL, then roughness. Alpha is 255 if an enlarged copy may be
  /// laid over the pattern to hide its repeats, and 0 if not.
  std::vector<std::uint8_t> normal{};
};

inline constexpr int max_pattern_side = 4096;

/// `side` is in texels. Every size shows the same pattern, which suits four cells.
[[nodiscard]] PatternTextures pattern_textures(Pattern pattern, Color color, int side = 512);

inline constexpr int noise_texture_side = 256;

/// A tiling RGBA image for shaders: the slopes of ripples along x and y, then two unrelated noises.
[[nodiscard]] std::vector<std::uint8_t> noise_texture();

}  // namespace ecotone
