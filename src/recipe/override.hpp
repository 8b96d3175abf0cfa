#pragma once

#include <string>
#include <vector>

#include "recipe/node.hpp"

namespace ecotone::detail {

/// `path=value` as a recipe of that one key. A value that is not TOML is text.
[[nodiscard]] TomlNode parse_override(const std::string& set);

/// Refuses an entry of a merged recipe that an override added, where it meant to change another.
void refuse_misspelt_overrides(const TomlNode& root,
                               const std::vector<std::string>& written_params);

}  // namespace ecotone::detail
