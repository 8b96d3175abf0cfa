#include "scene/staleness.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "ecotone/changes.hpp"
#include "grid/geometry.hpp"
#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

/// No part of a chunk reads a cell further outside it. Tracing rivers reads past the window.
constexpr std::int64_t chunk_reach = window_margin + 2;

/// Whether two runs of cells overlap, on a ring of `period` cells unless that is 0.
bool runs_overlap(std::int64_t a, std::int64_t a_count, std::int64_t b, std::int64_t b_count,
                  std::int64_t period) {
  if (period == 0) return a < b + b_count && b < a + a_count;
  const std::int64_t ahead = floor_mod(b - a, period);
  return ahead < a_count || ahead + b_count > period;
}

}  // namespace

Staleness::Staleness(const WorldView& before, const WorldView& after, const SceneOverlays& overlays)
    : grid_(after.grid()) {
  Changes changes = changes_between(before, after);
  if (changes.everything) {
    everywhere_ = part::all;
    return;
  }
  const auto add_formula = [&](const std::string& formula, unsigned parts) {
    const auto stale = stale_between(before, after, formula);
    if (stale) return add(*stale, parts);
    everywhere_ |= parts;
  };

  constexpr unsigned ground = part::meshes | part::scatter | part::colliders;
  add(std::exchange(changes.stale_heights, {}), ground);
  // With the heights taken out, this finds the cliffs between biomes.
  add(stale_meshes(after, changes, scene_chunk_side / 2, {.materials = false}), ground);
  add(changes.stale_materials, part::weights | part::scatter);
  // Not `stale_placed_scatter`, which rounds the reach of the ground up to whole world chunks.
  add(changes.stale_scatter, part::scatter);

  const Recipe recipe = after.recipe();
  if (recipe.materials().empty()) {
    for (const BiomeChange& change : changes.biomes) add(change.cell, part::weights);
  }
  const SurfaceInfo& info = recipe.surface();
  for (const std::string* formula : {&info.river, &info.downstream_x, &info.downstream_y}) {
    add_formula(*formula, part::rivers | part::scatter);
  }
  if (overlays.fog_player != nobody) {
    add(fog_between(before, after, overlays.fog_player), part::overlays | part::scatter);
  }
  if (!overlays.heat.empty()) add_formula(overlays.heat, part::overlays);
  if (!overlays.territory.empty()) {
    for (const Capture& capture : changes.captures) add(capture.cell, part::overlays);
  }
}

Staleness::Staleness(const Grid& grid, const SceneOverlays& before, const SceneOverlays& after)
    : grid_(grid) {
  if (before.fog_player != after.fog_player) everywhere_ |= part::overlays | part::scatter;
  if (before.heat != after.heat || before.heat_min != after.heat_min ||
      before.heat_max != after.heat_max || before.territory != after.territory) {
    everywhere_ |= part::overlays;
  }
  std::vector<Cell> toggled;
  std::ranges::set_symmetric_difference(before.highlighted, after.highlighted,
                                        std::back_inserter(toggled), row_order);
  for (const Cell cell : toggled) add(cell, part::overlays);
}

void Staleness::add(Cell cell, unsigned parts) {
  // Single cells come in long runs, so one entry stands for a block of them.
  constexpr std::int32_t side = 8;
  const Region block{cell.x & -side, cell.y & -side, side, side};
  if (entries_.empty() || entries_.back().cells != block) entries_.push_back({block, 0});
  entries_.back().parts |= parts;
}

void Staleness::add(const std::vector<Region>& regions, unsigned parts) {
  for (const Region cells : regions) entries_.push_back({cells, parts});
}

unsigned Staleness::parts_of(Region chunk) const {
  const std::int64_t columns = grid_.wraps_x() ? grid_.size().width : 0;
  const std::int64_t rows = grid_.wraps_y() ? grid_.size().height : 0;
  unsigned found = everywhere_;
  for (const auto& [cells, parts] : entries_) {
    if ((parts & ~found) != 0 &&
        runs_overlap(chunk.y - chunk_reach, chunk.height + 2 * chunk_reach, cells.y, cells.height,
                     rows) &&
        runs_overlap(chunk.x - chunk_reach, chunk.width + 2 * chunk_reach, cells.x, cells.width,
                     columns)) {
      found |= parts;
    }
  }
  return found;
}

}  // namespace ecotone::detail::scene
