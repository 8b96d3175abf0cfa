#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "ecotone/mesh.hpp"
#include "strategy/path_search.hpp"
#include "strategy/plain_walker.hpp"
#include "strategy/worlds.hpp"

namespace ecotone::test {
namespace {

struct Trial {
  World world;
  std::string movement;
  Region map;
  std::mt19937 random{7};

  Cell any() { return any_cell(map, random); }
};

/// Each movement, on every grid with every wrap.
std::vector<Trial> trials(std::initializer_list<Size> sizes) {
  std::vector<Trial> all;
  for (const Grid& grid : grids_of(sizes)) {
    for (const char* movement : {"even", "rough", "cart"}) {
      all.push_back({world_on(grid, muddy_land), movement, grid.bounds()});
    }
  }
  return all;
}

std::string name_of(const Trial& trial) {
  return describe(trial.world.grid()) + ", " + trial.movement;
}

TEST(Paths, CostWhatDijkstraSaysWhileTheLandChanges) {
  int found = 0;
  int missed = 0;
  for (Trial& trial : trials({{70, 24}, {5, 4}, {2, 2}, {1, 6}})) {
    SCOPED_TRACE(name_of(trial));
    Pathfinder finder(trial.movement);
    for (int round = 0; round < 6; ++round) {
      const PlainWalker plain(trial.world, trial.movement, trial.map);
      const Cell from = trial.any();
      const std::vector<double> costs = plain.costs_from(from);
      for (int i = 0; i < 12; ++i) {
        const Cell to = trial.any();
        const std::optional<Path> path = finder.path(trial.world, from, to);
        plain.expect_cheapest(path, from, to, costs[trial.map.index(to)]);
        ++(path ? found : missed);
      }
      finder.prepare(trial.world);
      trial.world.add_source(round < 3 ? "rain" : "sun", trial.any());
      trial.world.step(2);
    }
  }
  EXPECT_GT(found, 1500);
  EXPECT_GT(missed, 500);
}

TEST(Paths, DoNotDependOnWhatWasAskedBefore) {
  for (Trial& trial : trials({{40, 30}})) {
    SCOPED_TRACE(name_of(trial));
    Pathfinder used(trial.movement);
    used.prepare(trial.world);
    for (int i = 0; i < 30; ++i) {
      if (i % 10 == 9) trial.world.add_source("rain", trial.any());
      trial.world.step();
      const Cell from = trial.any();
      const Cell to = trial.any();
      EXPECT_EQ(used.path(trial.world, from, to),
                Pathfinder(trial.movement).path(trial.world, from, to));
    }
  }
}

TEST(Paths, GoRoundOccupiedCellsForOneSearchOnly) {
  for (Trial& trial : trials({{20, 16}})) {
    SCOPED_TRACE(name_of(trial));
    Pathfinder finder(trial.movement);
    const Cell from = trial.any();
    std::vector<Cell> crowd{from, from};
    for (int i = 0; i < 40; ++i) crowd.push_back(trial.any());
    for (const std::vector<Cell>& occupied : {crowd, std::vector<Cell>{}}) {
      const PlainWalker plain(trial.world, trial.movement, trial.map, occupied);
      const std::vector<double> costs = plain.costs_from(from);
      for (const Cell to : cells_of(trial.map)) {
        plain.expect_cheapest(finder.path(trial.world, from, to, {.occupied = occupied}), from, to,
                              costs[trial.map.index(to)]);
      }
    }
  }
}

TEST(Reach, IsEveryCellWithinTheBudget) {
  for (Trial& trial : trials({{30, 20}})) {
    SCOPED_TRACE(name_of(trial));
    Pathfinder finder(trial.movement);
    for (const double budget : {0.0, 5.0, 14.0, never}) {
      const Cell from = trial.any();
      const auto costs = PlainWalker(trial.world, trial.movement, trial.map).costs_from(from);
      const std::vector<ReachedCell> reach = finder.reach(trial.world, from, budget);
      auto next = reach.begin();
      for (std::size_t i = 0; i < costs.size(); ++i) {
        if (costs[i] > budget || costs[i] == never) continue;
        ASSERT_NE(next, reach.end());
        EXPECT_EQ(next->cell, trial.map.cell(i));
        EXPECT_NEAR(next->cost, costs[i], 1e-6 * costs[i]);
        ++next;
      }
      EXPECT_EQ(next, reach.end());
    }
  }
}

TEST(Reach, ThreeThirdsOfAPointAreOnePoint) {
  const World world = world_on(Grid(GridShape::hex, {9, 9}), "[movement.rider]\ncost = '1 / 3'");
  EXPECT_EQ(Pathfinder("rider").reach(world, {4, 4}, 1).size(), 37);
}

TEST(FlowFields, LeadEveryCellToTheNearestGoal) {
  for (Trial& trial : trials({{14, 10}})) {
    SCOPED_TRACE(name_of(trial));
    const std::array goals{trial.any(), trial.any(), trial.any()};
    const FlowField field = Pathfinder(trial.movement).flow_field(trial.world, goals);
    const PlainWalker plain(trial.world, trial.movement, trial.map);
    for (const Cell from : cells_of(trial.map)) {
      const std::vector<double> costs = plain.costs_from(from);
      double least = never;
      for (const Cell goal : goals) least = std::min(least, costs[trial.map.index(goal)]);
      ASSERT_EQ(field.cost(from).has_value(), least != never);
      EXPECT_EQ(field.costs()[trial.map.index(from)], field.cost(from).value_or(never));
      ASSERT_EQ(field.next(from).has_value(), least != never && least != 0);
      if (!field.next(from)) continue;
      EXPECT_NEAR(*field.cost(from), least, 1e-6 * least);
      const Cell next = *field.next(from);
      EXPECT_NEAR(plain.step(from, next) + *field.cost(next), least, 1e-6 * least);
    }
  }
}

TEST(Paths, KeepNearTheStraightLineOverEvenGround) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {60, 60});
    const World world = world_on(grid, "[movement.walker]");
    const Point a = grid.position({3, 5});
    const Point b = grid.position({55, 27});
    const Path path = *Pathfinder("walker").path(world, {3, 5}, {55, 27});
    for (const Cell cell : path.cells) {
      const Point p = grid.position(cell);
      const double area = (p.x - a.x) * (b.y - a.y) - (p.y - a.y) * (b.x - a.x);
      EXPECT_LT(std::abs(area) / std::hypot(b.x - a.x, b.y - a.y), 0.6);
    }
  }
}

