#include "recipe/section.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "formula/names.hpp"

namespace ecotone::detail::recipe {
namespace {

std::string describe(const TomlNode& node) {
  constexpr std::size_t longest_shown = 60;
  if (node.is_table()) return "a table";
  const std::string written = toml_value(node);
  if (written.size() > longest_shown) return node.is_array() ? "this list" : "this text";
  return node.text() != nullptr ? "the text " + written : written;
}

}  // namespace

std::optional<Color> parse_color(std::string_view text) {
  const bool marked = text.starts_with('#');
  const std::string digits(text.substr(marked ? 1 : 0));
  std::uint32_t bits = 0;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, bits, 16).ptr != end) return std::nullopt;
  if (digits.size() == 3 && marked) {
    bits = 0x11 * ((bits & 0xf00) << 8 | (bits & 0xf0) << 4 | (bits & 0xf));
  } else if (digits.size() == 8 && (bits & 0xff) == 0xff) {
    bits >>= 8;
  } else if (digits.size() != 6) {
    return std::nullopt;
  }
  return Color{static_cast<std::uint8_t>(bits >> 16), static_cast<std::uint8_t>(bits >> 8),
               static_cast<std::uint8_t>(bits)};
}

void refuse_value(const TomlNode& node, const std::string& cause) {
  throw Error(ErrorKind::text, cause, node.where());
}

void refuse_key(const TomlNode& node, const std::string& cause) {
  throw Error(ErrorKind::text, cause, node.where_key());
}

void refuse_type(const TomlNode& node, std::string_view name, std::string_view wanted) {
  refuse_value(node, fmt::format("'{}' must be {}, not {}{}", name, wanted, describe(node),
                                 node.is_false() ? ", and there is nothing here to remove" : ""));
}

void refuse_removal(const TomlNode& node, std::string_view what, const TomlNode& table) {
  std::vector<std::string> others = table.keys();
  std::erase(others, node.key);
  refuse_key(node, "nothing to remove: " + unknown(what, node.key, others));
}

void check_limit(std::size_t count, std::size_t limit, std::string_view things,
                 const Location& where) {
  if (count <= limit) return;
  throw Error(ErrorKind::limit, fmt::format("more {} than the limit of {}", things, limit), where);
}

double as_number(const TomlNode& node, std::string_view name, Bounds bounds) {
  if (!node.is_number()) refuse_type(node, name, "a number");
  const auto* whole = std::get_if<std::int64_t>(&node.value);
  const double number = whole ? static_cast<double>(*whole) : std::get<double>(node.value);
  if (bounds.high == Bounds().high && std::abs(number) > bounds.high) {
    refuse_type(node, name, "within ±3.4e38");
  }
  if (number < bounds.low || number > bounds.high) {
    const bool too_large = number > bounds.high || (bounds.low < 0 && number < 0);
    throw Error(too_large ? bounds.beyond : ErrorKind::text,
                fmt::format("'{}' must be from {:.16g} to {:.16g}, not {}", name, bounds.low,
                            bounds.high, toml_value(node)),
                node.where());
  }
  return number == 0 ? 0 : number;
}

std::int64_t as_whole(const TomlNode& node, std::string_view name, Bounds bounds) {
  const auto* real = std::get_if<double>(&node.value);
  if (!node.is_number() || (real != nullptr && *real != std::floor(*real))) {
    refuse_type(node, name, "a whole number");
  }
  return static_cast<std::int64_t>(as_number(node, name, bounds));
}

const std::string& as_text(const TomlNode& node, std::string_view wanted) {
  if (node.text() == nullptr || node.text()->empty()) refuse_type(node, node.key, wanted);
  return *node.text();
}

std::string as_formula(const TomlNode& node) {
  if (node.is_number()) return fmt::format("{}", as_number(node, node.key));
  if (std::holds_alternative<bool>(node.value)) return toml_value(node);
  if (node.text() == nullptr) refuse_type(node, node.key, "a formula or a number");
  if (node.text()->find_first_not_of(" \t\r\n") == std::string::npos) {
    refuse_value(node, fmt::format("the formula of '{}' is empty", node.key));
  }
  return *node.text();
}

std::string as_path(const TomlNode& node, std::string_view wanted) {
  std::string name = as_text(node, wanted);
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    refuse_value(node,
                 "this file name holds an escape such as \\t or \\n; write / between folders");
  }
  std::ranges::replace(name, '\\', '/');
  const std::size_t slash = name.find('/');
  const bool absolute = slash == 0 || (slash != std::string::npos && name[slash - 1] == ':');
  if (absolute || node.origin->is_override) return name;
  // Joined as text, since std::filesystem would damage prefixes such as `res://`.
  const std::string& file = node.origin->name;
  return file.substr(0, file.rfind('/') + 1) + name;
}

