#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "landform/map_graph.hpp"

namespace ecotone::detail::landform {

/// The cells that drain to some mouths, breadth first: the mouths, and then each cell after the one
/// that it drains to. Catchments share no cell, so threads can work on several at once.
class Catchments {
 public:
  /// Each cell's `downstream` is adjacent or names no other cell. No mouth is upstream of another.
  Catchments(const MapGraph& map, std::span<const CellIndex> downstream,
             std::span<const CellIndex> mouths)
      : cells_(mouths.begin(), mouths.end()), size_(mouths.size()), mouths_(mouths.size()) {
    for (std::size_t i = 0; i < size_; ++i) {
      if (cells_.size() < size_ + 8) {
        cells_.resize(2 * size_ + 1024);
        starts_.resize(cells_.size());
      }
      starts_[i] = static_cast<std::uint32_t>(size_);
      const CellIndex cell = cells_[i];
      // Branchless, because which neighbours drain here is unpredictable.
      std::size_t end = size_;
      for (const CellIndex offset : map.neighbours(cell)) {
        cells_[end] = cell + offset;
        end += downstream[cell + offset] == cell ? 1 : 0;
      }
      size_ = end;
    }
    starts_.resize(size_);
    starts_.push_back(static_cast<std::uint32_t>(size_));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t mouths() const { return mouths_; }
  [[nodiscard]] CellIndex operator[](std::size_t place) const { return cells_[place]; }
  /// The tributaries of the cell at a place run from here to the next place's first tributary.
  [[nodiscard]] std::size_t first_tributary(std::size_t place) const { return starts_[place]; }
  [[nodiscard]] std::span<const CellIndex> tributaries(std::size_t place) const {
    return std::span(cells_).subspan(starts_[place], starts_[place + 1] - starts_[place]);
  }

 private:
  CellArray<CellIndex> cells_;
  CellArray<std::uint32_t> starts_;
  std::size_t size_;
  std::size_t mouths_;
};

/// Calls `visit(Catchments)` on all threads, for groups of the cells for which `is_mouth` holds.
template <class IsMouth, class Visit>
void for_each_catchment(const MapGraph& map, std::span<const CellIndex> downstream,
                        IsMouth is_mouth, Visit visit) {
  map.for_each_band([&](CellIndex first, CellIndex end) {
    std::vector<CellIndex> mouths;
    for (CellIndex cell = first; cell < end; ++cell) {
      if (is_mouth(cell)) mouths.push_back(cell);
    }
    visit(Catchments(map, downstream, mouths));
  });
}

}  // namespace ecotone::detail::landform
