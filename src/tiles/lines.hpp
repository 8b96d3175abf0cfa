#pragma once

#include <cstdint>
#include <vector>

#include "ecotone/recipe_info.hpp"
#include "ecotone/world_view.hpp"
#include "tiles/neighbourhood.hpp"
#include "tiles/tile_group.hpp"

namespace ecotone::detail::tiles {

/// Roads, walls or rivers in a window.
struct Lines {
  EdgeShape shape = EdgeShape::link;
  /// As `WorldView::read_edge_masks` gives them.
  std::vector<std::uint8_t> masks{};
  /// The cells that get no tile, though a line enters them. May be empty.
  std::vector<bool> hidden{};
};

/// The rivers of `[surface]` as links. They end at the shore of a sea or lake.
[[nodiscard]] Lines read_river_lines(const WorldView& world, Region window);

/// The tiles that continue the lines at a cell; null if it needs none.
[[nodiscard]] const Variants* match_lines(const Neighbourhood& cell, const Lines& lines,
                                          const TileGroup& group);

}  // namespace ecotone::detail::tiles
