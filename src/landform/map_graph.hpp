#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "base/parallel.hpp"
#include "ecotone/grid.hpp"
#include "grid/symmetry.hpp"
#include "landform/cell_array.hpp"
#include "landform/chunked_map.hpp"

namespace ecotone::detail::landform {

/// From a cell to one that it touches.
struct Link {
  CellIndex offset = 0;
  float length = 1;
};

/// Whether a graph names its cells by `CellIndex` or by `Slot`.
enum class Numbering : bool { by_row, by_chunk };

/// The adjacency of a finite map's cells or corners, as index offsets, which are faster than
/// coordinates.
class MapGraph {
 public:
  MapGraph(const Grid& grid, Executor& executor, Numbering numbering = Numbering::by_row,
           Lattice lattice = Lattice::cells, const MapSymmetry& symmetry = {});

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] Lattice lattice() const { return lattice_; }
  [[nodiscard]] bool has_diagonals() const {
    return grid_.shape() == GridShape::square && lattice_ == Lattice::cells;
  }
  [[nodiscard]] CellIndex size() const { return static_cast<CellIndex>(kind_of_.size()); }
  [[nodiscard]] CellIndex row_index(CellIndex cell) const {
    return numbering_ == Numbering::by_row ? cell : layout_.index(layout_.cell_in(cell));
  }

  /// Across edges and, on squares, corners.
  [[nodiscard]] std::span<const Link> links(CellIndex cell) const {
    return {kind(cell).links.data(), kind(cell).count};
  }
  /// The offsets of `links`, each once: across a narrow wrap, two links can lead to one cell.
  [[nodiscard]] std::span<const CellIndex> neighbours(CellIndex cell) const {
    return {kind(cell).neighbours.data(), kind(cell).distinct};
  }
  /// Across edges only.
  [[nodiscard]] std::span<const Link> sides(CellIndex cell) const {
    return {kind(cell).links.data(), kind(cell).sides};
  }
  /// On a symmetric map this includes all that is out of play, and what touches it.
  [[nodiscard]] bool on_open_border(CellIndex cell) const { return kind(cell).open; }

  [[nodiscard]] const MapSymmetry& symmetry() const { return symmetry_; }
  /// The cell itself, if its image is off the map.
  [[nodiscard]] CellIndex image(int part, CellIndex cell) const;
  /// The image that stands for all of a cell's images.
  [[nodiscard]] CellIndex first(CellIndex cell) const;
  /// A way to break a tie between two cells that also picks the matching one of their images.
  [[nodiscard]] bool wins_tie(CellIndex cell, CellIndex other) const {
    return std::pair(first(cell), cell) < std::pair(first(other), other);
  }
  /// For a graph of cells.
  [[nodiscard]] bool in_play(CellIndex cell) const {
    return symmetry_.all_in_play() || symmetry_.in_play(place_of(cell));
  }
  /// How many parts of the symmetry leave a cell where it is: more than 1 on an axis.
  [[nodiscard]] int parts_sharing(CellIndex cell) const;
  /// `links`, in an order that matches between the images of a cell that is not on a border.
  [[nodiscard]] std::span<const Link> matching_links(CellIndex cell,
                                                     std::array<Link, 8>& room) const;

  [[nodiscard]] Executor& executor() const { return *executor_; }
  /// `landform::for_each_band` over the cells of a graph numbered by row.
  template <class Visit>
  auto for_each_band(Visit visit) const {
    return landform::for_each_band(*executor_, size(), visit);
  }
  /// Calls `visit(cell)` for every cell of a graph numbered by row, on all threads.
  template <class Visit>
  void for_each_cell(Visit visit) const {
    for_each_band([&](CellIndex first, CellIndex end) {
      for (CellIndex cell = first; cell < end; ++cell) visit(cell);
    });
  }

 private:
  /// Cells with the same parity on the same borders, of the map and of their chunks, have the same
  /// links.
  struct Kind {
    std::array<Link, 8> links{};
    std::size_t sides = 0;
    std::size_t count = 0;
    std::array<CellIndex, 8> neighbours{};
    std::size_t distinct = 0;
    bool open = false;
  };

  [[nodiscard]] const Kind& kind(CellIndex cell) const { return kinds_[kind_of_[cell]]; }
  [[nodiscard]] Kind kind_at(Cell cell) const;
  [[nodiscard]] Kind corner_kind_at(Cell corner) const;
  void open_around_play();
  [[nodiscard]] int part_to_first(CellIndex cell) const;
  [[nodiscard]] Cell place_of(CellIndex cell) const {
    return numbering_ == Numbering::by_row ? layout_.cell(cell) : layout_.cell_in(cell);
  }
  [[nodiscard]] CellIndex number_of(Cell cell) const {
    return numbering_ == Numbering::by_row ? layout_.index(cell) : layout_.slot(cell);
  }

  Grid grid_;
  Executor* executor_;
  Numbering numbering_;
  Lattice lattice_;
  ChunkLayout layout_;
  MapSymmetry symmetry_;
  std::vector<Kind> kinds_;
  std::vector<std::uint8_t> kind_of_;
};

/// The cells to which one drains. `next` is the first. A cell on an axis may also drain to images
/// of that one, and `forks` has a bit for the part of each.
[[nodiscard]] inline PartList<CellIndex> receivers_of(const MapGraph& map, CellIndex cell,
                                                      CellIndex next, float forks) {
  PartList<CellIndex> receivers;
  if (next != cell) receivers.push_back(next);
  for (auto bits = static_cast<unsigned>(forks); bits != 0; bits &= bits - 1)
    receivers.add_once(map.image(std::countr_zero(bits), next));
  return receivers;
}

}  // namespace ecotone::detail::landform
