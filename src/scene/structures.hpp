#pragma once

#include "ecotone/structures.hpp"

namespace ecotone::detail::scene {

/// As `structure_mesh`, dimmed where the player has only explored, and without what they have not
/// seen. With `nobody` there is no fog.
[[nodiscard]] StructureMesh structures_under_fog(const WorldView& world, Region region,
                                                 int fog_player, bool clockwise);

}  // namespace ecotone::detail::scene
