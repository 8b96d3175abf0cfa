#include "recipe/node.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ecotone::detail::recipe {
namespace {

/// Walks over a text by characters, counting lines and columns as the parser does.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] Position position() const { return position_; }
  [[nodiscard]] bool at_any(std::string_view characters) const {
    return !rest_.empty() && characters.find(rest_.front()) != std::string_view::npos;
  }

  /// Returns the number of bytes skipped.
  std::size_t advance(int characters = 1) {
    const std::size_t before = rest_.size();
    for (; characters > 0 && !rest_.empty(); --characters) {
      if (rest_.front() == '\n') position_ = {position_.line + 1, 0};
      ++position_.column;
      do {
        rest_.remove_prefix(1);
      } while (!rest_.empty() && (rest_.front() & 0xc0) == 0x80);
    }
    return before - rest_.size();
  }

  void seek(Position to) {
    while (!rest_.empty() && (position_.line < to.line || position_.column < to.column)) advance();
  }

  /// Skips a backslash at the end of a line, and the white space after it.
  void skip_continuations() {
    while (rest_.size() > 1 && rest_[0] == '\\' && rest_[1] <= ' ') {
      do {
        advance();
      } while (at_any(" \t\r\n"));
    }
  }

 private:
  std::string_view rest_;
  Position position_{1, 1};
};

bool is_bare(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '-';
}

std::string toml_pair(const TomlNode& node) {
  return toml_key(node.key) + " = " + toml_value(node);
}

std::string toml_section(const std::string& header, const TomlNode& table, std::size_t more_keys) {
  std::string text;
  if (more_keys > 0 && std::ranges::all_of(table.children, &TomlNode::is_table)) {
    for (const TomlNode& entry : table.children)
      text += toml_section(header + "." + toml_key(entry.key), entry, more_keys - 1);
    return text;
  }
  text = "\n[" + header + "]\n";
  for (const TomlNode& child : table.children) text += toml_pair(child) + "\n";
  return text;
}

}  // namespace

const TomlNode* TomlNode::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &TomlNode::key);
  return is_table() && found != children.end() ? &*found : nullptr;
}

const TomlNode* TomlNode::find_path(std::span<const std::string> path) const {
  if (path.empty()) return this;
  const TomlNode* child = find(path.front());
  return child != nullptr ? child->find_path(path.subspan(1)) : nullptr;
}

std::vector<std::string> TomlNode::keys() const {
  std::vector<std::string> names;
  names.reserve(children.size());
  for (const TomlNode& child : children) names.push_back(child.key);
  return names;
}

Location TomlNode::locate(Position at) const {
  if (origin->is_override) return {origin->name};
  return {origin->name, at.line, at.column};
}

Location TomlNode::where_in_text(std::size_t offset) const {
  Cursor written(origin->text);
  written.seek(position);
  if (text() == nullptr || !written.at_any("\"'")) return where();
  const bool has_escapes = written.at_any("\"");
  const bool multi_line = written.rest().starts_with(has_escapes ? R"(""")" : "'''");
  written.advance(multi_line ? 3 : 1);
  if (written.at_any("\r")) written.advance();
  if (written.at_any("\n")) written.advance();

  // Each character of the text is one character or one escape as written.
  for (Cursor read(std::string_view(*text()).substr(0, offset));; read.advance()) {
    if (has_escapes) written.skip_continuations();
    if (read.rest().empty()) return locate(written.position());
    if (has_escapes && written.at_any("\\")) {
      written.advance();
      written.advance(written.at_any("U") ? 9 : written.at_any("u") ? 5 : 1);
    } else {
      written.advance(written.at_any("\r") ? 2 : 1);
    }
  }
}

std::string toml_string(std::string_view text) {
  std::string written = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      written += {'\\', c};
    } else if (c == '\n') {
      written += "\\n";
    } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') {
      written += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      written += c;
    }
  }
  return written + '"';
}

std::string toml_key(std::string_view key) {
  return !key.empty() && std::ranges::all_of(key, is_bare) ? std::string(key) : toml_string(key);
}

std::string toml_value(const TomlNode& node) {
  if (const std::string* text = node.text()) return toml_string(*text);
  if (const auto* truth = std::get_if<bool>(&node.value)) return *truth ? "true" : "false";
  if (const auto* whole = std::get_if<std::int64_t>(&node.value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&node.value)) {
    const std::string digits = fmt::format("{}", *real);
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
  }
  std::string items;
  for (const TomlNode& child : node.children) {
    if (!items.empty()) items += ", ";
    items += node.is_table() ? toml_pair(child) : toml_value(child);
  }
  if (node.is_array()) return "[" + items + "]";
  return items.empty() ? "{}" : "{ " + items + " }";
}

std::string toml_sections(const TomlNode& root,
                          std::size_t (*header_keys)(std::string_view section)) {
  std::string text;
  for (const TomlNode& section : root.children)
    text += toml_section(toml_key(section.key), section, header_keys(section.key) - 1);
  return text;
}

}  // namespace ecotone::detail::recipe
