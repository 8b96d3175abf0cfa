#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "ecotone/world_view.hpp"

/// How fog and snow change the colour of what stands on a cell.
namespace ecotone::detail::scene {

[[nodiscard]] inline float brightness_of(Visibility fog) {
  return fog == Visibility::visible ? 1 : 0.55F;
}

[[nodiscard]] constexpr bool is_frozen(Pattern pattern) {
  return pattern == Pattern::snow || pattern == Pattern::ice;
}

/// The share of each cell that is snow or ice. It goes in steps, so that a slow thaw seldom changes
/// what stands there.
[[nodiscard]] inline std::vector<float> read_snow_cover(const WorldView& world, Region cells) {
  const Recipe recipe = world.recipe();
  const auto materials = recipe.materials();
  std::vector<float> snow;
  snow.reserve(cells.area());
  if (std::ranges::any_of(materials, is_frozen, &MaterialInfo::pattern)) {
    for (const MaterialMix& mix : world.read_materials(cells)) {
      float cover = 0;
      for (std::size_t k = 0; k < mix.weights.size(); ++k) {
        if (is_frozen(materials[mix.materials[k]].pattern)) cover += mix.weights[k];
      }
      snow.push_back(std::floor(cover * 8 + 0.5F) / 8);
    }
  }
  snow.resize(cells.area());
  return snow;
}

}  // namespace ecotone::detail::scene
