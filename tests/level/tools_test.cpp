#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "level/stroke_helpers.hpp"

namespace ecotone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum LevelTool;

constexpr Region map{0, 0, 32, 32};
const std::string rough = "2 + 0.1 * x + random(1)";

double straight_distance(const Grid& grid, Cell a, Cell b) {
  return std::hypot(grid.position(a).x - grid.position(b).x,
                    grid.position(a).y - grid.position(b).y);
}

/// Checks every cell: `expected(cell, falloff)` within 2.5 of the stroke, and no change elsewhere.
void check_tool(LevelTool tool, auto expected) {
  for (const std::string shape : {"hex", "hex-flat", "square"}) {
    World world(small_recipe(rough, {"world.grid=" + shape}));
    const Snapshot before = world.snapshot();
    const Grid grid = world.grid();
    use(world, {.tool = tool, .along = {{6, 1}, {20, 9}}, .radius = 2.5, .amount = 0.75});
    for (std::size_t i = 0; i < map.area(); ++i) {
      const Cell cell = map.cell(i);
      double distance = 100;
      for (const Cell on : grid.line({6, 1}, {20, 9}))
        distance = std::min(distance, straight_distance(grid, on, cell));
      const double t = distance / 3.5;
      const double wanted =
          distance > 2.5 ? before.height(cell) : expected(before, cell, 1 - t * t * (3 - 2 * t));
      ASSERT_NEAR(world.height(cell), wanted, ground_step * 0.51)
          << shape << ' ' << cell.x << ',' << cell.y;
    }
  }
}

TEST(HeightTools, RaiseAndLowerByTheFalloff) {
  check_tool(raise,
             [](const Snapshot& old, Cell at, double w) { return old.height(at) + 0.75 * w; });
  check_tool(lower,
             [](const Snapshot& old, Cell at, double w) { return old.height(at) - 0.75 * w; });
}

TEST(HeightTools, FlattenTakesTheHeightOfTheFirstCellOrAGivenOne) {
  check_tool(flatten, [](const Snapshot& old, Cell, double) { return old.height({6, 1}); });
  World world(small_recipe(rough));
  use(world, {.tool = flatten, .along = {{5, 5}}, .height = 7});
  EXPECT_NEAR(world.height({6, 5}), 7, ground_step);
}

TEST(HeightTools, SmoothMovesTowardsTheMean) {
  check_tool(smooth, [](const Snapshot& old, Cell at, double weight) {
    const std::vector<Cell> others = old.grid().neighbours(at);
    double sum = old.height(at);
    for (const Cell other : others) sum += old.height(other);
    return std::lerp(old.height(at), sum / static_cast<double>(others.size() + 1), weight);
  });
}

TEST(HeightTools, ARampIsAPlaneBetweenItsEnds) {
  check_tool(ramp, [](const Snapshot& old, Cell at, double) {
    const double a = straight_distance(old.grid(), {6, 1}, at);
    const double b = straight_distance(old.grid(), {20, 9}, at);
    const double c = straight_distance(old.grid(), {6, 1}, {20, 9});
    const double share = std::clamp((a * a + c * c - b * b) / (2 * c * c), 0.0, 1.0);
    return std::lerp(double{old.height({6, 1})}, double{old.height({20, 9})}, share);
  });
}

TEST(HeightTools, ARampCrossesAWrap) {
  World world(small_recipe("if(x > 16, 1, 3)", {"world.wrap=x"}));
  use(world, {.tool = ramp, .along = {{28, 4}, {15, 20}, {4, 4}}, .radius = 1});
  EXPECT_EQ(world.height({30, 4}), 1.5F);
  EXPECT_EQ(world.height({2, 4}), 2.5F);
  EXPECT_EQ(world.height({15, 20}), 3);
}

TEST(HeightTools, WorkInHeightsWhereTheGroundHasOtherUnits) {
  World world(small_recipe("0.1 + 0.02 * x", {"surface.height='6 * ground * ground'"}));
  use(world, {.tool = flatten, .along = {{16, 16}}, .radius = 5});
  for (const Cell cell : world.grid().range({16, 16}, 5))
    EXPECT_NEAR(world.height(cell), world.height({16, 16}), 0.02);
}

TEST(HeightTools, WorkOnTerraces) {
  World world(small_recipe("1.1", {"surface.height='floor(ground)'"}));
  for (int stroke = 0; stroke < 4; ++stroke) use(world, {.along = {{5, 5}}, .amount = 0.25});
  EXPECT_EQ(world.height({5, 5}), 2);
  use(world, {.tool = lake, .along = {{16, 16}}});
  for (const Cell cell : world.grid().range({16, 16}, 2)) EXPECT_EQ(world.height(cell), -1);
}

TEST(HeightTools, WorkOnAMarkedGroundThatTheSurfaceDoesNotShow) {
  World world(small_recipe("x", {"surface.height=0", "editor.ground=ground"}));
  use(world, {.tool = flatten, .along = {{5, 5}}});
  EXPECT_EQ(world.value("ground", {7, 5}), 5);
}

TEST(HeightTools, SayWhyThereIsNoLake) {
  const World world(small_recipe("1", {"surface.height='max(0.5, ground)'"}));
  EXPECT_THAT(refusal_of([&] { return plan_stroke(world, {.tool = lake, .along = {{5, 5}}}); }),
              HasSubstr("this recipe makes no lake here"));
}

