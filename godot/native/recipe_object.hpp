#pragma once

#include <optional>
#include <string>

#include "binding/class.hpp"
#include "ecotone/recipe.hpp"

namespace ecotone::godot {

/// A compiled recipe, or why there is none. The editor shows that as a warning, not an error.
struct RecipeObject : Object {
  static constexpr const char* godot_name = "EcotoneNativeRecipe";

  [[nodiscard]] const Recipe& get() const {
    if (!recipe) refuse(error);
    return *recipe;
  }

  std::optional<Recipe> recipe;
  std::string error = "there is no recipe";
};

}  // namespace ecotone::godot
