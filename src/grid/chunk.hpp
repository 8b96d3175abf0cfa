#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/sort_unique.hpp"
#include "ecotone/grid.hpp"

namespace ecotone::detail::inline grid {

inline constexpr int chunk_shift = 6;
inline constexpr std::size_t chunk_cells = std::size_t{chunk_side} * chunk_side;
static_assert(chunk_side == 1 << chunk_shift);

/// A chunk's coordinates, in units of chunks. Sorts row by row.
struct Chunk {
  std::int32_t y = 0;
  std::int32_t x = 0;

  [[nodiscard]] Cell origin() const { return {x * chunk_side, y * chunk_side}; }
  [[nodiscard]] Cell cell(std::size_t index) const {
    return {x * chunk_side + static_cast<std::int32_t>(index % chunk_side),
            y * chunk_side + static_cast<std::int32_t>(index / chunk_side)};
  }

  friend bool operator==(Chunk, Chunk) = default;
  friend bool operator<(Chunk a, Chunk b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }
};

struct ChunkHash {
  std::size_t operator()(Chunk chunk) const {
    return static_cast<std::uint32_t>(chunk.y) * std::size_t{0x9e3779b1} +
           static_cast<std::uint32_t>(chunk.x);
  }
};

inline Chunk chunk_of(Cell cell) {
  return {.y = cell.y >> chunk_shift, .x = cell.x >> chunk_shift};
}

inline std::size_t index_in_chunk(std::int32_t x, std::int32_t y) {
  return static_cast<std::size_t>(y & (chunk_side - 1)) * chunk_side +
         static_cast<std::size_t>(x & (chunk_side - 1));
}
inline std::size_t index_in_chunk(Cell cell) { return index_in_chunk(cell.x, cell.y); }

/// The chunk's cells that are on the map.
inline Region region_of(const Grid& grid, Chunk chunk) {
  const Cell origin = chunk.origin();
  if (!grid.finite()) return {origin.x, origin.y, chunk_side, chunk_side};
  return {origin.x, origin.y, std::min(chunk_side, grid.size().width - origin.x),
          std::min(chunk_side, grid.size().height - origin.y)};
}

/// The part of a rectangle of cells, the window, that lies in one chunk.
struct ChunkSlice {
  Chunk chunk;
  /// Its first cell in the chunk.
  std::int32_t chunk_x = 0;
  std::int32_t chunk_y = 0;
  /// Its first cell in the window.
  std::int32_t window_x = 0;
  std::int32_t window_y = 0;
  std::int32_t width = 0;
  std::int32_t height = 0;
};

/// Splits a region, grown by `margin` on every side, along chunk borders. On a wrapping map a cell
/// may appear more than once. Cells off the map are left out.
[[nodiscard]] std::vector<ChunkSlice> slices_of(const Grid& grid, Region region,
                                                std::int32_t margin = 0);

/// The chunks that have a cell within `reach` columns and rows of this one, itself included.
/// Sorted.
[[nodiscard]] std::vector<Chunk> chunks_near(const Grid& grid, Chunk chunk, std::int32_t reach);
/// The same for some cells of one chunk.
[[nodiscard]] std::vector<Chunk> chunks_near(const Grid& grid, Region cells, std::int32_t reach);

/// The chunks of a finite map, row by row.
[[nodiscard]] std::vector<Chunk> all_chunks(const Grid& grid);

/// Copies a slice out of its chunk's plane into a window with rows of `stride`.
template <class T>
void copy_slice(const ChunkSlice& slice, const T* plane, T* window, std::size_t stride) {
  const T* from = plane + index_in_chunk(slice.chunk_x, slice.chunk_y);
  T* to = window + static_cast<std::size_t>(slice.window_y) * stride + slice.window_x;
  for (std::int32_t row = 0; row < slice.height; ++row, from += chunk_side, to += stride) {
    std::copy_n(from, slice.width, to);
  }
}

}  // namespace ecotone::detail::inline grid