TEST(EdgeTools, ARoadFollowsTheRouteAndIsErased) {
  World world(small_recipe("1", {"world.grid=square"}));
  use(world, {.tool = road, .along = {{2, 2}, {9, 5}}});
  const std::vector<Cell> line = world.grid().line({2, 2}, {9, 5});
  EXPECT_EQ(world.edges("road", map).size(), line.size() - 1);
  for (std::size_t i = 1; i < line.size(); ++i)
    EXPECT_TRUE(world.has_edge("road", line[i - 1], line[i]));
  use(world, {.tool = road, .along = {{2, 2}, {9, 5}}, .radius = 0, .erase = true});
  EXPECT_TRUE(world.edges("road", map).empty());
  EXPECT_TRUE(use(world, {.tool = road, .along = {{2, 2}}}).empty());
}

bool walks(const World& world, Cell from, Cell to) {
  std::set<std::size_t> seen{map.index(from)};
  for (std::vector open{from}; !open.empty();) {
    const Cell cell = open.back();
    open.pop_back();
    for (const Cell next : world.grid().neighbours(cell)) {
      if (!world.has_edge("wall", cell, next) && seen.insert(map.index(next)).second)
        open.push_back(next);
    }
  }
  return seen.contains(map.index(to));
}

TEST(EdgeTools, AWallHasNoGap) {
  const std::vector<std::vector<Cell>> routes{
      {{16, 16}},
      {{16, 5}, {27, 14}, {20, 17}, {22, 28}, {4, 19}, {16, 5}},
      {{16, 5}, {4, 19}, {22, 28}, {20, 17}, {27, 14}, {16, 5}},
      {{0, 6}, {9, 13}, {12, 3}, {31, 9}}};
  for (const std::string shape : {"hex", "hex-flat", "square"}) {
    for (const std::vector<Cell>& route : routes) {
      World world(small_recipe("1", {"world.grid=" + shape}));
      use(world, {.tool = wall, .along = route});
      EXPECT_FALSE(walks(world, {16, 16}, {0, 0})) << shape << ' ' << route.size();
      use(world, {.tool = wall, .along = {route.back()}, .radius = 1, .erase = true});
      EXPECT_TRUE(walks(world, {16, 16}, {0, 0})) << shape << ' ' << route.size();
    }
  }
}

TEST(LevelTools, RefuseBadStrokes) {
  const World world(small_recipe("1"));
  const auto refusal = [&](const ToolStroke& stroke) {
    return refusal_of([&] { return plan_stroke(world, stroke); });
  };
  EXPECT_THAT(refusal({}), HasSubstr("at least one cell"));
  EXPECT_THAT(refusal({.along = {{40, 1}}}), HasSubstr("40"));
  EXPECT_THAT(refusal({.along = {{1, 1}}, .radius = -1}), HasSubstr("radius must be from 0"));
  EXPECT_THAT(refusal({.along = {{1, 1}}, .amount = std::numeric_limits<double>::quiet_NaN()}),
              HasSubstr("amount"));
  EXPECT_THAT(refusal({.tool = road, .along = {{1, 1}}, .kind = "wall"}),
              HasSubstr("unknown road 'wall'"));
  const Recipe bare = Recipe::parse("[world]\nsize = [8, 8]\n[biome.plain]");
  EXPECT_THAT(why_unavailable(bare, lake), HasSubstr("'ground' in [editor]"));
  EXPECT_THAT(why_unavailable(bare, road), HasSubstr("[edge.road]"));
  EXPECT_THAT(refusal_of([&] { return plan_stroke(World(bare), {.tool = wall}); }),
              HasSubstr("[edge.wall]"));
}

TEST(EditorSection, ChoosesTheGroundAndThePaintButChangesNoWorld) {
  const LevelToolsInfo plain = level_tools(small_recipe("1"));
  EXPECT_THAT(plain.paint, ElementsAre("ground", "heat"));
  EXPECT_THAT(plain.roads, ElementsAre("road"));
  EXPECT_THAT(plain.walls, ElementsAre("wall", "fence"));
  const Recipe marked = small_recipe("1", {"editor.ground=mark", "editor.paint=['heat', 'mark']"});
  EXPECT_EQ(level_tools(marked).ground, "mark");
  EXPECT_THAT(level_tools(marked).paint, ElementsAre("mark", "heat"));
  EXPECT_THAT(level_tools(small_recipe("1", {"editor.paint=[]"})).paint, ElementsAre("ground"));
  EXPECT_EQ(World(marked).state_hash(), World(small_recipe("1")).state_hash());
}

TEST(EditorSection, RefusesUnknownNames) {
  const auto refusal = [](const std::string& set) {
    return refusal_of([&] { return small_recipe("1", {set}); });
  };
  EXPECT_THAT(refusal("editor.ground=grund"), HasSubstr("did you mean 'ground'"));
  EXPECT_THAT(refusal("editor.paint=['haet']"), HasSubstr("did you mean 'heat'"));
  EXPECT_THAT(refusal("editor.paint=['heat', 'heat']"), HasSubstr("twice"));
  EXPECT_THAT(refusal("editor.paint=3"), HasSubstr("a list of fields and layers"));
}

}  // namespace
}  // namespace ecotone::test
