#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "ecotone/ecotone.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

constexpr Region smog_map{0, 0, 90, 20};

/// One world, with every amount of its layers in units of `top`.
Recipe smog(double top, const std::vector<std::string>& set = {}) {
  return Recipe::parse(fmt::format(R"toml(
    world.size = [90, 20]
    params.top = {0}
    influence.smog = {{ range = [0, {0}], owners = 2, claim = {1}, spread = 0.3, fade = 0.05 }}
    influence.soot = {{ range = [-{0}, {0}], feed = "0.8 * smog", every = 2 }}
    influence.ash = {{ range = [0, {0}], fade = 0 }}
    source.factory = {{ radius = 5, emits = {{ smog = {0} }} }}
    source.blast = {{ radius = 3, emits = {{ ash = {1} }} }}
    biome.toxic.when = "smog > 0.8 * top"
    biome.clean = {{}})toml",
                                   top, top * 0.9),
                       "smog", {.set = set});
}

void pollute(World& world) {
  world.add_source("factory", {62, 10}, {.owner = 0, .strength = 0.2});
  world.queue(
      TimedEvent{5, AddSource{"factory", {{10, 10}}, {.id = "weak", .owner = 0, .strength = 2}}});
  world.queue(TimedEvent{
      9, AddSource{"factory", {{10, 10}}, {.id = "strong", .owner = 1, .strength = 30}}});
  world.queue(TimedEvent{12, Pulse{"blast", {{64, 4}}}});
  world.queue(TimedEvent{12, Pulse{"blast", {{65, 4}}}});
  world.queue(TimedEvent{50, RemoveSource{"strong"}});
}

TEST(WideRanges, WorkAsZeroToOneDoes) {
  for (const double top : {17.0, 100.0, 1000.0, 1e6, 1e9, 1e20}) {
    World unit(smog(1));
    World wide(smog(top));
    pollute(unit);
    pollute(wide);
    for (int round = 0; round < 6; ++round) {
      SCOPED_TRACE(fmt::format("top {}, tick {}", top, unit.tick()));
      EXPECT_EQ(wide.step(20).captures.size(), unit.step(20).captures.size());
      for (const std::string layer : {"smog", "soot", "ash"}) {
        const std::vector<float> expected = unit.read_values(layer, smog_map);
        const std::vector<float> found = wide.read_values(layer + " / top", smog_map);
        for (std::size_t i = 0; i < found.size(); ++i)
          ASSERT_NEAR(found[i], expected[i], 2e-5) << layer;
      }
      EXPECT_EQ(wide.read_owners("smog", smog_map), unit.read_owners("smog", smog_map));
      EXPECT_EQ(wide.read_values("owner(smog)", smog_map),
                unit.read_values("owner(smog)", smog_map));
      EXPECT_EQ(wide.territory("smog", 1), unit.territory("smog", 1));
      EXPECT_EQ(wide.read_biomes(smog_map), unit.read_biomes(smog_map));
    }
  }
}

TEST(WideRanges, ReachTheirTopAndTheStrongerFactionWins) {
  World world(smog(100, {"influence.smog.spread=0", "influence.smog.claim=0.1"}));
  world.add_source("factory", {10, 10}, {.owner = 0});
  world.step(1000);
  EXPECT_NEAR(world.value("smog", {10, 10}), 100, 1e-4);
  EXPECT_EQ(world.biome({10, 10}).name(), "toxic");
  world.add_source("factory", {10, 10}, {.id = "rival", .owner = 1, .strength = 5});
  world.step(1000);
  EXPECT_EQ(world.owner("smog", {10, 10}), 1);
  EXPECT_EQ(world.awake_chunks(), 0U);
}

TEST(WideRanges, KeepTheFinestStepWhilePushesAreSmall) {
  World narrow(smog(1, {"influence.smog.range=[0,16]", "influence.soot.range=[-16,16]"}));
  World unbounded(smog(1, {"influence.smog.range=[0,1e12]", "influence.soot.range=[-1e12,1e12]"}));
  for (World* world : {&narrow, &unbounded}) {
    world->add_source("factory", {62, 10}, {.strength = 0.01});
    world->step(30);
  }
  EXPECT_EQ(bits_of(unbounded.read_values("soot", smog_map)),
            bits_of(narrow.read_values("soot", smog_map)));
}

TEST(WideRanges, GiveTheSameBitsHoweverTheWorldIsRun) {
  World plain(smog(1e6));
  pollute(plain);
  const Snapshot start = plain.snapshot();
  plain.step(60);
  for (const Simd simd : simd_targets()) {
    World world(smog(1e6), {.runtime = {.threads = 3, .simd = simd}});
    pollute(world);
    while (world.tick() < 60) {
      if (world.tick() % 4 == 1) world = load_from_bytes(save_to_bytes(world), {.simd = simd});
      if (world.tick() == 12) world.step(0);
      while (!world.step_for(std::chrono::microseconds(0))) continue;
    }
    EXPECT_EQ(world.state_hash(), plain.state_hash());
  }
  const std::uint64_t hash = plain.state_hash();
  plain.restore(start);
  plain.step(60);
  EXPECT_EQ(plain.state_hash(), hash);
}

TEST(WideRanges, APatchKeepsPushesOrNamesThoseThatNoLongerFit) {
  World world(smog(1000));
  world.pulse("blast", {5, 5});
  world.step();
  world.apply_recipe(smog(1000, {"influence.ash.range=[0,1e9]"}));
  EXPECT_EQ(world.value("ash", {5, 5}), 900);
  world.apply_recipe(smog(1000, {"influence.ash.range=[0,950]"}));
  EXPECT_EQ(world.value("ash", {5, 5}), 900);
  EXPECT_ERROR(world.apply_recipe(smog(1000, {"influence.ash.range=[0,1]"})),
               "pushes on the layer 'ash'");
}

TEST(WideRanges, LimitsFollowTheRange) {
  EXPECT_ERROR(smog(16, {"influence.smog.claim=65"}), "64");
  EXPECT_ERROR(smog(16, {"source.factory.emits.smog=2e6"}), "to 1000000");
  EXPECT_ERROR(smog(128, {"influence.smog.claim=8193"}), "8192");
}

}  // namespace
}  // namespace ecotone::test
