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

}  // namespace
}  // namespace ecotone::test
