#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "surface/detail.hpp"

namespace ecotone::detail::surface {

/// Groups patches into tiles, and covers each with few triangles. Tiles with a shore or with
/// bold relief keep the lattice's triangles, and so do those with a cliff at level 1 or on prisms.
/// A side next to such a tile or on the mesh's outline keeps every node, so there are no cracks
/// between tiles or between levels.
class CoarseTiles {
 public:
  CoarseTiles(const Cells& cells, const Lattice& lattice, const Detail& detail, int level)
      : cells_(cells),
        lattice_(lattice),
        side_(std::min({level, cells.patches().width, cells.patches().height})),
        columns_(cells.patches().width / side_),
        rows_(cells.patches().height / side_) {
    const bool keeps_cliffs = level == 1 || cells.style() == SurfaceStyle::prism;
    fine_.reserve(static_cast<std::size_t>(columns_) * rows_);
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        const Block patches = tile(column, row);
        fine_.push_back(
            has_shore(patches) || (keeps_cliffs && has_cliff(patches)) ||
            any_in(patches, [&](int u, int v) { return detail.shows_from_afar(u, v); }));
      }
    }
  }

  /// Calls `visit(a, b, c, cliff)` for each triangle.
  template <class Visit>
  void triangulate(Visit visit) const {
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        if (fine(column, row)) {
          any_in(tile(column, row), [&](int u, int v) {
            lattice_.for_each_triangle(u, v, visit);
            return false;
          });
        } else {
          triangulate_tile(column, row, visit);
        }
      }
    }
  }

 private:
  static constexpr int cuts = Lattice::cuts;

  /// The last tile of a row or column takes what is left over.
  [[nodiscard]] Block tile(int column, int row) const {
    return {column * side_, row * side_,
            column + 1 < columns_ ? side_ : cells_.patches().width - column * side_,
            row + 1 < rows_ ? side_ : cells_.patches().height - row * side_};
  }

  [[nodiscard]] bool fine(int column, int row) const {
    return column < 0 || row < 0 || column >= columns_ || row >= rows_ ||
           fine_[static_cast<std::size_t>(row) * columns_ + column] != 0;
  }

  template <class Test>
  static bool any_in(const Block& block, Test test) {
    for (int v = 0; v < block.height; ++v) {
      for (int u = 0; u < block.width; ++u) {
        if (test(static_cast<int>(block.u) + u, static_cast<int>(block.v) + v)) return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool has_shore(const Block& patches) const {
    const bool wet = cells_.at(static_cast<int>(patches.u), static_cast<int>(patches.v)).wet();
    return any_in(patches.grown(0, 1), [&](int u, int v) { return cells_.at(u, v).wet() != wet; });
  }
  [[nodiscard]] bool has_cliff(const Block& patches) const {
    return any_in(patches, [&](int u, int v) { return lattice_.has_cliff(u, v); });
  }

  template <class Visit>
  void triangulate_tile(int column, int row, Visit visit) const {
    const Block patches = tile(column, row);
    int i = static_cast<int>(patches.u) * cuts;
    int j = static_cast<int>(patches.v) * cuts;
    const int width = patches.width * cuts;
    const int height = patches.height * cuts;
    // Counter-clockwise from the first corner: a step along each side, and one to the tile beyond.
    constexpr std::array<std::array<int, 4>, 4> sides{
        {{0, 1, -1, 0}, {1, 0, 0, 1}, {0, -1, 1, 0}, {-1, 0, 0, -1}}};
    const auto dense = [&](const auto& side) { return fine(column + side[2], row + side[3]); };

    if (std::ranges::none_of(sides, dense)) {
      const NodeId a = lattice_.id(i, j);
      const NodeId b = lattice_.id(i + width, j);
      const NodeId c = lattice_.id(i, j + height);
      const NodeId d = lattice_.id(i + width, j + height);
      const bool falling = cells_.odd_row(static_cast<int>(patches.v));
      visit(a, c, falling ? d : b, false);
      visit(b, falling ? a : c, d, false);
      return;
    }
    const NodeId middle = lattice_.id(i + width / 2, j + height / 2);
    for (const auto& side : sides) {
      const int length = side[0] != 0 ? width : height;
      const int step = dense(side) ? 1 : length;
      for (int done = 0; done < length; done += step) {
        const NodeId from = lattice_.id(i, j);
        i += side[0] * step;
        j += side[1] * step;
        visit(middle, from, lattice_.id(i, j), false);
      }
    }
  }

  const Cells& cells_;
  const Lattice& lattice_;
  int side_;
  int columns_;
  int rows_;
  std::vector<std::uint8_t> fine_;
};

}  // namespace ecotone::detail::surface
