#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ecotone/grid.hpp"
#include "grid/corners.hpp"

namespace ecotone::detail::inline grid {

/// A list that is never longer than a symmetry has parts.
template <class T>
class PartList {
 public:
  static constexpr int most = 6;

  void push_back(const T& item) { items_[count_++] = item; }
  void add_once(const T& item) {
    if (std::find(begin(), end(), item) == end()) push_back(item);
  }
  /// Keeps the order of items with equal keys.
  template <class Key>
  void sort_by(Key key) {
    for (std::size_t i = 1; i < count_; ++i) {
      for (std::size_t k = i; k > 0 && key(items_[k]) < key(items_[k - 1]); --k)
        std::swap(items_[k], items_[k - 1]);
    }
  }
  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return items_.data() + count_; }

 private:
  std::array<T, most> items_{};
  std::size_t count_ = 0;
};

/// The turns and reflections that leave a generated map as it is. Each is numbered as a *part*, and
/// takes a cell to its *image*. Part 0 moves nothing.
class MapSymmetry {
 public:
  /// No symmetry, on a grid of any kind.
  MapSymmetry() = default;
  /// Throws if the grid cannot have it.
  MapSymmetry(const Grid& grid, Symmetry kind);

  [[nodiscard]] bool any() const { return parts_ > 1; }
  [[nodiscard]] Symmetry kind() const { return kind_; }
  [[nodiscard]] int parts() const { return parts_; }

  /// Wrapped where the map wraps, but it may lie past an open border.
  [[nodiscard]] Cell image(int part, Cell cell) const;
  [[nodiscard]] Corner image(int part, Corner corner) const;
  /// The vector between two cells, from that between their images.
  [[nodiscard]] Point vector_before(int part, Point between_images) const;
  /// The point about which the map turns, and through which its axes run.
  [[nodiscard]] Point centre() const;

  /// Whether all of a cell's images are on the map.
  [[nodiscard]] bool in_play(Cell cell) const;
  [[nodiscard]] bool all_in_play() const { return all_in_play_; }

  /// The part whose image comes first, row by row. That image stands for all of them.
  [[nodiscard]] int part_to_first(Cell cell) const;
  [[nodiscard]] int part_to_first(Corner corner) const;
  /// That image; the cell itself if it is out of play.
  [[nodiscard]] Cell first(Cell cell) const;
  /// Each once, from the cell itself.
  [[nodiscard]] PartList<Cell> images(Cell cell) const;

  /// The sets of parts that are symmetries themselves, largest first. The last is only part 0.
  [[nodiscard]] std::vector<std::vector<int>> subgroups() const;

 private:
  /// Every centre and corner has whole coordinates in these units: halves of a cell along a row of
  /// pointy hexes, and thirds of a row across it. Flat hexes swap the two. Squares have halves.
  struct Fine {
    std::int64_t x = 0;
    std::int64_t y = 0;
  };
  /// Row by row, and doubled so that it is whole.
  using Matrix = std::array<std::int64_t, 4>;

  [[nodiscard]] Fine fine_of(Cell cell) const;
  [[nodiscard]] Fine moved(int part, Fine point) const;
  [[nodiscard]] Point unit() const;
  void check_grid() const;

  Grid grid_;
  Symmetry kind_ = Symmetry::none;
  int parts_ = 1;
  std::array<Matrix, PartList<Cell>::most> matrices_{};
  Fine twice_centre_{};
  bool all_in_play_ = true;
};

}  // namespace ecotone::detail::inline grid
