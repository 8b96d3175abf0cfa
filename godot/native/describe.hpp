#pragma once

#include <string_view>
#include <vector>

#include "binding/convert.hpp"
#include "ecotone/explain.hpp"
#include "ecotone/recipe.hpp"
#include "events.hpp"

/// The library's plain structs as dictionaries, keyed by the names of their members.
namespace ecotone::godot {

[[nodiscard]] Variant describe(const Data& data);
[[nodiscard]] Dictionary describe(const SourceShare& share);
[[nodiscard]] Dictionary describe(const Border& border);
[[nodiscard]] Dictionary describe(const Explanation& explanation);

/// A dictionary for each entry of a recipe's section, such as "biome".
[[nodiscard]] std::vector<Dictionary> describe_section(const Recipe& recipe,
                                                       std::string_view section);
[[nodiscard]] KeyValues to_key_values(const Dictionary& entries);

template <class Items>
std::vector<Dictionary> describe_each(const Items& items) {
  std::vector<Dictionary> described;
  described.reserve(std::size(items));
  for (const auto& item : items) described.push_back(describe(item));
  return described;
}

/// From each item's `name` to its `value`.
template <class Items>
Dictionary by_name(const Items& items) {
  Dictionary values;
  for (const auto& item : items) values.set(item.name, item.value);
  return values;
}

}  // namespace ecotone::godot
