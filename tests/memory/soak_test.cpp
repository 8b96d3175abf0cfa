#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>
#include <utility>

#include "ecotone/ecotone.hpp"
#include "memory/allocator.hpp"
#include "world/dense_world.hpp"

namespace ecotone::test {
namespace {

/// A few sources that come, move and go, on a front that keeps marching into new land.
class Campaign {
 public:
  void play(World& world) {
    const std::uint64_t tick = world.tick();
    if (tick % 20 != 0) return;
    const Cell at{static_cast<std::int32_t>(tick / 100 + random_() % 12),
                  static_cast<std::int32_t>(26 + random_() % 12)};
    const char* kind = std::array{"spring", "town", "storm"}[random_() % 3];
    ids_.push_back(world.add_source(kind, at, {.owner = static_cast<int>(random_() % 2)}));
    if (random_() % 4 == 0) world.move_source(ids_.front(), at);
    if (random_() % 16 == 0) world.pulse("storm", at);
    if (ids_.size() <= 3) return;
    world.remove_source(ids_.front());
    ids_.pop_front();
  }

  void withdraw(World& world) {
    for (const std::string& id : std::exchange(ids_, {})) world.remove_source(id);
  }

 private:
  std::mt19937 random_{1};
  std::deque<std::string> ids_;
};

struct SoakRun {
  std::vector<std::uint64_t> hashes;
  std::vector<std::int64_t> bytes;
  std::size_t biome_changes = 0;
};

/// Takes twenty measurements.
SoakRun soak(std::uint64_t ticks, bool reloads) {
  const Runtime runtime{.threads = 1, .cache_bytes = 1 << 20};
  const Recipe recipe = Recipe::parse(dense_recipe, "dense",
                                      {.set = {"world.size='infinite'", "influence.rot.feed=0"}});
  World world(recipe, {.runtime = runtime});
  // The table of sources makes its 256 buckets as ids first fall into them.
  for (int i = 0; i < 3'000; ++i) {
    const std::string id = world.add_source("storm", {0, 0});
    world.step();
    world.remove_source(id);
  }
  Campaign campaign;
  SoakRun run;
  run.hashes.reserve(20);
  run.bytes.reserve(20);
  for (std::uint64_t played = 1; played <= ticks; ++played) {
    campaign.play(world);
    if (reloads && played % (ticks / 30 - 2) == 0)
      world = load_from_bytes(save_to_bytes(world), runtime);
    run.biome_changes += world.step().biomes.size();
    if (played % (ticks / 20) != 0) continue;
    run.hashes.push_back(world.state_hash());
    // At rest, and with the cache full of the same far land, only a leak makes a difference.
    campaign.withdraw(world);
    do {
      world.step();
    } while (world.awake_chunks() > 0);
    for (int i = 0; i < 500; ++i) static_cast<void>(world.biome({64 * i, 10'000}));
    run.bytes.push_back(live_bytes());
  }
  return run;
}

void expect_flat_memory_and_equal_hashes(std::uint64_t ticks, std::int64_t spare_bytes) {
  const SoakRun unbroken = soak(ticks, false);
  const SoakRun reloaded = soak(ticks, true);
  EXPECT_GT(unbroken.biome_changes, ticks);
  EXPECT_EQ(reloaded.hashes, unbroken.hashes);
  for (const SoakRun* run : {&unbroken, &reloaded}) {
    // The last quarter against the first.
    const auto half = run->bytes.begin() + std::ssize(run->bytes) / 2;
    EXPECT_LT(*std::min_element(half + 5, run->bytes.end()),
              *std::max_element(run->bytes.begin(), half - 5) + spare_bytes)
        << testing::PrintToString(run->bytes);
    testing::Test::RecordProperty(run == &unbroken ? "unbroken" : "reloaded",
                                  testing::PrintToString(run->bytes));
  }
}

TEST(Soak, FortyThousandTicksKeepTheirMemoryFlatAndSurviveReloads) {
  expect_flat_memory_and_equal_hashes(40'000, 1'000);
}

// Only scripts/release-check runs this one.
TEST(Soak, AMillionTicksKeepTheirMemoryFlatAndSurviveReloads) {
  expect_flat_memory_and_equal_hashes(1'000'000, 100'000);
}

TEST(Soak, AParamThatChangesEveryFrameKeepsItsMemoryFlat) {
  World world(Recipe::preset("living", {.set = {"world.size=[16,16]"}}),
              {.runtime = {.threads = 1}});
  const auto change = [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      world.apply_recipe(world.recipe().with({"params.sea_level=-0.1" + std::to_string(i)}));
      static_cast<void>(world.biome({3, 3}));
    }
    return live_bytes();
  };
  const std::int64_t before = change(100, 110);
  EXPECT_LT(change(110, 160) - before, 2'000);
}

}  // namespace
}  // namespace ecotone::test
