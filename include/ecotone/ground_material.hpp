#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ecotone/mesh.hpp"
#include "ecotone/world_view.hpp"

namespace ecotone {

/// The settings of the add-on's ground shader that decide which material shows where.
struct GroundLook {
  /// The cells that one repeat of a texture covers.
  float texture_cells = 4;
  float border_roughness = 0.45F;
  float blend_sharpness = 1;
  /// In degrees.
  float rock_slope = 43;
  /// The materials that have textures of the game's own, as indices into `Recipe::materials()`.
  std::vector<std::size_t> own_textures{};
};

/// The material that shows most at a point of the surface, for footsteps and dust: an index into
/// `Recipe::materials()`. Nothing if the recipe has none, or on bare rock without a
/// `cliff_material`.
[[nodiscard]] std::optional<std::size_t> material_at(const WorldView& world,
                                                     const SurfacePoint& point,
                                                     const GroundLook& look = {});

}  // namespace ecotone
