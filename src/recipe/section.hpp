#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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

[[noreturn]] void refuse_value(const TomlNode& node, const std::string& cause);
[[noreturn]] void refuse_key(const TomlNode& node, const std::string& cause);
/// "'size' must be `wanted`, not ...". `name` is its key, or that of the list that holds it.
[[noreturn]] void refuse_type(const TomlNode& node, std::string_view name, std::string_view wanted);
/// For `name = false` where `table` has nothing of that name.
[[noreturn]] void refuse_removal(const TomlNode& node, std::string_view what,
                                 const TomlNode& table);

[[nodiscard]] double as_number(const TomlNode& node, std::string_view name, Bounds bounds = {});
[[nodiscard]] std::int64_t as_whole(const TomlNode& node, std::string_view name, Bounds bounds);
[[nodiscard]] const std::string& as_text(const TomlNode& node, std::string_view wanted);
[[nodiscard]] std::string as_formula(const TomlNode& node);
/// The index of the text among `choices`.
[[nodiscard]] std::size_t as_choice(const TomlNode& node, std::string_view what,
                                    const std::vector<std::string>& choices);

/// "#rrggbb" or "#rgb". Colour pickers also leave out the # and add an opaque alpha.
[[nodiscard]] std::optional<Color> parse_color(std::string_view text);

/// Blind to how a number is spelt, and to blanks in a formula.
[[nodiscard]] std::uint64_t hash_number(double number);
[[nodiscard]] std::uint64_t hash_formula(std::string_view formula);

/// Reads the keys of one table into variables that hold their defaults. What differs from its
/// default joins the fingerprint, so that a key added later leaves old fingerprints as they were.
class Section {
 public:
  /// `title` names the table in errors, such as "[world]".
  Section(const TomlNode& table, std::string title) : table_(&table), title_(std::move(title)) {}

  [[nodiscard]] const TomlNode& table() const { return *table_; }
  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
  /// Every key that has been asked for.
  [[nodiscard]] const std::vector<std::string>& known_keys() const { return known_; }

  /// Makes a key known, and returns it if it is there. The caller `note`s what it reads.
  const TomlNode* take(std::string_view key);
  void note(std::string_view key, std::uint64_t hash);

  void boolean(std::string_view key, bool& value);
  void formula(std::string_view key, std::string& value);
  void color(std::string_view key, Color& value);

  template <class Real>
  void number(std::string_view key, Real& value, Bounds bounds = {}) {
    if (const TomlNode* node = take(key)) set(key, value, as_number(*node, key, bounds));
  }
  template <class Integer>
  void whole(std::string_view key, Integer& value, Bounds bounds) {
    if (const TomlNode* node = take(key)) set(key, value, as_whole(*node, key, bounds));
  }
  /// `choices` are in the order of the enum.
  template <class Enum>
  void choice(std::string_view key, Enum& value, const std::vector<std::string>& choices) {
    const TomlNode* node = take(key);
    if (node == nullptr) return;
    const std::size_t index = as_choice(*node, key, choices);
    if (static_cast<Enum>(index) != value) note_text(key, choices[index]);
    value = static_cast<Enum>(index);
  }
  /// `[low, high]`, or one number for both.
  void interval(std::string_view key, float& low, float& high, Bounds bounds = {});

  /// Refuses the first key that nothing took.
  void refuse_unknown_keys() const;

 private:
  template <class Number, class Read>
  void set(std::string_view key, Number& value, Read read) {
    const auto number = static_cast<Number>(read);
    if (number != value) note(key, hash_number(static_cast<double>(number)));
    value = number;
  }
  void note_text(std::string_view key, std::string_view text);

  const TomlNode* table_;
  std::string title_;
  std::vector<std::string> known_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace ecotone::detail::recipe
