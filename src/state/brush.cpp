#include "state/brush.hpp"

#include <cmath>
#include <cstdint>

#include "grid/geometry.hpp"

namespace ecotone::detail::state {
namespace {

/// Between centres, in a straight line. It is a whole number on every grid, so ties are exact.
std::int64_t squared_distance(const Grid& grid, Cell from, Cell to) {
  const auto [q, r] = shortest_offset(grid, from, to);
  return q * q + r * r + (grid.shape() == GridShape::square ? 0 : q * r);
}

}  // namespace

Stroke stroke_of(const Grid& grid, std::span<const Cell> origins, double radius, Brush brush) {
  // No grid distance exceeds the straight line by more than the hexes' 2 / √3.
  const double reach = brush == Brush::round ? radius * 1.16 : radius;
  Stroke stroke;
  // For each cell of a chunk: its place in the stroke's list plus 1, or 0.
  std::map<Chunk, std::vector<std::uint16_t>> places;
  for (std::size_t origin = 0; origin < origins.size(); ++origin) {
    const auto squared = [&](std::size_t from, Cell to) {
      return squared_distance(grid, origins[from], to);
    };
    for (const Cell cell : grid.range(origins[origin], reach)) {
      const double distance = brush == Brush::round
                                  ? std::sqrt(static_cast<double>(squared(origin, cell)))
                                  : grid.distance(origins[origin], cell);
      if (distance > radius) continue;
      std::vector<BrushCell>& covered = stroke[chunk_of(cell)];
      if (origins.size() > 1) {
        std::uint16_t& place =
            places.try_emplace(chunk_of(cell), chunk_cells).first->second[index_in_chunk(cell)];
        if (place != 0) {
          BrushCell& best = covered[place - 1];
          if (distance < best.distance ||
              (distance == best.distance && squared(origin, cell) < squared(best.origin, cell))) {
            best = {cell, origin, distance};
          }
          continue;
        }
        place = static_cast<std::uint16_t>(covered.size() + 1);
      }
      covered.push_back({cell, origin, distance});
    }
  }
  return stroke;
}

std::size_t most_origins(double radius) {
  const std::int64_t side = 2 * static_cast<std::int64_t>(radius) + 1;
  return static_cast<std::size_t>(limits::brush_cells / (side * side));
}

std::vector<double> amounts_at(const Grid& grid, std::span<const Cell> origins, const Edit& edit) {
  std::vector<double> amounts(origins.size(), edit.amount);
  if (!edit.end_amount) return amounts;
  std::vector<double> travelled(origins.size());
  for (std::size_t i = 1; i < origins.size(); ++i)
    travelled[i] = travelled[i - 1] + grid.distance(origins[i - 1], origins[i]);
  for (std::size_t i = 1; i < origins.size(); ++i) {
    const double share = travelled[i] / travelled.back();
    amounts[i] = edit.amount * (1 - share) + *edit.end_amount * share;
  }
  return amounts;
}

}  // namespace ecotone::detail::state
