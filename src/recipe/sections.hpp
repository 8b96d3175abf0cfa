#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "recipe/section.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::recipe {

/// How one top-level table of a recipe is read. A new one is a function and a row of
/// `section_kinds()`; merging, unknown keys, the text and the fingerprint follow.
struct SectionKind {
  enum class Shape {
    single,  ///< [world]: `read` sees the table, which is empty if it was not written.
    values,  ///< [params]: `read` sees each `name = value`.
    tables,  ///< [biome.NAME]: `read` sees each table.
  };

  std::string_view key;
  /// What errors call one entry.
  std::string_view noun;
  Shape shape;
  void (*read)(Section& section, Spec& spec);
  std::size_t most_entries = SIZE_MAX;
  /// Whether formulas read its entries by name. All such share one namespace.
  bool names_values = false;
};

/// In the order of reading: each may refer to those before it.
[[nodiscard]] std::span<const SectionKind> section_kinds();

/// The names of `Falloff`, in its order.
[[nodiscard]] std::vector<std::string> falloff_names();

}  // namespace ecotone::detail::recipe
