#include "recipe/toml_advice.hpp"

#include <algorithm>
#include <array>

namespace ecotone::detail::recipe {
namespace {

struct Clue {
  std::string_view text;
  std::string_view advice;
};

constexpr auto in_message = std::to_array<Clue>({
    {"utf-8", "save the file as UTF-8"},
    {"redefine", "a file may give each name only once"},
    {"escape sequence", R"(write / in paths, or \\ for a backslash)"},
    {R"(after '\r')", "save the file with LF or CRLF line ends"},
    {"in 64 bits", "put a seed this large in quotes"},
});

constexpr auto at_fault = std::to_array<Clue>({
    {"\u201c", "use straight quotes, not curly ones"},
    {"\u201d", "use straight quotes, not curly ones"},
    {"\u2018", "use straight quotes, not curly ones"},
    {"\u00a0", "this is a no-break space; type a plain one"},
    {"\u2013", "type a plain - for minus"},
    {"\u2212", "type a plain - for minus"},
    {"//", "comments start with #"},
    {";", "comments start with #"},
    {":", "write key = value"},
    {"```", "remove the ``` lines around the text"},
    {"True", "write true in lower case"},
    {"False", "write false in lower case"},
});

bool starts_with_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) == 0;
}

std::string_view advice_on_value(std::string_view value, bool line_ended) {
  if (value.empty()) return "give it a value";
  if (starts_with_any(value, "{")) return line_ended ? "a table in { } must fit on one line" : "";
  if (starts_with_any(value, "[")) return {};
  if (starts_with_any(value, "\"'")) {
    return line_ended ? R"(close the quote, or use """ around text of several lines)"
                      : R"(to use " inside text, put ' around it)";
  }
  if (starts_with_any(value, "0123456789+-.")) {
    return "numbers are written like 12 and 0.5, lists in [ ], and formulas in quotes";
  }
  return "text, colours and formulas go in quotes";
}

}  // namespace

std::string_view toml_advice(std::string_view line, std::size_t fault, std::string_view message) {
  for (const Clue& clue : in_message) {
    if (message.find(clue.text) != std::string_view::npos) return clue.advice;
  }
  if (line.ends_with('\r')) line.remove_suffix(1);
  const std::string_view rest = line.substr(std::min(fault, line.size()));
  for (const Clue& clue : at_fault) {
    if (rest.starts_with(clue.text)) return clue.advice;
  }
  const std::size_t equals = line.find('=');
  if (equals < fault) {
    const std::size_t start = std::min(line.find_first_not_of(" \t", equals + 1), line.size());
    return advice_on_value(line.substr(start), rest.empty());
  }
  const bool in_name = equals != std::string_view::npos ||
                       (line.starts_with('[') && rest.find(']') != std::string_view::npos);
  return in_name ? "a name needs quotes unless it is all a-z, A-Z, 0-9, _ and -" : "";
}

}  // namespace ecotone::detail::recipe
