#pragma once

#include <span>
#include <vector>

#include "binding/class.hpp"
#include "ecotone/recipe_info.hpp"

namespace ecotone::godot {

inline std::vector<Rgba> to_rgba(std::span<const Color> colors) {
  std::vector<Rgba> converted;
  converted.reserve(colors.size());
  for (const auto& [r, g, b] : colors) converted.push_back({r / 255.0F, g / 255.0F, b / 255.0F});
  return converted;
}

}  // namespace ecotone::godot
