#include "tiles/lines.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>
#include <utility>

#include "ecotone/rivers.hpp"

namespace ecotone::detail::tiles {
namespace {

/// The bits of an edge mask for the two sides that meet at a corner's peering bit.
unsigned sides_at(GridShape shape, int corner) {
  const int before = corner / 2;
  const int after = (before + 1) % side_count(shape);
  return 1U << direction_of_side(shape, before) | 1U << direction_of_side(shape, after);
}

/// On squares, a corner's peering bit is also the number of the diagonal direction through it.
bool has_diagonal(const Lines& lines, Sharer cell) {
  return (lines.masks[cell.index] >> cell.bit & 1U) != 0;
}

/// A square's mask, with each diagonal link replaced by two steps through a cell beside it: the
/// one that is joined to more of its ends already, or else the upper one.
unsigned without_diagonals(const Neighbourhood& cell, const Lines& lines) {
  const auto claim = [&](Sharer via) {
    const int joined = std::popcount(lines.masks[via.index] & sides_at(cell.shape(), via.bit));
    return std::pair(joined, via.bit < 4);
  };
  unsigned mask = lines.masks[cell.index()] & side_directions(cell.shape());
  for (int corner = 1; corner < 8; corner += 2) {
    const Sharers sharers = cell.sharers(corner);
    if (sharers.at_border) continue;
    const auto [own, before, across, after] = sharers.cells;
    if (has_diagonal(lines, own)) {
      mask |= 1U << turned(cell.shape(), corner, claim(before) > claim(after) ? -1 : 1);
    }
    if ((has_diagonal(lines, before) || has_diagonal(lines, after)) && claim(own) > claim(across)) {
      mask |= sides_at(cell.shape(), corner);
    }
  }
  return mask;
}

/// Whether a border ends at a corner, or a diagonal link passes through it.
bool touches_corner(const Neighbourhood& cell, const Lines& lines, int corner) {
  const Sharers sharers = cell.sharers(corner);
  return std::ranges::any_of(sharers.all(), [&](Sharer sharer) {
    if (lines.shape == EdgeShape::border) {
      return (lines.masks[sharer.index] & sides_at(cell.shape(), sharer.bit)) != 0;
    }
    return cell.shape() == GridShape::square && has_diagonal(lines, sharer);
  });
}

}  // namespace

Lines read_river_lines(const WorldView& world, Region window) {
  Lines lines{.masks = std::vector<std::uint8_t>(window.area())};
  const std::vector<RiverReach> reaches = trace_rivers(world, window);
  if (reaches.empty()) return lines;

  const Recipe recipe = world.recipe();
  const std::vector<float> heights = world.read_heights(window);
  const std::vector<float> levels = world.read_values(recipe.surface().water_level, window);
  lines.hidden.resize(window.area());
  for (std::size_t i = 0; i < heights.size(); ++i) lines.hidden[i] = levels[i] > heights[i];

  const Grid unwrapped(recipe.grid().shape());
  for (const RiverReach& reach : reaches) {
    const std::size_t index = window.index(reach.cell);
    lines.masks[index] |= directions_between(unwrapped, reach.cell, reach.upstream);
    lines.masks[index] |= directions_between(unwrapped, reach.cell, reach.downstream);
    if (reach.downstream != reach.cell) lines.hidden[index] = false;
  }
  return lines;
}

const Variants* match_lines(const Neighbourhood& cell, const Lines& lines, const TileGroup& group) {
  if (!lines.hidden.empty() && lines.hidden[cell.index()]) return nullptr;
  const bool link = lines.shape == EdgeShape::link;
  const bool detours =
      link && cell.shape() == GridShape::square && group.matches(0) && !group.has_diagonals();
  const unsigned mask = detours ? without_diagonals(cell, lines) : lines.masks[cell.index()];

  Pattern wanted{.centre = link && mask != 0 ? group.terrain() : no_terrain};
  for (int bit = 0; bit < cell.bit_count(); ++bit) {
    if (!group.matches(bit)) continue;
    const bool on_line = bit % 2 == 0 ? (mask >> direction_of_side(cell.shape(), bit / 2) & 1U) != 0
                                      : !detours && touches_corner(cell, lines, bit);
    if (on_line) wanted.bits[static_cast<std::size_t>(bit)] = group.terrain();
  }
  if (mask != 0) return &group.nearest(wanted).second;
  if (wanted.bits == no_peering_bits) return nullptr;

  // A line only grazes a corner. Any tile but the right one would draw a line that is not there.
  const auto& [pattern, variants] = group.nearest(wanted);
  const bool fits = group.same_outline(pattern, wanted) && (!link || pattern.centre == no_terrain);
  return fits ? &variants : nullptr;
}

}  // namespace ecotone::detail::tiles
