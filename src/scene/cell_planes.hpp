#pragma once

#include <cstdint>
#include <vector>

#include "ecotone/scene.hpp"

/// The planes of the data texture: one RGBA texel for each cell of a chunk's window.
/// `docs/scene.md` gives their channels.
namespace ecotone::detail::scene {

using Plane = std::vector<std::uint8_t>;

/// The highlighted cells must be wrapped, and in row order.
[[nodiscard]] Plane overlay_plane(const WorldView& world, Region window,
                                  const SceneOverlays& overlays);

/// The size of a material's index in `material_plane`.
[[nodiscard]] int material_bits(const Recipe& recipe);
/// A recipe without materials shows its biomes.
[[nodiscard]] Plane material_plane(const WorldView& world, Region window);

/// The roads and lines, which lie flat on the ground. Empty if there are none.
[[nodiscard]] Plane edge_plane(const WorldView& world, Region window);

}  // namespace ecotone::detail::scene
