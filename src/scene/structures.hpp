#pragma once

#include "ecotone/scene.hpp"
#include "ecotone/structures.hpp"

namespace ecotone::detail::scene {

/// As `structure_mesh`, dimmed where the player has only explored, and without what they have not
/// seen.
[[nodiscard]] StructureMesh structures_under_fog(const WorldView& world, Region region,
                                                 const SceneOverlays& overlays, bool clockwise);

}  // namespace ecotone::detail::scene
