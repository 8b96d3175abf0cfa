#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <string>
#include <vector>

#include "ecotone/grid.hpp"

namespace ecotone::test {

inline constexpr GridShape all_shapes[] = {GridShape::hex, GridShape::hex_flat, GridShape::square};

/// Each size in every shape, with every wrap that it allows.
inline std::vector<Grid> grids_of(std::initializer_list<Size> sizes) {
  std::vector<Grid> grids;
  for (const Size size : sizes) {
    for (const GridShape shape : all_shapes) {
      for (const Wrap wrap : {Wrap::none, Wrap::x, Wrap::xy}) {
        if (shape == GridShape::hex && wrap == Wrap::xy && size.height % 2 != 0) continue;
        if (shape == GridShape::hex_flat && wrap != Wrap::none && size.width % 2 != 0) continue;
        grids.emplace_back(shape, size, wrap);
      }
    }
  }
  return grids;
}

inline std::string describe(const Grid& grid) {
  return fmt::format("shape {}, {}x{}, wrap {}", static_cast<int>(grid.shape()), grid.size().width,
                     grid.size().height, static_cast<int>(grid.wrap()));
}

inline std::vector<Cell> cells_of(Region region) {
  std::vector<Cell> cells;
  cells.reserve(region.area());
  for (std::size_t i = 0; i < region.area(); ++i) cells.push_back(region.cell(i));
  return cells;
}

}  // namespace ecotone::test
