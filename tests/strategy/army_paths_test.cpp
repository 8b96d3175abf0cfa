#include <fmt/format.h>

#include <algorithm>

#include "strategy/board_walker.hpp"

namespace ecotone::test {
namespace {

const std::string army_land = std::string(board_land) + R"toml(
[movement.walker]
cost = "1 + floor(max(0, 3 * (hills + mud)))"
blocked = "rock or hills + mud > 0.4"
[movement.level]
blocked = "rock or hills + mud > 0.25"
)toml";

const std::vector<std::string> army_movements{"climber", "carter", "tram", "walker", "level"};

Cell cell_beside(Cell cell, int most, Region region, std::mt19937& random) {
  const auto along = [&](std::int32_t at, std::int32_t first, std::int32_t length) {
    const int shift = static_cast<int>(random() % static_cast<unsigned>(2 * most + 1)) - most;
    return std::clamp(at + shift, first, first + length - 1);
  };
  return {along(cell.x, region.x, region.width), along(cell.y, region.y, region.height)};
}

/// Each option in about a third of the cases. With `within`, `region` shrinks to it.
SearchOptions any_options(World& world, Region& region, std::mt19937& random) {
  const auto sometimes = [&] { return random() % 3 == 0; };
  const auto seldom = [&] { return random() % 9 == 0; };
  SearchOptions options;
  if (sometimes()) {
    region = {region.x + 1, region.y + 1, region.width - 2, region.height - 1};
    options.within = region;
  }
  if (sometimes()) options.occupied = {any_cell(region, random), any_cell(region, random)};
  if (sometimes()) options.max_cost = static_cast<double>(random() % 40);
  if (seldom()) options.clearance = 0.8;
  options.nearest = seldom();
  if (seldom()) {
    std::vector<Cell> seen = cells_of(region);
    std::erase_if(seen, [&](Cell) { return sometimes(); });
    world.set_visible_cells(0, seen);
    options.player = 0;
  }
  return options;
}

/// Whether `BoardWalker` knows these rules.
bool has_plain_answer(const std::string& movement, const SearchOptions& options) {
  return movement != "walker" && movement != "level" && !options.nearest && !options.player &&
         !options.clearance;
}

void expect_same_field(const FlowField& field, const FlowField& fresh, const Grid& grid) {
  ASSERT_EQ(field.region(), fresh.region());
  ASSERT_TRUE(std::ranges::equal(field.costs(), fresh.costs()));
  for (const Cell cell : cells_of(field.region())) {
    ASSERT_EQ(field.next(cell), fresh.next(cell)) << cell.x << ',' << cell.y;
    const Point at{grid.position(cell).x + 0.2, grid.position(cell).y - 0.1};
    ASSERT_EQ(flow_direction(field, at), flow_direction(fresh, at)) << cell.x << ',' << cell.y;
  }
}

TEST(ArmyPaths, AnOrderGivesEachUnitThePathItWouldGetAlone) {
  std::mt19937 random(1);
  for (const Grid& grid : grids_of({{26, 18}, {4, 2}})) {
    World world = world_on(grid, army_land, random());
    for (const std::string& movement : army_movements) {
      SCOPED_TRACE(describe(grid) + ", " + movement);
      Pathfinder finder(movement);
      for (int round = 0; round < 3; ++round) {
        Region region = grid.bounds();
        stir_board(world, region, random, region.area() / 40);
        const SearchOptions options = any_options(world, region, random);
        if (round == 2) finder.prepare(world);
        const Cell goal = any_cell(region, random);
        std::vector<Cell> from, to;
        for (int unit = 0; unit < 40; ++unit) {
          from.push_back(any_cell(region, random));
          to.push_back(unit % 2 == 0 && round > 0 ? goal : cell_beside(goal, 2, region, random));
        }
        if (options.nearest) to.back() = {-5, -5};
        const std::vector<PathResult> found = finder.paths(world, from, to, options);
        ASSERT_EQ(found.size(), from.size());
        Pathfinder alone(movement);
        for (std::size_t i = 0; i < from.size(); ++i) {
          ASSERT_EQ(found[i], alone.path(world, from[i], to[i], options)) << i;
        }
        if (!has_plain_answer(movement, options)) continue;
        const BoardWalker plain(world, movement, region, options);
        for (std::size_t i = 0; i < 4; ++i) {
          const double cost = plain.costs_from(from[i])[region.index(to[i])];
          if (std::abs(cost - options.max_cost) < 1e-3) continue;
          plain.expect_cheapest(found[i], from[i], to[i], cost > options.max_cost ? never : cost);
        }
      }
    }
  }
}

TEST(ArmyPaths, AnOrderIsCheckedLikeSinglePaths) {
  const World world = world_on(Grid(GridShape::hex, {8, 8}), army_land);
  Pathfinder finder("walker");
  const std::vector<Cell> two{{1, 1}, {2, 2}};
  EXPECT_TRUE(finder.paths(world, {}, {}).empty());
  EXPECT_TRUE(refused("each start needs a goal", [&] { return finder.paths(world, two, {}); }));
  EXPECT_TRUE(
      refused("9,9", [&] { return finder.paths(world, two, std::vector<Cell>{{1, 1}, {9, 9}}); }));
  EXPECT_TRUE(refused("outside the region", [&] {
    return finder.paths(world, two, two, {.within = Region{0, 0, 2, 2}});
  }));
}

TEST(ArmyPaths, OrdersAndRepairsWorkInAnInfiniteWorld) {
  World world = world_on(Grid(GridShape::hex), army_land);
  Pathfinder finder("walker");
  const std::vector<Cell> from{{-9, 3}, {12, -7}, {0, 0}};
  const std::vector<Cell> to(3, {2, 2});
  const SearchOptions options{.max_cost = 30};
  const FlowField kept = finder.flow_field(world, to, options);
  world.pulse("rain", {4, 0});
  world.step();
  const std::vector<PathResult> found = finder.paths(world, from, to, options);
  for (std::size_t i = 0; i < from.size(); ++i) {
    EXPECT_EQ(found[i], finder.path(world, from[i], to[i], options));
  }
  expect_same_field(finder.repair(world, kept), finder.flow_field(world, to, options),
                    world.grid());
}

TEST(ArmyPaths, ARepairedFieldEqualsANewOne) {
  std::mt19937 random(2);
  for (const Grid& grid : grids_of({{36, 22}, {4, 2}})) {
    World world = world_on(grid, army_land, random());
    for (const std::string& movement : army_movements) {
      SCOPED_TRACE(describe(grid) + ", " + movement);
      Region region = grid.bounds();
      const SearchOptions options = any_options(world, region, random);
      std::vector<Cell> goals(random() % 2 == 0 ? 1 : random() % 4);
      for (Cell& goal : goals) goal = any_cell(region, random);
      Pathfinder finder(movement);
      FlowField field = finder.flow_field(world, goals, options);
      for (int round = 0; round < 5; ++round) {
        world.queue(Edit{.name = "rock",
                         .at = any_cell(region, random),
                         .radius = static_cast<double>(random() % 3),
                         .amount = static_cast<float>(random() % 2)});
        if (round % 2 == 0) stir_board(world, region, random, 1);
        world.step(0);
        field = finder.repair(world, field);
        expect_same_field(field, Pathfinder(movement).flow_field(world, goals, options), grid);
      }
      if (!has_plain_answer(movement, options)) continue;
      const Cell from = any_cell(region, random);
      const std::vector<double> costs =
          BoardWalker(world, movement, region, options).costs_from(from);
      double least = never;
      for (const Cell goal : goals) least = std::min(least, costs[region.index(goal)]);
      if (least < options.max_cost - 1e-3) {
        EXPECT_NEAR(field.cost(from).value_or(never), least, 1e-6 * least);
      } else if (least == never) {
        EXPECT_FALSE(field.cost(from));
      }
    }
  }
}

TEST(ArmyPaths, AnyPathfinderRepairsAFieldOfAnyAgeOrWorld) {
  const Grid grid(GridShape::hex, {30, 30});
  World world = world_on(grid, army_land);
  const std::vector<Cell> goals{{15, 15}};
  Pathfinder finder("walker");
  const FlowField kept = finder.flow_field(world, goals);
  const std::vector<double> costs(kept.costs().begin(), kept.costs().end());
  for (int round = 0; round < 12; ++round) {
    world.pulse("rain", {5 + 2 * round, 12});
    world.step();
    const FlowField fresh = Pathfinder("walker").flow_field(world, goals);
    expect_same_field(finder.repair(world, kept), fresh, grid);
    expect_same_field(Pathfinder("walker").repair(world, kept), fresh, grid);
  }
  const World other = world_on(grid, army_land, 2);
  expect_same_field(finder.repair(other, kept), finder.flow_field(other, goals), grid);
  EXPECT_TRUE(std::ranges::equal(kept.costs(), costs));
}

/// The long map has so many chunks that short searches read theirs without comparing moments.
TEST(ArmyPaths, ShortSearchesSeeEveryChangeThoughTheyRereadLittle) {
  std::mt19937 random(3);
  for (const Grid& grid : {Grid(GridShape::hex, {64 * 81, 6}, Wrap::x),
                           Grid(GridShape::square, {130, 70}, Wrap::xy)}) {
    World world = world_on(grid, army_land);
    for (const std::string movement : {"climber", "walker"}) {
      SCOPED_TRACE(describe(grid) + ", " + movement);
      const Region busy{-10, 0, 80, 6};
      const Snapshot first = world.snapshot();
      Pathfinder lazy(movement);
      Pathfinder eager(movement);
      static_cast<void>(lazy.path(world, {0, 0}, {1, 0}));
      for (int round = 0; round < 16; ++round) {
        for (int i = 0; i < 4; ++i) world.pulse("rain", any_cell(busy, random));
        world.step();
        if (round % 4 == 3) world.restore(first);
        // A flow field rereads everything.
        const std::vector<Cell> goals{any_cell(busy, random)};
        const FlowField field = eager.flow_field(world, goals, {.max_cost = 99});
        for (int i = 0; i < 3; ++i) {
          const Cell from = any_cell(busy, random);
          const Cell to = cell_beside(from, 2, busy, random);
          const SearchOptions options{.max_cost = 12, .nearest = i == 0};
          ASSERT_EQ(lazy.path(world, from, to, options), eager.path(world, from, to, options));
          ASSERT_EQ(lazy.reach(world, from, 3), eager.reach(world, from, 3));
        }
        if (round % 8 != 7) continue;
        ASSERT_TRUE(std::ranges::equal(lazy.flow_field(world, goals, {.max_cost = 99}).costs(),
                                       field.costs()));
      }
    }
  }
}

TEST(ArmyPaths, PreparedEvenSquaresGiveThePathsOfAPlainSearch) {
  std::mt19937 random(4);
  const Grid grid(GridShape::square, {40, 30});
  for (const std::string blocked :
       {"0", "rock", "hills > 0.15", "random(5) < 0.3 or hills > 0.3"}) {
    World world = world_on(
        grid, fmt::format("{}[movement.ant]\ncost = 0.7\nblocked = '{}'", army_land, blocked));
    Pathfinder prepared("ant");
    for (int round = 0; round < 3; ++round) {
      world.queue(
          Edit{.name = "rock", .at = any_cell(grid.bounds(), random), .radius = 3, .amount = 1});
      world.step(0);
      if (round != 1) prepared.prepare(world);
      const PlainWalker plain(world, "ant", grid.bounds());
      Pathfinder unprepared("ant");
      for (int i = 0; i < 100; ++i) {
        const Cell from = any_cell(grid.bounds(), random);
        const Cell to = any_cell(grid.bounds(), random);
        const double max_cost = i % 4 == 1 ? 14 : never;
        const PathResult found = prepared.path(world, from, to, {.max_cost = max_cost});
        // An occupied cell, even one off the map, keeps a search from using the subgoals.
        ASSERT_EQ(found, unprepared.path(world, from, to, {{{-1, -1}}, max_cost}));
        if (i % 20 != 0) continue;
        plain.expect_cheapest(found, from, to, plain.costs_from(from)[grid.bounds().index(to)]);
      }
    }
  }
}

}  // namespace
}  // namespace ecotone::test
