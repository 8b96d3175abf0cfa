#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/explain.hpp"
#include "ecotone/save.hpp"
#include "ecotone/scenario.hpp"
#include "world/dense_world.hpp"
#include "world/helpers.hpp"
#include "world/random_events.hpp"

namespace ecotone::test {
namespace {

/// It reads `flood` and `cold`, which the two functions below supply.
constexpr std::string_view coast = R"toml(
world = { size = [70, 66], seed = 5, settle = 4 }
params.tree_line = 0.3
noise.ground = { wavelength = 24, octaves = 3 }
noise.climate = { wavelength = 30 }
fields.elevation = "ground"
fields.land = "elevation > flood"
fields.warmth = "climate - cold"
influence.order = { base = "0.1 * warmth", rise = 0.5, fade = 0.5, blocked = "not land" }
source.fort = { radius = 5, emits.order = 1 }
biome.sea = { priority = 5, when = "not land" }
biome.farm = { priority = 4, when = "order > 0.4" }
biome.snow = { priority = 3, when = "warmth < -0.2" }
biome.beach = { priority = 2, when = "distance_to(not land, 3) < 2" }
biome.grass = {}
material.soil.weight = 0.5
material.frost.weight = "blur(is(snow), 2)"
scatter.tree.density = "is(grass) * (elevation < tree_line - cold)"
surface = { height = "elevation", water_level = "flood" }
)toml";

Recipe with_variables(const std::vector<std::string>& set = {}) {
  return Recipe::parse(fmt::format("{}variables = {{ flood = 0, cold = 0 }}", coast), "coast",
                       {.set = set});
}

/// The reference: a world that is generated with these numbers, and has no variable.
Recipe with_params(float flood, float cold, const std::vector<std::string>& set = {}) {
  return Recipe::parse(
      fmt::format("{}params.flood = {}\nparams.cold = {}", coast, double{flood}, double{cold}),
      "coast", {.set = set});
}

/// `cold` is 0, 0.125, 0.25, 0.125 and so on, for ten ticks each.
Recipe with_seasons(std::vector<std::string> set = {}) {
  set.emplace_back("variables.cold={ value = '0.25 - abs(mod(tick, 40) - 20) / 80', every = 10 }");
  return with_variables(set);
}

float cold_at(std::uint64_t tick) {
  const std::uint64_t season = tick / 10 % 4;
  return season == 0 ? 0 : (season == 2 ? 0.25F : 0.125F);
}

/// Four chunks, if the world is infinite.
Region area_of(const WorldView& world) {
  return world.grid().finite() ? world.grid().bounds() : Region{-30, -20, 70, 66};
}

void expect_same_land(const WorldView& world, const WorldView& reference) {
  const Region area = area_of(world);
  EXPECT_EQ(world.read_biomes(area), reference.read_biomes(area));
  EXPECT_EQ(world.hash(area), reference.hash(area));
  EXPECT_EQ(world.read_scatter(area), reference.read_scatter(area));
}

/// The changes list exactly the cells that turned, and every chunk that differs.
void expect_listed(const Changes& changes, const WorldView& before, const WorldView& after) {
  const Region map = after.grid().bounds();
  std::vector<std::uint8_t> biomes = before.read_biomes(map);
  for (const BiomeChange& change : changes.biomes) {
    ASSERT_NE(change.from, change.to);
    ASSERT_EQ(std::exchange(biomes[map.index(change.cell)], change.to.index()),
              change.from.index());
  }
  EXPECT_EQ(biomes, after.read_biomes(map));
  EXPECT_FALSE(changes.everything || changes.everywhere.any());
  for (const Region chunk :
       {Region{0, 0, 64, 64}, Region{64, 0, 6, 64}, Region{0, 64, 64, 2}, Region{64, 64, 6, 2}}) {
    const auto stale = [&](const std::vector<Region>& list) {
      return std::ranges::count(list, chunk) == 1;
    };
    EXPECT_TRUE(stale(changes.stale_materials) ||
                before.read_materials(chunk) == after.read_materials(chunk));
    EXPECT_TRUE(stale(changes.stale_scatter) ||
                before.read_scatter(chunk) == after.read_scatter(chunk));
    if (before.variable("flood") != after.variable("flood")) {
      EXPECT_TRUE(stale(changes.stale_heights) && stale(changes.stale_water));
    }
  }
}

void expect_reloads(const World& world) {
  const World loaded = load_from_bytes(save_to_bytes(world));
  EXPECT_EQ(loaded.state_hash(), world.state_hash());
  EXPECT_EQ(loaded.variable("flood"), world.variable("flood"));
  EXPECT_EQ(loaded.variable("cold"), world.variable("cold"));
  EXPECT_EQ(loaded.hash(area_of(world)), world.hash(area_of(world)));
}

TEST(Variables, ASetOneGivesTheWorldGeneratedWithThatNumber) {
  for (const std::vector<std::string>& set : std::vector<std::vector<std::string>>{
           {},
           {"world.grid=hex-flat", "world.wrap=x", "world.settle=0"},
           {"world.grid=square", "world.wrap=xy"},
           {"world.size=infinite"},
           {"world.size=infinite", "world.grid=square", "world.settle=0"},
       }) {
    SCOPED_TRACE(::testing::PrintToString(set));
    World world(with_variables(set));
    std::uint64_t ticks = 0;
    for (const auto& [flood, cold] :
         {std::pair(0.2F, 0.0F), {0.2F, 0.3F}, {-0.15F, 0.1F}, {0.0F, 0.0F}}) {
      const Snapshot before = world.snapshot();
      world.set_variable("flood", flood);
      world.set_variable("cold", cold);
      EXPECT_EQ(world.variable("flood"), before.variable("flood"));
      const Changes changes = world.step(ticks++ % 2);
      EXPECT_EQ(world.variable("flood"), flood);
      EXPECT_EQ(world.value("2 * cold", {3, 4}), 2 * cold);
      expect_same_land(world, World(with_params(flood, cold, set)));
      expect_reloads(world);
      if (!world.grid().finite()) continue;
      EXPECT_GT(changes.biomes.size(), 100U);
      expect_listed(changes, before, world);
    }
    World untouched(with_variables(set));
    untouched.step(world.tick());
    EXPECT_EQ(world.state_hash(), untouched.state_hash());
    EXPECT_EQ(save_to_bytes(world), save_to_bytes(untouched));
  }
}

TEST(Variables, RandomScenariosEqualADenseSimulation) {
  unsigned seed = 0;
  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    for (const std::string wrap : {"none", "x", "xy"}) {
      ++seed;
      const int settle = static_cast<int>((seed + seed / 3) % 3 * 2);
      std::vector<std::string> set = dense_variables();
      set.insert(set.end(), {"world.grid=" + grid, "world.wrap=" + wrap,
                             fmt::format("world.settle={}", settle),
                             seed % 2 == 0 ? "world.size=[130, 6]" : "world.size=[8, 70]"});
      SCOPED_TRACE(::testing::PrintToString(set));
      World world(Recipe::parse(dense_recipe, "dense", {.set = set}), {.seed = seed});
      DenseWorld dense(world, settle);
      RandomEvents random(world.grid().bounds(), seed, "tide");
      for (int tick = 0; tick < 30; ++tick) {
        const std::vector<Event> events = random.next_tick();
        for (const Event& event : events) world.queue(event);
        if (tick % 5 == 0) world.step(0);
        if (tick % 7 == 3) world = load_from_bytes(save_to_bytes(world));
        world.step();
        dense.step(events);
        ASSERT_EQ(dense.first_difference(world), std::nullopt) << "tick " << tick;
      }
    }
  }
}

