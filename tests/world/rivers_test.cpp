#include "ecotone/rivers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "ecotone/error.hpp"
#include "ecotone/world.hpp"
#include "grid/small_grids.hpp"
#include "landform/river_checks.hpp"

namespace ecotone::test {
namespace {

/// The example of the manual, so that it stays true.
Recipe example(const std::vector<std::string>& set) {
  std::ostringstream page;
  page << std::ifstream(ECOTONE_SOURCE_DIR "/docs/geography.md").rdbuf();
  const std::string text = page.str();
  const std::size_t start = text.find("[world]");
  return Recipe::parse(text.substr(start, text.find("```", start) - start), "example",
                       {.set = set});
}

std::vector<World> river_worlds() {
  std::vector<World> worlds;
  for (const char* grid : {"hex", "hex-flat", "square"}) {
    worlds.emplace_back(example({fmt::format("world.grid=\"{}\"", grid), "world.wrap=\"xy\"",
                                 "world.size=[70, 48]", "fields.sea=\"rank(shape) < 0.1\""}));
  }
  return worlds;
}

World with_surface(const std::string& size, const std::string& surface) {
  return World(Recipe::parse("[world]\nsize = " + size + "\n[biome.all]\n[surface]\n" + surface));
}

Point heading(const RiverPoint& from, const RiverPoint& to) {
  const double x = to.position.x - from.position.x, y = to.position.y - from.position.y;
  return {x / std::hypot(x, y), y / std::hypot(x, y)};
}

TEST(Rivers, ReachesJoinExactlyAndWithoutCorners) {
  for (const World& world : river_worlds()) {
    const Region map = world.grid().bounds();
    const auto reaches = trace_rivers(world, {-1, -1, map.width + 2, map.height + 2});
    int confluences = 0;
    for (const RiverReach& reach : reaches) {
      if (!map.contains(reach.cell) || reach.downstream == reach.cell) continue;
      const auto next = std::ranges::find_if(reaches, [&](const RiverReach& other) {
        return other.cell == reach.downstream && other.upstream == reach.cell;
      });
      ASSERT_NE(next, reaches.end());
      ASSERT_EQ(next->points.front().position, reach.points.back().position);
      ASSERT_GE(next->points.front().width, reach.points.back().width);
      const Point in = heading(reach.points[reach.points.size() - 2], reach.points.back());
      const Point out = heading(next->points[0], next->points[1]);
      ASSERT_GT(in.x * out.x + in.y * out.y, 0.85);
      confluences += std::ranges::count(reaches, reach.cell, &RiverReach::cell) > 1 ? 1 : 0;
    }
    EXPECT_GT(confluences, 4);
  }
}

TEST(Rivers, RunThroughEveryRiverCellAndStayNearIt) {
  for (const World& world : river_worlds()) {
    const Grid grid = world.grid();
    const Grid plane(grid.shape());
    std::vector<float> drawn(grid.bounds().area());
    for (const RiverReach& reach : trace_rivers(world, grid.bounds())) {
      if (reach.downstream != reach.cell) drawn[grid.bounds().index(reach.cell)] = 1;
      for (const RiverPoint& point : reach.points) {
        // As wide as a river may be.
        for (const Point bank : {Point{0.5, 0}, {-0.5, 0}, {0, 0.5}, {0, -0.5}}) {
          const Cell cell = plane.cell_at({point.position.x + bank.x, point.position.y + bank.y});
          ASSERT_LT(plane.distance(cell, reach.cell), 1.5);
        }
      }
    }
    EXPECT_EQ(drawn, world.read_values("river", grid.bounds()));
  }
}

TEST(Rivers, AreTheSameInAnyRegionAndPastAWrap) {
  for (const World& world : river_worlds()) {
    const Grid grid = world.grid();
    const Region part{13, 7, 31, 30};
    auto expected = trace_rivers(world, grid.bounds());
    std::erase_if(expected, [&](const RiverReach& reach) { return !part.contains(reach.cell); });
    ASSERT_FALSE(expected.empty());
    EXPECT_TRUE(trace_rivers(world, part) == expected);

    const auto copies = trace_rivers(world, {part.x - 70, part.y + 96, part.width, part.height});
    const Point shift = grid.position({-70, 96});
    ASSERT_EQ(copies.size(), expected.size());
    for (std::size_t i = 0; i < copies.size(); ++i) {
      ASSERT_EQ(copies[i].points.size(), expected[i].points.size());
      for (std::size_t k = 0; k < copies[i].points.size(); ++k) {
        const RiverPoint copy = copies[i].points[k], original = expected[i].points[k];
        ASSERT_NEAR(copy.position.x, original.position.x + shift.x, 1e-9);
        ASSERT_NEAR(copy.position.y, original.position.y + shift.y, 1e-9);
        ASSERT_EQ(copy.width, original.width);
      }
    }
  }
}

TEST(Rivers, HaveASpringAndAMouthInAnInfiniteWorld) {
  const World world = with_surface(
      "\"infinite\"", "river = '5 * (y == -3 and x >= -2 and x < 1)'\ndownstream_x = 'x + 1'");
  const auto reaches = trace_rivers(world, {-9, -9, 20, 20});
  ASSERT_EQ(reaches.size(), 4U);
  EXPECT_EQ(reaches.front().upstream, (Cell{-2, -3}));
  EXPECT_EQ(reaches.back().downstream, (Cell{1, -3}));
  EXPECT_LT(reaches.front().points.front().width, 0.5F);
  EXPECT_EQ(reaches.back().points.back().width, 1);
  EXPECT_TRUE(trace_rivers(world, {INT32_MAX - 3, INT32_MIN, 4, 4}).empty());
}

TEST(Rivers, LeadNowhereUnlessToATouchingCell) {
  for (const char* downstream : {"x", "x + 2", "1e30", "if(x == 0, -1, x)"}) {
    const World world =
        with_surface("[6, 6]", fmt::format("river = 0.5\ndownstream_x = '{}'", downstream));
    EXPECT_TRUE(trace_rivers(world, {-1, -1, 8, 8}).empty()) << downstream;
  }
}

TEST(Rivers, RefuseABadRegion) {
  const World world = with_surface("\"infinite\"", "");
  EXPECT_THROW(static_cast<void>(trace_rivers(world, {0, 0, -1, 4})), Error);
  EXPECT_THROW(static_cast<void>(trace_rivers(world, {0, 0, 100'000, 100'000})), Error);
}

TEST(Rivers, OfContinentsEndWellOverAHundredSeeds) {
  const Recipe recipe = Recipe::preset("continents", {.set = {"world.size=[96, 60]"}});
  const Region map = recipe.grid().bounds();
  std::size_t river_cells = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    const World world(recipe, {.seed = seed});
    ASSERT_NO_FATAL_FAILURE(expect_sound_rivers(
        recipe.grid(),
        {world.read_values("not land", map), world.read_values("lake", map),
         world.read_values("water_level", map), world.read_values("downstream_x", map),
         world.read_values("downstream_y", map)}));
    river_cells += std::ranges::count(world.read_values("river > 0", map), 1);
  }
  EXPECT_GT(river_cells, 100U * 10);
}

}  // namespace
}  // namespace ecotone::test
