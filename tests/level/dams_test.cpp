#include "ecotone/dams.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "ecotone/placement.hpp"
#include "ecotone/world.hpp"

namespace ecotone::test {
namespace {

/// A river runs east along row 10. Its valley is 1 deep three rows to the north, and flat to the
/// south.
World valley(const std::string& grid) {
  return World(Recipe::parse(R"toml(
[world]
size = [30, 24]
[surface]
height = "max(10 - y, 0) / 3"
river = "0.5 * (y == 10)    # a comment must not hide what is added to the formula"
downstream_x = "x + 1"
[biome.grass]
)toml",
                             "valley", {.set = {"world.grid=" + grid}}));
}

TEST(DamAcross, EndsAtHighGroundOrAtItsFullLength) {
  EXPECT_THAT(dam_across(valley("square"), {12, 8}, {.height = 0.9, .half_length = 5}),
              testing::UnorderedElementsAre(Cell{12, 7}, Cell{12, 15}));
}

TEST(DamAcross, StopsAtTheBorder) {
  EXPECT_THAT(dam_across(valley("square"), {12, 10}, {.height = 50, .half_length = 40}),
              testing::UnorderedElementsAre(Cell{12, 0}, Cell{12, 23}));
}

TEST(DamAcross, PassesThroughTheRiverOnHexes) {
  const World world = valley("hex");
  const std::vector<Cell> ends = dam_across(world, {12, 10});
  ASSERT_EQ(ends.size(), 2U);
  EXPECT_EQ(std::minmax(ends[0].y, ends[1].y).second, 16);
  EXPECT_THAT(world.grid().line(ends[0], ends[1]), testing::Contains(Cell{12, 10}));
}

TEST(DamAcross, NeedsARiverInReach) {
  EXPECT_THAT(dam_across(valley("square"), {12, 14}), testing::IsEmpty());
  EXPECT_THAT(dam_across(valley("square"), {12, 14}, {.reach = 4}), testing::SizeIs(2));
}

TEST(DamAcross, RaisesALakeOnMostLargeRiversOfFrontier) {
  int lakes = 0;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    World world(Recipe::preset("frontier"), {.seed = seed});
    const Region map = world.grid().bounds();
    const auto lake_cells = [&] {
      return std::ranges::count(world.read_values("lake", map), 1.0F);
    };
    const auto before = lake_cells();
    const Cell river =
        best_cells(world, "river", map, {.where = "distance_to(sea or lake, 6) > 5"}).at(0).cell;
    world.add_route("dam", dam_across(world, river));
    world.step(100);
    lakes += lake_cells() > before + 5 ? 1 : 0;
  }
  EXPECT_GE(lakes, 5);
}

}  // namespace
}  // namespace ecotone::test
