#pragma once

#include "recipe/node.hpp"

/// Among the biomes, and among the members of each class, exactly one has no `when`.
namespace ecotone::detail::recipe {

/// `when = false` switches a rule off. If there is no fallback, that entry becomes the fallback.
void remove_rules_for_fallbacks(TomlNode& root);

void check_fallbacks(const TomlNode& root);

}  // namespace ecotone::detail::recipe