TEST(Paths, InAnInfiniteWorldKeepToTheirBounds) {
  for (const GridShape shape : all_shapes) {
    World world = world_on(Grid(shape), muddy_land);
    Pathfinder finder("cart");
    std::mt19937 random(3);
    for (const Cell corner : {Cell{-21, -13}, Cell{INT32_MAX - 45, INT32_MIN + 2}}) {
      const Region within{corner.x, corner.y, 41, 30};
      for (int i = 0; i < 8; ++i) {
        const PlainWalker plain(world, "cart", within);
        const Cell from = any_cell(within, random);
        const Cell to = any_cell(within, random);
        const double cost = plain.costs_from(from)[within.index(to)];
        plain.expect_cheapest(finder.path(world, from, to, {.within = within}), from, to, cost);
        if (i < 3 && cost != never) {
          EXPECT_LE(finder.path(world, from, to)->cost, cost + 1e-4);
        }
        world.pulse("rain", to);
        world.step();
      }
    }
  }
  const World walled = world_on(Grid(), "[movement.walker]\nblocked = 'x == 5'");
  Pathfinder walker("walker");
  EXPECT_FALSE(walker.path(walled, {0, 0}, {10, 0}, {.within = Region{-64, -64, 192, 192}}));
  EXPECT_TRUE(refused("past the limit", [&] { return walker.path(walled, {}, {1 << 30, 0}); }));
}

TEST(Paths, HeedARegionAcrossTheWrapAndAHighestCost) {
  const World world = world_on(Grid(GridShape::square, {20, 5}, Wrap::x), "[movement.walker]");
  Pathfinder finder("walker");
  EXPECT_EQ(finder.path(world, {-2, 2}, {2, 2})->cells.front(), (Cell{18, 2}));
  EXPECT_EQ(finder.path(world, {18, 2}, {2, 2}, {.within = Region{-3, -9, 8, 99}})->cost, 4);
  EXPECT_EQ(finder.path(world, {18, 2}, {2, 2}, {.within = Region{1, 0, 19, 5}})->cost, 16);
  EXPECT_TRUE(finder.path(world, {18, 2}, {2, 2}, {.max_cost = 4}));
  EXPECT_FALSE(finder.path(world, {18, 2}, {2, 2}, {.max_cost = 3.9}));
}

