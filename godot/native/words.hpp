#pragma once

#include <array>
#include <string>
#include <string_view>

#include "binding/variant.hpp"

/// Scripts name the library's enumerators by the words that recipes use.
namespace ecotone::godot {

template <class... Texts>
constexpr auto words(Texts... texts) {
  return std::array<std::string_view, sizeof...(Texts)>{texts...};
}

inline constexpr auto grid_words = words("hex", "hex-flat", "square");
inline constexpr auto wrap_words = words("none", "x", "xy");
inline constexpr auto falloff_words = words("constant", "linear", "quadratic", "smooth");
inline constexpr auto edit_words = words("set", "add", "erase");

template <class Enum, std::size_t count>
std::string_view word_for(Enum value, const std::array<std::string_view, count>& choices) {
  return choices.at(static_cast<std::size_t>(value));
}

template <class Enum, std::size_t count>
Enum from_word(const std::string& word, const std::array<std::string_view, count>& choices) {
  std::string list;
  for (std::size_t index = 0; index < count; ++index) {
    if (choices[index] == word) return static_cast<Enum>(index);
    list.append(index == 0 ? "" : ", ").append(choices[index]);
  }
  refuse("\"" + word + "\" is not one of " + list);
}

}  // namespace ecotone::godot