TEST(Variables, WaterFollowsThem) {
  const std::vector<std::string> set{"fields.lake=lake_depth(elevation, not land)",
                                     "fields.flow=water_flow(elevation, not land, 1)",
                                     "fields.island=area_size(land)",
                                     "biome.lake={ priority = 9, when = 'lake > 0.01' }"};
  World world(with_variables(set));
  for (const float flood : {-0.3F, 0.1F, 0.0F}) {
    const Snapshot before = world.snapshot();
    world.set_variable("flood", flood);
    const Changes changes = world.step(0);
    expect_listed(changes, before, world);
    expect_same_land(world, World(with_params(flood, 0, set)));
    expect_reloads(world);
    World patched(world.snapshot());
    patched.apply_recipe(with_variables({"source.fort.radius=3"}));
    expect_same_land(patched, world);
  }
}

TEST(Variables, TheGeneratedWorldKeepsTheirStart) {
  World world(with_variables({"variables.flood=tree_line / 2"}));
  const Region map = world.grid().bounds();
  const std::vector<float> sea = world.read_values("is(sea)", map);
  EXPECT_EQ(world.variable("flood"), 0.15F);
  world.set_variable("flood", 0);
  world.step();
  EXPECT_NE(world.read_values("is(sea)", map), sea);
  EXPECT_EQ(world.read_values("original(sea)", map), sea);
  EXPECT_EQ(world.value("generated(flood)", {1, 1}), 0.15F);
}

