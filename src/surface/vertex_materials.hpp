#pragma once

#include <span>
#include <vector>

#include "surface/detail.hpp"

namespace ecotone::detail::surface {

/// Blends the materials of the cells around each vertex.
[[nodiscard]] std::vector<MaterialMix> vertex_materials(const WorldView& world, const Cells& cells,
                                                        std::span<const GroundVertex> vertices);

}  // namespace ecotone::detail::surface
