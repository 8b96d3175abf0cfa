#pragma once

#include <string>
#include <vector>

#include "recipe/spec.hpp"

namespace ecotone::detail::level {

/// How a recipe makes its ground and water, as far as its formulas tell.
struct Ground {
  /// Empty if the recipe neither marks one, nor has a height that reads a field.
  std::string field{};
  /// Whether the field's values count as heights: the surface shows them as they are, or not at
  /// all. If not, the tools search for the value that gives the height they want.
  bool is_height = false;
  /// Conditions of the height that do not follow the ground. One may divide land from sea.
  std::vector<std::string> masks{};
  /// The other true-or-false fields that decide where water is. Each follows one that reads it.
  std::vector<std::string> switches{};
};

[[nodiscard]] Ground ground_of(const recipe::Spec& spec);

}  // namespace ecotone::detail::level
