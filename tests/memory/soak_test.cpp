#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>

#include "ecotone/ecotone.hpp"
#include "memory/allocator.hpp"
#include "world/dense_world.hpp"

namespace ecotone::test {
namespace {

constexpr std::uint64_t soak_ticks = 1'000'000;
constexpr std::uint64_t checkpoint_ticks = 50'000;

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

 private:
  std::mt19937 random_{1};
  std::deque<std::string> ids_;
};

struct SoakRun {
  std::vector<std::uint64_t> hashes;
  std::vector<std::int64_t> bytes;
  std::size_t biome_changes = 0;
};

SoakRun soak(bool reloads) {
  const Runtime runtime{.threads = 1, .cache_bytes = 1 << 20};
  const Recipe recipe = Recipe::parse(dense_recipe, "dense",
                                      {.set = {"world.size='infinite'", "influence.rot.feed=0"}});
  World world(recipe, {.runtime = runtime});
  Campaign campaign;
  SoakRun run;
  while (world.tick() < soak_ticks) {
    campaign.play(world);
    if (reloads && world.tick() % 33'331 == 0)
      world = load_from_bytes(save_to_bytes(world), runtime);
    run.biome_changes += world.step().biomes.size();
    if (world.tick() % checkpoint_ticks != 0) continue;
    run.hashes.push_back(world.state_hash());
    run.bytes.push_back(live_bytes());
  }
  return run;
}

TEST(Soak, AMillionTicksKeepTheirMemoryFlatAndSurviveReloads) {
  const SoakRun unbroken = soak(false);
  const SoakRun reloaded = soak(true);
  EXPECT_GT(unbroken.biome_changes, soak_ticks);
  EXPECT_EQ(reloaded.hashes, unbroken.hashes);
  for (const SoakRun* run : {&unbroken, &reloaded}) {
    // The last quarter against the first: a leak of a byte a tick would show.
    const auto half = run->bytes.begin() + std::ssize(run->bytes) / 2;
    EXPECT_LT(*std::min_element(half + 5, run->bytes.end()),
              *std::max_element(run->bytes.begin(), half - 5) + 100'000)
        << testing::PrintToString(run->bytes);
    RecordProperty(run == &unbroken ? "unbroken" : "reloaded", testing::PrintToString(run->bytes));
  }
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
