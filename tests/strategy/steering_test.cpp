#include "ecotone/steering.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "strategy/obstacle_course.hpp"

namespace ecotone::test {
namespace {

double length_along(const std::vector<Point>& points) {
  double length = 0;
  for (std::size_t i = 1; i < points.size(); ++i) length += apart(points[i - 1], points[i]);
  return length;
}

/// The cells under a path, sampled finely.
std::vector<Cell> cells_under(const Grid& grid, const std::vector<Point>& points) {
  std::vector<Cell> cells;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto [a, b] = std::pair(points[i - 1], points[i]);
    const int samples = static_cast<int>(apart(a, b) * 20) + 1;
    for (int k = 0; k <= samples; ++k) {
      const double t = static_cast<double>(k) / samples;
      const Cell cell = grid.cell_at({a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t});
      if (cells.empty() || cells.back() != cell) cells.push_back(cell);
    }
  }
  return cells;
}

/// Where a unit goes until it is near a goal's centre.
std::vector<Point> follow_flow(const FlowField& field, Point at, double step) {
  std::vector<Point> trail{at};
  while (static_cast<double>(trail.size()) * step < 500) {
    const Point direction = flow_direction(field, at);
    if (apart(direction, {}) < 0.5) break;
    at = {at.x + direction.x * step, at.y + direction.y * step};
    trail.push_back(at);
  }
  return trail;
}

TEST(SmoothPath, CrossesNoBarrierAndCostsNoMoreThanTheCellPath) {
  std::uint32_t seed = 0;
  int found = 0;
  for (const Grid& grid : grids_of({{26, 22}})) {
    SCOPED_TRACE(describe(grid));
    ObstacleCourse course(grid, ++seed);
    Pathfinder finder("walker");
    for (int trial = 0; trial < 40; ++trial) {
      const Cell start = course.open_cell();
      const Cell goal = course.open_cell();
      const bool centred = trial % 2 == 0;
      const Point from = centred ? grid.position(start) : course.point_in(start);
      const Point to = centred ? grid.position(goal) : course.point_in(goal);
      const PathResult cells = finder.path(course.world, start, goal);
      const SmoothPath path = smooth_path(finder, course.world, from, to);
      ASSERT_EQ(path.points.empty(), !cells);
      if (!cells) continue;
      ++found;
      EXPECT_EQ(path.points.front(), from);
      EXPECT_EQ(grid.wrapped(grid.cell_at(path.points.back())), goal);
      if (!grid.wraps_x()) {
        EXPECT_EQ(path.points.back(), to);
      }
      EXPECT_LE(path.cost, cells->cost);
      for (std::size_t i = 1; i < path.points.size(); ++i) {
        ASSERT_FALSE(course.crosses(path.points[i - 1], path.points[i])) << trial << " " << i;
        if (!centred) continue;
        EXPECT_GE(course.room(path.points[i - 1], path.points[i]),
                  grid.shape() == GridShape::square ? 0.499 : 0.288);
      }
    }
  }
  EXPECT_GT(found, 150);
}

TEST(SmoothPath, KeepsTheClearance) {
  int pieces = 0;
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {40, 36}, Wrap::xy);
    ObstacleCourse course(grid, 5, 0.01);
    Pathfinder finder("walker");
    for (int trial = 0; trial < 60; ++trial) {
      const double clearance = 0.8 + 0.45 * std::floor(trial / 20.0);
      const Point from = grid.position(course.open_cell());
      const Point to = grid.position(course.open_cell());
      if (std::min(course.room(from, from), course.room(to, to)) < clearance) continue;
      const SmoothPath path = smooth_path(finder, course.world, from, to, {.clearance = clearance});
      for (std::size_t i = 1; i < path.points.size(); ++i, ++pieces) {
        EXPECT_GE(course.room(path.points[i - 1], path.points[i]), clearance - 1e-6);
      }
    }
  }
  EXPECT_GT(pieces, 40);
}

