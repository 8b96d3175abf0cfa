#pragma once

#include <cstdint>

#include "ecotone/changes.hpp"

namespace ecotone::detail::surface {

/// Whether some of `cells` lie within `reach` columns and rows of `chunk`, across a wrap too.
[[nodiscard]] bool within_reach(const Grid& grid, Region chunk, std::int64_t reach, Region cells);

/// Whether a change of biome may move a cliff.
[[nodiscard]] inline bool moves_cliffs(const BiomeChange& change) {
  return change.from.info().cliff || change.to.info().cliff;
}

/// Whether the ground may have another shape in every chunk. Terraces follow the water's level.
[[nodiscard]] bool reshapes_ground(const Everywhere& everywhere, const Recipe& recipe);

}  // namespace ecotone::detail::surface
