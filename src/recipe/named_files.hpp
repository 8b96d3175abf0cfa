#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ecotone/recipe.hpp"
#include "recipe/node.hpp"

/// The files that a recipe names: those that it extends, and its images.
namespace ecotone::detail::recipe {

/// The path in a key's text, joined to the folder of its recipe. In an override it stays as typed.
[[nodiscard]] std::string path_named_by(const TomlNode& node, std::string_view wanted);

/// Reads through `options.read_file`, or else from the disk.
[[nodiscard]] std::string read_named_file(const std::string& path, std::size_t most_bytes,
                                          const RecipeOptions& options);

}  // namespace ecotone::detail::recipe
