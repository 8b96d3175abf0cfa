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

/// A recipe over all that it extends and under its overrides, without `format` and `extends`. A
/// `false` that found nothing to remove stays, since some keys take it as a value. `overrides`
/// gains those of the options.
[[nodiscard]] TomlNode merged_recipe(std::string_view text, const std::string& file,
                                     const RecipeOptions& options,
                                     std::vector<Override>& overrides);

/// Whether it is a `false` that removes its key, and not one that is a value.
[[nodiscard]] bool is_removal(const Override& set);

}  // namespace ecotone::detail::recipe
