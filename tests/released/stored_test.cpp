#include <gtest/gtest.h>

#include <algorithm>

#include "base/file.hpp"
#include "ecotone/ecotone.hpp"

namespace ecotone::test {
namespace {

std::filesystem::path released(const std::string& name) {
  return ECOTONE_SOURCE_DIR "/tests/released/0.1/" + name;
}

TEST(Released, EventBytesDecodeToTheirScenario) {
  const std::string bytes = detail::read_file(released("living.events"), limits::scenario_bytes);
  const Scenario scenario = Scenario::load(released("examples/living.toml"));
  ASSERT_FALSE(scenario.events().empty());
  EXPECT_EQ(decode_events(std::as_bytes(std::span(bytes))), scenario.events());
}

// The hashes of expected.json leave fog out.
TEST(Released, FogOpensAndSavesAgain) {
  const World world = load(released("fog.ecotone"));
  const Region map = world.grid().bounds();
  const World again = load_from_bytes(save_to_bytes(world));
  std::ptrdiff_t seen = 0;
  for (int player = 0; player < limits::owners; ++player) {
    const std::vector<Visibility> fog = world.read_fog(player, map);
    seen += std::ssize(fog) - std::ranges::count(fog, Visibility::unseen);
    EXPECT_EQ(again.read_fog(player, map), fog);
  }
  EXPECT_EQ(seen, 481);
}

// It was made with a size and a sea level of its own, which format 1 does not record as chosen.
TEST(Released, APatchKeepsTheLandOfAnOldSave) {
  World world = load_from_bytes(save_to_bytes(load(released("overridden.ecotone"))));
  const Region map = world.grid().bounds();
  const std::vector<float> land = world.read_values("land", map);
  const Recipe patch = Recipe::parse("extends = 'living'\nsource.farm.radius = 5");
  EXPECT_EQ(preview_patch(world, patch).kept_overrides,
            (std::vector<std::string>{"world.size=[60, 40]", "params.sea_level=0.05"}));
  world.apply_recipe(patch);
  EXPECT_EQ(world.read_values("land", map), land);
  world.apply_recipe(patch, {}, {.reset = {"params"}});
  EXPECT_EQ(world.read_values("land", map),
            World(patch.with({"world.size=[60,40]"})).read_values("land", map));
}

}  // namespace
}  // namespace ecotone::test
