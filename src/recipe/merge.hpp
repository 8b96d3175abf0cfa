#pragma once

#include <string>
#include <string_view>

#include "ecotone/recipe.hpp"
#include "recipe/node.hpp"

namespace ecotone::detail {

/// Removes `format` from the top of a recipe or scenario, and refuses one from a later release.
void take_format(TomlNode& root);

/// A recipe over all that it extends and under its overrides, without `format` and `extends`. A
/// `false` that found nothing to remove stays, since some keys take it as a value.
[[nodiscard]] TomlNode merged_recipe(std::string_view text, const std::string& file,
                                     const RecipeOptions& options);

}  // namespace ecotone::detail
