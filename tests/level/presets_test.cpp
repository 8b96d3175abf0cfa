#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "ecotone/paths.hpp"
#include "ecotone/placement.hpp"
#include "level/stroke_helpers.hpp"

namespace ecotone::test {
namespace {

using enum LevelTool;

class ToolsOnPreset : public testing::TestWithParam<std::string> {
 protected:
  World world{Recipe::preset(GetParam())};
  const Snapshot start = world.snapshot();
  const Recipe recipe = world.recipe();
  const Region region =
      recipe.grid().finite() ? recipe.grid().bounds() : Region{-90, -60, 180, 120};
  const std::string wet =
      "(" + recipe.surface().height + ") < (" + recipe.surface().water_level + ")";

  /// Cells from all over the map where a formula is true.
  [[nodiscard]] std::vector<Cell> sites(const std::string& formula, std::size_t count) const {
    const std::vector<float> values = start.read_values(formula, region);
    std::vector<Cell> all;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] != 0) all.push_back(region.cell(i));
    }
    std::vector<Cell> chosen;
    chosen.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
      chosen.push_back(all.at((2 * i + 1) * all.size() / (2 * count)));
    return chosen;
  }

  [[nodiscard]] bool has_water_biome(Cell cell) const {
    const std::string name = world.biome(cell).name();
    return name == "ocean" || name == "coast" || name == "lake" || name == "sea_ice";
  }

  void expect_water(Cell cell) const {
    SCOPED_TRACE(testing::Message() << cell.x << ',' << cell.y << ' ' << world.biome(cell).name());
    EXPECT_EQ(world.value(wet, cell), 1);
    EXPECT_TRUE(has_water_biome(cell));
    for (const MovementInfo& movement : recipe.movements())
      EXPECT_EQ(world.value(movement.blocked, cell), 1);
  }

  void expect_land(Cell cell) const {
    SCOPED_TRACE(testing::Message() << cell.x << ',' << cell.y << ' ' << world.biome(cell).name());
    EXPECT_EQ(world.value(wet, cell), 0);
    EXPECT_FALSE(has_water_biome(cell));
    for (const MovementInfo& movement : recipe.movements())
      EXPECT_EQ(world.value(movement.blocked, cell), 0);
  }
};

TEST_P(ToolsOnPreset, ALakeIsWaterUntilItIsErased) {
  std::vector<Cell> cells = sites("not (" + wet + ")", 10);
  for (const Cell shore : sites("land and distance_to(not land, 2) < 2", 4)) cells.push_back(shore);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    ToolStroke stroke{.tool = lake, .along = {cells[i]}, .radius = i % 2 == 0 ? 2.0 : 0.0};
    use(world, stroke);
    for (const Cell cell : recipe.grid().range(cells[i], stroke.radius)) expect_water(cell);
    stroke.erase = true;
    use(world, stroke);
    const Region near{cells[i].x, cells[i].y, 1, 1};
    EXPECT_EQ(world.hash(near), start.hash(near));
  }
}

TEST_P(ToolsOnPreset, AFilledLakeIsLandAgain) {
  for (const Cell cell : sites("land and elevation < 1 and not (" + wet + ")", 4)) {
    use(world, {.tool = lake, .along = {cell}, .radius = 1});
    use(world, {.tool = flatten, .along = {cell}, .radius = 1, .height = start.height(cell) + 0.3});
    EXPECT_EQ(world.value(wet, cell), 0);
    EXPECT_FALSE(has_water_biome(cell)) << cell.x << ',' << cell.y;
  }
}

TEST_P(ToolsOnPreset, TheSeaRisesIntoAnIsland) {
  const Cell cell = sites("is(ocean) and " + wet, 1).front();
  for (int stroke = 0; stroke < 20 && world.height(cell) <= 0; ++stroke) {
    expect_water(cell);
    const float before = world.height(cell);
    use(world, {.tool = raise, .along = {cell}, .amount = 0.25});
    EXPECT_NEAR(world.height(cell), before + 0.25, 0.02);
  }
  expect_land(cell);
}

