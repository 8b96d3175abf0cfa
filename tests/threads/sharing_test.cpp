// scripts/sanitize also runs these under ThreadSanitizer.
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <map>
#include <thread>

#include "determinism/board.hpp"
#include "ecotone/ecotone.hpp"
#include "world/living_water.hpp"

namespace ecotone::test {
namespace {

constexpr Region shared_part{40, 40, 50, 40};
constexpr int shared_ticks = 24;

World shared_world(const Runtime& runtime) {
  World world(
      Recipe::preset("living", {.set = {"world.size=[140, 100]", "movement.foot.cost=1 + water"}}),
      {.runtime = runtime});
  world.add_source("fortress", {63, 63}, {.id = "keep", .owner = 1, .strength = 3});
  world.add_source("necromancer_tower", {70, 50}, {.strength = 3});
  world.add_source("terraformer", {50, 66}, {.strength = 3});
  for (int tick = 0; tick < shared_ticks; tick += 3) {
    world.queue(TimedEvent{static_cast<std::uint64_t>(tick),
                           ChangeSource{.id = "keep", .route = {{{60 + tick, 63}}}}});
  }
  return world;
}

auto everything_of(const WorldView& world) {
  return std::tuple{world.hash(shared_part),
                    world.state_hash(),
                    ground_mesh(world, shared_part, {.materials = true}),
                    water_mesh(world, shared_part),
                    world.read_scatter(shared_part),
                    world.read_values("blur(water - decay, 2)", shared_part),
                    Pathfinder("foot").path(world, {45, 45}, {85, 75}),
                    field_of_view(world, {.at = {63, 63}, .radius = 6}),
                    save_to_bytes(world)};
}

using Everything = decltype(everything_of(std::declval<World>()));

/// What one thread alone sees at each tick.
std::vector<Everything> every_tick() {
  World world = shared_world({.threads = 1});
  std::vector<Everything> ticks{everything_of(world)};
  while (world.tick() < shared_ticks) {
    world.step();
    ticks.push_back(everything_of(world));
  }
  return ticks;
}

/// Runs each of `others` over and over, on a thread of its own, until `main` is done.
void alongside(const std::function<void()>& main,
               const std::vector<std::function<void()>>& others) {
  std::vector<std::jthread> threads;
  threads.reserve(others.size());
  for (const auto& other : others) {
    threads.emplace_back([&](const std::stop_token& stop) {
      do other();
      while (!stop.stop_requested());
    });
  }
  main();
}

TEST(Sharing, ReadersAndMeshersSeeWholeTicksWhileItRuns) {
  const std::vector<Everything> expected = every_tick();
  // So small a cache is always being emptied.
  for (const std::size_t cache_bytes : {200'000, 200'000'000}) {
    World world = shared_world({.threads = 3, .cache_bytes = cache_bytes});
    std::atomic<int> reads = 0;
    const auto read = [&] {
      const Snapshot moment = world.snapshot();
      EXPECT_TRUE(everything_of(moment) == expected.at(moment.tick())) << moment.tick();
      ++reads;
    };
    const auto run = [&] {
      for (int tick = 0; tick < shared_ticks; ++tick) {
        while (reads < tick) std::this_thread::yield();
        if (tick % 2 == 0) world.step();
        while (tick % 2 == 1 && !world.step_for(std::chrono::microseconds(50))) {
        }
      }
    };
    alongside(run, {read, read});
    EXPECT_TRUE(everything_of(world) == expected.back());
  }
}

TEST(Sharing, WhatIfWorldsRunBesideTheirParent) {
  World alone = shared_world({.threads = 1});
  alone.step(shared_ticks);
  World world = shared_world({.threads = 3});
  const auto what_if = [&] {
    World branch(world.snapshot());
    branch.step(shared_ticks - branch.tick());
    EXPECT_EQ(branch.state_hash(), alone.state_hash());
  };
  const auto run_and_undo = [&] {
    for (int tick = 0; tick < shared_ticks; ++tick) {
      const Snapshot before = world.snapshot();
      world.step();
      world.restore(before);
      world.step();
    }
  };
  alongside(run_and_undo, {what_if, what_if});
  EXPECT_EQ(world.state_hash(), alone.state_hash());
}

TEST(Sharing, NoEventOrFogFromAnotherThreadIsLost) {
  World world = shared_world({.threads = 2});
  std::atomic<int> added = 0;
  const auto add = [&] {
    if (added >= 300) return std::this_thread::yield();
    const int number = added++;
    const Cell cell{number % 100, number / 100};
    world.add_source("farm", cell, {.id = std::to_string(number)});
    world.explore(0, {&cell, 1});
    EXPECT_LT(world.value("water", cell), 2);
  };
  const auto run = [&] {
    while (added < 300 || world.tick() < 10) world.step();
  };
  alongside(run, {add, add, [&] { world.step(); }});
  world.step();
  for (int number = 0; number < added; ++number) {
    EXPECT_TRUE(world.source(std::to_string(number)));
    EXPECT_EQ(world.visibility(0, {number % 100, number / 100}), Visibility::explored);
  }
}

constexpr std::uint64_t water_ticks = 10;

World flooding_world(const Runtime& runtime) {
  World world(watershed({"world.size=[134, 20]"}), {.runtime = runtime});
  WaterEvents events(2);
  for (std::uint64_t tick = 0; tick < 2 * water_ticks; ++tick) {
    world.queue(TimedEvent{tick / 2, events.next(world)});
  }
  return world;
}

/// With whole-map functions that the recipe does not have.
auto water_of(const WorldView& world) {
  const Region map = world.grid().bounds();
  return std::tuple{world.hash(map),
                    world.read_values("area_size(lake_depth(-ground, 0) > 0)", map),
                    world.read_values("rank(flow) + generated(area_id(river))", map)};
}

TEST(Sharing, WaterIsReadAndBranchedWhileItMoves) {
  World alone = flooding_world({.threads = 1});
  std::vector expected{water_of(alone)};
  while (alone.tick() < water_ticks) {
    alone.step();
    expected.push_back(water_of(alone));
  }

  World world = flooding_world({.threads = 3, .cache_bytes = 1'000'000});
  const Snapshot start = world.snapshot();
  std::atomic<std::uint64_t> reads = 0;
  const auto read = [&] {
    for (const Snapshot& moment : {world.snapshot(), start}) {
      EXPECT_TRUE(water_of(moment) == expected.at(moment.tick())) << moment.tick();
    }
    ++reads;
  };
  // A branch starts from the same water as its parent, and updates it at the same time.
  const auto what_if = [&] {
    World branch(world.snapshot());
    if (branch.tick() < water_ticks) branch.step();
    EXPECT_TRUE(water_of(branch) == expected.at(branch.tick())) << branch.tick();
  };
  const auto run = [&] {
    while (world.tick() < water_ticks) {
      while (reads < world.tick()) std::this_thread::yield();
      world.step();
    }
  };
  alongside(run, {read, read, what_if});
  EXPECT_TRUE(water_of(world) == expected.back());
}

World shared_board(const Runtime& runtime) {
  return reference::board_history(ECOTONE_SOURCE_DIR, runtime,
                                  {"world.size=[70, 24]", "world.wrap=xy"});
}

/// The board, what player 0 knows of it, and a path that is planned on that.
auto board_of(const WorldView& world) {
  return std::tuple{reference::seen_hash(world), reference::seen_hash(world.known_view(0)),
                    Pathfinder("foot").turn_path(world, {20, 20}, {60, 10}, {.moves = 3},
                                                 {.nearest = true, .player = 0})};
}

TEST(Sharing, KnownViewsAreReadWhileTheBoardChanges) {
  // Player 0 looks once, and so comes to remember more with each tick.
  const auto opened = [](const Runtime& runtime) {
    World world = shared_board(runtime);
    reference::play_board(world, 2);
    return world;
  };
  World alone = opened({.threads = 1});
  std::map<std::uint64_t, decltype(board_of(alone))> expected{{alone.tick(), board_of(alone)}};
  while (alone.tick() < reference::board_ticks) {
    alone.step();
    expected[alone.tick()] = board_of(alone);
  }

  World world = opened({.threads = 3, .cache_bytes = 1'000'000});
  std::atomic<std::uint64_t> reads = world.tick();
  const auto read = [&] {
    const Snapshot moment = world.snapshot();
    EXPECT_TRUE(board_of(moment) == expected.at(moment.tick())) << moment.tick();
    ++reads;
  };
  const auto run = [&] {
    while (world.tick() < reference::board_ticks) {
      while (reads < world.tick()) std::this_thread::yield();
      world.step();
    }
  };
  alongside(run, {read, read});
  EXPECT_TRUE(board_of(world) == expected.at(reference::board_ticks));
}

TEST(Sharing, ARevealDuringAStepRemembersOneWholeTick) {
  const Region town{18, 18, 5, 5};
  const auto town_of = [&](const WorldView& view) {
    return std::tuple{view.read_biomes(town), view.read_class("feature", town),
                      view.read_heights(town), view.read_owners("realm", town),
                      view.read_edge_masks("road", town)};
  };
  World alone = shared_board({.threads = 1});
  std::vector expected{town_of(alone)};
  while (alone.tick() < reference::board_ticks) {
    alone.step();
    expected.push_back(town_of(alone));
  }

  World world = shared_board({.threads = 3});
  std::atomic<std::uint64_t> glances = 0;
  const auto glance_of = [&](int player) {
    return [&, player] {
      const Viewer scout{{20, 20}, 5};
      reveal(world, player, {&scout, 1});
      // Walls hide some of the town from the scout.
      const std::vector<Cell> cells = world.grid().range(scout.at, scout.radius);
      world.set_visible_cells(player, cells);
      const auto first = expected.begin() + static_cast<std::ptrdiff_t>(world.tick());
      reveal(world, player, {});
      const auto end = expected.begin() + static_cast<std::ptrdiff_t>(world.tick()) + 1;
      EXPECT_TRUE(std::find(first, end, town_of(world.known_view(player))) != end);
      ++glances;
    };
  };
  const auto run = [&] {
    while (world.tick() < reference::board_ticks) {
      while (glances < 2 * world.tick()) std::this_thread::yield();
      world.step();
    }
  };
  alongside(run, {glance_of(0), glance_of(1)});
  EXPECT_EQ(world.state_hash(), alone.state_hash());
}

TEST(Sharing, GeographyAndResourcesAreMadeOnceForAll) {
  const Recipe recipe = Recipe::preset("continents", {.set = {"world.size=[130, 84]"}});
  const World alone(recipe, {.runtime = {.threads = 1}});
  const Runtime runtime{.executor = make_thread_pool(3)};
  const World shared(recipe, {.runtime = runtime});
  const auto compare = [&] {
    EXPECT_EQ(resources(shared), resources(alone));
    EXPECT_EQ(World(recipe, {.runtime = runtime}).hash(shared_part), shared.hash(shared_part));
    EXPECT_EQ(shared.hash(shared_part), alone.hash(shared_part));
  };
  alongside(compare, {compare, compare});
}

}  // namespace
}  // namespace ecotone::test
