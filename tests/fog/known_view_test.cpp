#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "ecotone/explain.hpp"
#include "ecotone/placement.hpp"
#include "ecotone/save.hpp"
#include "ecotone/sight.hpp"
#include "fog/fog_world.hpp"
#include "grid/small_grids.hpp"
#include "world/helpers.hpp"
#include "world/value_bounds.hpp"

namespace ecotone {
namespace {

using test::cells_of;
using test::fog_world;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Region whole_map{0, 0, 72, 10};
constexpr Region home{0, 0, 10, 10};
constexpr Cell outpost{40, 5};

/// Player 0 has seen the whole map with a town at the outpost, and now sees only its home.
World scouted_world(const std::vector<std::string>& set = {}) {
  World world = fog_world(set);
  world.add_source("town", outpost, {.id = "outpost", .owner = 1});
  world.add_source("town", {4, 4}, {.id = "capital", .owner = 0});
  world.step(40);
  world.set_visible_cells(0, cells_of(whole_map));
  world.set_visible_cells(0, cells_of(home));
  return world;
}

void build_out_of_sight(World& world) {
  world.remove_source("outpost");
  world.add_source("town", {60, 5}, {.owner = 2});
  world.queue(Edit{"ground", outpost, 3, EditMode::set, 7});
  world.queue(Pin{"lake", outpost, 2});
  world.queue(Claim{"realm", outpost, 1, 2});
  world.queue(LayEdges{.kind = "wall", .around = {outpost}});
  world.queue(RemoveScatter{"weed", {39, 4}, 35});
}

bool lists_nothing(const Changes& changes) {
  return !changes.everything && changes.biomes.empty() && changes.captures.empty() &&
         changes.classes.empty() && changes.edges.empty() && changes.stale_heights.empty() &&
         changes.stale_water.empty() && changes.stale_materials.empty() &&
         changes.stale_scatter.empty() && changes.stale_placed_scatter.empty();
}

TEST(KnownView, TellsNothingOfWhatHappensOutOfSight) {
  World quiet = scouted_world();
  World busy(quiet.snapshot());
  build_out_of_sight(busy);
  busy.queue(TimedEvent{99, Pulse{"spring", {outpost}}});
  quiet.step(5);
  busy.step(5);
  const Snapshot a = quiet.known_view(0);
  const Snapshot b = busy.known_view(0);

  EXPECT_NE(quiet.hash(whole_map), busy.hash(whole_map));
  EXPECT_EQ(a.hash(whole_map), b.hash(whole_map));
  EXPECT_TRUE(lists_nothing(changes_between(a, b)));
  EXPECT_EQ(a.territory("realm", 1), b.territory("realm", 1));
  EXPECT_EQ(b.owner("realm", outpost), 1);
  EXPECT_EQ(b.claim("realm", outpost), std::nullopt);
  EXPECT_EQ(a.borders("realm", whole_map).size(), b.borders("realm", whole_map).size());
  EXPECT_EQ(a.read_scatter(whole_map), b.read_scatter(whole_map));
  EXPECT_EQ(to_string(explain(a, outpost)), to_string(explain(b, outpost)));
  ASSERT_EQ(b.sources().size(), 1U);
  EXPECT_EQ(b.sources().front().options.id, "capital");
  EXPECT_FALSE(a.source("outpost"));
  EXPECT_THAT(b.sources_reaching({60, 5}), IsEmpty());
  EXPECT_THAT(b.queued_events(), IsEmpty());
  for (const char* formula : {"blur(ground, 40)", "area_size(is(lake))", "share(realm, 2)",
                              "water_flow(ground, is(lake), 1)", "edge_count(wall)"}) {
    EXPECT_EQ(a.read_values(formula, whole_map), b.read_values(formula, whole_map)) << formula;
    EXPECT_EQ(stale_between(a, b, formula), std::vector<Region>()) << formula;
  }
  EXPECT_EQ(a.read_steps("ground - from(ground) + has_edge(wall)", whole_map).values,
            b.read_steps("ground - from(ground) + has_edge(wall)", whole_map).values);
  const auto highest = [](const Snapshot& view) {
    return detail::world::value_bounds(view, "ground").value_or(detail::formula::Interval()).high;
  };
  EXPECT_EQ(highest(a), highest(b));

  busy.set_visible_cells(0, cells_of(whole_map));
  const Snapshot all = busy.known_view(0);
  EXPECT_EQ(all.hash(whole_map), busy.hash(whole_map));
  EXPECT_EQ(all.claim("realm", outpost), 2);
  EXPECT_GE(highest(all), 7);
  EXPECT_EQ(to_string(explain(all, outpost)), to_string(explain(busy, outpost)));
  for (const char* formula : {"blur(ground, 40)", "area_size(is(lake))", "share(realm, 2)"})
    EXPECT_EQ(all.read_values(formula, whole_map), busy.read_values(formula, whole_map)) << formula;
  const Changes found = changes_between(b, all);
  EXPECT_FALSE(found.captures.empty() || found.edges.empty() || found.stale_heights.empty());
}

TEST(KnownView, AScoutOverUnchangedLandMakesNothingStale) {
  World world = scouted_world();
  const Snapshot before = world.known_view(0);
  world.set_visible_cells(0, world.grid().range(outpost, 4));
  const Snapshot after = world.known_view(0);
  EXPECT_TRUE(lists_nothing(changes_between(before, after)));
  EXPECT_EQ(fog_between(before, after, 0).size(), 1U);
  // It is not remembered, so seeing it may change it.
  EXPECT_NE(stale_between(before, after, "share(realm, 2)"), std::vector<Region>());
}

TEST(KnownView, HoldsOnlyItsOwnPlayersFogAndTheResourcesFound) {
  World world = fog_world({"resource.iron={ count = 12 }"});
  world.explore(0, cells_of({0, 0, 36, 10}));
  world.set_visible_cells(1, cells_of(home));
  const Snapshot known = world.known_view(0);
  EXPECT_EQ(known.known_by(), 0);
  EXPECT_EQ(world.known_by(), std::nullopt);
  EXPECT_EQ(known.visibility(1, {2, 2}), Visibility::unseen);
  std::vector<Resource> found = resources(world);
  std::erase_if(found, [](const Resource& resource) { return resource.cell.x >= 36; });
  EXPECT_EQ(resources(known), found);
  EXPECT_TRUE(changes_between(known, world).everything);
  EXPECT_TRUE(changes_between(known, world.known_view(1)).everything);
  EXPECT_EQ(stale_between(world, known, "water"), std::nullopt);
}

TEST(KnownView, RefusesWhatNeedsTheTrueWorld) {
  World world = scouted_world();
  const Snapshot known = world.known_view(0);
  EXPECT_ERROR(save_to_bytes(known), "a known view cannot be saved");
  EXPECT_ERROR(World(known), "a known view cannot be simulated");
  EXPECT_ERROR(world.restore(known), "a known view cannot be restored");
  EXPECT_ERROR(preview_patch(known, world.recipe()), "a known view cannot be patched");
  EXPECT_ERROR(known.state_hash(), "only what player 0 has seen");
  EXPECT_ERROR(known.known_view(1), "another player's view");
  EXPECT_ERROR(world.known_view(256), "players are numbered from 0 to 255");
  EXPECT_EQ(known.known_view(0).known_by(), 0);
  EXPECT_EQ(with_fog_of(world, known).known_by(), 0);
  EXPECT_EQ(with_fog_of(known, world.snapshot()).known_by(), 0);
}

TEST(KnownView, AnEarlierMomentTakesLaterMemory) {
  World world = scouted_world();
  const Snapshot earlier = world.snapshot();
  build_out_of_sight(world);
  world.step();
  world.set_visible_cells(0, std::vector{outpost});
  world.set_visible_cells(0, {});
  EXPECT_EQ(with_fog_of(world, earlier).known_view(0).value("ground", outpost), 7);
  world.apply_recipe(world.recipe().with({"influence.air.rise=0.1", "fields.flat=slope(water)"}));
  EXPECT_EQ(with_fog_of(world, earlier).known_view(0).height(outpost), world.height(outpost));
}

TEST(KnownView, PlayersMayMoveFromSeveralThreads) {
  World world = scouted_world();
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int row = 0; row < 4; ++row) {
    threads.emplace_back([&world, row] {
      for (int x = 36; x < 44; ++x) world.explore(1 + row % 2, std::vector<Cell>{{x, 4 + row}});
    });
  }
  world.step(3);
  for (std::thread& thread : threads) thread.join();
  for (const Cell cell : cells_of({36, 4, 8, 4})) {
    const int player = 1 + cell.y % 2;
    EXPECT_EQ(world.visibility(player, cell), Visibility::explored);
    EXPECT_EQ(world.known_view(player).owner("realm", cell), world.owner("realm", cell));
  }
}

TEST(FogMemory, IsOutsideTheStateHashAndSavedOnlyWhereOutOfDate) {
  World world = scouted_world();
  World blind(world.snapshot());
  blind.reset_fog(0);
  EXPECT_EQ(world.state_hash(), blind.state_hash());
  EXPECT_LT(save_to_bytes(world).size(), save_to_bytes(blind).size() + 100);
}

TEST(FogMemory, KeepsAnEditThatIsGoneFromTheSave) {
  World world = fog_world();
  world.queue(Edit{"ground", outpost, 0, EditMode::set, 7});
  world.step(0);
  const Cell beside{41, 5};
  const float height = world.height(beside);
  world.explore(0, std::vector{beside});
  world.queue(Edit{"ground", outpost, 0, EditMode::erase});
  world.step(0);
  ASSERT_NE(world.height(beside), height);
  World loaded = load_from_bytes(save_to_bytes(world));
  EXPECT_EQ(loaded.known_view(0).height(beside), height);
  loaded.apply_recipe(loaded.recipe().with({"source.spring.radius=3"}));
  EXPECT_EQ(loaded.known_view(0).height(beside), height);
}

TEST(FogMemory, AnOldSaveRemembersTheLandAsItIsLoaded) {
  World world = load(ECOTONE_SOURCE_DIR "/tests/save/format_1.ecotone");
  const Cell explored{0, 1};
  ASSERT_EQ(world.visibility(2, explored), Visibility::explored);
  const float height = world.height(explored);
  world.queue(Edit{"elevation", explored, 0, EditMode::set, 7});
  world.step();
  EXPECT_EQ(world.known_view(2).height(explored), height);
}

TEST(FogMemory, FollowsRenamesOverAPatch) {
  World world = scouted_world();
  world.queue(LayEdges{.kind = "road", .along = {{38, 5}, {42, 5}}});
  world.queue(Pin{.biome = "wood", .at = outpost, .cell_class = "cover"});
  world.add_source("spring", {46, 5});
  world.step();
  world.set_visible_cells(0, cells_of(whole_map));
  world.set_visible_cells(0, cells_of(home));
  build_out_of_sight(world);
  world.step(10);
  const Snapshot before = world.known_view(0);

  std::string text(test::fog_recipe);
  const std::vector<Rename> renames{{"farm", "field"}, {"realm", "crown"}, {"road", "lane"}};
  for (const auto& [from, to] : renames) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + 1)) {
      if (text[at - 1] != '_') text.replace(at, from.size(), to);
    }
  }
  // The new entries shift the indices of the others, and owners change how pushes are held.
  text.insert(text.find("lake = {"), "ice = { when = \"water > 2\" }\n");
  text.insert(text.find("wood = {"), "reed = { when = \"water > 2\" }\n");
  text.insert(text.find("spread = 0.2"), "owners = 2, ");
  text.replace(text.find("is(field), 3"), 12, "is( field ),3.0");
  world.apply_recipe(Recipe::parse(text), {}, {.renames = renames});

  const Snapshot after = world.known_view(0);
  const Region far{20, 0, 52, 10};
  EXPECT_EQ(after.biome(outpost).name(), "field");
  EXPECT_EQ(after.class_of("cover", outpost).name(), "wood");
  EXPECT_EQ(after.read_owners("crown", far), before.read_owners("realm", far));
  EXPECT_EQ(after.edges("lane", far), before.edges("road", far));
  EXPECT_THAT(after.edges("wall", far), IsEmpty());
  for (const char* name : {"near_farm", "paved", "loyal", "water", "ground"})
    EXPECT_EQ(after.read_values(name, far), before.read_values(name, far)) << name;
  EXPECT_EQ(load_from_bytes(save_to_bytes(world)).known_view(0).hash(whole_map),
            after.hash(whole_map));
}

