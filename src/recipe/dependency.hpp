#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>

#include "ecotone/limits.hpp"

namespace ecotone::detail::recipe {

/// A set of the parts of a world's state. Each chunk has its own pushes, biomes, edits, classes,
/// edges, scatter and share of the followed maps; a variable is one number for the whole world.
/// Several items of a kind may share a part. That causes extra work, but never a wrong result.
using StateParts = std::bitset<4 * limits::layers>;

/// Gives the part for an item of one kind, such as a layer, by its index.
struct PartRange {
  std::size_t first = 0;
  std::size_t count = 0;

  constexpr std::size_t operator()(std::size_t index) const { return first + index % count; }
  [[nodiscard]] bool overlaps(const StateParts& parts) const {
    return (parts >> first << (parts.size() - count)).any();
  }
};

/// A layer's pushes and claims.
inline constexpr PartRange push_part{0, limits::layers};
inline constexpr std::size_t biome_part = limits::layers;
inline constexpr PartRange edit_part{biome_part + 1, limits::layers - 1};
inline constexpr PartRange map_part{2 * limits::layers, limits::layers};
inline constexpr PartRange class_part{3 * limits::layers, 16};
inline constexpr PartRange edge_part{class_part.first + 16, 15};
/// Removed items and clearings.
inline constexpr PartRange scatter_part{edge_part.first + 15, 1};
inline constexpr PartRange variable_part{scatter_part.first + 1, 32};
static_assert(variable_part.first + variable_part.count == StateParts().size());

/// For the biomes, which are set 0, or a class.
constexpr std::size_t choice_part(std::size_t set) {
  return set == 0 ? biome_part : class_part(set - 1);
}

/// The state that the value of a cell is computed from.
struct Dependency {
  /// Read at the cell or near it.
  StateParts parts{};
  /// Those of `parts` that are read at other cells too, up to `reach` columns and rows away.
  StateParts near_parts{};
  std::int32_t reach = 0;
  /// A change to these can affect every cell: variables, and parts read over the whole map.
  StateParts global_parts{};

  static Dependency on_cell(std::size_t part) { return {.parts = StateParts().set(part)}; }
  static Dependency on_variable(std::size_t variable) {
    return {.global_parts = StateParts().set(variable_part(variable))};
  }
  /// For a value that reads this one up to `cells` away.
  [[nodiscard]] Dependency grown(std::int32_t cells) const {
    if (cells == 0 || parts.none()) return *this;
    return {parts, parts, reach + cells, global_parts};
  }
  /// For a value that reads this one at every cell of the map.
  [[nodiscard]] Dependency over_whole_map() const { return {.global_parts = parts | global_parts}; }

  void include(const Dependency& other) {
    parts |= other.parts;
    near_parts |= other.near_parts;
    reach = std::max(reach, other.reach);
    global_parts |= other.global_parts;
  }

  /// Whether the value can differ from that of the generated world.
  [[nodiscard]] bool live() const { return parts.any() || global_parts.any(); }
  [[nodiscard]] bool reads(std::size_t part) const { return parts[part] || global_parts[part]; }
  [[nodiscard]] bool reads_any(const StateParts& others) const {
    return ((parts | global_parts) & others).any();
  }
  [[nodiscard]] bool reads_followed_maps() const { return map_part.overlaps(parts); }
  /// The shift drops the variables.
  [[nodiscard]] bool reads_whole_map() const { return (global_parts << variable_part.count).any(); }
};

}  // namespace ecotone::detail::recipe
