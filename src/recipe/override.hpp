#pragma once

#include <span>
#include <string>
#include <vector>

#include "recipe/node.hpp"

namespace ecotone::detail::recipe {

/// One key that an override has set.
struct Override {
  std::vector<std::string> path{};
  /// As TOML. A table with keys is split into one override for each, so only `{}` appears here.
  std::string value{};
  /// Whether it adds an entry, such as `biome.NAME`, that none of the recipe's files has.
  bool adds = false;

  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string text() const { return key() + "=" + value; }
  [[nodiscard]] bool lies_under(std::span<const std::string> start) const;
};

/// Adds the keys of a parsed override to a list, dropping those that it supersedes. Call it
/// before the override is merged into `root`.
void record_override(const TomlNode& over, const TomlNode& root, std::vector<Override>& list);

/// The parts of a key such as `biome."deep sea".when`.
[[nodiscard]] std::vector<std::string> parse_key(const std::string& key);

/// `path=value` as a recipe of that one key. A value that is not TOML is text.
[[nodiscard]] TomlNode parse_override(const std::string& set);

/// Refuses an entry that an override added, if its name looks like a misspelling of another.
void refuse_misspelt_overrides(const TomlNode& root,
                               const std::vector<std::string>& written_params);
/// Refuses a variable that one of the `overrides` added, if no formula uses it.
void refuse_misspelt_variables(const TomlNode& root, std::span<const Override> overrides);

}  // namespace ecotone::detail::recipe
