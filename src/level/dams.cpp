#include "ecotone/dams.hpp"

#include <cmath>

#include "ecotone/placement.hpp"

namespace ecotone {
namespace {

/// Which way the river runs over the next few cells, since a single step has only 6 or 8 ways.
Point flow_direction(const WorldView& world, Cell cell) {
  constexpr int steps = 4;
  const Recipe recipe = world.recipe();
  const Grid& grid = recipe.grid();
  const Grid unwrapped(grid.shape());
  Point way;
  for (int step = 0; step < steps; ++step) {
    const float x = world.value(recipe.surface().downstream_x, cell);
    const float y = world.value(recipe.surface().downstream_y, cell);
    for (int direction = 0; direction < grid.directions(); ++direction) {
      const std::optional<Cell> next = grid.neighbour(cell, direction);
      if (!next || static_cast<float>(next->x) != x || static_cast<float>(next->y) != y) continue;
      const Point offset = unwrapped.position(*unwrapped.neighbour({}, direction));
      way = {way.x + offset.x, way.y + offset.y};
      cell = *next;
      break;
    }
  }
  const double length = std::sqrt(way.x * way.x + way.y * way.y);
  return length > 0 ? Point{way.x / length, way.y / length} : Point{1, 0};
}

Cell end_of_dam(const WorldView& world, Cell river, Point way, const DamOptions& options) {
  const Grid grid = world.grid();
  const Point start = grid.position(river);
  const double crest = world.height(river) + options.height;
  Cell end = river;
  for (int length = 1; length <= options.half_length && world.height(end) < crest; ++length) {
    const std::optional<Cell> next =
        grid.wrapped(grid.cell_at({start.x + way.x * length, start.y + way.y * length}));
    if (!next) break;
    end = *next;
  }
  return end;
}

}  // namespace

std::vector<Cell> dam_across(const WorldView& world, Cell cell, const DamOptions& options) {
  // The line break ends a comment in the recipe's formula.
  const std::string is_river = "(" + world.recipe().surface().river + "\n) > 0";
  const std::vector<ScoredCell> nearest =
      best_cells(world, "1", cell, options.reach, {.where = is_river});
  if (nearest.empty()) return {};
  const Cell river = nearest.front().cell;
  const Point flow = flow_direction(world, river);
  return {end_of_dam(world, river, {flow.y, -flow.x}, options),
          end_of_dam(world, river, {-flow.y, flow.x}, options)};
}

}  // namespace ecotone