TEST_P(ToolsOnPreset, FlattenLevelsTheSurface) {
  const Cell cell = sites("distance_to(not land or " + wet + ", 5) > 4", 1).front();
  const double level = start.height(cell) + 1;
  use(world, {.tool = flatten, .along = {cell}, .radius = 3, .height = level});
  for (const Cell near : recipe.grid().range(cell, 3)) EXPECT_NEAR(world.height(near), level, 0.03);
}

INSTANTIATE_TEST_SUITE_P(Level, ToolsOnPreset,
                         testing::Values("living", "continents", "frontier", "classic", "endless"),
                         [](const auto& named) { return named.param; });

TEST(ToolsOnEmpire, MakeLakesHillsAndIslands) {
  World world(Recipe::preset("empire"));
  const Region map = world.grid().bounds();
  const Cell inland = best_cells(world, "flat * distance_to(not dry_land, 9)", map).at(0).cell;
  use(world, {.tool = flatten, .along = {inland}, .radius = 0, .height = 0.45});
  EXPECT_EQ(world.class_of("relief", inland).name(), "hills");
  use(world, {.tool = lake, .along = {inland}, .radius = 1});
  for (const Cell cell : world.grid().range(inland, 1)) EXPECT_EQ(world.biome(cell).name(), "lake");
  const Cell offshore =
      best_cells(world, "distance_to(land, 9) * (abs(latitude) < 0.5)", map).at(0).cell;
  use(world, {.tool = flatten, .along = {offshore}, .radius = 1, .height = 0.1});
  EXPECT_EQ(world.value("land and flat and not is(ocean)", offshore), 1);
}

TEST(ToolsOnSkirmish, ALakeBlocksAndARampOpensACliffOnBothSides) {
  World world(Recipe::preset("skirmish"));
  const Recipe recipe = world.recipe();
  const Region map = world.grid().bounds();
  const Cell base = fair_starts(world, 2).cells.at(0).cell;
  use(world, {.tool = lake, .along = {base}, .radius = 1, .mirror = true});
  for (const Cell cell : recipe.symmetric_cells(base))
    EXPECT_EQ(world.value("is(water) and not land", cell), 1);

  const Cell top = best_cells(world, "cliff * terrace * min(to_route, to_channel)", map).at(0).cell;
  const Cell foot = best_cells(world, "-elevation", top, 1).at(0).cell;
  const auto steps_down = [&](std::size_t part) {
    return Pathfinder("infantry")
        .path(world, recipe.symmetric_cells(top)[part], recipe.symmetric_cells(foot)[part],
              {.max_cost = 3})
        .has_value();
  };
  EXPECT_FALSE(steps_down(0) || steps_down(1));
  const Axial down = world.grid().to_axial(foot) - world.grid().to_axial(top);
  const auto along = [&](int steps) {
    return world.grid().from_axial(world.grid().to_axial(top) + down * steps);
  };
  use(world, {.tool = ramp, .along = {along(-2), along(3)}, .radius = 1, .mirror = true});
  EXPECT_TRUE(steps_down(0) && steps_down(1));
}

TEST(PresetGrounds, FollowFromTheHeight) {
  const std::map<std::string, std::string> grounds{
      {"archipelago", "ground"}, {"classic", "elevation"}, {"continents", "ground"},
      {"endless", "elevation"},  {"living", "elevation"},  {"pangaea", "ground"}};
  for (const auto& [preset, ground] : grounds)
    EXPECT_EQ(level_tools(Recipe::preset(preset)).ground, ground) << preset;
  EXPECT_EQ(level_tools(Recipe::preset("frontier", {.set = {"editor.ground=false"}})).ground,
            "elevation");
}

}  // namespace
}  // namespace ecotone::test
