#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ecotone/error.hpp"

namespace ecotone::detail::inline base {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> cause, Args&&... args) {
  throw Error(kind, fmt::format(cause, std::forward<Args>(args)...));
}

/// The choice that `name` may be a misspelling of, or null.
[[nodiscard]] const std::string* nearest_name(std::string_view name,
                                              std::span<const std::string> choices);

/// "unknown biome 'forrest'; did you mean 'forest'?", or lists some choices if none is similar.
[[nodiscard]] std::string unknown(std::string_view what, std::string_view name,
                                  std::span<const std::string> choices);

template <class Items>
[[nodiscard]] std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

/// The index of the item with this `name`. Otherwise throws an error that suggests the closest.
template <class Items>
[[nodiscard]] std::size_t index_of(const Items& items, std::string_view what,
                                   std::string_view name) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].name == name) return i;
  }
  throw Error(ErrorKind::argument, unknown(what, name, names_of(items)));
}

}  // namespace ecotone::detail::inline base
