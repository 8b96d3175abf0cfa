#include <gtest/gtest.h>

#include <set>

#include "ecotone/ecotone.hpp"
#include "presets/stories.hpp"

namespace ecotone::test {
namespace {

constexpr std::uint64_t seeds = 6;

World living(std::uint64_t seed) {
  static const Recipe recipe = Recipe::preset("living");
  return World(recipe, {.seed = seed, .runtime = {.threads = 1}});
}

void expect_gradual(const Story& story) {
  std::vector<Snapshot> worlds;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) worlds.push_back(living(seed).snapshot());
  expect_gradual(story, worlds);
}

TEST(Living, AFortressTurnsScrubIntoFarmland) {
  expect_gradual({"fortress", "is(scrub)", "is(farmland)"});
}

TEST(Living, FortressesAndFarmsWorkOnMostLand) {
  for (const char* source : {"fortress", "farm"}) expect_gradual({source, "land", "is(farmland)"});
}

TEST(Living, AnOasisGreensTheDesert) { expect_gradual({"oasis", "is(desert)", "is(oasis)"}); }

TEST(Living, ANecromancerRotsForestIntoBog) {
  expect_gradual({"necromancer_tower", "is(forest)", "is(bog)"});
}

TEST(Living, AFrostWellMakesTundraAtAnyHeight) {
  for (const char* site : {"land and elevation < 0.4", "elevation > plateau_level"}) {
    expect_gradual(
        {"frost_well", std::string(site) + " and not is(tundra) and not is(swamp)", "is(tundra)"});
  }
}

TEST(Living, ATerraformerLiftsTheSeaFloor) {
  expect_gradual({"terraformer", "elevation < -0.3", "land"});
}

TEST(Living, RaisedGroundStays) {
  World world = living(1);
  const Cell site = sites(world, "elevation < -1").at(0);
  const std::string id = world.add_source("terraformer", site);
  world.step(150);
  const float raised = world.height(site);
  world.remove_source(id);
  world.step(1000);
  EXPECT_GT(raised, 0);
  EXPECT_EQ(world.height(site), raised);
}

TEST(Living, PlateausDryToDesertOnlyAlongATradeRoute) {
  // A route of one cell dries that cell, then the ring around it.
  expect_gradual({"trade_route", "is(plateau)", "is(desert)", 3});
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    World world = living(seed);
    EXPECT_EQ(count(world, "is(desert) and elevation > plateau_level"), 0);
    const int row = sites(world, "is(plateau)", 1).at(0).y;
    world.add_route("trade_route", {{0, row}, {world.grid().size().width - 1, row}});
    const Changes changes = world.step(300);
    for (const BiomeChange& change : changes.biomes) {
      if (change.to.name() != "desert") continue;
      EXPECT_LE(std::abs(change.cell.y - row), 3);
      EXPECT_TRUE(change.from.name() != "forest" && change.from.name() != "meadow");
    }
    EXPECT_EQ(count(world, "is(plateau) and y == " + std::to_string(row)), 0);
  }
}

TEST(Living, BogOutlivesItsTowerAndThenHeals) {
  const auto ticks_to_heal = [](World world) {
    const Region map = world.grid().bounds();
    const auto before = world.read_biomes(map);
    const std::string id =
        world.add_source("necromancer_tower", sites(world, "is(forest)", 1).at(0));
    world.step(200);
    EXPECT_GT(count(world, "is(bog)"), 10);
    EXPECT_EQ(count(world, "is(bog) and not original(forest)"), 0);
    world.remove_source(id);
    int ticks = 0;
    for (; ticks < 1000 && count(world, "is(bog)") > 0; ticks += 5) world.step(5);
    world.step(2000);
    EXPECT_EQ(world.read_biomes(map), before);
    EXPECT_EQ(world.awake_chunks(), 0);
    return ticks;
  };
  const Recipe unfed = Recipe::preset("living", {.set = {"influence.decay.feed=0"}});
  EXPECT_GT(ticks_to_heal(living(1)), 1.5 * ticks_to_heal(World(unfed, {.seed = 1})));
}

TEST(Living, SwampComesBeforeFarmland) {
  World world = living(2);
  const Cell site = sites(world, "is(meadow)", 1).at(0);
  world.add_source("fortress", site);
  world.add_source("oasis", site);
  world.step(150);
  EXPECT_EQ(world.biome(site).name(), "farmland");
  world.add_source("necromancer_tower", site);
  world.step(150);
  EXPECT_EQ(world.biome(site).name(), "swamp");
}

TEST(Living, APulseBlocksARoad) {
  const World fresh = living(3);
  const std::string blocked = fresh.recipe().movements()[0].blocked;
  for (const Cell site : sites(fresh, "not (" + blocked + ")")) {
    for (const char* pulse : {"upheaval", "sinkhole"}) {
      World world(fresh.snapshot());
      world.pulse(pulse, site);
      world.step(1);
      EXPECT_EQ(world.value(blocked, site), 1) << pulse;
    }
  }
}

TEST(Living, AFreshWorldIsAtRestWithOrWithoutBorders) {
  for (const char* size : {"world.size=[84, 56]", "world.size='infinite'"}) {
    World world(Recipe::preset("living", {.set = {size}}));
    EXPECT_TRUE(world.step(20).biomes.empty());
    EXPECT_EQ(world.awake_chunks(), 0);
  }
}

TEST(Living, TheExampleTellsEveryStory) {
  constexpr int ticks = 400;
  World world(Recipe::preset("living"));
  Scenario::load(ECOTONE_SOURCE_DIR "/examples/living.toml").queue(world, ticks);
  std::multiset<std::string> turns;
  for (int tick = 0; tick < ticks; ++tick) {
    const Changes changes = world.step();
    for (const BiomeChange& change : changes.biomes)
      turns.insert(change.from.name() + ">" + change.to.name());
  }
  for (const char* turn : {"scrub>farmland", "forest>bog", "bog>forest", "meadow>oasis",
                           "plateau>desert", "forest>tundra", "ocean>beach"}) {
    EXPECT_GE(turns.count(turn), 10) << turn;
  }
}

}  // namespace
}  // namespace ecotone::test
