// The only file that includes toml++.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "base/float_mode.hpp"
#include "base/text.hpp"
#include "recipe/node.hpp"

namespace ecotone::detail::recipe {
namespace {

[[noreturn]] void refuse(const std::shared_ptr<const Origin>& origin, Position at,
                         const std::string& cause, ErrorKind kind = ErrorKind::text) {
  throw Error(kind, cause, TomlNode{.origin = origin, .position = at}.where());
}

[[noreturn]] void refuse_depth(const std::shared_ptr<const Origin>& origin, Position at) {
  refuse(origin, at,
         fmt::format("tables and lists are nested deeper than the limit of {}", most_toml_depth),
         ErrorKind::limit);
}

Position start_of(const toml::source_region& region) {
  return {static_cast<int>(region.begin.line), static_cast<int>(region.begin.column)};
}

Position position_of(std::string_view text, std::size_t offset) {
  Position at{1, 1};
  for (const char c : text.substr(0, offset)) {
    if (c == '\n') at = {at.line + 1, 0};
    if ((c & 0xc0) != 0x80) ++at.column;
  }
  return at;
}

/// The last byte of the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string_view opening = text.substr(start, 3);
  const bool multi_line = opening == R"(""")" || opening == "'''";
  for (std::size_t i = start + (multi_line ? 3 : 1); i < text.size(); ++i) {
    if (text[i] == '\\' && quote == '"') {
      ++i;
    } else if (multi_line && text.substr(i).starts_with(opening)) {
      return std::min(text.find_first_not_of(quote, i), text.size()) - 1;
    } else if (!multi_line && (text[i] == quote || text[i] == '\n')) {
      return i;
    }
  }
  return text.size();
}

/// toml++ recurses once for each part of a dotted key, without a limit of its own.
void check_depth(const std::shared_ptr<const Origin>& origin) {
  const std::string_view text = origin->text;
  int dots = 0;
  int brackets = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    switch (text[i]) {
      case '"':
      case '\'': i = end_of_string(text, i); break;
      case '#': i = std::min(text.find('\n', i), text.size()) - 1; break;
      case '.': ++dots; break;
      case '[':
      case '{': ++brackets; break;
      case ']':
      case '}': --brackets; break;
      case '\n':
      case ',':
      case '=': dots = 0; break;
      default: break;
    }
    if (std::max(dots, brackets) > most_toml_depth) refuse_depth(origin, position_of(text, i));
  }
}

std::string_view line_of(std::string_view text, int line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line)
    text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

std::size_t offset_of(std::string_view line, int column) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    if ((line[i] & 0xc0) != 0x80 && --column == 0) return i;
  }
  return line.size();
}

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

/// A hint for a line that is not valid TOML, or nothing. The parser reported `message` at the byte
/// `fault` of the line.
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

toml::table parse_table(const std::shared_ptr<const Origin>& origin) {
  try {
    return toml::parse(origin->text);
  } catch (const toml::parse_error& error) {
    const Position at = start_of(error.source());
    std::string_view message = error.description();
    if (message.starts_with("Error while")) message.remove_prefix(message.find(": ") + 2);
    const std::string_view line = line_of(origin->text, at.line);
    const std::string_view advice = toml_advice(line, offset_of(line, at.column), message);
    std::string cause = fmt::format("not valid TOML: {}", message);
    if (!advice.empty() && !origin->is_override) cause += fmt::format(" ({})", advice);
    refuse(origin, at, cause);
  }
}

void convert(const toml::node& from, TomlNode& node, int depth);

void convert_table(const toml::table& table, TomlNode& node, int depth) {
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  entries.reserve(table.size());
  for (const auto& [key, value] : table) entries.emplace_back(&key, &value);
  std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
    return a.first->source().begin < b.first->source().begin;
  });
  node.children.reserve(entries.size());
  for (const auto& [key, value] : entries) {
    node.children.push_back({.key = std::string(key->str()),
                             .origin = node.origin,
                             .key_position = start_of(key->source())});
    convert(*value, node.children.back(), depth + 1);
  }
}

void convert_array(const toml::array& array, TomlNode& node, int depth) {
  node.value = TomlNode::Array{};
  node.children.reserve(array.size());
  for (const toml::node& item : array) {
    node.children.push_back({.origin = node.origin, .key_position = start_of(item.source())});
    convert(item, node.children.back(), depth + 1);
  }
}

void convert(const toml::node& from, TomlNode& node, int depth) {
  node.position = start_of(from.source());
  if (depth > most_toml_depth) refuse_depth(node.origin, node.position);
  if (const auto* table = from.as_table()) {
    convert_table(*table, node, depth);
  } else if (const auto* array = from.as_array()) {
    convert_array(*array, node, depth);
  } else if (const auto* text = from.as_string()) {
    node.value = TomlNode::Text{};
    node.characters = text->get();
  } else if (const auto* whole = from.as_integer()) {
    node.value = whole->get();
  } else if (const auto* truth = from.as_boolean()) {
    node.value = truth->get();
  } else if (const auto* real = from.as_floating_point()) {
    if (!std::isfinite(real->get())) {
      refuse(node.origin, node.position, "numbers must be finite, not nan or inf");
    }
    node.value = real->get();
  } else {
    std::ostringstream moment;
    moment << toml::toml_formatter(from);
    node.value = TomlNode::Text{};
    node.characters = moment.str();
  }
}

}  // namespace

TomlNode parse_toml(Origin origin) {
  const StandardFloats floats;
  origin.text = to_utf8(std::move(origin.text));
  TomlNode root{.origin = std::make_shared<const Origin>(std::move(origin)),
                .key_position = {1, 1}};
  const std::string& text = root.origin->text;
  if (text.starts_with("ECOTONE\x1a")) {
    throw Error(ErrorKind::text,
                "this is a save, not a recipe or a scenario; a save's name ends in .ecotone",
                {root.origin->name});
  }
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    refuse(root.origin, position_of(text, zero),
           "this is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8");
  }
  check_depth(root.origin);
  convert(parse_table(root.origin), root, 0);
  return root;
}

}  // namespace ecotone::detail::recipe
