#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "ecotone/explain.hpp"
#include "ecotone/save.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

Recipe kingdom(const std::vector<std::string>& set = {}) {
  return Recipe::parse(R"toml(
    world.size = [80, 40]
    fields.soil = 0.25
    influence.power = { rise = 1, fade = 1, owners = 4 }
    influence.earth = { range = [-1, 1], fade = 0 }
    source.keep = { radius = 3, emits = { power = 1 } }
    source.quake = { radius = 1, falloff = "constant", emits = { earth = 0.5 } }
    biome.town.when = "power > 0.6"
    biome.hill.when = "earth + soil > 0.5"
    biome.wild = {}
    surface.height = "earth")toml",
                       "kingdom", {.set = set});
}

TEST(Events, BadOnesAreRefusedAndChangeNothing) {
  World world(kingdom());
  world.add_source("keep", {5, 5}, {.id = "home"});
  world.remove_source(world.add_source("keep", {9, 9}, {.id = "gone"}));
  world.step(2);
  const std::uint64_t hash = world.state_hash();
  EXPECT_ERROR(world.add_source("kepe", {1, 1}), "unknown source 'kepe'; did you mean 'keep'?");
  EXPECT_ERROR(world.add_source("keep", {1, 1}, {.id = "home"}),
               "already a source with the id 'home'");
  EXPECT_ERROR(world.add_source("keep", {80, 1}), "off the 80 x 40 map");
  EXPECT_ERROR(world.add_source("keep", {1, 1}, {.strength = NAN}), "finite");
  EXPECT_ERROR(world.add_source("keep", {1, 1}, {.radius = 1e9}), "limit of 256");
  EXPECT_ERROR(world.add_source("keep", {1, 1}, {.owner = 4}), "the owners of 'power' are 0 to 3");
  EXPECT_ERROR(world.add_route("keep", {}), "at least one cell");
  EXPECT_ERROR(world.queue(ChangeSource{.id = "home", .owner = 4}), "are 0 to 3");
  EXPECT_ERROR(world.move_source("gone", {1, 1}), "no source with the id 'gone'");
  EXPECT_ERROR(world.pulse("quake", {1, 1}, {.strength = INFINITY}), "finite");
  EXPECT_ERROR(world.queue(Edit{"soyl"}), "did you mean 'soil'?");
  EXPECT_ERROR(world.queue(Pin{"twon"}), "did you mean 'town'?");
  EXPECT_ERROR(world.queue(TimedEvent{1, RemoveSource{"home"}}), "too late");
  EXPECT_EQ(world.state_hash(), hash);
  EXPECT_ERROR(
      World(kingdom({"world.size=infinite"})).add_route("keep", {{0, 0}, {2'000'000'000, 0}}),
      "limit of 65536 cells");
}

TEST(Events, QueuedOnesWaitForTheirTickAndCountInTheHash) {
  World world(kingdom());
  const std::uint64_t empty = world.state_hash();
  world.queue(TimedEvent{3, AddSource{"keep", {{5, 5}}, {.id = "a"}}});
  world.queue(TimedEvent{6, ChangeSource{.id = "a", .strength = 2}});
  EXPECT_NE(world.state_hash(), empty);
  EXPECT_ERROR(world.remove_source("a"), "no source");
  world.step(3);
  EXPECT_TRUE(world.has_source("a"));
  EXPECT_FALSE(world.source("a"));
  world.step();
  EXPECT_EQ(world.value("power", {6, 5}), 0.75F);
  world.remove_source("a");
  EXPECT_EQ(world.step(5).dropped_events,
            std::vector<std::string>{"tick 6: 'a' was not changed: it is gone"});
  EXPECT_TRUE(world.queued_events().empty());
}

TEST(Events, OnesQueuedDuringATickGoToTheNext) {
  World world(kingdom());
  world.add_source("keep", {5, 5});
  ASSERT_FALSE(world.step_for(std::chrono::microseconds(0)));
  world.pulse("quake", {20, 20});
  world.step();
  EXPECT_EQ(world.height({20, 20}), 0);
  world.step();
  EXPECT_EQ(world.height({20, 20}), 0.5F);
}

TEST(Events, MadeIdsDoNotDependOnWhenEventsApply) {
  World eager(kingdom());
  World lazy(kingdom());
  for (World* world : {&eager, &lazy}) {
    world->remove_source(world->add_source("keep", {3, 3}));
    eager.step(0);
    world->add_source("keep", {3, 3});
    world->step();
  }
  EXPECT_EQ(eager.state_hash(), lazy.state_hash());
}

TEST(Events, OutliveAPatchDuringATick) {
  World world(kingdom());
  world.pulse("quake", {20, 20});
  ASSERT_FALSE(world.step_for(std::chrono::microseconds(0)));
  const std::string id = world.add_source("keep", {5, 5});
  world.apply_recipe(kingdom({"fields.soil=0"}));
  EXPECT_TRUE(world.has_source(id));
}

TEST(Edits, UndoingTheFirstOneEndsItsFeed) {
  World world(kingdom({"influence.power.feed=soil"}));
  const Snapshot before = world.snapshot();
  world.queue(Edit{"soil", {5, 5}, 2, EditMode::set, 1});
  world.step();
  world.restore(before);
  world.step(5);
  EXPECT_EQ(world.value("power", {5, 5}), 0);
}

TEST(Settle, AChallengerTakesACellOnItsFifthWinInARow) {
  World world(kingdom({"world.settle=5"}));
  const std::string id = world.add_source("keep", {5, 5});
  EXPECT_TRUE(world.step(4).biomes.empty());
  EXPECT_EQ(explain(world, {5, 5}).wins, 4);
  world.move_source(id, {30, 5});
  world.step();
  world.move_source(id, {5, 5});
  EXPECT_TRUE(world.step(4).biomes.empty());
  EXPECT_EQ(world.step().biomes.size(), 7U);
}

TEST(Edits, LastUntilTakenBack) {
  World world(kingdom({"world.settle=3"}));
  const Snapshot fresh = world.snapshot();
  world.queue(Edit{"soil", {63, 5}, 1, EditMode::set, 0.75F});
  world.queue(Edit{"soil", {63, 5}, 0, EditMode::add, 1});
  world.queue(Pin{"town", {10, 10}});
  const Changes changes = world.step(0);
  EXPECT_EQ(changes.biomes.size(), 8U) << "edits at tick 0, and pins, do not wait";
  EXPECT_TRUE(changes.stale_heights.empty());
  world.step(50);
  EXPECT_EQ(world.read_values("soil", {61, 5, 5, 1}),
            (std::vector{0.25F, 0.75F, 1.75F, 0.75F, 0.25F}));
  EXPECT_TRUE(explain(world, {10, 10}).pinned);
  EXPECT_EQ(stale_between(fresh, world, "2 * soil")->size(), 2U);

  world.queue(Edit{"soil", {63, 5}, 4, EditMode::erase});
  world.queue(Unpin{{10, 10}});
  EXPECT_EQ(world.step(2).biomes.size(), 1U);
  EXPECT_EQ(world.step().biomes.size(), 7U);
  World untouched(fresh);
  untouched.step(world.tick());
  EXPECT_EQ(world.state_hash(), untouched.state_hash());
}

TEST(Factions, SourcesShareAndClaimLand) {
  World world(kingdom());
  world.add_source("keep", {10, 10}, {.id = "b", .owner = 2});
  world.add_source("keep", {12, 10}, {.id = "a", .owner = 1});
  world.add_route("keep", {{40, 10}, {50, 10}}, {.id = "road"});
  world.step();
  EXPECT_EQ(world.owner("power", {10, 10}), 2);
  EXPECT_EQ(world.owner("power", {11, 10}), 1) << "the lowest wins a tie";
  EXPECT_EQ(world.owner("power", {45, 10}), nobody);
  EXPECT_FLOAT_EQ(world.value("share(power, 1)", {10, 10}), 1 / 3.0F);

  const std::vector<SourceShare> shares = explain(world, {10, 10}).sources;
  ASSERT_EQ(shares.size(), 2U);
  EXPECT_EQ(std::tie(shares[0].id, shares[0].layer, shares[0].amount),
            std::tuple("a", "power", 0.5));
  EXPECT_EQ(world.sources_near({45, 12}, 2).at(0).options.id, "road");
  EXPECT_TRUE(world.sources_near({45, 13}, 2).empty());
}

TEST(Factions, BordersEncloseExactlyTheTerritory) {
  for (const std::string shape : {"hex", "hex-flat", "square"}) {
    World world(kingdom({"world.size=infinite", "world.grid=" + shape}));
    world.add_route("keep", {{-9, -9}, {9, -9}, {9, 9}, {-9, 9}, {-9, -9}}, {.owner = 0});
    world.add_source("keep", {12, 0}, {.owner = 3, .strength = 2});
    world.step();
    std::array<double, 4> areas{};
    std::size_t edges = 0;
    const std::vector<Border> borders = world.borders("power", {-21, -21, 43, 43});
    for (const Border& border : borders) {
      ASSERT_TRUE(border.closed);
      edges += border.points.size();
      Point last = border.points.back();
      for (const Point point : border.points) {
        areas.at(border.owner) += (last.x * point.y - point.x * last.y) / 2;
        last = point;
      }
    }
    EXPECT_EQ(borders.size(), 3U) << "a ring has a hole";
    for (const int owner : {0, 3}) {
      const auto cells = static_cast<double>(world.territory("power", owner).size());
      EXPECT_NEAR(areas.at(owner), cells * (shape == "square" ? 1 : std::sqrt(0.75)), 1e-6);
    }
    for (const Region half : {Region{-21, -21, 32, 43}, Region{11, -21, 11, 43}}) {
      for (const Border& border : world.borders("power", half))
        edges -= border.points.size() - (border.closed ? 0 : 1);
    }
    EXPECT_EQ(edges, 0U) << "two regions hold each edge once";
  }
}

TEST(Fog, RemembersWhatWasSeenButStaysOutOfTheHash) {
  World world(kingdom({"world.wrap=x"}));
  const Snapshot dark = world.snapshot();
  world.set_visible_cells(1, std::vector<Cell>{{-1, 0}, {0, 0}});
  world.set_visible_cells(1, std::vector<Cell>{{0, 0}});
  world.explore(1, std::vector<Cell>{{0, 0}, {2, 0}});
  EXPECT_ERROR(world.set_visible_cells(1, std::vector<Cell>{{1, 0}, {0, 99}}), "off the");
  using enum Visibility;
  EXPECT_EQ(world.read_fog(1, {-1, 0, 4, 1}), (std::vector{explored, visible, unseen, explored}));
  EXPECT_EQ(world.visibility(0, {0, 0}), unseen);
  EXPECT_EQ(fog_between(dark, world, 1).size(), 2U);
  EXPECT_EQ(world.state_hash(), dark.state_hash());
  const Snapshot seen = world.snapshot();
  EXPECT_EQ(load_from_bytes(save_to_bytes(world)).read_fog(1, {0, 0, 80, 40}),
            world.read_fog(1, {0, 0, 80, 40}));
  world.reset_fog(1);
  EXPECT_TRUE(fog_between(dark, world, 1).empty());
  world.restore(seen);
  EXPECT_EQ(world.visibility(1, {0, 0}), visible);
}

}  // namespace
}  // namespace ecotone::test
