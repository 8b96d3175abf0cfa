#include "strategy/plain_walker.hpp"
#include "strategy/search_window.hpp"

namespace ecotone::test {
namespace {

World with_ant(const std::string& rules, GridShape shape = GridShape::hex) {
  return world_on(Grid(shape), "[movement.ant]\n" + rules);
}

TEST(InfiniteReach, HasEveryCellOfOpenGround) {
  const World world = with_ant("");
  Pathfinder ant("ant");
  for (const std::size_t budget : {60U, 100U, 200U, 3U})
    EXPECT_EQ(ant.reach(world, {}, static_cast<double>(budget)).size(),
              3 * budget * (budget + 1) + 1);
}

TEST(InfiniteReach, NamesItsLimit) {
  const World corridor = with_ant("blocked = 'y != 0'");
  Pathfinder ant("ant");
  EXPECT_EQ(ant.reach(corridor, {}, 2000).size(), 4001U);
  EXPECT_TRUE(refused("limit of 2048 cells", [&] { return ant.reach(corridor, {}, never); }));
  const World yard = with_ant("blocked = 'y != 0 or abs(x) > 300'");
  EXPECT_EQ(ant.reach(yard, {}, never).size(), 601U);
}

/// Long walls and fast lanes, in a yard so that a plain search can see all of it. The searches
/// under test do not know of the yard, and start with a window a third as wide.
TEST(InfiniteSearches, EqualAPlainSearchOfAllThatCanBeReached) {
  const Region yard{-210, -110, 420, 220};
  const std::string rules = R"toml(
    [noise.walls]
    wavelength = 170
    [movement.ant]
    cost = "3 + random(1)"
    road = "abs(x) == 150 or abs(y) == 90"
    road_cost = 0.05
    blocked = "abs(walls) < 0.012 and abs(x) < 170 or random(2) < 0.1 or abs(x) > 208 or abs(y) > 108"
  )toml";
  std::mt19937 random(5);
  int wider = 0;
  for (const GridShape shape : all_shapes) {
    const World world = world_on(Grid(shape), rules, random());
    const PlainWalker plain(world, "ant", yard);
    const Cell from = any_cell({-30, -30, 60, 60}, random);
    const std::vector<double> costs = plain.costs_from(from);
    Pathfinder ant("ant");
    for (int i = 0; i < 8; ++i) {
      const Cell to = any_cell({-60, -100, 120, 200}, random);
      const PathResult path = ant.path(world, from, to);
      EXPECT_TRUE(path.exact);
      plain.expect_cheapest(path, from, to, costs[yard.index(to)]);
      EXPECT_TRUE(Pathfinder("ant").path(world, from, to).value_or(Path{}) ==
                  path.value_or(Path{}));
      const Region first =
          detail::strategy::SearchWindow(world.grid(), std::array{from, to}).rect().region();
      wider +=
          ant.path(world, from, to, {.within = first}).value_or(Path{}) != path.value_or(Path{});
    }
    constexpr double budget = 400.123;
    EXPECT_EQ(std::ssize(ant.reach(world, from, budget)),
              std::ranges::count_if(costs, [](double cost) { return cost <= budget; }));

    const FlowField whole = ant.flow_field(world, std::array{from}, {.within = yard});
    const FlowField near = ant.flow_field(world, std::array{from});
    const FlowField bounded = ant.flow_field(world, std::array{from}, {.max_cost = budget});
    int exact = 0;
    for (std::size_t i = 0; i < yard.area(); i += 7) {
      const Cell cell = yard.cell(i);
      const double cost = whole.cost(cell).value_or(never);
      exact += near.exact(cell);
      if (near.exact(cell)) {
        ASSERT_EQ(near.cost(cell).value_or(never), cost);
      }
      ASSERT_TRUE(bounded.exact(cell));
      ASSERT_EQ(bounded.cost(cell).value_or(never), cost <= budget ? cost : never);
    }
    EXPECT_GT(exact, 500);
  }
  EXPECT_GT(wider, 0) << "no search needed to widen";
}

TEST(InfinitePaths, TakeACheaperWayFarFromTheirEnds) {
  const World world =
      with_ant("cost = 'if(x == 0 or x == 10 or y == 300, 0.125, 100)'", GridShape::square);
  const PathResult path = Pathfinder("ant").path(world, {0, 0}, {10, 0});
  EXPECT_TRUE(path.exact);
  EXPECT_NEAR(path.value().cost, 0.125 * (606 + 2 * std::numbers::sqrt2), 1e-5);
}

TEST(InfinitePaths, SayNoWayOnlyWhenThatIsCertain) {
  Pathfinder ant("ant");
  const World island = with_ant("blocked = 'max(abs(x - 400), abs(y)) == 100'");
  for (const auto& [from, to] : {std::pair<Cell, Cell>{{0, 0}, {400, 0}}, {{400, 0}, {0, 0}}}) {
    const PathResult path = ant.path(island, from, to);
    EXPECT_FALSE(path);
    EXPECT_TRUE(path.exact);
  }

  const World corridors = with_ant("blocked = 'x < 0 or y < 0 or y > 4 or (y == 2 and x < 2500)'");
  const PathResult unknown = ant.path(corridors, {0, 0}, {0, 4});
  EXPECT_FALSE(unknown);
  EXPECT_FALSE(unknown.exact);
  EXPECT_TRUE(ant.path(corridors, {0, 0}, {0, 4}, {.max_cost = 500}).exact);
  EXPECT_TRUE(ant.path(corridors, {0, 0}, {0, 4}, {.occupied = {{0, 4}}}).exact);
  EXPECT_GE(ant.path(corridors, {600, 0}, {600, 4}).value().cost, 3800);
}

TEST(InfiniteFlowFields, ABlockedCellOnTheBorderMayHaveAWayOutside) {
  const World world = with_ant("blocked = '126 <= x <= 127 and abs(y) < 20'", GridShape::square);
  Pathfinder ant("ant");
  const FlowField field = ant.flow_field(world, std::vector<Cell>{{0, 0}});
  ASSERT_FALSE(field.next({127, 0}));
  ASSERT_TRUE(ant.path(world, {127, 0}, {0, 0}));
  EXPECT_FALSE(field.exact({127, 0}));
  EXPECT_TRUE(field.exact({9, 0}));
}

TEST(PathResults, StandInForAnOptionalPath) {
  const World world = with_ant("blocked = 'x == 3 and y == 0'");
  Pathfinder ant("ant");
  const std::optional<Path> kept = ant.path(world, {}, {2, 0});
  ASSERT_TRUE(kept.has_value());
  EXPECT_TRUE(ant.path(world, {}, {2, 0}) == kept);
  EXPECT_TRUE(ant.path(world, {}, {2, 0}) == *kept);
  EXPECT_TRUE(ant.path(world, {}, {1, 0}) != kept);
  EXPECT_TRUE(ant.path(world, {}, {3, 0}) == std::nullopt);
}

TEST(InfinitePaths, AFarOneOverOpenGroundIsExact) {
  const PathResult path = Pathfinder("ant").path(with_ant(""), {0, 0}, {6000, 0});
  EXPECT_TRUE(path.exact);
  EXPECT_EQ(path.value().cost, 6000);
}

TEST(InfinitePaths, NoStepCostsLessThanTheBoundOfItsFormula) {
  World world = world_on(Grid(), std::string(muddy_land) + "[fields]\nbase = 2");
  world.pulse("sun", {9, 9});
  world.queue(Edit{"base", {3, 3}, 2, EditMode::add, -1.5F});
  world.step();
  const auto bound = [&](const std::string& cost) {
    return static_cast<double>(
               detail::strategy::least_step_cost(world.snapshot(), {.cost = cost})) /
           detail::strategy::path_cost_unit;
  };
  for (const char* cost :
       {"base", "2 + mud", "3 - abs(hills)", "1 + 2 * is(plain)", "if(hills > 0, 2, 5 + hills)",
        "4 / (2 + random(1))", "1 / hills + 900", "max(hills, 0.5)", "1 + slope(hills)",
        "2 + blur(mud, 2)", "1 + pow(hills, 2)", "sqrt(4 + hills)", "floor(3.5 + hills * mud)",
        "clamp(9 * hills, 0.5, 3)", "mix(1, 4, smoothstep(0, 1, hills))"}) {
    const float least = std::ranges::min(world.read_values(cost, {-64, -64, 128, 128}));
    EXPECT_LE(bound(cost), std::max(least, least_cell_cost)) << cost;
  }
  EXPECT_EQ(bound("2 + mud"), 1);
  EXPECT_EQ(bound("1 + 2 * is(plain)"), 1);
  EXPECT_EQ(bound("if(hills > 0, 2, 5 + hills)"), 2);
}

}  // namespace
}  // namespace ecotone::test
