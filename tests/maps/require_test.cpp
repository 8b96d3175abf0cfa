#include <numeric>

#include "maps/maps.hpp"

namespace ecotone::test {
namespace {

constexpr const char* demanding = R"toml(
[world]
size = [70, 20]
[noise.shape]
wavelength = 40
[fields]
land = "shape > 0"
[influence.heat]
base = "0.5 + 0.4 * shape"
[biome.sea]
when = "not land"
[biome.grass]
[require]
some_heat = "mean(heat, is(grass)) > 0.1"
enough_land = "count(land) > 850"
)toml";

World retried_world() {
  for (std::uint64_t seed = 1;; ++seed) {
    World world = make(demanding, seed);
    if (world.tries() > 2) return world;
  }
}

TEST(Totals, AreThoseOfAPlainLoop) {
  const World world = make(demanding, 3, {"require=false"});
  const std::vector<float> all = Values(world, "shape").all;
  std::vector<float> high = all;
  std::erase_if(high, [](float value) { return value <= 0; });
  const auto total = [&](const char* formula) { return world.value(formula, {69, 19}); };
  const double sum = std::accumulate(all.begin(), all.end(), 0.0);
  EXPECT_EQ(total("count(land)"), high.size());
  EXPECT_NEAR(total("sum(shape)"), sum, 1e-3);
  EXPECT_NEAR(total("mean(shape)"), sum / 1400, 1e-6);
  EXPECT_NEAR(total("mean(shape, land)"),
              std::accumulate(high.begin(), high.end(), 0.0) / high.size(), 1e-6);
  EXPECT_EQ(total("lowest(shape)"), std::ranges::min(all));
  EXPECT_EQ(total("lowest(shape, land)"), std::ranges::min(high));
  EXPECT_EQ(total("highest(shape)"), std::ranges::max(all));
  EXPECT_EQ(total("highest(shape, false) + mean(shape, false)"), 0);
  EXPECT_EQ(total("count(shape > mean(shape))"),
            std::ranges::count_if(all, [&](float value) { return value > sum / 1400; }));
}

TEST(Require, EverySeedGivesAMapThatMeetsIt) {
  int retried = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const World world = make(demanding, seed, {"world.tries=200"});
    const World first = make(demanding, seed, {"require=false"});
    EXPECT_EQ(world.seed(), seed);
    EXPECT_GT(Values(world, "land").where_true().size(), 850U);
    // A map that passes is the seed's own.
    const bool passes = Values(first, "land").where_true().size() > 850;
    EXPECT_EQ(world.tries() == 1, passes);
    EXPECT_EQ(Values(world, "shape").all == Values(first, "shape").all, passes);
    retried += passes ? 0 : 1;
  }
  EXPECT_GT(retried, 10);
}

TEST(Require, EveryPeerMakesTheSameMap) {
  const World world = retried_world();
  for (const Simd simd : simd_targets()) {
    const World peer(world.recipe(),
                     {.seed = world.seed(), .runtime = {.threads = 2, .simd = simd}});
    EXPECT_EQ(peer.tries(), world.tries());
    EXPECT_EQ(peer.state_hash(), world.state_hash());
    EXPECT_EQ(peer.hash(peer.grid().bounds()), world.hash(world.grid().bounds()));
  }
}

TEST(Require, ASaveAndAPatchKeepTheMapWhateverIsRequiredNow) {
  World world = retried_world();
  const Values shape(world, "shape");
  const int tries = world.tries();
  for (const char* patch :
       {"require.enough_land=count(land) > 0", "require.enough_land=count(land) < 0"}) {
    world.apply_recipe(world.recipe().with({patch}));
    const World loaded = load_from_bytes(save_to_bytes(world));
    EXPECT_EQ(Values(loaded, "shape").all, shape.all);
    EXPECT_EQ(loaded.tries(), tries);
    EXPECT_EQ(loaded.seed(), world.seed());
    EXPECT_EQ(loaded.state_hash(), world.state_hash());
  }
}

TEST(Require, TheErrorNamesWhatFailedMostAndHowNearItCame) {
  // A recipe that asks for just less must be met by the same tries.
  const std::string error = error_of(
      [] { make(demanding, 7, {"world.tries=12", "require.all_land=1400 < count(land)"}); });
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "seed 7 met the requirements in 12 tries", error);
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "'all_land' failed most often, on 12 of them", error);
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "and must be > 1400", error);
  const std::string before = "at best count(land) was ";
  const int best = std::stoi(error.substr(error.find(before) + before.size()));
  const auto asking = [](int cells) {
    return make(demanding, 7,
                {"world.tries=12", fmt::format("require.enough_land=count(land) >= {}", cells)});
  };
  EXPECT_EQ(std::ssize(Values(asking(best), "land").where_true()), best);
  EXPECT_ERROR(asking(best + 1), "'enough_land' failed most often");
}

TEST(Require, AFormulaOfOneCellIsRefusedWithItsPlace) {
  const auto with = [](const std::string& line) { return Recipe::parse(demanding + line); };
  EXPECT_ERROR(with("flat = 'shape < 0.5'"), "recipe:16:9: a requirement is about the whole map");
  EXPECT_ERROR(with("flat = 'count(lnad) > 1'"), "did you mean 'land'");
  EXPECT_ERROR(with("flat = 'count() > 1'"), "do not fit count(value, where = true)");
  EXPECT_ERROR(with("tries = 50"), "world.tries");
  EXPECT_ERROR(with("low = 'max(shape) < 1'"), "write highest()");
  EXPECT_ERROR(make(demanding, 1, {"require.none=not count(1) > 5"}),
               "was 1400, and must not be > 5");
  EXPECT_ERROR(make(demanding, 1, {"world.tries=1001"}), "1000");
}

TEST(Require, ACallThatItSharesWithAFieldIsStillRememberedByFog) {
  World world =
      make(demanding, 1, {"fields.glow=blur(heat, 2)", "require.lit=mean(blur(heat, 2)) > 0"});
  world.queue(Edit{.name = "heat", .at = {12, 10}, .radius = 1, .amount = 1});
  world.step(0);
  const std::vector<Cell> seen{{10, 10}};
  world.set_visible_cells(0, seen);
  world.set_visible_cells(0, {});
  EXPECT_EQ(world.known_view(0).value("glow", seen[0]), world.value("glow", seen[0]));
}

}  // namespace
}  // namespace ecotone::test