TEST(SmoothPath, IsOneLineOverOpenGroundAndRunsOnOverASeam) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {300, 40}, Wrap::x);
    const World world = world_on(grid, "[movement.walker]\ncost = 2");
    Pathfinder finder("walker");
    const Point from = grid.position({250, 5});
    const SmoothPath path = smooth_path(finder, world, from, grid.position({70, 33}));
    ASSERT_EQ(path.points.size(), 2);
    EXPECT_LT(apart(path.points[1], grid.position({370, 33})), 1e-9);
    EXPECT_NEAR(path.cost, 2 * length_along(path.points), 1e-5);
    EXPECT_EQ(smooth_path(finder, world, {3.1, 0}, {3.2, 0.1}).points,
              (std::vector<Point>{{3.1, 0}, {3.2, 0.1}}));
  }
}

TEST(SmoothPath, GoesRoundSwampsAndOccupiedCellsFarOutInAnInfiniteWorld) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape);
    World world = world_on(grid, "[fields]\nswamp = 0\n[movement.walker]\ncost = '1 + 9 * swamp'");
    const Cell middle{1'000'000'000, -70};
    world.queue(Edit{.name = "swamp", .at = middle, .radius = 4, .amount = 1});
    world.step(0);
    const std::vector<Cell> crowd = grid.range({middle.x + 20, middle.y + 1}, 5);
    Pathfinder finder("walker");
    const SmoothPath path =
        smooth_path(finder, world, grid.position({middle.x - 40, middle.y}),
                    grid.position({middle.x + 40, middle.y + 1}), {.occupied = crowd});
    EXPECT_TRUE(path.exact);
    EXPECT_GT(path.points.size(), 2);
    EXPECT_LT(path.points.size(), 7);
    for (const Cell cell : cells_under(grid, path.points)) {
      EXPECT_GT(grid.distance(cell, middle), 4);
      EXPECT_EQ(std::ranges::count(crowd, cell), 0);
    }
  }
}

TEST(SmoothPath, StaysOnARoadAsDoesAFlowField) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {30, 30});
    World world = world_on(
        grid, "[edge.road]\nshape = 'link'\n[movement.cart]\ncost = 'if(has_edge(road), 0.25, 1)'");
    const std::vector<Cell> route{{2, 2}, {20, 4}, {26, 10}, {22, 26}};
    world.queue(LayEdges{.kind = "road", .along = route});
    world.step(0);
    Pathfinder finder("cart");
    const Point from = grid.position(route.front());
    const SmoothPath path = smooth_path(finder, world, from, grid.position(route.back()));
    EXPECT_NEAR(path.cost, 0.25 * length_along(path.points), 1e-5);
    const FlowField field = finder.flow_field(world, {&route.back(), 1});
    for (const std::vector<Point>& points : {path.points, follow_flow(field, from, 0.1)}) {
      for (const Cell cell : cells_under(grid, points)) {
        const std::vector<Cell> near = grid.range(cell, 1);
        EXPECT_TRUE(std::ranges::any_of(
            near, [&](Cell other) { return world.value("edge_count(road)", other) > 0; }));
      }
    }
  }
}

TEST(SmoothPath, EndsAtTheNearestCellAndKnowsOnlyWhatAPlayerDoes) {
  World world =
      world_on(Grid(GridShape::square, {20, 9}), "[movement.walker]\nblocked = 'x == 12'");
  Pathfinder finder("walker");
  EXPECT_TRUE(smooth_path(finder, world, {2, 2.2}, {17, 6.1}).points.empty());
  EXPECT_EQ(smooth_path(finder, world, {2, 2.2}, {17, 6.1}, {.nearest = true}).points,
            (std::vector<Point>{{2, 2.2}, {11, 6}}));
  EXPECT_EQ(smooth_path(finder, world, {2, 2.2}, {17, 6.1}, {.player = 0}).points,
            (std::vector<Point>{{2, 2.2}, {17, 6.1}}));
  const double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_TRUE(refused("no cell lies", [&] { return smooth_path(finder, world, {nan, 0}, {}); }));
}

