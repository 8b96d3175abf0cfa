// What a world keeps so that many events, formulas or sources cost no more each than a few.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>

#include "ecotone/error.hpp"
#include "ecotone/world.hpp"
#include "state/access.hpp"
#include "tick/footprints.hpp"

namespace ecotone::test {
namespace {

World world_of_lamps(const std::string& keys) {
  return World(Recipe::parse("[world]\n" + keys + R"toml(
[fields]
mud = "1"
[influence.light]
resistance = "mud"
[source.lamp]
radius = 2
emits = { light = 1 }
[biome.plain]
)toml"),
               {.runtime = {.threads = 1}});
}

TEST(ManyEvents, TheQueueAgreesWithAPlainListThroughStepsAndRestores) {
  World world = world_of_lamps("size = [8, 8]");
  std::vector<TimedEvent> plain;
  std::pair kept(world.snapshot(), plain);
  std::mt19937 random(3);
  const auto queue = [&](const TimedEvent& timed) {
    world.queue(timed);
    plain.insert(std::ranges::upper_bound(plain, timed.tick, {}, &TimedEvent::tick), timed);
  };
  const auto exists = [&](const std::string& id, std::uint64_t tick) {
    bool found = world.source(id).has_value();
    for (const TimedEvent& timed : plain) {
      if (timed.tick > tick) break;
      const auto* add = std::get_if<AddSource>(&timed.event);
      const auto* remove = std::get_if<RemoveSource>(&timed.event);
      if (add != nullptr && add->options.id == id) found = true;
      if (remove != nullptr && remove->id == id) found = false;
    }
    return found;
  };
  for (int i = 0; i < 600; ++i) {
    const std::uint64_t tick = world.tick() + random() % 6;
    const std::string id = fmt::format("lamp{}", random() % 4);
    const Event add = AddSource{"lamp", {{1, 1}}, {.id = id}};
    const Event remove = RemoveSource{id};
    const bool there = exists(id, tick);
    EXPECT_THROW(world.queue(TimedEvent{tick, there ? add : remove}), Error);
    queue({tick, there ? remove : add});
    for (int pins = 0; i % 200 == 7 && pins < 2100; ++pins)
      queue({tick, Pin{"plain", {pins % 8, pins / 8 % 8}}});
    if (random() % 10 == 0) kept = {world.snapshot(), plain};
    if (random() % 5 == 0) {
      std::erase_if(plain, [&](const TimedEvent& timed) { return timed.tick == world.tick(); });
      world.step(random() % 2);
    }
    if (random() % 20 == 0) {
      world.restore(kept.first);
      plain = kept.second;
    }
    ASSERT_TRUE(world.queued_events() == plain);
    ASSERT_EQ(world.has_source(id), exists(id, world.tick()));
  }
}

TEST(ManyFormulas, EachGivesItsOwnValueWhenMoreAreReadThanAreKept) {
  const World world = world_of_lamps("size = [8, 8]");
  for (int read = 0; read < 7000; ++read) {
    const int number = read % 5000;
    ASSERT_EQ(world.value(fmt::format("x * {} + mud", number), {3, 0}), 3 * number + 1);
  }
}

/// Floods every source.
std::vector<std::string> ids_of_sources_reaching(const Snapshot& world, Cell cell) {
  std::vector<std::string> ids;
  for (const AddSource& source : world.sources()) {
    const auto layers =
        detail::tick::emit(*detail::Access::state(world), 0, source.route, source.options);
    if (layers.front().footprint.weight_at(cell) != 0) ids.push_back(source.options.id);
  }
  return ids;
}

TEST(ManySources, ThoseReachingACellAreFoundInAnyOrderOfSnapshots) {
  std::size_t found = 0;
  for (const char* keys : {"size = [70, 50]", "size = [37, 22]\nwrap = 'xy'\ngrid = 'square'",
                           "size = [50, 9]\nwrap = 'x'\ngrid = 'hex-flat'", "size = 'infinite'"}) {
    SCOPED_TRACE(keys);
    World world = world_of_lamps(keys);
    const Region map = world.grid().finite() ? world.grid().bounds() : Region{-30, -20, 60, 40};
    std::mt19937 random(4);
    const auto any_cell = [&] { return map.cell(random() % map.area()); };
    std::vector<Snapshot> moments;
    for (int i = 0; i < 60; ++i) {
      const std::string id = fmt::format("lamp{}", random() % 20);
      const SourceOptions options{.id = id, .radius = 0.5 * static_cast<double>(1 + random() % 18)};
      if (!world.has_source(id)) {
        world.add_route("lamp",
                        i % 4 == 0 ? std::vector{any_cell(), any_cell()} : std::vector{any_cell()},
                        options);
      } else if (random() % 3 == 0) {
        world.remove_source(id);
      } else {
        world.move_source(id, any_cell());
      }
      // From here on, sources reach further than their radius.
      if (i == 40) world.queue(Edit{"mud", any_cell(), 20, EditMode::add, -0.7F});
      world.step(0);
      moments.push_back(world.snapshot());
      for (const Snapshot& moment : {moments.back(), moments[random() % moments.size()]}) {
        const Cell cell = any_cell();
        // The index moves to a moment only if that is asked about often.
        for (int again = 0; again < i % 3 * 10; ++again)
          static_cast<void>(moment.sources_reaching({again, 0}));
        std::vector<std::string> ids;
        for (const SourceShare& share : moment.sources_reaching(cell)) ids.push_back(share.id);
        ASSERT_EQ(ids, ids_of_sources_reaching(moment, cell));
        found += ids.size();
      }
    }
  }
  EXPECT_GT(found, 200);
}

}  // namespace
}  // namespace ecotone::test
