#include <algorithm>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "ecotone/mesh.hpp"
#include "grid/geometry.hpp"
#include "surface/layout.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::surface;

namespace {

/// The first cell of each chunk that has a cell from `first` up to, but not including, `end`.
std::set<std::int64_t> chunks_covering(const Axis& axis, std::int64_t first, std::int64_t end,
                                       std::int64_t side) {
  std::set<std::int64_t> starts;
  for (std::int64_t at = first; at < end; ++at) {
    const std::int64_t cell = axis.nearest(at);
    starts.insert(cell - floor_mod(cell, side));
  }
  return starts;
}

}  // namespace

std::vector<Region> stale_meshes(const WorldView& world, const Changes& changes, std::int32_t side,
                                 const MeshOptions& options) {
  if (changes.everything) {
    fail(ErrorKind::argument, "everything has changed: build every mesh again");
  }
  if (side < 1 || side > max_mesh_side) {
    fail(ErrorKind::argument, "a chunk's side must be from 1 to {}, not {}", max_mesh_side, side);
  }
  const Layout layout(world.grid());
  const Axis& columns = layout.swapped() ? layout.across() : layout.along();
  const Axis& rows = layout.swapped() ? layout.along() : layout.across();

  std::set<std::pair<std::int64_t, std::int64_t>> corners;
  const auto mark = [&](Region changed, std::int64_t before, std::int64_t after) {
    const auto xs =
        chunks_covering(columns, changed.x - before, changed.x + after + changed.width, side);
    const auto ys =
        chunks_covering(rows, changed.y - before, changed.y + after + changed.height, side);
    for (const std::int64_t y : ys) {
      for (const std::int64_t x : xs) corners.emplace(y, x);
    }
  };
  for (const Region cells : changes.stale_heights) mark(cells, mesh_reach, mesh_reach);
  for (const BiomeChange& change : changes.biomes) {
    if (change.from.info().cliff || change.to.info().cliff) {
      mark({change.cell.x, change.cell.y, 1, 1}, mesh_reach, mesh_reach);
    }
  }
  if (options.materials) {
    // A mesh ends at the centres of the next chunk's first row and column, and blends those in.
    for (const Region cells : changes.stale_materials) mark(cells, 1, 0);
  }

  const auto on_map = [side](const Axis& axis, std::int64_t start) {
    const std::int64_t first = std::max(start, axis.first);
    return std::pair{static_cast<std::int32_t>(first),
                     static_cast<std::int32_t>(std::min(start + side, axis.last + 1) - first)};
  };
  std::vector<Region> chunks;
  chunks.reserve(corners.size());
  for (const auto& corner : corners) {
    const auto [y, height] = on_map(rows, corner.first);
    const auto [x, width] = on_map(columns, corner.second);
    chunks.push_back({x, y, width, height});
  }
  return chunks;
}

}  // namespace ecotone
