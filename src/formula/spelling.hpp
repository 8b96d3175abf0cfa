#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// Advice for people who write formulas as in another language. Each text is meant to follow an
/// error's cause and a semicolon.
namespace ecotone::detail::formula {

/// For a function or name that is unknown, such as `lerp`, `clampf` or `PI`.
[[nodiscard]] std::optional<std::string> spelling_hint(std::string_view name);

/// For the last part of a name such as `Math.sin`.
[[nodiscard]] std::string prefix_hint(std::string_view name);

/// For a token that the parser did not expect.
[[nodiscard]] std::optional<std::string> operator_hint(std::string_view token);

/// The length of the foreign operator that a text starts with, or 0.
[[nodiscard]] std::size_t foreign_operator_length(std::string_view text);

}  // namespace ecotone::detail::formula
