#include <fmt/format.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "world/dense_world.hpp"
#include "world/helpers.hpp"
#include "world/random_events.hpp"

namespace ecotone::test {
namespace {

using namespace std::chrono_literals;

Recipe living(const std::vector<std::string>& set) {
  return Recipe::parse(dense_recipe, "dense", {.set = set});
}

void queue_all(World& world, const std::vector<Event>& events) {
  for (const Event& event : events) world.queue(event);
}

void expect_equal(const World& world, const DenseWorld& dense) {
  const Region map = world.grid().bounds();
  const auto biomes = world.read_biomes(map);
  const auto owners = world.read_owners("realm", map);
  const std::array values{world.read_values("water", map), world.read_values("realm", map),
                          world.read_values("rot", map)};
  for (std::size_t i = 0; i < map.area(); ++i) {
    bool same = biomes[i] == dense.biome(i) && owners[i] == dense.owner(i);
    for (std::size_t layer = 0; layer < 3; ++layer) {
      same = same && values[layer][i] == dense.value(i, static_cast<DenseWorld::Layer>(layer));
    }
    ASSERT_TRUE(same) << "cell " << map.cell(i).x << "," << map.cell(i).y << " at tick "
                      << world.tick();
  }
}

TEST(Simulation, RandomScenariosEqualADenseSimulation) {
  const std::vector<Simd> targets = simd_targets();
  unsigned seed = 0;
  for (const char* grid : {"hex", "hex-flat", "square"}) {
    for (const std::string wrap : {"none", "x", "xy"}) {
      for (const char* size :
           {seed % 4 == 0 ? "[70, 68]" : "[130, 14]", seed % 4 == 0 ? "[6, 4]" : "[10, 66]"}) {
        ++seed;
        const int settle = static_cast<int>(seed % 3 * 2);
        SCOPED_TRACE(fmt::format("{} {} {} settle {}", grid, wrap, size, settle));
        World world(
            living({fmt::format("world.grid={}", grid), "world.wrap=" + wrap,
                    fmt::format("world.size={}", size), fmt::format("world.settle={}", settle)}),
            {.seed = seed,
             .runtime = {.threads = 1 + seed % 3, .simd = targets[seed / 2 % targets.size()]}});
        DenseWorld dense(world, settle);
        RandomEvents random(world.grid().bounds(), seed);
        for (int tick = 0; tick < 36; ++tick) {
          const std::vector<Event> events = tick < 28 ? random.next_tick() : std::vector<Event>();
          queue_all(world, events);
          if (tick % 5 == 0) world.step(0);
          world.step();
          dense.step(events);
          ASSERT_NO_FATAL_FAILURE(expect_equal(world, dense));
        }
        EXPECT_LT(dense.drift(), 0.001);
      }
    }
  }
}

TEST(Simulation, SleepingAndWakingEqualADenseSimulation) {
  World world(living({"world.size=[200, 6]", "world.wrap=x", "world.settle=3"}));
  DenseWorld dense(world, 3);
  RandomEvents random(world.grid().bounds(), 99);
  int ticks_asleep = 0;
  for (int tick = 0; tick < 700; ++tick) {
    const std::vector<Event> events = tick % 175 < 3 ? random.next_tick() : std::vector<Event>();
    queue_all(world, events);
    world.step();
    dense.step(events);
    ticks_asleep += world.awake_chunks() == 0 ? 1 : 0;
    if (tick % 7 == 0) {
      ASSERT_NO_FATAL_FAILURE(expect_equal(world, dense));
    }
  }
  EXPECT_GT(ticks_asleep, 20);
}

TEST(Simulation, SlowRatesStayCloseToDoubles) {
  World world(living({"world.size=[9, 8]", "influence.water.rise=0.001",
                      "influence.water.fade=0.001", "influence.water.spread=0.001"}));
  DenseWorld dense(world, 0);
  const std::vector<Event> spring{AddSource{"spring", {{4, 4}}, {.id = "s", .strength = 6.6}}};
  queue_all(world, spring);
  for (int tick = 0; tick < 3000; ++tick) dense.step(tick == 0 ? spring : std::vector<Event>());
  world.step(3000);
  expect_equal(world, dense);
  EXPECT_LT(dense.drift(), 0.001);
}

TEST(Simulation, ALoneSourceSpreadsSymmetricallyFarOut) {
  const Cell centre{-1'000'000'000, 999'999'999};
  for (const std::string shape : {"hex", "hex-flat", "square"}) {
    World world(living({"world.size=infinite", "world.grid=" + shape, "influence.water.base=0"}));
    world.add_source("spring", centre);
    world.step(25);
    const Grid grid = world.grid();
    EXPECT_GT(world.value("water", grid.ring(centre, 9).front()), 0);
    for (const Cell cell : grid.range(centre, 12)) {
      const Axial away = grid.to_axial(cell) - grid.to_axial(centre);
      const Axial turned = shape == "square" ? Axial{-away.r, away.q} : away.rotated(1);
      for (const Axial twin : {turned, Axial{away.r, away.q}}) {
        ASSERT_EQ(world.value("water", cell),
                  world.value("water", grid.from_axial(grid.to_axial(centre) + twin)));
      }
    }
  }
}

TEST(Simulation, TheOrderOfSourcesChangesNothingAndRemovingThemLeavesNoTrace) {
  for (const std::string shape : {"hex", "square"}) {
    const Recipe recipe =
        living({"world.size=infinite", "world.grid=" + shape, "influence.rot.feed=0",
                "influence.water.spread=0.9", "world.settle=2"});
    std::vector<Event> events;
    events.reserve(12);
    for (int i = 0; i < 12; ++i) {
      events.emplace_back(AddSource{i % 2 == 0 ? "town" : "crypt",
                                    {{i / 4 * 3 - 4, -1}},
                                    {.owner = i % 3, .strength = i < 2 ? 1e5 : 0.37 * (i % 4)}});
    }
    events.push_back(events.back());
    World forward(recipe);
    World backward(recipe);
    queue_all(forward, events);
    queue_all(backward, {events.rbegin(), events.rend()});
    forward.step(20);
    backward.step(20);
    EXPECT_EQ(forward.state_hash(), backward.state_hash());
    ASSERT_EQ(forward.sources().size(), events.size());

    for (const AddSource& source : forward.sources()) forward.remove_source(source.options.id);
    forward.step(1'000'000'000'000);
    World untouched(recipe);
    untouched.step(forward.tick());
    EXPECT_EQ(forward.awake_chunks(), 0U);
    EXPECT_EQ(forward.state_hash(), untouched.state_hash());
    EXPECT_EQ(forward.hash({-64, -64, 128, 128}), untouched.hash({-64, -64, 128, 128}));
  }
}

TEST(Simulation, StandingSourcesComeToRestAtAnySpread) {
  for (const std::string shape : {"hex", "square"}) {
    for (const std::string spread : {"0.05", "0.55", "0.9"}) {
      for (const std::string fade : {"0.02", "0.3"}) {
        World world(living({"world.size=[24, 20]", "world.wrap=xy", "world.grid=" + shape,
                            "influence.water.spread=" + spread, "influence.water.fade=" + fade,
                            "influence.water.rise=0.05"}));
        const std::string id = world.add_source("spring", {3, 3}, {.strength = 3});
        world.add_source("spring", {14, 9}, {.strength = -1});
        world.step(30);
        world.move_source(id, {8, 12});
        world.step(3000);
        EXPECT_EQ(world.awake_chunks(), 0U) << shape << " " << spread << " " << fade;
      }
    }
  }
}

/// Rules, feed and height all read nearby cells, so a change reaches into other chunks.
Recipe far_reaching() {
  return living({"world.size=infinite", "world.settle=2", "biome.farm.when=blur(realm, 4) > 0.2",
                 "influence.rot.feed=0.2 * blur(is(bog), 2)",
                 "influence.realm.resistance=1 + 3 * slope(water)", "surface.height=blur(rot, 3)",
                 "material.a.weight=1", "material.b.weight=distance_to(is(farm), 5)",
                 "scatter.tree.density=is(wood)"});
}

TEST(Simulation, TheChangeListEqualsTheDifferenceOfTwoReads) {
  World world(far_reaching());
  const Region area{-128, -128, 256, 192};
  RandomEvents random({-64, -64, 70, 66}, 5);
  std::size_t listed = 0;
  world.add_route("town", {{-70, -3}, {3, 2}}, {.owner = 0, .strength = 2});
  for (int round = 0; round < 8; ++round) {
    const Snapshot before = world.snapshot();
    queue_all(world, random.next_tick());
    queue_all(world, random.next_tick());
    const Changes changes = world.step(round % 4);

    auto biomes = before.read_biomes(area);
    auto owners = before.read_owners("realm", area);
    for (const BiomeChange& change : changes.biomes) {
      ASSERT_EQ(std::exchange(biomes[area.index(change.cell)], change.to.index()),
                change.from.index());
      ASSERT_NE(change.from, change.to);
    }
    for (const Capture& capture : changes.captures) {
      ASSERT_EQ(std::exchange(owners[area.index(capture.cell)], capture.to), capture.from);
      ASSERT_NE(capture.from, capture.to);
    }
    EXPECT_EQ(biomes, world.read_biomes(area));
    EXPECT_EQ(owners, world.read_owners("realm", area));
    listed += std::min(changes.biomes.size(), changes.captures.size());

    for (std::size_t i = 0; i < 12; ++i) {
      const Cell place = Region{-2, -2, 4, 3}.cell(i);
      const Region chunk{place.x * chunk_side, place.y * chunk_side, chunk_side, chunk_side};
      const auto stale = [&](const std::vector<Region>& list) {
        return std::ranges::count(list, chunk) == 1;
      };
      EXPECT_TRUE(stale(changes.stale_heights) ||
                  before.read_heights(chunk) == world.read_heights(chunk));
      EXPECT_TRUE(stale(changes.stale_materials) ||
                  before.read_materials(chunk) == world.read_materials(chunk));
      EXPECT_TRUE(stale(changes.stale_scatter) ||
                  before.read_scatter(chunk) == world.read_scatter(chunk));
    }
  }
  EXPECT_GT(listed, 100U);
}

TEST(Simulation, BudgetsRestoresCachesAndWakingAllChangeNoBit) {
  World steady(far_reaching(), {.runtime = {.threads = 1}});
  World fitful(far_reaching(), {.runtime = {.threads = 3, .cache_bytes = 1 << 20}});
  RandomEvents random({-64, -64, 70, 66}, 8);
  for (int tick = 0; tick < 24; ++tick) {
    const std::vector<Event> events = random.next_tick();
    queue_all(steady, events);
    queue_all(fitful, events);
    const std::uint64_t before = steady.state_hash();
    steady.step();

    const Snapshot bookmark = fitful.snapshot();
    if (tick % 3 == 0) {
      fitful.add_source("spring", {0, 0}, {.strength = 5});
      fitful.queue(Edit{"realm", {-3, 2}, 4, EditMode::add, 0.5F});
      fitful.step(3);
      fitful.restore(bookmark);
    } else if (tick % 4 == 0) {
      fitful = World(bookmark);
    }
    while (!fitful.step_for(0us)) ASSERT_EQ(fitful.state_hash(), before);
    ASSERT_EQ(fitful.state_hash(), steady.state_hash()) << "tick " << tick;
    ASSERT_EQ(bookmark.state_hash(), before);
  }
  EXPECT_EQ(fitful.hash({-80, -80, 100, 100}), steady.hash({-80, -80, 100, 100}));
  // Rules that read neighbours have followed into every chunk that they reach.
  fitful.step(2);
  World at_once(fitful.snapshot());
  at_once.apply_recipe(far_reaching().with({"world.settle=0"}));
  at_once.step(5);
  const Region area{-80, -80, 100, 100};
  const auto farms = at_once.read_values(
      "is(farm) != (blur(realm, 4) > 0.2 and not is(lake) and not is(bog))", area);
  EXPECT_EQ(std::ranges::count(farms, 1.0F), 0);
}

TEST(Simulation, ReadersNeverSeeHalfATick) {
  World world(living({"world.size=[200, 70]", "influence.water.base=0", "influence.water.rise=0.01",
                      "source.storm.radius=256"}));
  world.add_source("storm", {100, 35});
  std::atomic<bool> done = false;
  const std::jthread stepper([&] {
    for (int tick = 0; tick < 40; ++tick) world.step();
    done = true;
  });
  do {
    const std::vector<float> water = world.read_values("water", world.grid().bounds());
    ASSERT_EQ(std::ranges::count(water, water.front()), std::ssize(water));
  } while (!done);
}

}  // namespace
}  // namespace ecotone::test
