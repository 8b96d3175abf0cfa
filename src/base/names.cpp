#include "ecotone/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.hpp"

std::size_t ecotone::name_index(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  detail::fail(ErrorKind::argument, "\"{}\" is not one of {}", name, fmt::join(names, ", "));
}
