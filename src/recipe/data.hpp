#pragma once

#include <cstdint>

#include "ecotone/recipe_info.hpp"
#include "recipe/node.hpp"

namespace ecotone::detail::recipe {

[[nodiscard]] Data as_data(const TomlNode& node);
[[nodiscard]] std::uint64_t hash_data(const TomlNode& node);

}  // namespace ecotone::detail::recipe
