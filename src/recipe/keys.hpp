#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/recipe_info.hpp"
#include "recipe/section.hpp"
#include "recipe/spec.hpp"

/// The table of a recipe's sections and keys, which `sections.cpp` fills. Reading, merging,
/// renaming, the fingerprint, the JSON Schema and what scripts see are all derived from it.
namespace ecotone::detail::recipe {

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
    /// The section's `finish` gives the default, which depends on other keys, and hashes the
    /// result.
    derived = 256,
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
  /// For a custom key whose value is a table of further keys: those keys, in place of `schema`.
  std::vector<KeySpec> (*inner_keys)() = nullptr;
  /// Their struct, with its defaults.
  const void* (*inner_defaults)() = nullptr;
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

/// Stores the key's value in `entry`, which is the struct that the key belongs to.
void read_key(const KeyInput& input, void* entry);

/// An interval's value is a list of two numbers.
[[nodiscard]] double interval_end(const KeyValue& interval, std::size_t end);

/// A recipe's namespaces. Params, noises, inputs, fields, layers and variables are all values.
enum class Names : std::uint8_t {
  value,
  biome,
  source,
  resource,
  material,
  scatter,
  movement,
  edge,
  cell_class,
  class_member
};

enum class SectionShape {
  single,  ///< [world]: one table of keys.
  values,  ///< [params]: each `name = value` is an entry, and sets the only key.
  tables,  ///< [biome.NAME]: a table of keys for each entry.
  either,  ///< [variables]: an entry is a table of keys, or just the value of the first key.
  groups,  ///< [class.GROUP.NAME]: named groups of tables.
};

/// How a section is written, and where a `Spec` holds it.
struct SectionLayout {
  struct Entry {
    std::string_view name;
    /// The struct that the keys describe. Null if the spec does not keep it.
    const void* data;
    /// Empty unless the section has groups.
    std::string_view group{};
  };

  SectionShape shape;
  /// In the order of reading.
  std::vector<KeySpec> keys;
  /// Adds an entry with the defaults, to the last group if there are any, and returns its struct.
  void* (*add)(Spec& spec, const std::string& name);
  std::vector<Entry> (*entries)(const Spec& spec);
  /// Null unless the section has groups.
  void (*add_group)(Spec& spec, const std::string& name) = nullptr;

  /// The length of an entry's path: 2 for `biome.bog`, and 1 for `world`.
  [[nodiscard]] std::size_t entry_depth() const;
};

struct SectionKind : SectionLayout {
  /// As it is written in a recipe.
  std::string_view name;
  /// What errors call one entry, or one group.
  std::string_view noun;
  std::string_view help;
  /// The namespace of its entries, or of its groups.
  std::optional<Names> names{};
  std::size_t most_entries = SIZE_MAX;
  /// Runs after an entry's keys are read, for rules that involve several of them.
  void (*finish)(Section& section, Spec& spec) = nullptr;

  /// Null if there is no such key.
  [[nodiscard]] const KeySpec* find_key(std::string_view key) const;
  /// Whether it is written as `name = "formula"`.
  [[nodiscard]] bool holds_formulas() const;
  /// Of its entries, or of its groups.
  [[nodiscard]] std::vector<std::string> names_in(const Spec& spec) const;
  /// Adds an entry to the spec. Only a value other than the default joins the section's
  /// fingerprint, so that adding a key to the format changes no existing fingerprint.
  void read_entry(Section& section, Spec& spec) const;
  /// What `Recipe::entries` returns: all entries, or those of one group.
  [[nodiscard]] std::vector<KeyValues> values_in(const Spec& spec,
                                                 std::string_view group = {}) const;
  /// Stores values that come from a script in `entry`, which is this section's struct. Their types
  /// are checked, but not their bounds.
  void set_keys(const KeyValues& values, const Spec& spec, void* entry) const;
};

/// In the order of reading: each may refer to those before it.
[[nodiscard]] std::span<const SectionKind> section_kinds();
/// Null if there is no such section.
[[nodiscard]] const SectionKind* find_section(std::string_view name);

/// The start of a path that names an entry, such as `biome.bog` or `class.feature.forest`, or a key
/// such as `world.size`. All of a shorter path.
[[nodiscard]] std::span<const std::string> entry_on_path(std::span<const std::string> path);

struct KeyOnPath {
  /// Null if the path names none.
  const KeySpec* key = nullptr;
  /// Its position in the path.
  std::size_t depth = 0;
};

/// The key that a path leads to or into: for `biome.bog.data.food`, `data` at depth 2.
[[nodiscard]] KeyOnPath key_on_path(std::span<const std::string> path);

struct WrittenFormula {
  std::string text;
  /// For `Spec::locate`.
  std::vector<std::string> key;
};

/// The formulas of all keys that are set or have a default, except the `compiled` ones.
[[nodiscard]] std::vector<WrittenFormula> formulas_in(const Spec& spec);

}  // namespace ecotone::detail::recipe
