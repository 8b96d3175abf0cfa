#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "recipe/keys.hpp"
#include "recipe/spec.hpp"

/// The table of a recipe's sections and keys. Reading, merging, renaming, the fingerprint, the JSON
/// Schema and what scripts see of a recipe are all derived from it.
namespace ecotone::detail::recipe {

/// A recipe's namespaces. Params, noises, inputs, fields and layers are all values.
enum class Names : std::uint8_t { value, biome, source, resource, material, scatter, movement };

/// How a section is written, and where a `Spec` holds it.
struct SectionLayout {
  enum class Shape {
    single,  ///< [world]: one table of keys.
    values,  ///< [params]: each `name = value` is an entry, and sets the only key.
    tables,  ///< [biome.NAME]: a table of keys for each entry.
  };
  struct Entry {
    std::string_view name;
    /// The struct that the keys describe. Null if the spec does not keep it.
    const void* data;
  };

  Shape shape;
  /// In the order of reading.
  std::span<const KeySpec> keys;
  /// Adds an entry with the defaults, and returns its struct.
  void* (*add)(Spec& spec, const std::string& name);
  std::vector<Entry> (*entries)(const Spec& spec);
};

struct SectionKind {
  /// As it is written in a recipe.
  std::string_view name;
  /// What errors call one entry.
  std::string_view noun;
  SectionLayout layout;
  std::string_view help;
  /// The namespace of its entries.
  std::optional<Names> names{};
  std::size_t most_entries = SIZE_MAX;
  /// Runs after an entry's keys are read, for rules that involve several of them.
  void (*finish)(Section& section, Spec& spec) = nullptr;

  /// Null if there is no such key.
  [[nodiscard]] const KeySpec* find_key(std::string_view key) const;
  /// Whether it is written as `name = "formula"`.
  [[nodiscard]] bool holds_formulas() const;
  [[nodiscard]] std::vector<std::string> names_in(const Spec& spec) const;
  /// What `Recipe::entries` returns.
  [[nodiscard]] std::vector<KeyValues> values_in(const Spec& spec) const;
  /// Stores values that come from a script in `entry`, which is this section's struct.
  void set_keys(const KeyValues& values, const Spec& spec, void* entry) const;
};

/// In the order of reading: each may refer to those before it.
[[nodiscard]] std::span<const SectionKind> section_kinds();
/// Null if there is no such section.
[[nodiscard]] const SectionKind* find_section(std::string_view name);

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
