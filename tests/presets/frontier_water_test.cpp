#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "presets/frontier_worlds.hpp"

namespace ecotone::test {
namespace {

const std::string new_lake = "lake and not generated(lake)";
const std::string lost_river = "generated(river > 0) and river == 0 and not lake and built == 0";

/// What must hold whatever has been done to the ground.
void expect_sound_water(const WorldView& world) {
  const Region map = world.grid().bounds();
  const auto level = world.read_values("water_level", map);
  const auto x = world.read_values("downstream_x", map);
  const auto y = world.read_values("downstream_y", map);
  for (std::size_t i = 0; i < level.size(); ++i) {
    ASSERT_LE(level[map.index({static_cast<int>(x[i]), static_cast<int>(y[i])})], level[i]);
  }
  EXPECT_EQ(count(world, "river > 0 and water_level != elevation"), 0) << "a river in mid air";
  const std::string drawn_wet = "((" + world.recipe().surface().water_level + ") > elevation)";
  EXPECT_EQ(count(world, drawn_wet + " and not (sea or lake)"), 0);
  EXPECT_EQ(count(world, "lake and not " + drawn_wet), 0);
}

/// A route of nine cells through the reach's cell `at`, square to the river.
std::vector<Cell> across(const Grid& grid, const std::vector<Cell>& reach, std::size_t at) {
  const Point from = grid.position(reach[at - 2]);
  const Point to = grid.position(reach[at + 2]);
  const Point middle = grid.position(reach[at]);
  const double scale = 4 / std::hypot(to.x - from.x, to.y - from.y);
  std::vector<Cell> route;
  for (const double side : {-scale, 0.0, scale}) {
    const Cell cell =
        grid.cell_at({middle.x - side * (to.y - from.y), middle.y + side * (to.x - from.x)});
    if (const auto on_map = grid.wrapped(cell)) route.push_back(*on_map);
  }
  return route;
}

/// Calls `build` for several rivers of each world, and returns the share that made a lake.
double share_of_lakes(auto build) {
  int tried = 0;
  int lakes = 0;
  for (const Snapshot& fresh : small_frontiers()) {
    for (const std::vector<Cell>& reach : river_reaches(fresh, 9, 4)) {
      World world(fresh);
      build(world, reach[5]);
      expect_sound_water(world);
      ++tried;
      lakes += count(world, new_lake) >= 4 ? 1 : 0;
    }
  }
  EXPECT_EQ(tried, 12);
  return static_cast<double>(lakes) / tried;
}

TEST(FrontierWater, ADamOnMostRiversHoldsALake) {
  EXPECT_GE(share_of_lakes([](World& world, Cell at) {
              world.add_source("dam", at);
              world.step(60);
            }),
            0.75);
}

TEST(FrontierWater, SoDoesGroundRaisedInAnyOtherWay) {
  const auto edit = [](World& world, Cell at) {
    world.queue(
        Edit{.name = "elevation", .at = at, .radius = 2, .mode = EditMode::add, .amount = 2});
    world.step(0);
  };
  const auto upheaval = [](World& world, Cell at) {
    world.pulse("upheaval", at);
    world.step(1);
  };
  const auto terraformer = [](World& world, Cell at) {
    world.add_source("terraformer", at);
    world.step(30);
  };
  EXPECT_GE(share_of_lakes(edit), 0.75);
  EXPECT_GE(share_of_lakes(upheaval), 0.75);
  EXPECT_GE(share_of_lakes(terraformer), 0.5);
}

TEST(FrontierWater, TakingBackWorksReturnsTheGeneratedWorld) {
  for (const Snapshot& fresh : small_frontiers()) {
    const std::vector<Cell> reach = river_reaches(fresh, 9, 1).at(0);
    const Region map = fresh.grid().bounds();
    World world(fresh);
    Edit edit{.name = "elevation", .at = reach[5], .radius = 3, .mode = EditMode::add, .amount = 2};
    world.queue(edit);
    world.step(20);
    EXPECT_GT(count(world, new_lake), 0);
    edit.mode = EditMode::erase;
    world.queue(edit);
    world.step(0);
    for (const char* name : {"water_level", "lake", "river", "downstream_x", "downstream_y"}) {
      EXPECT_EQ(world.read_values(name, map), fresh.read_values(name, map)) << name;
    }

    const std::string dam = world.add_source("dam", reach[2]);
    const std::string canal = world.add_route("canal", across(fresh.grid(), reach, 6));
    world.step(100);
    world.remove_source(dam);
    world.remove_source(canal);
    world.step(70);
    EXPECT_EQ(world.read_heights(map), fresh.read_heights(map));
    expect_heals(world, fresh);
  }
}

TEST(FrontierWater, ARiverLeavesItsCourseAndTheFarmsThereWither) {
  for (const Snapshot& fresh : small_frontiers()) {
    int withered = 0;
    for (const std::vector<Cell>& reach : river_reaches(fresh, 8, 40)) {
      // Find a cell that the river leaves far behind, and farm there before building the dam.
      World trial(fresh);
      const std::vector<Cell> wall = across(fresh.grid(), reach, 3);
      trial.queue(Pulse{.kind = "dam", .route = wall});  // at full height at once
      trial.step(0);
      const auto left = sites(trial, lost_river + " and banks < 0.25 and moisture < 0.5", 1);
      if (left.empty()) continue;
      EXPECT_GT(count(trial, "river > 0 and generated(river) == 0"), 0);

      World world(fresh);
      world.add_source("farm", left[0], {.owner = 0});
      world.step(100);
      EXPECT_EQ(world.biome(left[0]).name(), "farmland") << describe(world, left[0]);
      const float watered = world.value("water", left[0]);
      const std::string dam = world.add_route("dam", wall);
      world.step(5);
      EXPECT_EQ(count(world, "is(withered)"), 0) << "too sudden";
      world.step(150);
      EXPECT_EQ(world.biome(left[0]).name(), "withered") << describe(world, left[0]);
      EXPECT_LT(world.value("water", left[0]), watered);
      world.remove_source(dam);
      world.step(150);
      EXPECT_EQ(world.biome(left[0]).name(), "farmland") << describe(world, left[0]);
      ++withered;
      break;
    }
    EXPECT_EQ(withered, 1) << describe(fresh);
  }
}

TEST(FrontierWater, APitInTheDesertStaysDryUntilWaterIsLedToIt) {
  for (const Snapshot& fresh : small_frontiers()) {
    const std::vector<Cell> pits =
        sites(fresh,
              "distance_to(not is(desert), 2) > 1 and elevation < 1 and "
              "distance_to(sea or flow > 0.3 * river_flow or lake, 5) > 4",
              2);
    EXPECT_FALSE(pits.empty()) << describe(fresh);
    for (const Cell pit : pits) {
      World world(fresh);
      world.queue(Edit{.name = "elevation", .at = pit, .radius = 1, .amount = -1});
      world.step(10);
      EXPECT_EQ(world.value("land and not lake and water_depth == 0", pit), 1);
      EXPECT_EQ(world.height(pit), -1);
      expect_sound_water(world);

      // The way that the water drains leads to the sea, and over no high ground.
      world.add_route("canal", course_from(fresh, pit));
      world.step(80);
      EXPECT_EQ(world.biome(pit).name(), "ocean") << describe(world, pit);
      expect_sound_water(world);
    }
  }
}

TEST(FrontierWater, ACanalLeadsARiverIntoDryLand) {
  for (const Snapshot& fresh : small_frontiers()) {
    const std::vector<Cell> rivers = sites(fresh, "river > 0", 1000);
    const std::vector<Cell> ends =
        sites(fresh,
              "water < 0.45 and elevation < 1 and not sea and "
              "distance_to(river > 0, 8) == 7 and distance_to(sea, 6) > 5",
              3);
    EXPECT_FALSE(ends.empty()) << describe(fresh);
    for (const Cell end : ends) {
      World world(fresh);
      const auto distance = [&](Cell cell) { return fresh.grid().distance(cell, end); };
      world.add_route("canal", {std::ranges::min(rivers, {}, distance), end});
      world.step(100);
      EXPECT_GT(world.value("water_depth", end), 0) << describe(world, end);
      expect_sound_water(world);
    }
  }
}

TEST(FrontierWater, TheSeaRisesAndFallsWithFlood) {
  for (const Snapshot& fresh : small_frontiers()) {
    World world(fresh);
    world.set_variable("flood", 0.3F);
    EXPECT_FALSE(world.step(0).biomes.empty());
    EXPECT_GT(count(world, "is(ocean)"), count(fresh, "is(ocean)") + 100);
    EXPECT_EQ(count(world, "sea and water_level != flood"), 0);
    expect_sound_water(world);
    world.step(20);
    world.set_variable("flood", -0.3F);
    world.step(20);
    EXPECT_LT(count(world, "is(ocean)"), count(fresh, "is(ocean)") - 100);
    expect_sound_water(world);
    world.set_variable("flood", 0);
    expect_heals(world, fresh);
  }
}

TEST(FrontierWater, ARiverCarriesRotDownstreamAndThenHeals) {
  for (const Snapshot& fresh : small_frontiers()) {
    const std::vector<Cell> reach = river_reaches(fresh, 14, 1).at(0);
    World world(fresh);
    const std::string tower = world.add_source("necromancer_tower", reach[0], {.radius = 4});
    world.step(200);
    EXPECT_GT(world.value("decay - generated(decay)", reach.back()), 0.3) << describe(world);
    EXPECT_GT(count(world, "river > 0 and decay == generated(decay)"), 0) << "other rivers";
    world.remove_source(tower);
    expect_heals(world, fresh);
  }
}

TEST(FrontierWater, RiversWaterTheirBanksAndMostReachTheSea) {
  for (const Snapshot& fresh : small_frontiers()) {
    expect_sound_water(fresh);
    EXPECT_EQ(count(fresh, "river > 0 and moisture < 0.7 and water <= moisture"), 0);
    const std::vector<Cell> rivers = sites(fresh, "river > 0", 30);
    const auto reaches_sea = [&](Cell cell) {
      return fresh.value("sea", course_from(fresh, cell).back()) != 0;
    };
    EXPECT_GE(std::ranges::count_if(rivers, reaches_sea), 24) << describe(fresh);
  }
}

TEST(FrontierWater, TheExampleTellsTheStoryOfADam) {
  constexpr int ticks = 300;
  World world(Recipe::preset("frontier"));
  Scenario::load(ECOTONE_SOURCE_DIR "/examples/frontier.toml").queue(world, ticks);
  world.step(ticks);
  EXPECT_GE(count(world, new_lake), 30);
  EXPECT_GE(count(world, lost_river), 10);
  EXPECT_GE(count(world, "river > 0 and generated(river) == 0"), 5);
  EXPECT_GE(count(world, "is(withered)"), 20);
}

}  // namespace
}  // namespace ecotone::test