TEST(Paths, CountCostsOfZeroOrLessAsTheLeast) {
  const World world = world_on(Grid(GridShape::hex, {12, 1}),
                               "[movement.free]\ncost = '-x'\n[movement.dear]\ncost = 1e30");
  EXPECT_NEAR(Pathfinder("free").path(world, {0, 0}, {10, 0})->cost, 10 * least_cell_cost, 1e-6);
  EXPECT_EQ(Pathfinder("dear").path(world, {0, 0}, {10, 0})->cost, 10 * greatest_cell_cost);
}

TEST(Paths, TakeLittleWorkWhereRoadsAreFarCheaperThanTheLand) {
  const World world = world_on(Grid(GridShape::hex, {120, 120}), "");
  const auto flood = [&](const std::string& land_cost) {
    const detail::strategy::StepGraph graph(
        world.snapshot(), {.cost = land_cost, .road = "1", .road_cost = "pow(10000, random(1))"},
        detail::MapRect(world.grid(), world.grid().bounds()));
    const detail::strategy::NodeIndex start = *graph.node({0, 0});
    detail::strategy::PathSearch search(graph);
    search.flood({.starts = {&start, 1}});
    EXPECT_LE(search.work(), 8 * world.grid().bounds().area());
    return search.cost(*graph.node({119, 119}));
  };
  EXPECT_EQ(flood("1000000"), flood("1"));
}

TEST(Paths, StopAtTheCliffsThatTheMeshShows) {
  const Grid grid(GridShape::square, {24, 1});
  for (const char* cliffs :
       {"cliff_height = 0.3", "terrace = 0.5", "[biome.mesa]\nwhen = 'x > 9'\ncliff = true"}) {
    const World world = world_on(grid, std::string("[movement.cart]\nblocked_by_cliffs = true\n"
                                                   "[surface]\nheight = '1 + 0.01 * x * x'\n") +
                                           cliffs);
    int barriers = 0;
    for (int x = 0; x < 23; ++x) {
      const bool barred = !Pathfinder("cart").path(world, {x, 0}, {x + 1, 0});
      bool shown = false;
      for (int i = 1; i < 20; ++i) shown |= surface_at(world, {x + i / 20.0, 0})->cliff;
      EXPECT_EQ(barred, shown) << cliffs << ' ' << x;
      barriers += barred ? 1 : 0;
    }
    EXPECT_GT(barriers, 0) << cliffs;
  }
}

TEST(Pathfinder, FollowsEditsPinsRestoresAndOtherRecipes) {
  World world = world_on(Grid(GridShape::hex, {9, 1}), R"toml(
[fields]
toll = 1
[biome.wall]
when = false
[movement.walker]
cost = "toll"
blocked = "is(wall)"
)toml");
  const Snapshot start = world.snapshot();
  Pathfinder finder("walker");
  const auto cost = [&] { return finder.path(world, {0, 0}, {8, 0}).value_or(Path{{}, -1}).cost; };
  EXPECT_EQ(cost(), 8);
  world.queue(Edit{.name = "toll", .at = {4, 0}, .amount = 3});
  world.step(0);
  EXPECT_EQ(cost(), 10);
  world.queue(Pin{.biome = "wall", .at = {2, 0}});
  world.step();
  EXPECT_EQ(cost(), -1);
  world.restore(start);
  EXPECT_EQ(cost(), 8);
  world.apply_recipe(world.recipe().with({"movement.walker.cost=2"}));
  EXPECT_EQ(cost(), 16);
  EXPECT_EQ(Pathfinder(MovementInfo{.cost = "x"}).path(world, {1, 0}, {8, 0})->cost, 35);
}

TEST(Pathfinder, RefusesWhatMakesNoSense) {
  const World world = world_on(Grid(GridShape::hex, {9, 9}), muddy_land);
  Pathfinder finder("even");
  const Cell a{1, 1};
  EXPECT_TRUE(refused("mean 'even'", [&] { return Pathfinder("evan").path(world, a, a); }));
  EXPECT_TRUE(refused("off the 9 x 9 map", [&] { return finder.path(world, a, {9, 0}); }));
  EXPECT_TRUE(refused("budget", [&] { return finder.reach(world, a, std::nan("")); }));
  EXPECT_TRUE(refused("outside the region",
                      [&] { return finder.reach(world, a, 1, {.within = Region{4, 4, 2, 2}}); }));
  EXPECT_TRUE(refused("recipe:6:9: unknown name 'rood'",
                      [] { return world_on(Grid(), "[movement.a]\nroad = 'rood'"); }));
}

}  // namespace
}  // namespace ecotone::test
