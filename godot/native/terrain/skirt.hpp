#pragma once

#include "ecotone/mesh.hpp"

/// Closes a map's open borders with walls, so that it stands like a model on its base.
namespace ecotone::godot {

/// The meshes are those of `piece`, and wind clockwise.
void add_skirt(GroundMesh& mesh, const Grid& grid, Region piece);
void add_skirt(WaterMesh& mesh, const GroundMesh& ground, const Grid& grid, Region piece);

}  // namespace ecotone::godot