TEST(Variables, PinnedCellsStay) {
  for (const char* size : {"world.size=[70,66]", "world.size=infinite"}) {
    World world(with_variables({size}));
    world.queue(Pin{"farm", {9, 9}});
    world.set_variable("flood", 2);
    world.step();
    EXPECT_EQ(world.biome({9, 9}).name(), "farm");
    EXPECT_EQ(world.biome({10, 9}).name(), "sea");
    world.queue(Unpin{{9, 9}});
    world.step(0);
    EXPECT_EQ(world.biome({9, 9}).name(), "sea");
  }
}

TEST(Variables, TheTickDrivesThemInSteps) {
  World world(with_seasons());
  for (std::uint64_t tick = 1; tick <= 41; ++tick) {
    SCOPED_TRACE(tick);
    const Snapshot before = world.snapshot();
    const Changes changes = world.step();
    ASSERT_EQ(world.variable("cold"), cold_at(tick));
    if (tick % 10 == 0) {
      EXPECT_FALSE(changes.biomes.empty());
      expect_listed(changes, before, world);
      expect_same_land(world, World(with_params(0, cold_at(tick))));
      expect_reloads(world);
    } else {
      EXPECT_TRUE(changes.biomes.empty() && changes.stale_materials.empty());
    }
    if (tick % 10 == 5) {
      EXPECT_EQ(world.awake_chunks(), 0U);
    }
  }
}

TEST(Variables, OneDrivesAnother) {
  World world(with_variables({"variables.flood={ value = 'cold + tick / 64', every = 4 }"}));
  world.step(6);
  EXPECT_EQ(world.variable("flood"), 0.0625F);
  world.set_variable("cold", 0.125F);
  world.step(0);
  EXPECT_EQ(world.variable("flood"), 0.1875F);
  expect_same_land(world, World(with_params(0.1875F, 0.125F)));
  expect_reloads(world);
}

constexpr std::string_view story = R"toml(event = [
  { tick = 0, add = "fort", at = [62, 10], strength = 2 },
  { tick = 0, add = "fort", at = [20, 30] },
  { tick = 3, set = "flood", amount = -0.25 },
  { tick = 9, set = "flood", amount = 0.5 },
  { tick = 9, set = "flood", amount = 0.1 },
  { tick = 12, edit = "elevation", at = [22, 30], radius = 4, amount = 0.05 },
  { tick = 21, set = "flood", amount = 0 },
  { tick = 95, set = "flood", amount = -0.1 },
])toml";

TEST(Variables, LongStepsSavesRestoresAndReplaysAgree) {
  const Scenario scenario = Scenario::parse(story);
  for (const char* size : {"world.size=[70,40]", "world.size=infinite"}) {
    SCOPED_TRACE(size);
    World single(with_seasons({size}));
    World leaping(single.snapshot());
    World reloaded(single.snapshot());
    scenario.queue(single, 200);
    scenario.queue(leaping, 200);
    for (const TimedEvent& event : decode_events(encode_events(scenario.events())))
      reloaded.queue(event);
    for (const int ticks : {4, 5, 1, 3, 9, 63, 40}) {
      for (int i = 0; i < ticks; ++i) single.step();
      const Snapshot bookmark = leaping.snapshot();
      leaping.set_variable("flood", 0.3F);
      leaping.step(11);
      leaping.restore(bookmark);
      leaping.step(ticks);
      reloaded = load_from_bytes(save_to_bytes(reloaded));
      reloaded.step(ticks);
      ASSERT_EQ(leaping.state_hash(), single.state_hash()) << single.tick();
      ASSERT_EQ(reloaded.state_hash(), single.state_hash()) << single.tick();
    }
    expect_same_land(leaping, single);
    expect_same_land(reloaded, single);
  }
}

TEST(Variables, ARestoreListsTheCellsThatItTurns) {
  World world(with_seasons());
  const Snapshot start = world.snapshot();
  world.set_variable("flood", 0.2F);
  world.step(25);
  const Snapshot winter = world.snapshot();
  const Changes changes = world.restore(start);
  expect_listed(changes, winter, world);
  EXPECT_EQ(world.variable("flood"), 0);
  EXPECT_EQ(winter.variable("cold"), 0.25F);
}

