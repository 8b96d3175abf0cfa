#pragma once

#include <optional>

#include "ecotone/runtime.hpp"
#include "influence/footprint.hpp"

namespace ecotone::detail::influence {

/// The weights of `flood` from one origin, found with vectors in a small window around it. Gives
/// nothing if the flood would leave the largest window, or if a barrier lies in it.
[[nodiscard]] std::optional<Footprint> flood_window(const Grid& grid, Cell origin, Reach reach,
                                                    const TerrainOf& terrain_of, Simd simd);

}  // namespace ecotone::detail::influence
