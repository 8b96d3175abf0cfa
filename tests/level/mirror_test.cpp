#include <gmock/gmock.h>

#include <random>

#include "level/stroke_helpers.hpp"

namespace ecotone::test {
namespace {

using testing::HasSubstr;

void expect_symmetric(const World& world, const Snapshot& start) {
  const Recipe recipe = world.recipe();
  const Region map = recipe.grid().bounds();
  const std::vector<float> heights = world.read_heights(map);
  const std::vector<float> marks = world.read_values("mark", map);
  for (std::size_t i = 0; i < map.area(); ++i) {
    const std::vector<Cell> copies = recipe.symmetric_cells(map.cell(i));
    if (copies.empty()) {
      ASSERT_EQ(heights[i], start.height(map.cell(i))) << "out of play";
    }
    for (const Cell copy : copies) {
      ASSERT_EQ(heights[map.index(copy)], heights[i]);
      ASSERT_EQ(marks[map.index(copy)], marks[i]);
    }
  }
  for (const std::string kind : {"road", "wall"}) {
    EXPECT_FALSE(world.edges(kind, map).empty());
    for (const Edge edge : world.edges(kind, map)) {
      const std::vector<Cell> a = recipe.symmetric_cells(edge.a);
      const std::vector<Cell> b = recipe.symmetric_cells(edge.b);
      ASSERT_FALSE(a.empty() || b.empty());
      for (std::size_t part = 0; part < a.size(); ++part)
        ASSERT_TRUE(world.has_edge(kind, a[part], b[part]));
    }
  }
}

TEST(Mirroring, EveryToolKeepsAMapExactlySymmetric) {
  const std::vector<std::vector<std::string>> maps{
      {"world.symmetry=half-turn"},
      {"world.symmetry=half-turn", "world.wrap=x", "surface.height='2 * ground'"},
      {"world.symmetry=half-turn", "world.grid=square", "world.size=[31, 31]"},
      {"world.symmetry=mirror-x"},
      {"world.symmetry=mirror-y", "world.grid=hex-flat"},
      {"world.symmetry=mirror-xy", "world.grid=square"},
      {"world.symmetry=third-turn", "world.size=[31, 31]"},
      {"world.symmetry=sixth-turn", "world.size=[31, 31]"}};
  for (const std::vector<std::string>& set : maps) {
    SCOPED_TRACE(testing::PrintToString(set));
    World world(small_recipe("1.1", set));
    const Snapshot start = world.snapshot();
    std::mt19937 random(set.size());
    const auto cell = [&] {
      return Cell{static_cast<int>(random() % 31), static_cast<int>(random() % 31)};
    };
    for (std::size_t i = 0; i < 24; ++i) {
      const std::vector route{cell(), cell(), cell()};
      use(world, {.tool = static_cast<LevelTool>(i % enum_names<LevelTool>.size()),
                  .along = route,
                  .radius = 2.5,
                  .erase = i % 7 == 1,
                  .mirror = true});
      const Edit paint{.name = "mark",
                       .radius = 3,
                       .amount = static_cast<float>(i),
                       .falloff = Falloff::smooth,
                       .along = route};
      if (const auto mirrored = mirror_event(world.recipe(), paint)) world.queue(*mirrored);
    }
    (void)world.step(0);
    EXPECT_NE(world.read_heights({12, 12, 8, 8}), start.read_heights({12, 12, 8, 8}));
    expect_symmetric(world, start);
  }
}

TEST(Mirroring, CopiesThatOverlapChangeACellOnce) {
  World world(small_recipe("1", {"world.symmetry=mirror-x", "world.grid=square"}));
  use(world, {.along = {{15, 4}}, .amount = 1, .mirror = true});
  EXPECT_EQ(world.height({15, 4}), 2);
  EXPECT_EQ(world.height({16, 4}), 2);
  world.queue(mirror_event(world.recipe(), Edit{"mark", {15, 4}, 2, EditMode::add, 1}).value());
  (void)world.step(0);
  EXPECT_EQ(world.value("mark", {16, 4}), 1);
  EXPECT_EQ(world.value("mark", {18, 4}), 1);
}

TEST(Mirroring, HappensOnlyWhenAskedFor) {
  World world(small_recipe("1", {"world.symmetry=half-turn"}));
  use(world, {.along = {{3, 4}}, .amount = 1});
  EXPECT_EQ(world.height({3, 4}), 2);
  EXPECT_EQ(world.height({28, 27}), 1);
}

TEST(Mirroring, TakesEdgesAndRefusesWhatItCannotCopy) {
  const Recipe recipe = small_recipe("1", {"world.symmetry=half-turn"});
  const Event both = LayEdges{.kind = "road", .between = {{{2, 2}, {3, 2}}, {{28, 29}, {29, 29}}}};
  EXPECT_EQ(mirror_event(recipe, LayEdges{.kind = "road", .along = {{2, 2}, {3, 2}}}), both);
  EXPECT_THAT(refusal_of([&] { return mirror_event(recipe, RemoveSource{"a"}); }),
              HasSubstr("not 'remove'"));
  const Edit slope{.name = "mark", .along = std::vector<Cell>{{1, 1}, {5, 5}}, .end_amount = 1};
  EXPECT_THAT(refusal_of([&] { return mirror_event(recipe, slope); }), HasSubstr("ramp tool"));
  const Recipe round = small_recipe("1", {"world.symmetry=sixth-turn", "world.size=[31, 31]"});
  EXPECT_EQ(mirror_event(round, Pin{"sea", {0, 0}}), std::nullopt);
}

}  // namespace
}  // namespace ecotone::test