TEST(FlowDirection, LeadsToAGoalWithoutCrossingABarrier) {
  std::uint32_t seed = 20;
  int arrived = 0;
  for (const Grid& grid : grids_of({{22, 18}})) {
    SCOPED_TRACE(describe(grid));
    ObstacleCourse course(grid, ++seed);
    const std::vector goals{course.open_cell(), course.open_cell()};
    const FlowField field = Pathfinder("walker").flow_field(course.world, goals);
    for (int trial = 0; trial < 18; ++trial) {
      const Cell start = course.open_cell();
      const Point from = trial % 3 == 0 ? grid.position(start) : course.point_in(start);
      if (!field.cost(start)) {
        EXPECT_EQ(flow_direction(field, from), Point{});
        continue;
      }
      const std::vector<Point> trail =
          follow_flow(field, from, trial % 2 == 0 ? longest_flow_step : 0.09);
      ASSERT_EQ(field.cost(grid.cell_at(trail.back())), 0) << trial;
      ++arrived;
      for (std::size_t i = 1; i < trail.size(); ++i) {
        ASSERT_FALSE(course.crosses(trail[i - 1], trail[i])) << trial << " " << i;
      }
    }
  }
  EXPECT_GT(arrived, 90);
}

TEST(Steering, WorksOnTinyMapsFromTheCornersOfCells) {
  for (const Grid& grid : grids_of({{1, 1}, {2, 2}, {1, 4}, {4, 3}})) {
    SCOPED_TRACE(describe(grid));
    const World world = world_on(grid, "[movement.walker]\ncost = '1 + random(1)'");
    Pathfinder finder("walker");
    const Cell goal{};
    const FlowField field = finder.flow_field(world, {&goal, 1});
    for (const Cell cell : cells_of(grid.bounds())) {
      for (const Point from : grid.corners(cell)) {
        const std::optional<double> cost = field.cost(grid.cell_at(from));
        if (!cost) continue;
        EXPECT_EQ(field.cost(grid.cell_at(follow_flow(field, from, 0.25).back())), 0);
        const SmoothPath path = smooth_path(finder, world, from, {});
        ASSERT_GE(path.points.size(), 2);
        EXPECT_LE(path.cost, *cost);
        EXPECT_EQ(grid.wrapped(grid.cell_at(path.points.back())), goal);
      }
    }
  }
}

TEST(Steering, TakesDiagonalStepsThatHaveNoWayRound) {
  const Grid grid(GridShape::square, {12, 12});
  World world = world_on(grid, R"toml(
[edge.rail]
shape = "link"
[movement.train]
blocked = "not has_edge(rail)"
)toml");
  const std::vector<Cell> route{{1, 1}, {7, 7}, {7, 10}};
  world.queue(LayEdges{.kind = "rail", .along = route});
  world.step(0);
  Pathfinder finder("train");
  EXPECT_EQ(smooth_path(finder, world, {1, 1}, {7, 10}).points,
            (std::vector<Point>{{1, 1}, {7, 7}, {7, 10}}));
  const FlowField field = finder.flow_field(world, {&route.back(), 1});
  EXPECT_EQ(grid.cell_at(follow_flow(field, {1.3, 0.8}, 0.07).back()), route.back());
}

TEST(FlowDirection, TurnsGraduallyOverOpenGround) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {30, 30});
    const World world = world_on(grid, "[movement.walker]");
    const Cell goal{15, 15};
    const FlowField field = Pathfinder("walker").flow_field(world, {&goal, 1});
    const Point end = grid.position(goal);
    for (int ray = 0; ray < 17; ++ray) {
      const double angle = 2 * std::numbers::pi * ray / 17;
      const Point from{end.x + 10 * std::cos(angle), end.y + 10 * std::sin(angle)};
      const std::vector<Point> trail = follow_flow(field, from, 0.05);
      EXPECT_LT(apart(trail.back(), end), 0.26);
      EXPECT_LT(length_along(trail), 10.5);
      const std::vector<Point> directions = flow_directions(field, trail);
      for (std::size_t i = 1; apart(trail[i], end) > 1; ++i) {
        EXPECT_NEAR(apart(directions[i], {}), 1, 1e-9);
        ASSERT_LT(apart(directions[i - 1], directions[i]), 0.2) << describe(grid) << ", " << ray;
      }
    }
    EXPECT_EQ(flow_direction(field, end), Point{});
    EXPECT_EQ(flow_direction(field, {-5, 3}), Point{});
  }
}

}  // namespace
}  // namespace ecotone::test
