#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/recipe_info.hpp"
#include "recipe/node.hpp"

/// Checked values from TOML, for recipes and scenarios.
namespace ecotone::detail::recipe {

/// Both ends are allowed. The default is what a float can hold.
struct Bounds {
  double low = -std::numeric_limits<float>::max();
  double high = std::numeric_limits<float>::max();
  /// The kind of error for a number that is too large.
  ErrorKind beyond = ErrorKind::text;
};

/// Of a map's or an image's width and height.
inline constexpr Bounds side_bounds{1, limits::map_side, ErrorKind::limit};

[[noreturn]] void refuse_value(const TomlNode& node, const std::string& cause);
[[noreturn]] void refuse_key(const TomlNode& node, const std::string& cause);
/// "'size' must be `wanted`, not ...". `name` is its key, or that of the list that holds it.
[[noreturn]] void refuse_type(const TomlNode& node, std::string_view name, std::string_view wanted);
/// For `name = false` where `table` has nothing of that name.
[[noreturn]] void refuse_removal(const TomlNode& node, std::string_view what,
                                 const TomlNode& table);
/// Refuses "more `things` than the limit".
void check_limit(std::size_t count, std::size_t limit, std::string_view things,
                 const Location& where);

[[nodiscard]] double as_number(const TomlNode& node, std::string_view name, Bounds bounds = {});
[[nodiscard]] std::int64_t as_whole(const TomlNode& node, std::string_view name, Bounds bounds);
[[nodiscard]] const std::string& as_text(const TomlNode& node, std::string_view wanted);
[[nodiscard]] std::string as_formula(const TomlNode& node);
/// A file's name, joined to the folder of its recipe. In an override it stays as typed.
[[nodiscard]] std::string as_path(const TomlNode& node, std::string_view wanted);
[[nodiscard]] Data as_data(const TomlNode& node);
[[nodiscard]] std::span<const TomlNode> as_pair(const TomlNode& node, std::string_view wanted);
[[nodiscard]] Size as_size(const TomlNode& node, std::string_view wanted);
/// The index of the text among `choices`.
[[nodiscard]] std::size_t as_choice(const TomlNode& node, std::string_view what,
                                    const std::vector<std::string>& choices);

/// "#rrggbb" or "#rgb". Also "rrggbb" and "#rrggbbff", which colour pickers produce.
[[nodiscard]] std::optional<Color> parse_color(std::string_view text);

/// These ignore how a number is written, and the spacing of a formula.
[[nodiscard]] std::uint64_t hash_number(double number);
[[nodiscard]] std::uint64_t hash_formula(std::string_view formula);
[[nodiscard]] std::uint64_t hash_data(const TomlNode& node);

/// One table as it is being read: the keys that it may have, and a hash of their values.
class Section {
 public:
  /// `title` names the table in errors, such as "[world]".
  Section(const TomlNode& table, std::string title) : table_(&table), title_(std::move(title)) {}

  [[nodiscard]] const TomlNode& table() const { return *table_; }
  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
  [[nodiscard]] const std::vector<std::string>& known_keys() const { return known_; }

  /// Allows a key, and returns it if the table has it.
  const TomlNode* take(std::string_view key);
  /// Adds a key's value to the fingerprint.
  void note(std::string_view key, std::uint64_t hash);

  /// Refuses the first key that `take` was not called for.
  void refuse_unknown_keys() const;

 private:
  const TomlNode* table_;
  std::string title_;
  std::vector<std::string> known_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace ecotone::detail::recipe
