#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <set>

#include "base/file.hpp"
#include "determinism/board.hpp"
#include "ecotone/ecotone.hpp"
#include "memory/allocator.hpp"
#include "world/dense_world.hpp"
#include "world/living_water.hpp"
#include "world/random_events.hpp"

namespace ecotone::test {
namespace {

class FailedAllocation : public testing::TestWithParam<unsigned> {
 protected:
  using Action = std::function<void(World&)>;

  /// At tick 6, with sources, edits and events to come.
  [[nodiscard]] virtual World busy_world() const {
    World world(recipe_, {.runtime = {.threads = GetParam()}});
    RandomEvents events(world.grid().bounds(), 5);
    for (std::uint64_t tick = 0; tick < 10; ++tick) {
      for (Event& event : events.next_tick()) world.queue(TimedEvent{tick, std::move(event)});
    }
    world.add_source("town", {60, 9}, {.id = "town", .owner = 1});
    world.step(6);
    world.add_source("spring", {63, 5});
    return world;
  }

  /// Tells whether an action has taken effect.
  [[nodiscard]] virtual std::uint64_t mark_of(const World& world) const {
    return world.state_hash();
  }
  /// How many allocations to fail between the first ones and the last.
  [[nodiscard]] virtual std::int64_t samples() const { return 200; }

  /// Lets memory run out all through an action. The world must then be as before it or as after
  /// it, and have the future of a world that never failed.
  void sweep(const Action& action) const {
    World unbroken = busy_world();
    const std::uint64_t before = mark_of(unbroken);
    World counted = busy_world();
    const std::int64_t first = allocations();
    action(counted);
    const std::int64_t count = allocations() - first;
    action(unbroken);
    const std::uint64_t after = mark_of(unbroken);
    const std::uint64_t future = future_of(unbroken);

    int failures = 0;
    for (const std::int64_t allowed : points_up_to(count)) {
      World world = busy_world();
      try {
        const MemoryRunsOut runs_out(allowed);
        action(world);
      } catch (const std::bad_alloc&) {
        ++failures;
        if (mark_of(world) == before) action(world);
      }
      ASSERT_EQ(mark_of(world), after) << allowed << " of " << count;
      ASSERT_EQ(future_of(world), future) << allowed << " of " << count;
    }
    EXPECT_GT(failures, 0);
  }

  const Recipe recipe_ = Recipe::parse(
      dense_recipe, "dense", {.set = {"world.size=[80, 20]", "movement.foot.cost=1 + water"}});

 private:
  std::uint64_t future_of(World& world) const {
    world.step(6);
    return mark_of(world) ^ world.hash(world.grid().bounds());
  }

  /// All of the first and the last, and some between.
  [[nodiscard]] std::set<std::int64_t> points_up_to(std::int64_t count) const {
    std::set<std::int64_t> points;
    for (std::int64_t i = 0; i < std::min<std::int64_t>(count, samples() / 5); ++i) {
      points.insert({i, count - 1 - i});
    }
    for (std::int64_t i = 0; i < count; i += 1 + count / samples()) points.insert(i);
    return points;
  }
};

TEST_P(FailedAllocation, InQueueing) {
  sweep([](World& world) { world.add_source("crypt", {3, 3}); });
  sweep([](World& world) { world.queue(TimedEvent{11, RemoveSource{"town"}}); });
}

TEST_P(FailedAllocation, InATick) {
  sweep([](World& world) { world.step(); });
}

TEST_P(FailedAllocation, InARestore) {
  World later = busy_world();
  later.step(3);
  sweep([snapshot = later.snapshot()](World& world) { world.restore(snapshot); });
}

TEST_P(FailedAllocation, InAChangeOfRecipe) {
  sweep([patched = recipe_.with({"source.town.radius=3"})](World& world) {
    world.apply_recipe(patched);
  });
}

TEST_P(FailedAllocation, InReadsMeshesAndPaths) {
  const auto read_all = [](const World& world) {
    const Region part{56, 0, 16, 12};
    return std::tuple{world.hash(part), ground_mesh(world, part, {.materials = true}),
                      Pathfinder("foot").path(world, {2, 2}, {70, 15}),
                      field_of_view(world, {.at = {60, 8}, .radius = 4})};
  };
  sweep([&, expected = read_all(busy_world())](World& world) {
    if (read_all(world) != expected) throw std::logic_error("a read went wrong");
  });
}

TEST_P(FailedAllocation, InASaveLeavesTheOldFileOrTheNew) {
  const std::filesystem::path folder =
      testing::TempDir() + "ecotone-memory-" + std::to_string(getpid());
  std::filesystem::create_directory(folder);
  const std::filesystem::path file = folder / "game.ecotone";
  save(busy_world(), file);
  const std::string whole = detail::read_file(file, 1 << 24);
  sweep([&](World& world) {
    if (detail::read_file(file, 1 << 24) != whole) throw std::logic_error("the last try broke it");
    save(world, file);
  });
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
  std::filesystem::remove_all(folder);
}

INSTANTIATE_TEST_SUITE_P(Threads, FailedAllocation, testing::Values(1U, 3U),
                         testing::PrintToStringParamName());

/// The water is updated from its last result, which a failure must not leave half changed.
class FailedWaterUpdate : public FailedAllocation {
 protected:
  /// Each tick from the next on has an event that moves the water.
  [[nodiscard]] World busy_world() const override {
    World world(watershed_, {.runtime = {.threads = GetParam()}});
    for (int tick = 0; tick < 4; ++tick) {
      const Edit dam{"ground", {66 - 3 * tick, 5}, 2, EditMode::add, tick == 2 ? -0.3F : 0.4F};
      world.queue(TimedEvent{static_cast<std::uint64_t>(tick), dam});
    }
    world.queue(TimedEvent{1, SetVariable{"drought", 0.5F}});
    world.step();
    return world;
  }

