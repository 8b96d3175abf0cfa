#pragma once

#include <span>
#include <vector>

#include "binding/convert.hpp"
#include "ecotone/scene.hpp"

namespace ecotone::godot {

/// A scene's update as `terrain_2d/chunk.gd` takes it.
[[nodiscard]] Dictionary canvas_buffers(const Grid& grid, const SceneUpdate& update);

/// Joins the `sprites` of a chunk's scatters into one `MultiMesh` buffer, from north to south.
[[nodiscard]] std::vector<float> merge_sprites(const std::vector<Variant>& buffers);

}  // namespace ecotone::godot
