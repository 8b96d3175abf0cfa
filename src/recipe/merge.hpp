#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ecotone/recipe.hpp"
#include "recipe/node.hpp"
#include "recipe/override.hpp"

namespace ecotone::detail::recipe {

/// Removes `format` from the top of a recipe or scenario, and refuses one from a later release.
void take_format(TomlNode& root);

/// Merges a recipe with those that it extends, applies `options.set`, and drops `format` and
/// `extends`. A `false` with nothing to remove is kept, since some keys take it as a value. The
/// applied overrides are added to `overrides`.
[[nodiscard]] TomlNode merged_recipe(std::string_view text, const std::string& file,
                                     const RecipeOptions& options,
                                     std::vector<Override>& overrides);

/// Whether the override is a `false` that removes its key.
[[nodiscard]] bool is_removal(const Override& set);

}  // namespace ecotone::detail::recipe
