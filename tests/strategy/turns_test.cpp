#include <algorithm>
#include <cmath>

#include "strategy/board_walker.hpp"

namespace ecotone::test {
namespace {

/// A diagonal's cost may round to a different part of a move here than in the library.
void expect_same_arrival(const TurnStep& found, const TurnStep& expected) {
  EXPECT_EQ(found.cell, expected.cell);
  EXPECT_EQ(found.turn, expected.turn);
  EXPECT_NEAR(found.cost, expected.cost, 1e-4);
  EXPECT_NEAR(found.moves_left, expected.moves_left, 1e-4);
}

void expect_plain_turns(Pathfinder& finder, const World& world, const BoardWalker& plain,
                        Region region, const TurnRules& rules, const SearchOptions& options,
                        std::mt19937& random) {
  const Cell from = any_cell(region, random);
  const auto best = plain.arrivals_from(from, rules, options.max_cost);
  const std::vector<TurnStep> reach = finder.turn_reach(world, from, 4, rules, options);
  auto next = reach.begin();
  for (const std::optional<TurnStep>& arrival : best) {
    if (!arrival || arrival->turn > 4) continue;
    ASSERT_NE(next, reach.end());
    expect_same_arrival(*next++, *arrival);
  }
  EXPECT_EQ(next, reach.end());

  for (int i = 0; i < 10; ++i) {
    const Cell to = any_cell(region, random);
    const std::vector<TurnStep> steps = finder.turn_path(world, from, to, rules, options).steps;
    const std::optional<TurnStep>& arrival = best[region.index(to)];
    ASSERT_EQ(steps.empty(), !arrival);
    if (!arrival) continue;
    expect_same_arrival(steps.front(), {from, 1, rules.moves_left.value_or(rules.moves), 0});
    expect_same_arrival(steps.back(), *arrival);
    for (std::size_t at = 1; at < steps.size(); ++at) {
      const BoardWalker::Move move = plain.move(steps[at - 1].cell, steps[at].cell);
      ASSERT_NE(move.cost, never);
      expect_same_arrival(steps[at], BoardWalker::after(steps[at - 1], move, rules));
    }
  }
}

TEST(TurnPaths, EqualDijkstraOverCellsAndMovesLeft) {
  std::mt19937 random(1);
  std::vector<Grid> grids = grids_of({{12, 10}});
  for (const GridShape shape : all_shapes) grids.emplace_back(shape);
  for (const Grid& grid : grids) {
    const Region region = grid.finite() ? grid.bounds() : Region{-6, -5, 12, 10};
    World world = world_on(grid, board_land, random());
    for (const std::string movement : {"climber", "carter"}) {
      Pathfinder finder(movement);
      for (int round = 0; round < 3; ++round) {
        SCOPED_TRACE(fmt::format("{}, {}, round {}", describe(grid), movement, round));
        stir_board(world, region, random, 12);
        TurnRules rules{.moves = static_cast<double>(1 + random() % 4),
                        .overspend = random() % 2 == 0};
        if (round > 0) rules.moves_left = static_cast<double>(random() % 7) / 2;
        for (int i = 0; i < 4 * round; ++i) {
          rules.zones_of_control.push_back(any_cell(region, random));
        }
        const SearchOptions options{.occupied = {any_cell(region, random)},
                                    .max_cost = round == 2 ? 9.01 : never,
                                    .within = region};
        if (round == 1) finder.prepare(world);
        const BoardWalker plain(world, movement, region, options);
        expect_plain_turns(finder, world, plain, region, rules, options, random);
      }
    }
  }
}

TEST(TurnPaths, DoNotDependOnWhatWasAskedBefore) {
  std::mt19937 random(2);
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {30, 24});
    const World world = world_on(grid, board_land);
    const MovementInfo walker{.cost = "1 + (rough == 3)", .blocked = "rock"};
    Pathfinder used(walker);
    used.prepare(world);
    for (int i = 0; i < 12; ++i) {
      const Cell from = any_cell(grid.bounds(), random);
      const Cell to = any_cell(grid.bounds(), random);
      const TurnRules rules{.moves = 1.0 + i % 3, .overspend = i % 2 == 0};
      EXPECT_TRUE(used.turn_path(world, from, to, rules, {.nearest = true}) ==
                  Pathfinder(walker).turn_path(world, from, to, rules, {.nearest = true}));
    }
  }
}

