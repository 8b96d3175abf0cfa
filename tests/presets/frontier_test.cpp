#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "presets/frontier_worlds.hpp"

namespace ecotone::test {
namespace {

TEST(Frontier, HasAllThatLivingHas) {
  const Recipe living = Recipe::preset("living");
  const Recipe recipe = Recipe::preset("frontier");
  const auto expect_kept = [](const auto& wanted, const auto& all) {
    for (const auto& item : wanted) EXPECT_NO_THROW((void)detail::index_of(all, "name", item.name));
  };
  expect_kept(living.layers(), recipe.layers());
  expect_kept(living.source_kinds(), recipe.source_kinds());
  expect_kept(living.biomes(), recipe.biomes());
}

TEST(Frontier, TellsTheStoriesOfLiving) {
  const std::vector<Snapshot> worlds = small_frontiers();
  for (const Story& story :
       {Story{"fortress", "is(scrub)", "is(farmland)"},
        {"farm", "land and not lake", "is(farmland)"},
        {"oasis", "is(desert)", "is(oasis)"},
        {"necromancer_tower", "is(forest) and blur(is(forest), 2) > 0.6", "is(bog)"},
        {"frost_well", "land and not lake and not is(swamp)", "is(tundra)"},
        {"terraformer", "elevation < -0.3", "land"},
        {"trade_route", "is(plateau)", "is(desert)", 3}}) {
    SCOPED_TRACE(story.source);
    expect_gradual(story, worlds);
  }
}

TEST(Frontier, APulseBlocksARoad) {
  for (const Snapshot& fresh : small_frontiers()) {
    const std::string blocked = fresh.recipe().movements()[0].blocked;
    for (const Cell site : sites(fresh, "not (" + blocked + ")")) {
      for (const char* pulse : {"upheaval", "sinkhole"}) {
        World world(fresh);
        world.pulse(pulse, site);
        world.step(1);
        EXPECT_EQ(world.value(blocked, site), 1) << pulse;
      }
    }
  }
}

TEST(Frontier, EverySeedHasRiversAndVariedLand) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const World world = frontier(seed, {"world.size=[64, 48]"});
    EXPECT_NEAR(count(world, "land"), 0.48 * 64 * 48, 100) << describe(world);
    EXPECT_GE(count(world, "river > 0"), 20) << describe(world);
    EXPECT_EQ(count(world, "is(desert) and elevation > plateau_level"), 0);
    const auto biomes = world.read_biomes(world.grid().bounds());
    EXPECT_GE(std::set(biomes.begin(), biomes.end()).size(), 6) << describe(world);
  }
}

TEST(Frontier, AllLandOrAllSeaStillMakesAWorld) {
  for (const int land : {0, 1}) {
    World world = frontier(
        1, {"world.size=[32, 20]", "world.wrap='xy'", fmt::format("params.land_share={}", land)});
    world.add_source("dam", {10, 10});
    world.step(2);
    EXPECT_NEAR(count(world, "land"), land * 32 * 20, 20);
  }
}

TEST(Frontier, WinterWhitensTheLandFreezesLakesAndPasses) {
  int frozen_lakes = 0;
  for (const Snapshot& fresh : small_frontiers(1000)) {
    const Region map = fresh.grid().bounds();
    World world(fresh);
    EXPECT_TRUE(world.step(700).biomes.empty());
    EXPECT_EQ(world.variable("winter"), 0);
    EXPECT_EQ(world.awake_chunks(), 0);

    EXPECT_FALSE(world.step(150).biomes.empty());
    const auto white = detail::index_of(world.recipe().materials(), "material", "fresh_snow");
    const auto is_white = [&](const MaterialMix& mix) { return mix.materials[0] == white; };
    EXPECT_GT(std::ranges::count_if(world.read_materials(map), is_white), count(world, "land") / 3);
    for (const Cell cell : sites(world, "lake and heat < 0.7")) {
      ++frozen_lakes;
      EXPECT_EQ(world.biome(cell).name(), "ice");
      EXPECT_EQ(world.height(cell), world.value("water_level", cell));
      EXPECT_EQ(world.value(world.recipe().movements()[0].blocked, cell), 0);
    }

    world.step(150);
    EXPECT_EQ(world.hash(map), fresh.hash(map));
  }
  EXPECT_GT(frozen_lakes, 0);
}

