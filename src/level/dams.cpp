#include "ecotone/dams.hpp"

#include <cmath>

#include "ecotone/placement.hpp"

namespace ecotone {
namespace {

/// The way to the neighbour in a direction, with a length of 1.
Point direction_vector(GridShape shape, int direction) {
  const Grid unwrapped(shape);
  const Point way = unwrapped.position(*unwrapped.neighbour({}, direction));
  const double length = std::sqrt(way.x * way.x + way.y * way.y);
  return {way.x / length, way.y / length};
}

/// Which way the river runs over the next few cells, which evens out its bends.
Point flow_from(const WorldView& world, Cell cell) {
  constexpr int steps = 4;
  const Recipe recipe = world.recipe();
  const Grid& grid = recipe.grid();
  Point flow;
  for (int step = 0; step < steps; ++step) {
    const float x = world.value(recipe.surface().downstream_x, cell);
    const float y = world.value(recipe.surface().downstream_y, cell);
    for (int direction = 0; direction < grid.directions(); ++direction) {
      const std::optional<Cell> next = grid.neighbour(cell, direction);
      if (!next || static_cast<float>(next->x) != x || static_cast<float>(next->y) != y) continue;
      const Point way = direction_vector(grid.shape(), direction);
      flow = {flow.x + way.x, flow.y + way.y};
      cell = *next;
      break;
    }
  }
  return flow;
}

/// The direction, from the first half of the grid's, that is nearest to a right angle with the
/// flow.
int direction_across(const Grid& grid, Point flow) {
  const auto along = [&](int direction) {
    const Point way = direction_vector(grid.shape(), direction);
    return std::abs(way.x * flow.x + way.y * flow.y);
  };
  int best = 0;
  for (int direction = 1; direction < grid.directions() / 2; ++direction) {
    if (along(direction) < along(best)) best = direction;
  }
  return best;
}

Cell end_of_dam(const WorldView& world, Cell river, int direction, const DamOptions& options) {
  const Grid grid = world.grid();
  const double crest = world.height(river) + options.height;
  Cell end = river;
  for (int length = 0; length < options.half_length && world.height(end) < crest; ++length) {
    end = grid.neighbour(end, direction).value_or(end);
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
  const int across = direction_across(world.grid(), flow_from(world, river));
  return {end_of_dam(world, river, across, options),
          end_of_dam(world, river, across + world.grid().directions() / 2, options)};
}

}  // namespace ecotone
