#include <algorithm>
#include <numbers>

#include "strategy/board_walker.hpp"

namespace ecotone::test {
namespace {

/// Paths, the reach and a flow field, against the plain search.
void expect_plain_costs(Pathfinder& finder, const World& world, const BoardWalker& plain,
                        Region region, const SearchOptions& options, std::mt19937& random) {
  const Cell from = any_cell(region, random);
  const std::vector<double> costs = plain.costs_from(from);
  std::vector<double> reached(costs.size(), never);
  for (const auto& [cell, cost] : finder.reach(world, from, never, options)) {
    reached[region.index(cell)] = cost;
  }
  for (std::size_t i = 0; i < costs.size(); ++i) {
    ASSERT_EQ(reached[i] == never, costs[i] == never) << i;
    ASSERT_TRUE(costs[i] == never || std::abs(reached[i] - costs[i]) <= 1e-6 * costs[i]) << i;
  }
  for (int i = 0; i < 8; ++i) {
    const Cell to = any_cell(region, random);
    const PathResult path = finder.path(world, from, to, options);
    plain.expect_cheapest(path, from, to, costs[region.index(to)]);
    if (i > 0) continue;
    const FlowField field = finder.flow_field(world, std::array{to}, options);
    EXPECT_EQ(field.cost(from), path ? std::optional(path->cost) : std::nullopt);
  }
}

TEST(StepFormulas, CostWhatDijkstraSaysWhileEdgesAndLandChange) {
  std::mt19937 random(1);
  // Two chunks wide.
  for (const Grid& grid : grids_of({{68, 8}, {4, 4}})) {
    World world = world_on(grid, board_land, random());
    for (const std::string movement : {"climber", "carter", "tram"}) {
      SCOPED_TRACE(describe(grid) + ", " + movement);
      Pathfinder finder(movement);
      for (int round = 0; round < 3; ++round) {
        stir_board(world, grid.bounds(), random, grid.bounds().area() / 8);
        SearchOptions options;
        if (round == 2) options.occupied = {any_cell(grid.bounds(), random), {1, 1}, {2, 3}};
        const BoardWalker plain(world, movement, grid.bounds(), options);
        expect_plain_costs(finder, world, plain, grid.bounds(), options, random);
        finder.prepare(world);
      }
    }
  }
}

TEST(StepFormulas, WorkInARegionOfAnInfiniteWorld) {
  std::mt19937 random(2);
  const Region region{-9, -7, 20, 14};
  for (const GridShape shape : all_shapes) {
    World world = world_on(Grid(shape), board_land);
    Pathfinder finder("climber");
    for (int round = 0; round < 2; ++round) {
      stir_board(world, region, random, 40);
      const BoardWalker plain(world, "climber", region);
      expect_plain_costs(finder, world, plain, region, {.within = region}, random);
    }
  }
}

TEST(StepFormulas, AnInfiniteSearchFindsTheFarRampOfAOneWayLedge) {
  const World world = world_on(Grid(GridShape::square), R"toml(
    [movement.ant]
    blocked = "abs(x) > 3 or y < 0 or (x > 0 and from(x) == 0 and y != 150)"
  )toml");
  Pathfinder ant("ant");
  EXPECT_EQ(ant.path(world, {1, 0}, {0, 0}).value().cost, 1);
  const PathResult up = ant.path(world, {0, 0}, {1, 0});
  EXPECT_TRUE(up.exact);
  EXPECT_NEAR(up.value().cost, 299 + std::numbers::sqrt2, 1e-5);
}

/// Landmarks outlive a small saving, and must then still never overestimate.
TEST(StepFormulas, PathsDoNotDependOnLandmarksFromBeforeARoad) {
  std::mt19937 random(3);
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {24, 20});
    World world = world_on(grid, board_land);
    for (const std::string cost : {"if(has_edge(road), 0.25, rough + (level > from(level)))",
                                   "if(edge_count(road) > 0, 0.25, rough)"}) {
      const MovementInfo movement{.cost = cost, .blocked = "rock"};
      Pathfinder used(movement);
      for (int round = 0; round < 6; ++round) {
        if (round % 3 == 0) used.prepare(world);
        const Cell cell = any_cell(grid.bounds(), random);
        world.queue(LayEdges{.kind = "road", .along = {cell, grid.ring(cell, 4).front()}});
        world.step(0);
        Pathfinder fresh(movement);
        fresh.prepare(world);
        for (int i = 0; i < 20; ++i) {
          const Cell from = any_cell(grid.bounds(), random);
          const Cell to = any_cell(grid.bounds(), random);
          ASSERT_EQ(used.path(world, from, to), fresh.path(world, from, to));
        }
      }
    }
  }
}

