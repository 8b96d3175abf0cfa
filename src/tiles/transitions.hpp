#pragma once

#include <set>
#include <span>
#include <utility>

#include "tiles/neighbourhood.hpp"
#include "tiles/tile_group.hpp"

namespace ecotone::detail::tiles {

/// Joins areas of terrain. Godot searches tile by tile, so its result follows the order of
/// painting. Here the terrain at a side or corner follows from the cells that share it alone.
class Transitions {
 public:
  explicit Transitions(const TileSetInfo& tile_set);

  /// `groups` covers the window, with null for an empty cell. The cell itself must have a group.
  [[nodiscard]] const Variants& match(const Neighbourhood& cell,
                                      std::span<const TileGroup* const> groups) const;

 private:
  /// For each tile, the terrain at its centre with each terrain at its peering bits.
  std::set<std::pair<int, int>> drawn_;
};

}  // namespace ecotone::detail::tiles
