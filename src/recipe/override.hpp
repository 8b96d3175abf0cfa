#pragma once

#include <span>
#include <string>
#include <vector>

#include "recipe/node.hpp"

namespace ecotone::detail::recipe {

/// One key that an override has set.
struct Override {
  std::vector<std::string> path{};
  /// As TOML. The only table that it can be is an empty one.
  std::string value{};
  /// The entry that the path leads into, such as `biome.NAME`, is in none of the recipe's files.
  bool adds = false;

  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string text() const { return key() + "=" + value; }
  [[nodiscard]] bool lies_under(std::span<const std::string> start) const;
};

/// Adds the keys of a parsed override to a list, in place of those that it makes void. Call it
/// before the override is merged into `root`.
void record_override(const TomlNode& over, const TomlNode& root, std::vector<Override>& list);

/// The parts of a key such as `biome."deep sea".when`.
[[nodiscard]] std::vector<std::string> parse_key(const std::string& key);

/// `path=value` as a recipe of that one key. A value that is not TOML is text.
[[nodiscard]] TomlNode parse_override(const std::string& set);

/// Refuses an entry of a merged recipe that an override added, where it meant to change another.
void refuse_misspelt_overrides(const TomlNode& root,
                               const std::vector<std::string>& written_params);

}  // namespace ecotone::detail::recipe
