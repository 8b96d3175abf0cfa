#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>

#include "base/simd.hpp"
#include "ecotone/ecotone.hpp"

// A recipe and a seed keep their world in later releases. If one of these hashes moves, users'
// maps and saves have changed too.
namespace ecotone {
namespace {

std::map<std::string, std::string> committed() {
  return {{"archipelago", "f70dc7529b55017d"}, {"classic", "e6a7a720811253c4"},
          {"continents", "4ac53e949ae9b83d"},  {"endless", "5d70f0542c8c49c4"},
          {"living", "3aadbee2fc701350"},      {"pangaea", "eec4c5aeae003b9a"},
          {"the example", "4ea5c1a66b10a05a"}};
}

std::map<std::string, std::string> computed(Simd simd, unsigned threads) {
  const WorldOptions options{.runtime = {.threads = threads, .simd = simd}};
  const auto hash = [&](const World& world) {
    EXPECT_EQ(world.simd(), simd);
    const Grid grid = world.grid();
    return fmt::format("{:016x}",
                       world.hash(grid.finite() ? grid.bounds() : Region{-128, -80, 256, 160}));
  };
  std::map<std::string, std::string> hashes;
  for (const PresetInfo& preset : presets()) {
    hashes.emplace(preset.name, hash(World(Recipe::preset(preset.name), options)));
  }
  World world(Recipe::preset("living"), options);
  Scenario::load(ECOTONE_SOURCE_DIR "/examples/living.toml").queue(world, 300);
  world.step(300);
  hashes.emplace("the example", hash(world));
  return hashes;
}

class Hashes : public ::testing::TestWithParam<Simd> {};

TEST_P(Hashes, HoldForAnyThreadCount) {
  if (detail::choose_simd(GetParam()) != GetParam()) GTEST_SKIP() << "this processor lacks it";
  for (const unsigned threads : {1, 2, 7})
    EXPECT_EQ(computed(GetParam(), threads), committed()) << threads << " threads";
}

INSTANTIATE_TEST_SUITE_P(Presets, Hashes,
                         ::testing::Values(Simd::scalar, Simd::neon, Simd::sse4, Simd::avx2,
                                           Simd::avx512),
                         [](const auto& target) { return std::string(to_string(target.param)); });

}  // namespace
}  // namespace ecotone
