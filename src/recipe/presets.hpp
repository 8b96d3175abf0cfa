#pragma once

#include <span>

#include "ecotone/recipe.hpp"

namespace ecotone::detail::recipe {

/// The presets, and then their parts: all that can be loaded or extended by name.
[[nodiscard]] std::span<const PresetInfo> built_in_recipes();

}  // namespace ecotone::detail::recipe
