#include "grid/chunk.hpp"

#include "grid/clip.hpp"
#include "grid/geometry.hpp"

namespace ecotone::detail::inline grid {
namespace {

/// A stretch of one axis inside one chunk.
struct Run {
  std::int32_t first_cell;
  std::int32_t in_window;
  std::int32_t length;
};

std::vector<Run> runs_of(std::int64_t start, std::int64_t length, std::int32_t size, bool wraps) {
  const std::int64_t map_end = map_span(size).end;
  const CellSpan window{start, start + length};
  const auto [first, end] = wraps ? window : clip_span(window, size);
  std::vector<Run> runs;
  runs.reserve(static_cast<std::size_t>(length / chunk_side) + 3);
  for (std::int64_t at = first; at < end;) {
    const std::int64_t cell = wraps ? floor_mod(at, size) : at;
    const std::int64_t run =
        std::min({end - at, map_end - cell, chunk_side - (cell & (chunk_side - 1))});
    runs.push_back({static_cast<std::int32_t>(cell), static_cast<std::int32_t>(at - start),
                    static_cast<std::int32_t>(run)});
    at += run;
  }
  return runs;
}

}  // namespace

std::vector<ChunkSlice> slices_of(const Grid& grid, Region region, std::int32_t margin) {
  // An empty region may be huge along its other axis, because limits apply to the area.
  if (region.area() == 0) return {};
  const std::int64_t grow = margin;
  const auto columns =
      runs_of(region.x - grow, region.width + 2 * grow, grid.size().width, grid.wraps_x());
  const auto rows =
      runs_of(region.y - grow, region.height + 2 * grow, grid.size().height, grid.wraps_y());
  std::vector<ChunkSlice> slices;
  slices.reserve(columns.size() * rows.size());
  for (const Run& row : rows) {
    for (const Run& column : columns) {
      slices.push_back({.chunk = chunk_of({column.first_cell, row.first_cell}),
                        .chunk_x = column.first_cell & (chunk_side - 1),
                        .chunk_y = row.first_cell & (chunk_side - 1),
                        .window_x = column.in_window,
                        .window_y = row.in_window,
                        .width = column.length,
                        .height = row.length});
    }
  }
  return slices;
}

std::vector<Chunk> chunks_near(const Grid& grid, Chunk chunk, std::int32_t reach) {
  return chunks_near(grid, region_of(grid, chunk), reach);
}

std::vector<Chunk> chunks_near(const Grid& grid, Region cells, std::int32_t reach) {
  const Chunk own = chunk_of({cells.x, cells.y});
  const Region whole = region_of(grid, own);
  const std::int32_t left = cells.x - whole.x;
  const std::int32_t top = cells.y - whole.y;
  if (reach <=
      std::min({left, top, whole.width - cells.width - left, whole.height - cells.height - top}))
    return {own};
  if (grid.finite()) reach = std::min(reach, std::max(grid.size().width, grid.size().height));
  std::vector<Chunk> chunks;
  for (const ChunkSlice& slice : slices_of(grid, cells, reach)) {
    chunks.push_back(slice.chunk);
  }
  sort_unique(chunks);
  return chunks;
}

std::vector<Chunk> all_chunks(const Grid& grid) {
  std::vector<Chunk> chunks;
  for (const ChunkSlice& slice : slices_of(grid, grid.bounds())) chunks.push_back(slice.chunk);
  return chunks;
}

}  // namespace ecotone::detail::inline grid
