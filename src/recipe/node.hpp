#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ecotone/error.hpp"

namespace ecotone::detail::recipe {

/// A text that was parsed.
struct Origin {
  std::string name{};
  std::string text{};
  /// A `--set`. Errors give its name, which is the whole override, and no line or column.
  bool is_override = false;
};

struct Position {
  int line = 0;
  int column = 0;
};

/// A TOML value that knows where it was written. Tables keep their written order.
struct TomlNode {
  struct Table {};
  struct Array {};
  struct Text {};

  /// Empty in an array.
  std::string key{};
  /// Numbers are finite. Dates and times are text.
  std::variant<Table, Array, Text, bool, std::int64_t, double> value{};
  std::string characters{};
  std::vector<TomlNode> children{};
  std::shared_ptr<const Origin> origin{};
  Position key_position{};
  Position position{};

  [[nodiscard]] bool is_table() const { return std::holds_alternative<Table>(value); }
  [[nodiscard]] bool is_array() const { return std::holds_alternative<Array>(value); }
  [[nodiscard]] bool is_number() const {
    return std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
  }
  [[nodiscard]] bool is_false() const {
    const bool* truth = std::get_if<bool>(&value);
    return truth != nullptr && !*truth;
  }
  /// Null unless it is text.
  [[nodiscard]] const std::string* text() const {
    return std::holds_alternative<Text>(value) ? &characters : nullptr;
  }

  [[nodiscard]] const TomlNode* find(std::string_view name) const;
  [[nodiscard]] const TomlNode* find_path(std::span<const std::string> path) const;
  [[nodiscard]] std::vector<std::string> keys() const;

  [[nodiscard]] Location where() const { return locate(position); }
  [[nodiscard]] Location where_key() const { return locate(key_position); }
  /// The position of one byte of its text, allowing for quotes, escapes and line breaks.
  [[nodiscard]] Location where_in_text(std::size_t offset) const;

 private:
  [[nodiscard]] Location locate(Position at) const;
};

/// The nesting depth of tables and arrays.
inline constexpr int most_toml_depth = 32;

[[nodiscard]] TomlNode parse_toml(Origin origin);

/// Text as a TOML string.
[[nodiscard]] std::string toml_string(std::string_view text);
/// A key, in quotes if it needs them.
[[nodiscard]] std::string toml_key(std::string_view key);
/// A value, on one line.
[[nodiscard]] std::string toml_value(const TomlNode& node);
/// A table of tables, as a document that `parse_toml` reads back in the same order.
/// `header_keys` gives the most keys in a section's headers: 2 for `[biome.bog]`.
[[nodiscard]] std::string toml_sections(const TomlNode& root,
                                        std::size_t (*header_keys)(std::string_view section));

}  // namespace ecotone::detail::recipe
