#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "ecotone/recipe_info.hpp"
#include "recipe/section.hpp"

/// The description of one key of a recipe. `sections.cpp` lists them all.
namespace ecotone::detail::recipe {

struct Spec;
struct KeyInput;

enum class KeyType {
  boolean,
  whole,
  number,
  /// `[lowest, highest]`, or one number for both.
  interval,
  formula,
  color,
  /// One of an enum's words.
  choice,
  /// The name of an entry in an earlier section. It is stored as that entry's index.
  reference,
  /// Has its own reader and its own piece of schema.
  custom,
};

struct KeySpec {
  enum Flag : unsigned {
    /// An override that sets it is meant to add an entry, even if the name is close to another's.
    defining = 1,
    /// `build_graph` handles this formula by name. It checks all others through `formulas_in`.
    compiled = 2,
    /// The default is a colour derived from the entry's name.
    named_color = 4,
    /// The two ends of the interval must differ.
    distinct_ends = 8,
    /// `false` is a value of this key, and does not remove it.
    keeps_false = 16,
    /// The same for the keys inside its table.
    keeps_false_inside = 32,
    /// Left out of the fingerprint.
    unhashed = 64,
    /// Has no default, so every value joins the fingerprint.
    required = 128,
  };

  std::string_view name{};
  /// One or two sentences, which editors show.
  std::string_view help{};
  unsigned flags = 0;
  KeyType type = KeyType::custom;
  /// Whether the member is a `std::optional`.
  bool optional = false;
  Bounds bounds{};
  std::span<const std::string_view> choices{};
  /// The section whose entries it names: by its text, or by the keys of its table.
  std::string_view refers_to{};
  /// The names of the two members that hold an interval.
  std::array<std::string_view, 2> ends{};
  /// The JSON Schema keywords of a custom key. `$bounds` stands for its bounds, and `$color` for
  /// the pattern of a colour. Where `type` allows a boolean, only `false` is valid.
  std::string_view schema{};

  /// `entry` is the section's struct, such as a `LayerInfo`. A custom key has no `set`, and may
  /// lack the others.
  KeyValue (*get)(const void* entry, const Spec& spec) = nullptr;
  void (*set)(void* entry, const KeyValue& value) = nullptr;
  /// Reads a custom key. For any other type it is an extra check, made before the key is read.
  void (*read)(const KeyInput& input, void* entry) = nullptr;

  [[nodiscard]] bool has(Flag flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool lists_entries() const { return type == KeyType::custom && !refers_to.empty(); }
};

/// A key as a recipe gives it.
struct KeyInput {
  const KeySpec& key;
  const TomlNode& node;
  Section& section;
  /// What has been read so far.
  const Spec& spec;
};

/// An interval's value is a list of two numbers.
[[nodiscard]] double interval_end(const KeyValue& interval, std::size_t end);

/// Checks a key and stores it in `entry`. Only a value other than the default joins the section's
/// fingerprint, so that adding a key to the format changes no existing fingerprint.
void read_key(const KeyInput& input, void* entry);

/// Converts a value that comes from a script to what `key.set` takes. Its type is checked, but not
/// its bounds.
[[nodiscard]] KeyValue from_script(const KeySpec& key, const KeyValue& value, const Spec& spec);

}  // namespace ecotone::detail::recipe