  const Recipe watershed_ = watershed({"world.size=[72, 10]", "variables.season=0"});
};

TEST_P(FailedWaterUpdate, InATick) {
  sweep([](World& world) { world.step(); });
}

TEST_P(FailedWaterUpdate, InAnAdHocRead) {
  const auto read = [](const World& world) {
    return world.read_values("area_size(lake_depth(-ground, sea) > 0)", world.grid().bounds());
  };
  sweep([&, expected = read(busy_world())](World& world) {
    if (read(world) != expected) throw std::logic_error("a read went wrong");
  });
}

INSTANTIATE_TEST_SUITE_P(Threads, FailedWaterUpdate, testing::Values(1U, 3U),
                         testing::PrintToStringParamName());

/// What players remember is outside the state hash, and must be left whole too.
class FailedBoardUpdate : public FailedAllocation {
 protected:
  /// The next tick has events of the board, in sight and out of it.
  [[nodiscard]] World busy_world() const override {
    World world(board_, {.runtime = {.threads = GetParam()}});
    history_.queue(world, reference::board_ticks);
    reference::play_board(world, 4);
    for (const Event& event :
         std::vector<Event>{LayEdges{.kind = "wall", .around = {{20, 4}, {21, 4}}},
                            Claim{.layer = "realm", .at = {63, 5}, .radius = 2, .owner = 1},
                            RemoveScatter{"tree", {19, 3}, 0, 2}}) {
      world.queue(event);
    }
    return world;
  }
  [[nodiscard]] std::uint64_t mark_of(const World& world) const override {
    return world.state_hash() ^ reference::known_hash(world);
  }
  [[nodiscard]] std::int64_t samples() const override { return 50; }

  const Recipe board_ = Recipe::load(ECOTONE_SOURCE_DIR "/tests/determinism/board.toml",
                                     {.set = {"world.size=[70, 8]", "world.wrap=xy"}});
  const Scenario history_ =
      Scenario::load(ECOTONE_SOURCE_DIR "/tests/determinism/board_history.toml");
};

TEST_P(FailedBoardUpdate, InATick) {
  sweep([](World& world) { world.step(); });
}

TEST_P(FailedBoardUpdate, InAReveal) {
  sweep([](World& world) {
    const Viewer scout{{64, 2}, 4};
    reveal(world, 0, {&scout, 1});
  });
}

TEST_P(FailedBoardUpdate, InAKnownViewAndItsPaths) {
  const auto read = [](const World& world) {
    const Snapshot known = world.known_view(0);
    Pathfinder foot("foot");
    return std::tuple{reference::seen_hash(known), trace_edges(known, "road", {16, 0, 12, 8}),
                      foot.turn_path(known, {20, 4}, {30, 2}, {.moves = 3}, {.nearest = true}),
                      smooth_path(foot, known, {18, 3}, {30, 2})};
  };
  sweep([&, expected = read(busy_world())](World& world) {
    if (read(world) != expected) throw std::logic_error("a read went wrong");
  });
}

INSTANTIATE_TEST_SUITE_P(Threads, FailedBoardUpdate, testing::Values(1U, 3U),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace ecotone::test
