#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>

#include "grid/chunk.hpp"

namespace ecotone::detail::state {

/// A set of the cells of one chunk, with a word for each row.
class CellMask {
 public:
  [[nodiscard]] bool operator[](std::size_t cell) const {
    return (rows_[cell / row_cells] >> cell % row_cells & 1U) != 0;
  }
  void set(std::size_t cell) { rows_[cell / row_cells] |= std::uint64_t{1} << cell % row_cells; }

  /// Bit `x` is the cell in column `x`.
  [[nodiscard]] std::uint64_t row(std::size_t y) const { return rows_[y]; }
  void add_to_row(std::size_t y, std::uint64_t columns) { rows_[y] |= columns; }

  [[nodiscard]] bool any() const { return *this != CellMask(); }
  [[nodiscard]] std::size_t count() const {
    std::size_t cells = 0;
    for (const std::uint64_t row : rows_) cells += static_cast<std::size_t>(std::popcount(row));
    return cells;
  }

  CellMask& operator|=(const CellMask& other) {
    for (std::size_t y = 0; y < rows_.size(); ++y) rows_[y] |= other.rows_[y];
    return *this;
  }
  [[nodiscard]] CellMask within(const CellMask& other) const { return without(without(other)); }
  [[nodiscard]] CellMask without(const CellMask& other) const {
    CellMask rest = *this;
    for (std::size_t y = 0; y < rows_.size(); ++y) rest.rows_[y] &= ~other.rows_[y];
    return rest;
  }
  friend bool operator==(const CellMask&, const CellMask&) = default;

  /// Calls `visit(first, count)` for each run of cells within a row, in order.
  template <class Visit>
  void for_each_run(Visit visit) const {
    for (std::size_t y = 0; y < rows_.size(); ++y) {
      for (std::uint64_t row = rows_[y]; row != 0;) {
        const int first = std::countr_zero(row);
        visit(y * row_cells + static_cast<std::size_t>(first),
              static_cast<std::size_t>(std::countr_one(row >> first)));
        // The carry clears the lowest run.
        row &= row + (std::uint64_t{1} << first);
      }
    }
  }
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t y = 0; y < rows_.size(); ++y) {
      for (std::uint64_t row = rows_[y]; row != 0; row &= row - 1)
        visit(y * row_cells + static_cast<std::size_t>(std::countr_zero(row)));
    }
  }

  /// The smallest region that holds the cells, if they lie in this chunk. There must be some.
  [[nodiscard]] Region bounds(Chunk chunk) const {
    std::uint64_t columns = 0;
    std::uint64_t rows = 0;
    for (std::size_t y = 0; y < rows_.size(); ++y) {
      columns |= rows_[y];
      if (rows_[y] != 0) rows |= std::uint64_t{1} << y;
    }
    const int x = std::countr_zero(columns);
    const int y = std::countr_zero(rows);
    return {chunk.origin().x + x, chunk.origin().y + y, chunk_side - std::countl_zero(columns) - x,
            chunk_side - std::countl_zero(rows) - y};
  }

  [[nodiscard]] static CellMask all() {
    CellMask mask;
    mask.rows_.fill(~std::uint64_t{0});
    return mask;
  }

 private:
  static constexpr std::size_t row_cells = 64;
  static_assert(row_cells == chunk_side);

  std::array<std::uint64_t, row_cells> rows_{};
};

using CellsByChunk = std::map<Chunk, CellMask>;

/// Some cells of one grid.
struct GridCells {
  Grid grid;
  CellsByChunk masks{};
};

}  // namespace ecotone::detail::state
