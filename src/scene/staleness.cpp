#include "scene/staleness.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "ecotone/changes.hpp"
#include "grid/row_order.hpp"
#include "scene/window.hpp"
#include "surface/stale.hpp"

namespace ecotone::detail::scene {
namespace {

/// No part of a chunk reads a cell further outside it. Tracing rivers reads past the window.
constexpr std::int64_t chunk_reach = window_margin + 2;

}  // namespace

Staleness::Staleness(const WorldView& before, const WorldView& after, const SceneOverlays& overlays)
    : grid_(after.grid()) {
  const Changes changes = changes_between(before, after);
  if (changes.everything) {
    everywhere_ = part::all;
    unrelated_ = true;
    return;
  }
  const Recipe recipe = after.recipe();
  const Everywhere& everywhere = changes.everywhere;
  const auto add_list = [this](const std::vector<Region>& stale, bool all, unsigned parts) {
    if (!all) return add(stale, parts);
    everywhere_ |= parts;
  };

  constexpr unsigned shape = part::ground | part::scatter;
  add_list(changes.stale_heights, everywhere.heights, shape | part::water | part::rivers);
  if (surface::reshapes_ground(everywhere, recipe)) everywhere_ |= shape;
  add_list(changes.stale_water, everywhere.water, part::rivers | shape);
  if (everywhere.water) everywhere_ |= part::water;
  add_list(changes.stale_materials, everywhere.materials, part::weights | part::scatter);
  // Not `stale_placed_scatter`, which rounds the reach of the ground up to whole world chunks.
  add_list(changes.stale_scatter, everywhere.scatter, part::scatter);

  // Cell models follow biomes and classes, and are built with the scatter.
  const unsigned of_biomes = part::scatter | (recipe.materials().empty() ? part::weights : 0);
  if (everywhere.biomes) everywhere_ |= of_biomes;
  for (const BiomeChange& change : changes.biomes) {
    add(change.cell, of_biomes | (surface::moves_cliffs(change) ? shape : 0));
  }
  if (everywhere.classes) everywhere_ |= part::scatter;
  for (const ClassChange& change : changes.classes) add(change.cell, part::scatter);
  // Roads are in the texture, and scatter keeps off them. Structures are built with it.
  constexpr unsigned of_edges = part::overlays | part::scatter;
  if (everywhere.edges) everywhere_ |= of_edges;
  for (const EdgeChange& change : changes.edges) add(change.edge.a, of_edges);
  if (overlays.fog_player != nobody) {
    add(fog_between(before, after, overlays.fog_player), part::overlays | part::scatter);
  }
  if (!overlays.heat.empty()) {
    const auto stale = stale_between(before, after, overlays.heat);
    add_list(stale.value_or(std::vector<Region>{}), !stale, part::overlays);
  }
  if (!overlays.territory.empty()) {
    for (const Capture& capture : changes.captures) add(capture.cell, part::overlays);
  }
}

Staleness::Staleness(const Grid& grid, const SceneOverlays& before, const SceneOverlays& after)
    : grid_(grid) {
  if (before.fog_player != after.fog_player) everywhere_ |= part::overlays | part::scatter;
  if (before.dim_explored != after.dim_explored) everywhere_ |= part::scatter;
  if (remembering_player(before) != remembering_player(after)) {
    everywhere_ |= part::all;
    unrelated_ = true;
  }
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
  unsigned found = everywhere_;
  for (const auto& [cells, parts] : entries_) {
    if ((parts & ~found) != 0 && surface::within_reach(grid_, chunk, chunk_reach, cells)) {
      found |= parts;
    }
  }
  return found;
}

}  // namespace ecotone::detail::scene
