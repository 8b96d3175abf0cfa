#pragma once

#include "binding/variant.hpp"
#include "ecotone/scene.hpp"

namespace ecotone::godot {

/// Has no entry for normals or UVs that the mesh lacks.
[[nodiscard]] Dictionary mesh_arrays(const SceneMesh& mesh);

/// The update as `chunk.gd` takes it. Frees the update's buffers, so that the main thread need not.
[[nodiscard]] Dictionary convert_update(SceneUpdate& update);

}  // namespace ecotone::godot