/// A cell with fuel for seven cells to the east and to the west.
Cell cell_amid_fuel(const WorldView& world) {
  std::vector<Cell> cells = sites(world, "fuel > 0.6 and 20 < x < 76 and 0 < y < 63", 1000);
  std::erase_if(cells, [&](Cell cell) {
    return std::ranges::min(world.read_values("fuel", {cell.x - 7, cell.y - 1, 15, 3})) == 0;
  });
  return spread_sample(cells, 1).at(0);
}

TEST(Frontier, AWildfireRunsWithTheWindBurnsOutAndTheLandGrowsBack) {
  for (const Snapshot& fresh : small_frontiers()) {
    const Cell site = cell_amid_fuel(fresh);
    for (const float wind : {1.0F, -1.0F}) {
      World world(fresh);
      world.set_variable("wind_x", wind);
      world.pulse("wildfire", site, {.radius = 2});
      world.step(12);
      EXPECT_GT(count(world, "is(burning)"), 0) << describe(world, site);
      world.step(60);
      const std::string along = fmt::format("ash > 0.3 and wind_x * (x - {})", site.x);
      EXPECT_GT(count(world, along + " > 4"), 10) << describe(world, site);
      EXPECT_EQ(count(world, along + " < -4"), 0) << describe(world, site);
      EXPECT_GT(count(world, "is(burnt)"), 10);
      EXPECT_EQ(count(world, "ash > 0 and (sea or lake)"), 0);
      world.set_variable("wind_x", 1);
      expect_heals(world, fresh);
    }
  }
}

TEST(Frontier, AFireCannotCircleAWorldOfForestForEver) {
  const Recipe recipe = Recipe::preset(
      "frontier-fire", {.set = {"world.size=[16, 16]", "world.wrap='xy'", "fields.bedrock=0.5",
                                "fields.moisture=0.7", "influence.ash.fade=0.5"}});
  World world(recipe);
  const Snapshot fresh = world.snapshot();
  world.pulse("wildfire", {8, 8}, {.strength = 50, .radius = 2});
  expect_heals(world, fresh);
}

TEST(FrontierParts, AnyOneOrTwoMakeAWorldAtRestInEitherOrder) {
  for (const PresetInfo& first : preset_parts()) {
    EXPECT_TRUE(first.text.starts_with(fmt::format("# {}\n", first.summary)));
    for (const PresetInfo& second : preset_parts()) {
      const std::string_view other = first.name == second.name ? "living" : second.name;
      const std::string text =
          fmt::format("extends = ['{}', '{}']\nworld.size = [24, 16]", other, first.name);
      SCOPED_TRACE(text);
      World world(Recipe::parse(text));
      EXPECT_TRUE(world.step(5).biomes.empty());
      EXPECT_EQ(world.awake_chunks(), 0);
    }
  }
}

TEST(FrontierParts, WorkOnTheLandOfLiving) {
  const World plain(Recipe::preset("living"));
  const Region map = plain.grid().bounds();
  World world(Recipe::parse("extends = ['living', 'frontier-seasons', 'frontier-fire']"));
  EXPECT_EQ(world.read_biomes(map), plain.read_biomes(map));
  world.pulse("wildfire", sites(world, "blur(is(forest), 3) == 1", 1).at(0));
  world.step(60);
  EXPECT_GT(count(world, "is(burnt)"), 30);
  world.step(790);
  EXPECT_GT(count(world, "is(snow)"), 100);

  World dammed(Recipe::preset("frontier-dams"));
  for (const std::vector<Cell>& reach : river_reaches(dammed, 6, 3)) {
    dammed.add_source("dam", reach[4]);
  }
  dammed.step(40);
  EXPECT_GT(count(dammed, "lake and not generated(lake)"), 0);
}

TEST(FrontierParts, SeasonsNeedNoBordersAndCanBeSetByTheGame) {
  World world(
      Recipe::preset("frontier-seasons", {.set = {"world.size='infinite'", "variables.winter=0"}}));
  const Region far{100'000, 0, 64, 64};
  EXPECT_EQ(std::ranges::max(world.read_values("snow", far)), 0);
  world.set_variable("winter", 1);
  world.step(0);
  EXPECT_EQ(std::ranges::max(world.read_values("snow", far)), 1);
}

}  // namespace
}  // namespace ecotone::test