TEST(StepFormulas, AWallThatIsNotThereChangesNothing) {
  for (const Grid& grid : grids_of({{12, 10}})) {
    const World world = world_on(grid, board_land);
    Pathfinder cells(MovementInfo{.cost = "rough", .blocked = "random(4) < 0.3"});
    Pathfinder steps(MovementInfo{.cost = "rough", .blocked = "random(4) < 0.3 or has_edge(wall)"});
    for (const Cell to : cells_of(grid.bounds())) {
      ASSERT_EQ(steps.path(world, {5, 5}, to), cells.path(world, {5, 5}, to)) << describe(grid);
    }
  }
}

TEST(StepFormulas, FairStartsReachEachOtherBothWays) {
  // The land falls in steps to the east, which cannot be climbed.
  const World world = world_on(Grid(GridShape::hex, {40, 20}), R"toml(
    [edge.wall]
    [movement.ant]
    blocked = "y == 0 or not(not has_edge(wall)) or floor(x / 10) < from(floor(x / 10))"
    [starts]
    connected_by = "ant"
    margin = 0
  )toml");
  const Starts starts = fair_starts(world, 3);
  ASSERT_EQ(starts.cells.size(), 3U) << starts.failure;
  for (const ScoredCell& start : starts.cells) {
    EXPECT_EQ(start.cell.x / 10, starts.cells[0].cell.x / 10);
    EXPECT_GT(start.cell.y, 0);
  }
}

TEST(Rivers, AStepIntoAnotherRiverIsACrossing) {
  const std::string ant = "[movement.ant]\nriver = 'y == 3 or y == 4'\nriver_cost = 5\n";
  const std::string courses = "[surface]\nriver = '0.3 * (y == 3 or y == 4)'\n";
  const auto cost = [](const std::string& recipe, Cell from, Cell to) {
    const World world = world_on(Grid(GridShape::square, {8, 8}, Wrap::x), recipe);
    return Pathfinder("ant").path(world, from, to).value().cost;
  };
  const std::string side_by_side = ant + courses + "downstream_x = 'x + 1'\n";
  EXPECT_EQ(cost(side_by_side, {3, 3}, {3, 4}), 6);
  EXPECT_EQ(cost(side_by_side, {6, 3}, {1, 3}), 3);
  EXPECT_EQ(cost(side_by_side, {1, 4}, {6, 4}), 3);
  EXPECT_LT(cost(side_by_side + "downstream_y = 'if(x == 3, 4, y)'", {3, 3}, {4, 4}), 1.5);
  EXPECT_EQ(cost(ant, {3, 3}, {3, 4}), 1);
  EXPECT_EQ(cost(ant + courses, {3, 3}, {3, 4}), 1);
}

TEST(Clearance, EqualsAPlainMeasureOfEveryStepWhileWallsChange) {
  std::mt19937 random(4);
  std::vector<Grid> grids = grids_of({{18, 14}});
  for (const GridShape shape : all_shapes) grids.emplace_back(shape);
  std::size_t count = 0;
  for (const Grid& grid : grids) {
    const Region region = grid.finite() ? grid.bounds() : Region{-8, -7, 16, 14};
    const SearchOptions options{.within = region,
                                .clearance = std::array{0.6, 1.0, 1.5, 2.2, 0.8}[count++ % 5]};
    SCOPED_TRACE(fmt::format("{}, {}", describe(grid), options.clearance.value_or(0)));
    World world = world_on(grid, board_land, random());
    world.apply_recipe(world.recipe().with({"params.rocks=0.01"}));
    Pathfinder finder("carter");
    finder.prepare(world);
    static_cast<void>(finder.reach(world, {}, 0, options));
    stir_board(world, region, random, 3);
    const BoardWalker plain(world, "carter", region, options);
    for (int i = 0; i < 3; ++i) expect_plain_costs(finder, world, plain, region, options, random);
  }
}

TEST(Clearance, ALargeUnitNeedsAWideGapAndKeepsOffCliffs) {
  const auto passes = [](const std::string& rules, int gap, double clearance) {
    const World world =
        world_on(Grid(GridShape::square, {21, 11}),
                 fmt::format("[fields]\nbar = 'x == 10 and (y < 4 or y >= 4 + {})'\n"
                             "[movement.tank]\nclearance = {}\n{}",
                             gap, clearance, rules));
    return Pathfinder("tank").path(world, {3, 5}, {17, 5}).has_value();
  };
  for (const char* rules : {"blocked = 'bar'",
                            "blocked_by_cliffs = true\n[surface]\nheight = '1 + 2 * bar'\n"
                            "cliff_height = 1"}) {
    EXPECT_TRUE(passes(rules, 1, 0.5));
    EXPECT_FALSE(passes(rules, 1, 0.6));
    EXPECT_TRUE(passes(rules, 3, 1.5));
    EXPECT_FALSE(passes(rules, 3, 1.6));
  }
}