TEST(Variables, TheStateHashCoversOneThatNothingReads) {
  const Recipe recipe =
      Recipe::parse("world.size = [4, 4]\nbiome.a = {}\nvariables = { a = 0, b = 0 }");
  const auto hash_after = [&](const char* name, float amount, bool applied = true) {
    World world(recipe);
    world.set_variable(name, amount);
    if (applied) world.step(0);
    return world.state_hash();
  };
  EXPECT_NE(hash_after("a", 1), hash_after("a", 2));
  EXPECT_NE(hash_after("a", 1), hash_after("b", 1));
  EXPECT_EQ(hash_after("a", 0), World(recipe).state_hash());
  EXPECT_EQ(hash_after("a", -0.0F, false), hash_after("a", 0, false));
  EXPECT_EQ(hash_after("a", std::numeric_limits<float>::denorm_min()), hash_after("a", 0));
}

TEST(Variables, SettingTheSameValueChangesNothing) {
  World world(with_variables());
  world.set_variable("flood", 0.2F);
  world.step(10);
  world.set_variable("flood", 0.2F);
  const Changes changes = world.step(0);
  EXPECT_TRUE(changes.biomes.empty() && changes.stale_heights.empty());
  EXPECT_EQ(world.awake_chunks(), 0U);
}

TEST(Variables, BadEventsNameTheCauseAndTheWayRound) {
  World world(with_seasons());
  EXPECT_ERROR(world.set_variable("flod", 1), "did you mean 'flood'?");
  EXPECT_ERROR(world.variable("flod"), "did you mean 'flood'?");
  EXPECT_ERROR(world.set_variable("tree_line", 1), "move it to [variables]");
  EXPECT_ERROR(world.set_variable("elevation", 1), "change it with 'edit'");
  EXPECT_ERROR(world.set_variable("cold", 1), "Add a second variable");
  EXPECT_ERROR(world.set_variable("flood", std::nanf("")), "finite");
  EXPECT_ERROR(world.set_variable("flood", std::numeric_limits<float>::infinity()), "finite");
  EXPECT_ERROR(world.queue(Edit{"flood"}), "use 'set'");
  EXPECT_ERROR(Scenario::parse("[[event]]\ntick = 0\nset = 'flood'"), "needs an amount");
  EXPECT_TRUE(world.queued_events().empty());
}

TEST(Variables, ExplainListsThem) {
  World world(with_variables());
  world.set_variable("flood", -2);
  world.step();
  const Explanation explanation = explain(world, {5, 5});
  ASSERT_EQ(explanation.variables.size(), 2U);
  EXPECT_EQ(explanation.variables[0].name, "flood");
  EXPECT_EQ(explanation.variables[0].value, -2);
  EXPECT_TRUE(explanation.lost.at(0).failed.at(0).values.ends_with("> -2"));
}

TEST(InfiniteVariables, TheyWakeNoChunkWithoutState) {
  World world(with_variables({"world.size=infinite"}));
  for (int x = 0; x < 640; x += 64) static_cast<void>(world.biome({x, 0}));
  const Snapshot before = world.snapshot();
  world.set_variable("cold", 0.3F);
  const Changes changes = world.step(0);
  EXPECT_EQ(world.awake_chunks(), 0U);
  EXPECT_FALSE(changes.everything);
  EXPECT_TRUE(changes.everywhere.biomes && changes.everywhere.materials &&
              changes.everywhere.scatter);
  EXPECT_FALSE(changes.everywhere.heights || changes.everywhere.water);
  EXPECT_FALSE(stale_between(before, world, "warmth").has_value());
  EXPECT_EQ(stale_between(before, world, "elevation"), std::vector<Region>());
  EXPECT_LT(save_to_bytes(world).size(), save_to_bytes(before).size() + 40);
  EXPECT_FALSE(world.step().everywhere.any());

  const Region far{-1'000'000, 2'000'000, 40, 40};
  EXPECT_EQ(world.hash(far), World(with_params(0, 0.3F, {"world.size=infinite"})).hash(far));
}

TEST(InfiniteVariables, ChunksWithStateFollowToo) {
  const std::vector<std::string> set{"world.size=infinite"};
  World world(with_variables(set));
  World reference(with_params(-0.1F, 0.3F, set));
  for (World* each : {&world, &reference}) {
    each->queue(Edit{"elevation", {0, 10}, 6, EditMode::add, -0.4F});
    each->step(10);
  }
  world.set_variable("flood", -0.1F);
  world.set_variable("cold", 0.3F);
  world.step(0);
  expect_same_land(world, reference);
  expect_reloads(world);
}

