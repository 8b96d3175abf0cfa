#pragma once

#include <algorithm>
#include <string_view>

namespace ecotone::detail::formula {

/// Letters, the underscore, and any non-ASCII character.
constexpr bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

constexpr bool continues_name(char c) { return starts_name(c) || (c >= '0' && c <= '9'); }

constexpr bool is_keyword(std::string_view word) {
  return word == "and" || word == "or" || word == "not" || word == "true" || word == "false";
}

/// Whether a formula can spell this without quotes.
constexpr bool is_name(std::string_view word) {
  return !word.empty() && starts_name(word.front()) &&
         std::all_of(word.begin(), word.end(), continues_name) && !is_keyword(word);
}

/// Accepted as a space, because text pasted from web pages often contains it.
inline constexpr std::string_view no_break_space = "\xc2\xa0";

/// The length of the space or comment that a text starts with.
constexpr std::size_t blank_length(std::string_view text) {
  if (text.starts_with('#')) return std::min(text.find('\n'), text.size());
  if (text.starts_with(no_break_space)) return no_break_space.size();
  return std::min(text.find_first_not_of(" \t\r\n"), text.size());
}

}  // namespace ecotone::detail::formula