World corridor(const std::string& rules) {
  return world_on(Grid(GridShape::hex, {30, 1}), "[movement.ant]\n" + rules);
}

TEST(TurnReach, CountsFractionsOfAMoveExactly) {
  for (const bool overspend : {false, true}) {
    for (const auto& [cost, steps] : {std::pair{"1 / 3", 6U}, {"2 / 3", 3U}, {"0.1", 20U}}) {
      const World world = corridor(fmt::format("cost = '{}'", cost));
      const std::vector<TurnStep> reach =
          Pathfinder("ant").turn_reach(world, {}, 1, {.moves = 2, .overspend = overspend});
      ASSERT_EQ(reach.size(), steps + 1) << cost;
      EXPECT_EQ(reach.back().moves_left, 0);
      EXPECT_EQ(reach.back().cost, 2);
    }
  }
}

TEST(TurnPaths, FollowTheManual) {
  const auto turns = [](const std::string& movement, const TurnRules& rules) {
    std::vector<int> list;
    for (const TurnStep& step :
         Pathfinder("ant").turn_path(corridor(movement), {}, {4, 0}, rules).steps) {
      list.push_back(step.turn);
    }
    return list;
  };
  const std::string hill = "cost = '1 + 4 * (x == 2)'";
  EXPECT_EQ(turns(hill, {.moves = 2}), (std::vector{1, 1, 2, 3, 3}));
  EXPECT_EQ(turns(hill, {.moves = 2, .overspend = true}), (std::vector{1, 1, 1, 2, 2}));
  EXPECT_EQ(turns("", {.moves = 2, .moves_left = 0}), (std::vector{1, 2, 2, 3, 3}));
  EXPECT_EQ(turns("ends_turn = 'x == 1'", {.moves = 9}), (std::vector{1, 1, 2, 2, 2}));
  EXPECT_EQ(turns("", {.moves = 9, .zones_of_control = {{0, 0}, {3, 0}}}),
            (std::vector{1, 1, 1, 1, 2}));
}

TEST(TurnPaths, WidenInAnInfiniteWorldForAPathThatCostsMoreButIsQuicker) {
  // The short way ends the turn at every step.
  const World world = world_on(Grid(GridShape::square), R"toml(
    [movement.ant]
    blocked = "not (0 <= x <= 6 and 0 <= y <= 150) or (0 < x < 6 and 0 < y < 150)"
    ends_turn = "y == 0"
  )toml");
  Pathfinder ant("ant");
  const TurnPath path = ant.turn_path(world, {0, 0}, {6, 0}, {.moves = 100});
  EXPECT_TRUE(path.exact);
  ASSERT_FALSE(path.steps.empty());
  EXPECT_TRUE(path.steps.back() == (TurnStep{{6, 0}, 4, 0, 306}));
  EXPECT_EQ(ant.turn_reach(world, {0, 0}, 2, {.moves = 100}).size(), 203U);
  EXPECT_TRUE(ant.turn_path(world, {0, 0}, {3, 3}, {}).steps.empty());
}

TEST(TurnPaths, EndBesideAnOccupiedGoalAtTheCellThatIsQuickest) {
  const World world = world_on(Grid(GridShape::square, {9, 9}), "[movement.ant]");
  const TurnPath path = Pathfinder("ant").turn_path(world, {0, 4}, {2, 4}, {.moves = 3},
                                                    {.occupied = {{2, 4}}, .nearest = true});
  ASSERT_EQ(path.steps.size(), 2U);
  EXPECT_TRUE(path.steps.back() == (TurnStep{{1, 4}, 1, 2, 1}));
}

TEST(TurnPaths, RefuseWhatMakesNoSense) {
  const World world = corridor("");
  Pathfinder ant("ant");
  for (const double moves : {0.0, -1.0, std::nan(""), never}) {
    EXPECT_TRUE(refused("moves of a turn", [&] { return ant.turn_path(world, {}, {}, {moves}); }));
  }
  EXPECT_TRUE(refused("moves left", [&] { return ant.turn_reach(world, {}, 1, {1, -1}); }));
  EXPECT_TRUE(refused("turns must be 1", [&] { return ant.turn_reach(world, {}, 0, {}); }));
}

}  // namespace
}  // namespace ecotone::test
