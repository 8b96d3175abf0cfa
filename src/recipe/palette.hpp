#pragma once

#include <span>
#include <string_view>

#include "ecotone/recipe_info.hpp"

namespace ecotone::detail::recipe {

/// An earthy colour that follows from a name, and stands apart from `taken` while there is room.
[[nodiscard]] Color default_color(std::string_view name, std::span<const Color> taken);

}  // namespace ecotone::detail::recipe
