#include <cmath>

#include "strategy/worlds.hpp"

namespace ecotone::test {
namespace {

constexpr const char* hills = R"toml(
[noise.hills]
wavelength = 6
[surface]
height = "floor(4 * hills) / 2"
[sight]
obstacle = "random(1) < 0.1"
)toml";

TEST(Sight, ARidgeHidesACellThatAHigherViewerSees) {
  for (const GridShape shape : all_shapes) {
    const World world = world_on(Grid(shape, {21, 9}), "[surface]\nheight = '2 * (x == 10)'");
    EXPECT_TRUE(in_sight(world, {2, 4}, {10, 4}));
    EXPECT_FALSE(in_sight(world, {2, 4}, {18, 4}));
    // Halfway along, the line is at the mean of its ends.
    EXPECT_FALSE(in_sight(world, {2, 4}, {18, 4}, {.eye_height = 3.4F}));
    EXPECT_TRUE(in_sight(world, {2, 4}, {18, 4}, {.eye_height = 3.5F}));
    EXPECT_TRUE(in_sight(world, {2, 4}, {18, 4}, {.target_height = 3.5F}));
  }
}

TEST(Sight, AnObstacleIsSeenButHidesWhatIsBehindWhileItStands) {
  World world = world_on(Grid(GridShape::hex, {12, 3}, Wrap::x), R"toml(
[biome.forest]
when = false
[sight]
obstacle = "is(forest)"
)toml");
  EXPECT_TRUE(in_sight(world, {10, 1}, {2, 1}));
  world.queue(Pin{.biome = "forest", .at = {0, 1}});
  world.step();
  EXPECT_FALSE(in_sight(world, {10, 1}, {2, 1}));
  EXPECT_TRUE(in_sight(world, {10, 1}, {0, 1}));
  EXPECT_TRUE(in_sight(world, {0, 1}, {2, 1}));
}

TEST(Sight, ShipsLookOverTheWaterAndNotAlongTheSeaBed) {
  const World world = world_on(Grid(), "[surface]\nheight = '-1 - 5 * random(1)'");
  const Cell far_out{INT32_MAX - 3, INT32_MIN};
  EXPECT_EQ(field_of_view(world, {far_out, 9}), world.grid().range(far_out, 9));
}

TEST(Sight, IsMutualAndTheFieldOfViewIsExactlyTheCellsInSight) {
  int seen = 0;
  int hidden = 0;
  for (const Grid& grid : grids_of({{16, 12}, {3, 4}})) {
    SCOPED_TRACE(describe(grid));
    const World world = world_on(grid, hills);
    std::mt19937 random(5);
    for (int i = 0; i < 8; ++i) {
      const float height = 0.1F * static_cast<float>(i);
      const Viewer viewer{any_cell(grid.bounds(), random), 2.5 * i, {height, height}};
      std::vector<Cell> expected;
      for (const Cell cell : grid.range(viewer.at, viewer.radius)) {
        const bool sees = in_sight(world, viewer.at, cell, viewer.options);
        EXPECT_EQ(sees, in_sight(world, cell, viewer.at, viewer.options));
        if (sees) expected.push_back(cell);
        ++(sees ? seen : hidden);
      }
      EXPECT_EQ(field_of_view(world, viewer), expected);
    }
  }
  EXPECT_GT(seen, 1000);
  EXPECT_GT(hidden, 1000);
}

TEST(Sight, FollowsTheGridsOwnLineWhereThatHasNoTies) {
  for (const Grid& grid : grids_of({{16, 12}})) {
    const World world = world_on(grid, hills);
    const auto floor = [&](Cell cell) { return std::max<double>(world.height(cell), 0); };
    std::mt19937 random(9);
    for (int i = 0; i < 200; ++i) {
      const std::vector<Cell> line =
          grid.line(any_cell(grid.bounds(), random), any_cell(grid.bounds(), random));
      const int steps = static_cast<int>(line.size()) - 1;
      if (steps % 2 == 0) continue;
      bool clear = true;
      for (int step = 1; step < steps; ++step) {
        const double ray =
            0.5 + std::lerp(floor(line.front()), floor(line.back()), 1.0 * step / steps);
        clear &= floor(line[step]) + world.value("random(1) < 0.1", line[step]) <= ray + 1e-9;
      }
      EXPECT_EQ(in_sight(world, line.front(), line.back()), clear) << describe(grid);
    }
  }
}

TEST(Fog, ShowsWhatAPlayersViewersSeeAndRemembersWhatTheySaw) {
  World world = world_on(Grid(GridShape::hex, {40, 20}, Wrap::x), hills);
  const Region map = world.grid().bounds();
  const Snapshot before = world.snapshot();
  const std::array<Viewer, 3> viewers{{{{1, 5}, 6}, {{4, 9}, 5}, {{30, 12}, 4}}};
  std::vector<Visibility> expected(map.area(), Visibility::unseen);
  for (const Viewer& viewer : viewers) {
    for (const Cell cell : field_of_view(world, viewer)) {
      expected[map.index(cell)] =
          &viewer == &viewers[0] ? Visibility::explored : Visibility::visible;
    }
  }
  reveal(world, 2, std::span(viewers).first(1));
  reveal(world, 2, std::span(viewers).last(2));
  EXPECT_EQ(world.read_fog(2, map), expected);
  EXPECT_EQ(world.visibility(1, {4, 9}), Visibility::unseen);

  world.step(3);
  EXPECT_EQ(with_fog_of(world, before).read_fog(2, map), expected);
  EXPECT_EQ(with_fog_of(world, before).tick(), 0);
}

TEST(Sight, RefusesWhatMakesNoSense) {
  const World world = world_on(Grid(GridShape::hex, {9, 9}), "");
  EXPECT_TRUE(refused("off the", [&] { return in_sight(world, {0, 0}, {0, 9}); }));
  EXPECT_TRUE(refused("height", [&] { return in_sight(world, {}, {}, {.eye_height = -1}); }));
  EXPECT_TRUE(refused("limit of 256", [&] { return field_of_view(world, {{}, 257}); }));
  EXPECT_TRUE(refused("radius", [&] { return field_of_view(world, {{}, std::nan("")}); }));
}

}  // namespace
}  // namespace ecotone::test
