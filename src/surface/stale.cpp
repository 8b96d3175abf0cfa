#include <algorithm>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "ecotone/mesh.hpp"
#include "surface/layout.hpp"

namespace ecotone {
namespace {

using detail::surface::Axis;

/// The first cell of each chunk that has a cell within reach of a run of cells.
std::set<std::int64_t> chunks_reaching(const Axis& axis, std::int64_t first, std::int64_t count,
                                       std::int64_t side) {
  std::set<std::int64_t> starts;
  for (std::int64_t at = first - mesh_reach; at < first + count + mesh_reach; ++at) {
    const std::int64_t cell = axis.nearest(at);
    starts.insert(cell - (cell % side + side) % side);
  }
  return starts;
}

}  // namespace

std::vector<Region> stale_meshes(const WorldView& world, const Changes& changes,
                                 std::int32_t side) {
  if (changes.everything) {
    detail::fail(ErrorKind::argument, "everything has changed: build every mesh again");
  }
  if (side < 1 || side > max_mesh_side) {
    detail::fail(ErrorKind::argument, "a chunk's side must be from 1 to {}, not {}", max_mesh_side,
                 side);
  }
  const detail::surface::Layout layout(world.grid());
  const Axis& columns = layout.swapped() ? layout.across() : layout.along();
  const Axis& rows = layout.swapped() ? layout.along() : layout.across();

  std::set<std::pair<std::int64_t, std::int64_t>> corners;
  const auto mark = [&](Region changed) {
    const auto xs = chunks_reaching(columns, changed.x, changed.width, side);
    for (const std::int64_t y : chunks_reaching(rows, changed.y, changed.height, side)) {
      for (const std::int64_t x : xs) corners.emplace(y, x);
    }
  };
  std::ranges::for_each(changes.stale_heights, mark);
  for (const BiomeChange& change : changes.biomes) {
    if (change.from.info().cliff || change.to.info().cliff) {
      mark({change.cell.x, change.cell.y, 1, 1});
    }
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
