#include "terrain/staleness.hpp"

#include <utility>

#include "terrain/window.hpp"

namespace ecotone::godot {
namespace {

/// No part of a piece reads a cell further off: a river's reach looks past the window.
constexpr std::int64_t piece_reach = window_margin + 2;

/// Whether two runs of cells overlap, on a ring of `period` cells unless that is 0.
bool overlap(std::int64_t a, std::int64_t a_count, std::int64_t b, std::int64_t b_count,
             std::int64_t period) {
  if (period == 0) return a < b + b_count && b < a + a_count;
  const std::int64_t ahead = ((b - a) % period + period) % period;
  return ahead < a_count || ahead + b_count > period;
}

}  // namespace

Staleness::Staleness(const WorldView& before, const WorldView& after, const Overlays& overlays)
    : grid_(after.grid()) {
  Changes changes = changes_between(before, after);
  if (changes.everything) {
    everywhere_ = part::all;
    return;
  }
  constexpr unsigned ground = part::shape | part::scatter | part::colliders;
  for (const Region cells : std::exchange(changes.stale_heights, {})) add(cells, ground);
  // What is left are the cliffs that biomes draw.
  for (const Region cells : stale_meshes(after, changes, piece_side / 2)) add(cells, ground);
  for (const Region cells : changes.stale_materials) add(cells, part::paint | part::scatter);
  for (const Region cells : changes.stale_scatter) add(cells, part::scatter);

  const Recipe recipe = after.recipe();
  if (recipe.materials().empty()) {
    for (const auto& change : changes.biomes)
      add({change.cell.x, change.cell.y, 1, 1}, part::paint);
  }
  const SurfaceInfo& surface = recipe.surface();
  for (const std::string& formula : {surface.river, surface.downstream_x, surface.downstream_y}) {
    add_formula(before, after, formula, part::rivers | part::scatter);
  }
  if (overlays.viewer != nobody) {
    for (const Region cells : fog_between(before, after, overlays.viewer)) {
      add(cells, part::marks | part::scatter);
    }
  }
  if (!overlays.heat.empty()) add_formula(before, after, overlays.heat, part::marks);
  if (!overlays.territory.empty()) {
    for (const auto& capture : changes.captures) {
      add({capture.cell.x, capture.cell.y, 1, 1}, part::marks);
    }
  }
}

void Staleness::add(Region cells, unsigned parts) {
  // Single cells come in long runs: one entry stands for a block of them.
  constexpr std::int32_t block = 8;
  if (cells.area() == 1) cells = {cells.x & -block, cells.y & -block, block, block};
  if (!entries_.empty() && entries_.back().cells == cells) {
    entries_.back().parts |= parts;
  } else {
    entries_.push_back({cells, parts});
  }
}

void Staleness::add_formula(const WorldView& before, const WorldView& after,
                            const std::string& formula, unsigned parts) {
  const auto stale = stale_between(before, after, formula);
  if (!stale) return add_everywhere(parts);
  for (const Region cells : *stale) add(cells, parts);
}

unsigned Staleness::parts_of(Region piece) const {
  const std::int64_t columns = grid_.wraps_x() ? grid_.size().width : 0;
  const std::int64_t rows = grid_.wraps_y() ? grid_.size().height : 0;
  unsigned found = everywhere_;
  for (const auto& [cells, parts] : entries_) {
    if ((parts & ~found) != 0 &&
        overlap(piece.y - piece_reach, piece.height + 2 * piece_reach, cells.y, cells.height,
                rows) &&
        overlap(piece.x - piece_reach, piece.width + 2 * piece_reach, cells.x, cells.width,
                columns)) {
      found |= parts;
    }
  }
  return found;
}

}  // namespace ecotone::godot