TEST(InfiniteVariables, AFeedCannotReadOne) {
  EXPECT_ERROR(with_variables({"world.size=infinite", "influence.order.feed=warmth"}),
               "make it a param, read it only in the base of a layer that no feed reads");
  EXPECT_NO_THROW(
      (void)with_variables({"world.size=infinite", "influence.order.feed=generated(warmth)"}));
  World world(with_variables({"influence.order.feed=cold"}));
  world.set_variable("cold", 0.75F);
  world.step(40);
  const Region map = world.grid().bounds();
  EXPECT_EQ(world.read_values("is(farm)", map), world.read_values("land", map));
}

World flooded() {
  World world(with_seasons());
  world.set_variable("flood", 0.2F);
  world.step(25);
  return world;
}

/// `coast` with `flood` as a field that reads `source`, and with these variables.
Recipe patch_of(std::string_view source, std::string_view variables) {
  return Recipe::parse(
      fmt::format("{}fields.flood = '{}'\nvariables = {{ {} }}", coast, source, variables));
}

TEST(PatchedVariables, AreCarriedByName) {
  World world = flooded();
  world.queue(TimedEvent{30, SetVariable{"flood", -0.1F}});
  world.apply_recipe(patch_of("tide", "cold = 0, spare = 7, tide = 0.4"), {},
                     {.renames = {{"flood", "tide"}}});
  EXPECT_EQ(world.variable("tide"), 0.2F);
  EXPECT_EQ(world.variable("spare"), 7);
  EXPECT_EQ(world.variable("cold"), 0.25F);
  EXPECT_EQ(world.read_biomes(area_of(world)),
            World(with_params(0.2F, 0.25F)).read_biomes(area_of(world)));
  world.step(6);
  EXPECT_EQ(world.variable("tide"), -0.1F);
}

TEST(PatchedVariables, NewRulesSeeTheirValues) {
  for (const std::string size : {"world.size=[70,66]", "world.size=infinite"}) {
    const std::string colder = "biome.snow.when=warmth < 0";
    World world(with_seasons({size}));
    World reference(with_params(0.2F, 0.25F, {size, colder}));
    world.set_variable("flood", 0.2F);
    for (World* each : {&world, &reference}) {
      each->queue(Edit{"elevation", {3, 10}, 6, EditMode::add, 0.4F});
      each->step(25);
    }
    world.apply_recipe(with_seasons({size, colder}));
    expect_same_land(world, reference);
    expect_reloads(world);
  }
}

TEST(PatchedVariables, ThoseAtTheirStartAndDrivenOnesFollowThePatch) {
  World world = flooded();
  world.set_variable("flood", 0);
  world.step(0);
  world.apply_recipe(with_variables({"variables.flood=0.1", "variables.cold=tick / 50"}));
  expect_same_land(world, World(with_params(0.1F, 0.5F)));
  expect_reloads(world);
}

TEST(PatchedVariables, ASetOneThatIsRemovedOrDrivenIsALoss) {
  for (const Recipe& patch :
       {patch_of("0", "cold = 0"), with_variables({"variables.flood=max(0, tick - 100)"})}) {
    World world = flooded();
    const PatchPreview preview = preview_patch(world, patch);
    ASSERT_EQ(preview.losses.size(), 1U);
    EXPECT_EQ(preview.losses[0].kind, LossKind::variables);
    EXPECT_EQ(preview.losses[0].name, "flood");
    EXPECT_GT(preview.changed_biomes, 0U);
    EXPECT_ERROR(world.apply_recipe(patch), "the value of the variable flood");

    world.set_variable("flood", 1);
    EXPECT_EQ(world.apply_recipe(patch, {}, {.allow_loss = true}).dropped_events.size(), 2U);
    world.step(0);
    EXPECT_EQ(world.value("flood", {0, 0}), 0);
  }
}

TEST(PatchedVariables, TwoCannotMergeWithoutLoss) {
  World world(with_variables());
  world.set_variable("flood", 0.25F);
  world.set_variable("cold", 0.5F);
  world.step();
  EXPECT_ERROR(
      world.apply_recipe(patch_of("cold", "cold = 0"), {}, {.renames = {{"flood", "cold"}}}),
      "would discard the value of the variable");
}

}  // namespace
}  // namespace ecotone::test
