#include "api_board.hpp"

#include <cmath>

#include "ecotone/edges.hpp"
#include "ecotone/navigation.hpp"
#include "ecotone/scatter.hpp"
#include "ecotone/steering.hpp"
#include "oracles.hpp"

namespace ecotone::fuzz {
namespace {

std::string any_edge_kind(Choices& choose) {
  return choose.word({"wall", "road", "wall", "road", "ledge", "brook", "moat"});
}

/// As a rule, between neighbours.
Edge any_edge(Choices& choose, const Grid& grid) {
  const Cell cell = choose.cell();
  std::optional<Cell> next;
  refusal([&] { next = grid.neighbour(cell, choose.whole(9)); });
  return {cell, next ? *next : choose.cell()};
}

/// Mostly one way of giving the cells, and sometimes two.
template <class Stroke>
Stroke with_any_brush(Choices& choose, Stroke stroke) {
  const int way = choose.below(12);
  if (way < 2 || way == 10) stroke.at = choose.cell();
  if (way >= 6) stroke.along = choose.cells();
  if ((way >= 2 && way < 6) || way == 11) stroke.cells = choose.cells();
  stroke.radius = choose.number(4);
  stroke.brush = static_cast<Brush>(choose.whole(2));
  return stroke;
}

template <class Edges>
Edges with_any_edges(Choices& choose, const Grid& grid, Edges edges) {
  edges.kind = any_edge_kind(choose);
  const int way = choose.below(10);
  if (way < 3) edges.along = {choose.cell(), choose.cell()};
  if (way >= 3 && way < 7) edges.between = {any_edge(choose, grid), any_edge(choose, grid)};
  if (way >= 7 || way == 2) edges.around = choose.cells();
  return edges;
}

void check_items(Choices& choose, const WorldView& world) {
  const Point point = choose.point();
  const double radius = choose.number(3);
  double last = 0;
  for (const NearbyItem& item : scatter_near(world, point, radius)) {
    require(item.distance >= last && item.distance <= radius, "near items come nearest first");
    last = item.distance;
    const std::optional<PlacedItem> found = find_scatter(world, item.id);
    require(found && found->item == item.placed.item, "an id finds its item");
  }
}

void check_turns(const std::vector<TurnStep>& steps, const WorldView& world) {
  for (std::size_t i = 1; i < steps.size(); ++i) {
    const TurnStep& from = steps[i - 1];
    const TurnStep& to = steps[i];
    require(
        to.turn >= from.turn && to.cost > from.cost && std::isfinite(to.cost) && to.moves_left >= 0,
        "a path spends turns and moves");
    require(!world.has_edge("wall", from.cell, to.cell), "no step crosses a wall");
  }
}

}  // namespace

Event any_board_event(Choices& choose, const Grid& grid) {
  const auto cell_class = [&] { return choose.word({"feature", "feature", "relief", ""}); };
  const auto layer = [&] { return choose.word({"realm", "realm", "realm", "rot"}); };
  switch (choose.below(12)) {
    case 0:
      return with_any_brush(choose,
                            Edit{.name = choose.word({"ground", "rot"}),
                                 .mode = static_cast<EditMode>(choose.whole(3)),
                                 .amount = choose.single(2) - 1,
                                 .falloff = static_cast<Falloff>(choose.whole(4)),
                                 .end_amount = choose.maybe([&] { return choose.single(2); })});
    case 1:
      return with_any_brush(choose, Pin{.biome = choose.word({"thicket", "none", "hill", "bog"}),
                                        .cell_class = cell_class()});
    case 2: return with_any_brush(choose, Unpin{.cell_class = cell_class()});
    case 3:
      return with_any_brush(
          choose, Claim{.layer = layer(), .owner = choose.flag() ? choose.whole(4) : nobody});
    case 4: return with_any_brush(choose, Unclaim{.layer = layer()});
    case 5:
      return RemoveScatter{"bush", choose.cell(), choose.whole(2),
                           choose.maybe([&] { return choose.whole(5); })};
    case 6:
      return RestoreScatter{choose.word({"bush", "bush", "rock"}), choose.cell(), choose.whole(2)};
    case 7:
    case 8:
      return with_any_edges(choose, grid,
                            ClearEdges{.mode = static_cast<ClearMode>(choose.whole(2))});
    default: return with_any_edges(choose, grid, LayEdges{});
  }
}

void read_board(Choices& choose, const WorldView& world, const WorldView& twin) {
  const Region region = choose.region();
  const Cell cell{region.x, region.y};
  const std::string kind = any_edge_kind(choose);
  const std::string formula =
      choose.word({"ground - from(ground)", "has_edge(wall) + 2 * has_edge(road)",
                   "from(edge_count(brook) + is(feature, thicket))", "from(blur(realm, 1))",
                   "from(from(x))", "rot"});
  switch (choose.below(8)) {
    case 0:
      return require(trace_edges(world, kind, region) == trace_edges(twin, kind, region),
                     "twins have the same lines");
    case 1:
      return require(find_bridges(world, region) == find_bridges(twin, region),
                     "twins have the same bridges");
    case 2: {
      const Edge edge = any_edge(choose, world.grid());
      return require(world.has_edge(kind, edge.a, edge.b) == twin.has_edge(kind, edge.b, edge.a),
                     "an edge has no direction");
    }
    case 3: {
      const StepValues steps = world.read_steps(formula, region);
      const int direction = choose.below(world.grid().directions());
      const std::optional<Cell> from = world.grid().neighbour(cell, direction);
      if (!from || region.area() == 0) return;
      // Where a map is two cells round, two directions lead to one neighbour, with the same value.
      return require(steps.into(0, direction) == twin.step_value(formula, *from, cell),
                     "a step agrees with its region");
    }
    case 4:
      (void)world.data(cell);
      return require(world.class_tile("feature", cell) == twin.class_tile("feature", cell),
                     "twins have the same tiles");
    case 5: {
      const std::optional<int> claim = world.claim("realm", cell);
      return require(!claim || *claim == twin.owner("realm", cell), "a claim decides the owner");
    }
    case 6: return check_items(choose, world);
    default:
      return require(
          navigation_mesh(world, "foot", region) == navigation_mesh(twin, "foot", region),
          "twins have the same navigation mesh");
  }
}

SearchOptions any_search(Choices& choose) {
  SearchOptions options;
  if (choose.flag()) options.occupied = choose.cells();
  if (choose.flag()) options.max_cost = choose.number(20);
  options.within = choose.maybe([&] { return choose.region(); });
  options.nearest = choose.flag();
  if (choose.below(4) == 3) options.clearance = choose.number(2);
  if (choose.below(4) == 3) options.player = choose.whole(2);
  return options;
}

void read_moves(Choices& choose, const WorldView& world, const WorldView& twin,
                Pathfinder& pathfinder) {
  const SearchOptions options = any_search(choose);
  const TurnRules rules{choose.number(4), choose.maybe([&] { return choose.number(2); }),
                        choose.flag(), choose.cells()};
  const Cell from = choose.cell();
  Pathfinder fresh("foot");
  switch (choose.below(4)) {
    case 0: {
      const Cell to = choose.cell();
      const TurnPath path = pathfinder.turn_path(world, from, to, rules, options);
      // A player's plan may cross a wall that they have not seen.
      if (!options.player && !world.known_by()) check_turns(path.steps, world);
      return require(path == fresh.turn_path(twin, from, to, rules, options),
                     "twins take the same turns");
    }
    case 1: {
      const int turns = choose.whole(3);
      for (const TurnStep& step : pathfinder.turn_reach(world, from, turns, rules, options)) {
        require(step.turn <= turns, "a reach keeps to its turns");
      }
      return;
    }
    case 2: {
      const Point start = choose.point();
      const Point goal = choose.point();
      const SmoothPath path = smooth_path(pathfinder, world, start, goal, options);
      for (const Point point : path.points)
        require(std::isfinite(point.x + point.y), "corners are finite");
      return require(path == smooth_path(fresh, twin, start, goal, options), "twins smooth alike");
    }
    default: {
      const FlowField field = pathfinder.flow_field(world, {&from, 1}, options);
      const Point direction = flow_direction(field, choose.point());
      return require(std::hypot(direction.x, direction.y) < 1.001, "a direction is at most 1 long");
    }
  }
}

}  // namespace ecotone::fuzz
