#include <algorithm>

#include "strategy/board_walker.hpp"

namespace ecotone::test {
namespace {

TEST(KnownPaths, NothingOfAnUnseenCellAffectsThem) {
  // Everything about a hidden cell, and the walls between two of them, depend on the secret.
  const auto land = [](int secret) {
    return fmt::format(R"toml(
      [fields]
      hidden = "random(1) < 0.4"
      a = "if(hidden, random({0}), random(2))"
      b = "if(hidden, random({0} + 1), random(3))"
      [edge.wall]
      when = "if(hidden or from(hidden), hidden and from(hidden) and a < 0.5, a + from(a) < 0.4)"
      [surface]
      height = "2 * a"
      cliff_height = 1.6
      [movement.ant]
      cost = "1 + a + from(b) + has_edge(wall)"
      blocked = "b < 0.1 or has_edge(wall) or a - from(a) > 0.7"
      blocked_by_cliffs = true
      road = "a > 0.6"
      river = "b > 0.6"
      ends_turn = "b > from(b) + 0.5"
      unseen_cost = 2
    )toml",
                       secret);
  };
  for (const Grid& grid : grids_of({{14, 12}})) {
    const auto reach = [&](int secret, double clearance) {
      World world = world_on(grid, land(secret));
      std::vector<Cell> seen = cells_of(grid.bounds());
      std::erase_if(seen, [&](Cell cell) { return world.value("hidden", cell) != 0; });
      world.set_visible_cells(0, seen);
      return Pathfinder("ant").turn_reach(world, {7, 6}, 99, {.moves = 4},
                                          {.clearance = clearance, .player = 0});
    };
    EXPECT_GT(reach(10, 0).size(), 50U) << describe(grid);
    EXPECT_TRUE(reach(10, 0) == reach(20, 0)) << describe(grid);
    EXPECT_TRUE(reach(10, 0.7) == reach(20, 0.7)) << describe(grid);
  }
}

TEST(KnownPaths, FollowWhatThePlayerSeesAndRemembers) {
  for (const Grid& grid : {Grid(GridShape::square, {9, 5}), Grid(GridShape::square)}) {
    World world = world_on(grid, R"toml(
      [fields]
      rock = "x == 4 and y > 0 and y < 9"
      [movement.ant]
      blocked = "rock"
      unseen_cost = 0.5
    )toml");
    Pathfinder ant("ant");
    const auto cost = [&](std::optional<int> player) {
      return ant.path(world, {0, 4}, {8, 4}, {.player = player}).value().cost;
    };
    const double round_the_rocks = cost(std::nullopt);
    EXPECT_EQ(cost(0), 4);
    world.set_visible_cells(0, cells_of({0, 0, 9, 5}));
    EXPECT_GT(cost(0), 4);
    if (grid.finite()) {
      EXPECT_EQ(cost(0), round_the_rocks);
    }
    const double known = cost(0);
    world.set_visible_cells(0, {});
    world.queue(Edit{.name = "rock", .at = {4, 4}, .amount = 0});
    world.step(0);
    EXPECT_EQ(cost(std::nullopt), 8);
    EXPECT_EQ(cost(0), known);
    EXPECT_EQ(cost(1), 4);
    EXPECT_EQ(ant.path(world.known_view(0), {0, 4}, {8, 4}).value().cost, known);
    world.set_visible_cells(0, std::vector<Cell>{{4, 4}});
    EXPECT_LE(cost(0), 8);
  }
}

TEST(KnownPaths, StopAtASeenWallWithUnseenLandBehindIt) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {16, 16});
    World world = world_on(grid, std::string(board_land));
    const std::vector<Cell> city = grid.range({8, 8}, 2);
    world.queue(LayEdges{.kind = "wall", .around = city});
    world.step(0);
    world.set_visible_cells(0, city);
    Pathfinder ant(MovementInfo{.blocked = "has_edge(wall) or x - from(x) > 5"});
    EXPECT_EQ(ant.reach(world, {8, 8}, never, {.player = 0}).size(), city.size());
    EXPECT_EQ(ant.reach(world, {}, never, {.player = 0}).size(), 256 - city.size());
  }
}

TEST(KnownPaths, AKeptPathfinderEqualsANewOneAsTheFogMoves) {
  std::mt19937 random(1);
  for (const Grid& grid : grids_of({{68, 8}})) {
    World world = world_on(grid, board_land);
    Pathfinder kept("climber");
    for (int round = 0; round < 4; ++round) {
      if (round % 2 == 0) stir_board(world, grid.bounds(), random, 40);
      const Cell scout{static_cast<std::int32_t>(55 + random() % 13), 4};
      world.set_visible_cells(0, grid.range(scout, 4));
      const SearchOptions options{.clearance = grid.wraps_y() ? 0.7 : 0, .player = 0};
      EXPECT_TRUE(kept.reach(world, {30, 4}, never, options) ==
                  Pathfinder("climber").reach(world, {30, 4}, never, options))
          << describe(grid);
    }
  }
}

}  // namespace
}  // namespace ecotone::test
