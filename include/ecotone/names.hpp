#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

/// The words by which recipes, scenarios, scripts and the command line name enumerators.
namespace ecotone {

/// Specialised below each enum that has words, in the order of its enumerators:
///
///     enum class Wrap { none, x, xy };
///     template <>
///     inline constexpr auto enum_names<Wrap> = name_list("none", "x", "xy");
template <class Enum>
inline constexpr std::array<std::string_view, 0> enum_names{};

template <class... Texts>
constexpr std::array<std::string_view, sizeof...(Texts)> name_list(Texts... texts) {
  return {texts...};
}

template <class Enum>
concept NamedEnum = !enum_names<Enum>.empty();

/// The enumerator's word, such as "hex-flat". Empty for a value that is not an enumerator.
template <NamedEnum Enum>
[[nodiscard]] constexpr std::string_view to_string(Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < enum_names<Enum>.size() ? enum_names<Enum>[index] : std::string_view();
}

/// The position of `name` in `names`. Throws an `Error` that lists them if it is not there.
[[nodiscard]] std::size_t name_index(std::span<const std::string_view> names,
                                     std::string_view name);

/// The enumerator with this word. Throws an `Error` that lists the words if there is none.
template <NamedEnum Enum>
[[nodiscard]] Enum from_string(std::string_view name) {
  return static_cast<Enum>(name_index(enum_names<Enum>, name));
}

}  // namespace ecotone
