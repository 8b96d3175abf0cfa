#pragma once

#include <span>
#include <string_view>

#include "ecotone/recipe_info.hpp"

namespace ecotone::detail::recipe {

/// An earthy colour derived from a name, as distinct from those in `taken` as their number allows.
[[nodiscard]] Color default_color(std::string_view name, std::span<const Color> taken);

}  // namespace ecotone::detail::recipe
