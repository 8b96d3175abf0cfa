#pragma once

#include "binding/convert.hpp"
#include "ecotone/scene.hpp"

/// Triangles in plain colours that lie over the ground, as `points` and `colors`.
namespace ecotone::godot {

/// From above, a cliff is only a line, and does not show which side is higher. So it gets a shadow.
/// The x of `uvs` is the height of the cliff's top.
[[nodiscard]] Dictionary cliff_shade(const SceneMesh& ground);

/// Walls, fences and bridges, leaning and lit as sprites are, over their shadows.
[[nodiscard]] Dictionary flat_structures(const SceneMesh& structures);

}  // namespace ecotone::godot
