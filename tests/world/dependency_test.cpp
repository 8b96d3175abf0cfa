#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "ecotone/world.hpp"
#include "state/access.hpp"
#include "state/state.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

Recipe recipe_with(const std::string& text) {
  return Recipe::parse("world.size = [320, 192]\nbiome.plain = {}\n" + text);
}

std::ptrdiff_t followed_calls(const World& world) {
  return std::ranges::count_if(
      detail::Access::state(world)->graph().map_steps,
      [](const auto& step) { return step.live.algorithm != detail::landform::run_identity; });
}

TEST(Dependency, APartThatIsReadAtTheCellAloneLeavesOtherChunksAlone) {
  World world(recipe_with(R"toml(
    fields = { a = 0, b = 0, sum = "a + blur(b, 2)" }
    biome.high = { when = "sum > 1" }
  )toml"));
  world.queue(Edit{"b", {0, 0}, 0, EditMode::add, 0});
  world.step();
  const Snapshot start = world.snapshot();
  world.queue(Edit{"a", {100, 100}, 1, EditMode::add, 0.5F});
  world.step(0);
  EXPECT_EQ(stale_between(start, world, "sum")->size(), 1U);
  EXPECT_EQ(world.awake_chunks(), 1U);

  world.queue(Edit{"b", {100, 100}, 1, EditMode::add, 0.5F});
  world.step(0);
  EXPECT_EQ(stale_between(start, world, "sum")->size(), 9U);
}

TEST(Dependency, OnlyWholeMapFunctionsWhoseInputsCanChangeAreFollowed) {
  World world(recipe_with(R"toml(
    fields.ground = "x"
    fields.other = 0
    fields.level = "water_surface(ground, 0) + lake_depth(ground, 0)"
    fields.fixed = "water_surface(generated(ground) + y, 0)"
  )toml"));
  world.queue(Edit{"other", {3, 3}, 1, EditMode::add, 1});
  world.step();
  EXPECT_EQ(followed_calls(world), 0);
  world.queue(Edit{"ground", {3, 3}, 1, EditMode::add, 1});
  world.step();
  EXPECT_EQ(followed_calls(world), 1);
}

TEST(Dependency, ATestOfAnAreasSizeIsStaleOnlyWhereItsAnswerChanges) {
  World world(recipe_with(R"toml(
    fields = { wet = 0, size = "area_size(wet)", lake = "wet and size >= 6" }
  )toml"));
  const Snapshot start = world.snapshot();
  world.queue(Edit{"wet", {100, 100}, 2, EditMode::set, 1});
  world.step(0);
  EXPECT_EQ(world.value("lake", {100, 100}), 1);
  EXPECT_EQ(stale_between(start, world, "size")->size(), 15U);
  EXPECT_EQ(stale_between(start, world, "lake")->size(), 1U);
}

TEST(Dependency, AVariableMakesStaleAndWakesOnlyWhatReadsIt) {
  World world(recipe_with(R"toml(
    variables = { rain = 0, unread = 0 }
    fields.dry = "x"
    influence.water = { feed = "rain" }
  )toml"));
  const Snapshot start = world.snapshot();
  world.set_variable("unread", 5);
  world.step(0);
  EXPECT_EQ(world.awake_chunks(), 0U);
  EXPECT_EQ(stale_between(start, world, "rain")->size(), 0U);

  world.set_variable("rain", 0.5F);
  world.step(0);
  EXPECT_EQ(world.awake_chunks(), 15U);
  EXPECT_EQ(stale_between(start, world, "rain")->size(), 15U);
  EXPECT_EQ(stale_between(start, world, "dry")->size(), 0U);
}

// The wall starts at a chunk's border, so the chunk behind it holds no state until it opens.
TEST(Dependency, InAnInfiniteWorldAVariableWakesOnlyWherePushesCanBe) {
  const std::string rest = R"toml(
    world.size = "infinite"
    influence.heat = { rise = 0.9, fade = 0.9, spread = 0.4, blocked = "x > 63 and open < 1" }
    source.fire = { radius = 3, emits = { heat = 1 } }
    biome.plain = {}
  )toml";
  World edited(Recipe::parse("fields.open = 0" + rest));
  World varied(Recipe::parse("variables.open = 0" + rest));
  varied.set_variable("open", 0.5F);
  varied.step(0);
  EXPECT_EQ(varied.awake_chunks(), 0U);

  for (World* world : {&edited, &varied}) {
    world->add_source("fire", {58, 30});
    world->step();
    while (world->awake_chunks() > 0) world->step();
  }
  ASSERT_EQ(detail::Access::state(varied)->chunks.size(), 1U);
  const Snapshot closed = varied.snapshot();
  varied.set_variable("open", 1);
  varied.step(0);
  EXPECT_LE(varied.awake_chunks(), 9U);
  EXPECT_EQ(stale_between(closed, varied, "open"), std::nullopt);

  varied.step();
  edited.queue(Edit{"open", {64, 0}, 140, EditMode::add, 1});
  edited.step();
  const Region area{50, 20, 30, 20};
  EXPECT_GT(varied.value("heat", {64, 30}), 0);
  EXPECT_EQ(bits_of(varied.read_values("heat", area)), bits_of(edited.read_values("heat", area)));
}

TEST(Dependency, AVariableEqualsAnEditOfEveryCell) {
  const std::string rest = R"toml(
    world = { size = [150, 9], settle = 0 }
    noise.hills = { wavelength = 9 }
    fields.ground = "hills + lift"
    influence.water = { spread = 0.2, resistance = "1 + abs(ground)", blocked = "ground > 0.6" }
    influence.rot = { feed = "0.5 * is(bog) + 0.2 * max(0, ground)" }
    source.well = { radius = 9, emits = { water = 1 } }
    biome = { bog = { when = "water > 0.2 and blur(ground, 2) < 0" }, dry = {} }
  )toml";
  World edited(Recipe::parse("fields.lift = 0" + rest));
  World varied(Recipe::parse("variables.lift = 0" + rest));
  const Region map = edited.grid().bounds();
  for (int tick = 0; tick < 24; ++tick) {
    if (tick % 5 == 1) {
      const float amount = std::array{0.3F, -0.2F, 0.0F}[tick / 5 % 3];
      varied.set_variable("lift", amount);
      edited.queue(Edit{"lift", {64, 0}, 140, EditMode::set, amount});
    }
    for (World* world : {&edited, &varied}) {
      world->add_source("well", {tick * 37 % 150, tick % 9});
      world->pulse("well", {tick * 53 % 150, 4});
      world->step();
    }
    ASSERT_EQ(varied.read_biomes(map), edited.read_biomes(map)) << "tick " << tick;
    for (const char* formula : {"water", "rot", "blur(water, 2)"}) {
      ASSERT_EQ(bits_of(varied.read_values(formula, map)),
                bits_of(edited.read_values(formula, map)))
          << formula << " at tick " << tick;
    }
  }
}

}  // namespace
}  // namespace ecotone::test
