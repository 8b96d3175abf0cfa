#include "surface/stale.hpp"

#include <algorithm>
#include <iterator>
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

/// Whether two runs of cells overlap, on a ring of `period` cells unless that is 0.
bool runs_overlap(std::int64_t a, std::int64_t a_count, std::int64_t b, std::int64_t b_count,
                  std::int64_t period) {
  if (period == 0) return a < b + b_count && b < a + a_count;
  const std::int64_t ahead = floor_mod(b - a, period);
  return ahead < a_count || ahead + b_count > period;
}

/// Whether every mesh that is built with these options may have changed.
bool all_stale(const WorldView& world, const Changes& changes, const MeshOptions& options) {
  const Everywhere& everywhere = changes.everywhere;
  return changes.everything || everywhere.water || reshapes_ground(everywhere, world.recipe()) ||
         (options.materials && everywhere.materials);
}

/// Calls `mark(cells, before, after)` for each change: it reaches the meshes of the cells that many
/// columns and rows before and after.
template <class Mark>
void for_each_mesh_change(const Changes& changes, const MeshOptions& options, Mark mark) {
  for (const Region cells : changes.stale_heights) mark(cells, mesh_reach, mesh_reach);
  for (const Region cells : changes.stale_water) mark(cells, mesh_reach, mesh_reach);
  for (const BiomeChange& change : changes.biomes) {
    if (moves_cliffs(change)) mark({change.cell.x, change.cell.y, 1, 1}, mesh_reach, mesh_reach);
  }
  if (options.materials) {
    // A mesh ends at the centres of the next chunk's first row and column, and blends those in.
    for (const Region cells : changes.stale_materials) mark(cells, 1, 0);
  }
}

}  // namespace

bool detail::surface::within_reach(const Grid& grid, Region chunk, std::int64_t reach,
                                   Region cells) {
  return runs_overlap(chunk.y - reach, chunk.height + 2 * reach, cells.y, cells.height,
                      grid.wraps_y() ? grid.size().height : 0) &&
         runs_overlap(chunk.x - reach, chunk.width + 2 * reach, cells.x, cells.width,
                      grid.wraps_x() ? grid.size().width : 0);
}

bool detail::surface::reshapes_ground(const Everywhere& everywhere, const Recipe& recipe) {
  return everywhere.heights || (everywhere.water && recipe.surface().terrace > 0) ||
         (everywhere.biomes && std::ranges::any_of(recipe.biomes(), &BiomeInfo::cliff));
}

std::vector<Region> stale_meshes(const WorldView& world, const Changes& changes,
                                 std::span<const Region> loaded, const MeshOptions& options) {
  if (all_stale(world, changes, options)) return {loaded.begin(), loaded.end()};
  std::vector<std::pair<Region, std::int64_t>> reaches;
  for_each_mesh_change(changes, options, [&](Region cells, std::int64_t before, std::int64_t) {
    reaches.emplace_back(cells, before);
  });
  const Grid grid = world.grid();
  std::vector<Region> stale;
  std::ranges::copy_if(loaded, std::back_inserter(stale), [&](Region chunk) {
    return std::ranges::any_of(reaches, [&](const auto& reach) {
      return within_reach(grid, chunk, reach.second, reach.first);
    });
  });
  return stale;
}

std::vector<Region> stale_meshes(const WorldView& world, const Changes& changes, std::int32_t side,
                                 const MeshOptions& options) {
  if (changes.everything) {
    fail(ErrorKind::argument, "everything has changed: build every mesh again");
  }
  if (all_stale(world, changes, options)) {
    fail(ErrorKind::argument,
         "a variable has changed the meshes of the whole infinite world, which no list can hold: "
         "pass the chunks that you have loaded in place of their side");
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
  for_each_mesh_change(changes, options, mark);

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