TEST(FogMemory, OutlastsAPatchThatSpellsACallInASecondWay) {
  const Recipe recipe = Recipe::parse(R"toml(
    world.size = [12, 12]
    fields = { ground = 0, soft = "blur(ground, 2)" }
    biome.grass = {})toml");
  World world(recipe);
  world.queue(Edit{"ground", {5, 5}, 4, EditMode::set, 5});
  world.step(0);
  world.explore(0, cells_of(world.grid().bounds()));
  const float soft = world.known_view(0).value("soft", {5, 5});
  ASSERT_GT(soft, 1);
  world.apply_recipe(recipe.with({"fields.alias=ground", "fields.other=blur(alias, 2)"}));
  EXPECT_EQ(world.known_view(0).value("soft", {5, 5}), soft);
}

TEST(KnownView, ExplainsNoCauseThatThePlayerCannotKnow) {
  World world = scouted_world();
  build_out_of_sight(world);
  world.step(0);
  world.set_visible_cells(0, cells_of(whole_map));
  EXPECT_THAT(to_string(explain(world.known_view(0), outpost)), HasSubstr("lake, pinned"));
  world.set_visible_cells(0, cells_of(home));
  const Explanation known = explain(world.known_view(0), outpost);
  EXPECT_THAT(to_string(known), HasSubstr("lake, as far as the player knows"));
  EXPECT_EQ(known.edges.at(0).cause, EdgeCause::remembered);
}

TEST(FogMemory, WhatAPatchRemovesReadsAsGenerated) {
  World world = scouted_world();
  build_out_of_sight(world);
  world.step(10);
  const Recipe patch =
      world.recipe().with({"biome.farm=false", "fields.near_farm=0", "material.soil.weight=1",
                           "fields.loyal=0", "influence.realm.owners=1"});
  world.apply_recipe(patch, {}, {.allow_loss = true});
  const Snapshot known = world.known_view(0);
  EXPECT_EQ(known.biome(outpost).name(), World(patch).biome(outpost).name());
  EXPECT_EQ(known.owner("realm", outpost), nobody);
}

}  // namespace
}  // namespace ecotone
