#pragma once

#include <span>

#include "export/model/gltf.hpp"
#include "export/plans.hpp"

namespace ecotone::detail::exporting::model {

/// Throws if the ground's texture would exceed its limits, or if there is no such mesh level.
void check_surface(const Request& request, Region region);

/// Adds the ground, cliffs and water, as meshes for each chunk of the region. Positions are
/// measured from the region's first cell.
void add_surface(Gltf& gltf, int parent, const WorldView& world, Region region,
                 std::span<const Region> chunks, const ExportOptions& options);

}  // namespace ecotone::detail::exporting::model