TEST(Clearance, AUnitWalksOutOfATightPlaceButNotIntoOne) {
  const World world = world_on(Grid(GridShape::hex, {20, 20}), "[movement.tank]\nclearance = 3");
  Pathfinder tank("tank");
  EXPECT_TRUE(tank.path(world, {0, 10}, {10, 10}));
  EXPECT_FALSE(tank.path(world, {10, 10}, {0, 10}));
  EXPECT_EQ(tank.path(world, {10, 10}, {0, 10}, {.nearest = true}).value().cells.back().x, 3);
  EXPECT_TRUE(tank.path(world, {10, 10}, {0, 10}, {.clearance = 0}));
  EXPECT_TRUE(refused("clearance", [&] { return tank.path(world, {}, {}, {.clearance = -1}); }));
  EXPECT_TRUE(refused("clearance", [&] { return tank.path(world, {}, {}, {.clearance = 1e9}); }));
}

TEST(NearestCell, IsTheCheapestOfThoseNearestToTheGoal) {
  std::mt19937 random(5);
  int elsewhere = 0;
  for (const Grid& grid : grids_of({{16, 12}})) {
    const Region map = grid.bounds();
    World world = world_on(grid, board_land, random());
    world.apply_recipe(world.recipe().with({"params.rocks=0.3"}));
    stir_board(world, map, random, 30);
    Pathfinder finder("climber");
    for (const double max_cost : {never, 9.01}) {
      const SearchOptions options{
          .occupied = {any_cell(map, random), {3, 3}}, .max_cost = max_cost, .nearest = true};
      const BoardWalker plain(world, "climber", map, options);
      const Cell from = any_cell(map, random);
      const std::vector<double> costs = plain.costs_from(from);
      for (int i = 0; i < 12; ++i) {
        const Cell to = i == 0 ? Cell{3, 3} : any_cell(map, random);
        std::pair best{never, never};
        for (std::size_t at = 0; at < costs.size(); ++at) {
          if (costs[at] == never || costs[at] > max_cost) continue;
          best = std::min(best, {grid.distance(map.cell(at), to), costs[at]});
        }
        const Path path = finder.path(world, from, to, options).value();
        EXPECT_EQ(grid.distance(path.cells.back(), to), best.first) << describe(grid);
        plain.expect_cheapest(path, from, path.cells.back(), best.second);
        elsewhere += path.cells.back() != to;
      }
    }
  }
  EXPECT_GT(elsewhere, 60);
}

TEST(NearestCell, IsWhereAFlowFieldLeadsThoseThatCannotReachItsGoal) {
  std::mt19937 random(6);
  int elsewhere = 0;
  for (const Grid& grid : grids_of({{12, 8}})) {
    const Region map = grid.bounds();
    World world = world_on(grid, board_land, random());
    world.apply_recipe(world.recipe().with({"params.rocks=0.3"}));
    stir_board(world, map, random, 30);
    const Cell goal = any_cell(map, random);
    const SearchOptions options{.occupied = {any_cell(map, random)}, .nearest = true};
    const BoardWalker plain(world, "climber", map, options);
    const FlowField field = Pathfinder("climber").flow_field(world, {&goal, 1}, options);
    // A diagonal is one step.
    const auto steps_away = [&](Cell cell) { return grid.line(cell, goal).size(); };
    for (const Cell from : cells_of(map)) {
      if (!plain.is_free(from)) continue;
      const std::vector<double> costs = plain.costs_from(from);
      std::pair best{SIZE_MAX, never};
      for (std::size_t at = 0; at < costs.size(); ++at) {
        if (costs[at] != never) best = std::min(best, {steps_away(map.cell(at)), costs[at]});
      }
      Cell end = from;
      while (const std::optional<Cell> next = field.next(end)) end = *next;
      EXPECT_EQ(steps_away(end), best.first) << describe(grid);
      EXPECT_NEAR(field.cost(from).value(), best.second, 1e-5) << describe(grid);
      elsewhere += end != goal;
    }
  }
  EXPECT_GT(elsewhere, 200);
}

TEST(NearestCell, MayBeNearAGoalOutsideTheSearch) {
  const World world = world_on(Grid(GridShape::square, {9, 9}), "[movement.ant]");
  Pathfinder ant("ant");
  EXPECT_EQ(ant.path(world, {1, 1}, {12, 4}, {.nearest = true}).value().cells.back(), (Cell{8, 4}));
  EXPECT_EQ(ant.turn_path(world, {1, 1}, {4, -1}, {}, {.nearest = true}).steps.back().cell,
            (Cell{4, 0}));
  const SearchOptions corner{.within = Region{0, 0, 4, 4}, .nearest = true};
  EXPECT_EQ(ant.path(world, {1, 1}, {7, 2}, corner).value().cells.back(), (Cell{3, 2}));
}

TEST(NearestCell, IsTheShoreOfAnEndlessSea) {
  const World world = world_on(Grid(), "[movement.ant]\nblocked = 'x > 10'");
  const PathResult path = Pathfinder("ant").path(world, {0, 0}, {90, 0}, {.nearest = true});
  EXPECT_TRUE(path.exact);
  EXPECT_EQ(path.value().cells.back(), (Cell{10, 0}));
}

}  // namespace
}  // namespace ecotone::test
