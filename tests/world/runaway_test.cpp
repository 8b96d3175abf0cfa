#include <gtest/gtest.h>

#include "ecotone/ecotone.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

Recipe boundless(const std::vector<std::string>& set = {}) {
  return Recipe::parse(R"toml(
    world.size = "infinite"
    influence.power = { rise = 1, fade = 1 }
    source.keep = { radius = 3, emits = { power = 1 } }
    biome.town.when = "power > 0.6"
    biome.wild = {})toml",
                       "boundless", {.set = set});
}

TEST(Runaway, SourcesInMoreChunksThanTheLimitAreHarmless) {
  World world(boundless());
  for (int i = 0; i < 2049; ++i) world.add_source("keep", {128 * i + 32, 32});
  world.step(2);
  EXPECT_EQ(world.biome({128 * 2048 + 32, 32}).name(), "town");
}

TEST(Runaway, NeitherSpreadNorAFeedAroundWhatTheGameDidCounts) {
  World world(
      boundless({"world.max_live_chunks=1", "influence.power.rise=0.5", "influence.power.fade=0.01",
                 "influence.power.spread=0.5", "influence.power.feed=0.5 * is(town)"}));
  for (int i = 0; i < 3; ++i) {
    // Each ends at its chunk's corner, so its push and its feed cross into other chunks.
    world.add_source("keep", {1024 * i + 60, 60}, {.strength = 9});
    world.pulse("keep", {1024 * i + 60, 1024 + 60}, {.strength = 9});
    world.queue(Pin{"town", {1024 * i + 63, 2048 + 63}});
  }
  const std::string unit = world.add_source("keep", {0, -1024});
  for (int tick = 0; tick < 20; ++tick) {
    world.move_source(unit, {200 * tick, -1024});
    world.step();
    if (tick % 7 == 1) world = load_from_bytes(save_to_bytes(world));
  }
  EXPECT_EQ(world.biome({64, 60}).name(), "town");
  EXPECT_EQ(world.biome({64, 1024 + 60}).name(), "town");
}

TEST(Runaway, StopsAtTheSameTickWithTheWorldWhole) {
  const Recipe recipe =
      boundless({"world.max_live_chunks=9", "influence.power.feed=blur(power, 9) > 0"});
  World watched(recipe);
  World resumed(recipe, {.runtime = {.cache_bytes = 0}});
  for (World* world : {&watched, &resumed}) world->add_source("keep", {32, 32});
  // The feed gains 9 cells a tick. The source accounts for the 3 x 3 chunks around it, and the ring
  // past those starts 96 cells from it.
  constexpr std::uint64_t last_tick = 11;
  EXPECT_ERROR(watched.step(1000), "limit of 9 chunks");
  EXPECT_GE(watched.tick(), last_tick);
  EXPECT_LE(watched.tick(), last_tick + 3);
  static_cast<void>(watched.read_biomes({-300, -300, 600, 600}));
  while (resumed.tick() < watched.tick()) {
    resumed.step();
    resumed = load_from_bytes(save_to_bytes(resumed));
  }
  EXPECT_EQ(watched.state_hash(), resumed.state_hash());
  EXPECT_FALSE(watched.step(0).biomes.empty());
  EXPECT_ERROR(resumed.step(), "stays at tick " + std::to_string(watched.tick()));
  resumed.apply_recipe(recipe.with({"influence.power.feed=0"}));
  resumed.step(5);
  EXPECT_EQ(resumed.awake_chunks(), 0U);
}

TEST(Runaway, AFrontThatLeavesPushesBehindItCounts) {
  // The feed acts only on the next cell to the east, and what it leaves there stays.
  World world(boundless({"world.max_live_chunks=2", "influence.power.fade=0", "world.grid=square",
                         "influence.power.feed=y == 9 and x > 0 and power == 0 and "
                         "distance_to(power > 0, 40) < 40"}));
  world.pulse("keep", {9, 9});
  EXPECT_ERROR(world.step(50), "limit of 2 chunks");
}

}  // namespace
}  // namespace ecotone::test
