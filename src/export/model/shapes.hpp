#pragma once

#include "export/model/gltf.hpp"

namespace ecotone::detail::exporting::model {

/// Flat faces, coloured at their corners; each three corners are a triangle.
struct Solid {
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};
  std::vector<Float4> colors{};
};

/// One unit is one cell. It reaches a little below its foot, so that it stands on a slope.
[[nodiscard]] Solid scatter_solid(ScatterShape shape, picture::Rgb color);

}  // namespace ecotone::detail::exporting::model