Data as_data(const TomlNode& node) {
  if (const std::string* text = node.text()) return {*text};
  if (const auto* truth = std::get_if<bool>(&node.value)) return {*truth};
  if (const auto* whole = std::get_if<std::int64_t>(&node.value)) return {*whole};
  if (const auto* real = std::get_if<double>(&node.value)) return {*real};
  if (node.is_array()) {
    Data::Array array;
    for (const TomlNode& child : node.children) array.push_back(as_data(child));
    return {std::move(array)};
  }
  Data::Table table;
  for (const TomlNode& child : node.children) table.emplace_back(child.key, as_data(child));
  return {std::move(table)};
}

std::span<const TomlNode> as_pair(const TomlNode& node, std::string_view wanted) {
  if (!node.is_array() || node.children.size() != 2) refuse_type(node, node.key, wanted);
  return node.children;
}

Size as_size(const TomlNode& node, std::string_view wanted) {
  const std::span<const TomlNode> sides = as_pair(node, wanted);
  return {static_cast<std::int32_t>(as_whole(sides[0], node.key, side_bounds)),
          static_cast<std::int32_t>(as_whole(sides[1], node.key, side_bounds))};
}

std::size_t as_choice(const TomlNode& node, std::string_view what,
                      const std::vector<std::string>& choices) {
  if (node.text() == nullptr) {
    std::string listed;
    for (const std::string& choice : choices) {
      listed += (listed.empty() ? "" : ", ") + toml_string(choice);
    }
    refuse_type(node, node.key, "one of " + listed);
  }
  const auto found = std::ranges::find(choices, *node.text());
  if (found == choices.end()) refuse_value(node, unknown(what, *node.text(), choices));
  return static_cast<std::size_t>(found - choices.begin());
}

std::uint64_t hash_number(double number) {
  return hash_of(std::bit_cast<std::uint64_t>(number == 0 ? 0 : number));
}

std::uint64_t hash_formula(std::string_view formula) {
  std::string kept;
  bool after_blank = false;
  for (std::size_t i = 0; i < formula.size(); ++i) {
    const char c = formula[i];
    const std::size_t blank = formula::blank_length(formula.substr(i));
    if (blank > 0) {
      i += blank - 1;
    } else if (c == '"' || c == '\'') {
      const std::size_t end = std::min(formula.find(c, i + 1), formula.size());
      kept += formula.substr(i, end - i + 1);
      i = end;
    } else {
      const bool separates_words =
          !kept.empty() && formula::continues_name(kept.back()) && formula::continues_name(c);
      if (after_blank && separates_words) kept += ' ';
      kept += c;
    }
    after_blank = blank > 0;
  }
  return hash_text(kept);
}

std::uint64_t hash_data(const TomlNode& node) {
  if (node.is_table() || node.is_array()) {
    std::uint64_t hash = hash_of(node.is_table());
    for (const TomlNode& child : node.children) {
      hash = hash_of(hash, hash_text(child.key), hash_data(child));
    }
    return hash;
  }
  if (const std::string* text = node.text()) return hash_text(*text);
  if (const auto* whole = std::get_if<std::int64_t>(&node.value)) return hash_of('i', *whole);
  const auto* real = std::get_if<double>(&node.value);
  if (real == nullptr) return hash_of('b', node.is_false());
  const bool is_whole = *real == std::floor(*real) && std::abs(*real) < 0x1p63;
  return is_whole ? hash_of('i', static_cast<std::int64_t>(*real))
                  : hash_of('f', std::bit_cast<std::uint64_t>(*real));
}

const TomlNode* Section::take(std::string_view key) {
  known_.emplace_back(key);
  return table_->find(key);
}

// A sum, so that the order in which keys are read does not matter.
void Section::note(std::string_view key, std::uint64_t hash) {
  fingerprint_ += hash_text(key, hash);
}

void Section::refuse_unknown_keys() const {
  for (const TomlNode& child : table_->children) {
    if (std::ranges::find(known_, child.key) != known_.end()) continue;
    if (child.key == "extends" || child.key == "format") {
      refuse_key(child, fmt::format("'{}' is no key of {}; it goes at the top of the file, before "
                                    "any [section]",
                                    child.key, title_));
    }
    refuse_key(child, unknown(title_ + " key", child.key, known_));
  }
}

}  // namespace ecotone::detail::recipe
