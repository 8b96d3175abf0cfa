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

/// With low walls, walls of any height, and a `ground` that edits can raise.
World walled_world(const Grid& grid, const std::string& ground) {
  return world_on(grid, fmt::format(R"toml(
[noise.hills]
wavelength = 9
[fields]
ground = "{}"
[edge.fence]
height = 1
[edge.wall]
[surface]
height = "ground"
[sight]
obstacle = "random(1) < 0.02"
barriers = ["fence", "wall"]
)toml",
                                    ground));
}

void lay_any_barrier(World& world, std::mt19937& random) {
  const Cell cell = any_cell(world.grid().bounds(), random);
  const std::optional<Cell> other = world.grid().neighbour(
      cell, static_cast<int>(world.grid().shape() == GridShape::square ? random() % 4 * 2
                                                                       : random() % 6));
  if (other)
    world.queue(
        LayEdges{.kind = random() % 4 == 0 ? "wall" : "fence", .between = {{cell, *other}}});
}

TEST(Sight, AWideViewIsExactlyTheCellsInSightEvenWhereLinesGrazeTheLand) {
  constexpr std::array grounds{"0", "floor(4 * hills) / 2", "3 * hills", "x / 2",
                               "1e5 + hills / 20"};
  constexpr std::array heights{0.0F, 0.1F, 1.0F, 6.0F, 1e-41F, 3e38F};
  std::mt19937 random(8);
  for (const Grid& grid : grids_of({{70, 30}})) {
    for (const char* ground : grounds) {
      SCOPED_TRACE(describe(grid) + ", " + ground);
      World world = walled_world(grid, ground);
      for (int round = 0; round < 3; ++round) {
        const float eye = heights.at(random() % heights.size());
        const float target = random() % 2 == 0 ? eye : heights.at(random() % heights.size());
        const Viewer viewer{any_cell(grid.bounds(), random),
                            0.37 * static_cast<double>(random() % 100),
                            {eye, target}};
        std::vector<Cell> expected = grid.range(viewer.at, viewer.radius);
        std::erase_if(expected,
                      [&](Cell cell) { return !in_sight(world, viewer.at, cell, viewer.options); });
        ASSERT_EQ(field_of_view(world, viewer), expected);
        for (int i = 0; i < 80; ++i) lay_any_barrier(world, random);
        world.step();
      }
    }
  }
}

TEST(Fog, KeptViewsAreAlwaysWhatLinesOfSightGiveNow) {
  for (const Grid& grid : grids_of({{72, 14}})) {
    SCOPED_TRACE(describe(grid));
    World world = walled_world(grid, "hills");
    std::mt19937 random(9);
    std::vector<Viewer> viewers(8);
    for (Viewer& viewer : viewers) viewer = {any_cell(grid.bounds(), random), 4};
    Snapshot earlier = world.snapshot();
    for (int round = 0; round < 30; ++round) {
      Viewer& changed = viewers[random() % viewers.size()];
      switch (random() % 8) {
        case 0: changed.at = any_cell(grid.bounds(), random); break;
        case 1: changed.radius += 0.5; break;
        case 2: changed.options.eye_height = random() % 3; break;
        case 3: changed.options.target_height = random() % 3; break;
        case 4: world.restore(std::exchange(earlier, world.snapshot())); break;
        case 5:
          world.queue(Edit{"ground", any_cell(grid.bounds(), random), 1, EditMode::add, 3});
          break;
        default:
          for (int i = 0; i < 10; ++i) lay_any_barrier(world, random);
      }
      world.step();
      const Snapshot seen = round % 5 == 4 ? world.known_view(0) : world.snapshot();
      reveal(world, 0, visible_cells(seen, 0, viewers));

      std::vector<bool> expected(grid.bounds().area());
      for (const Viewer& viewer : viewers) {
        for (const Cell cell : grid.range(viewer.at, viewer.radius)) {
          if (in_sight(seen, viewer.at, cell, viewer.options))
            expected[grid.bounds().index(cell)] = true;
        }
      }
      std::vector<bool> visible;
      for (const Visibility cell : world.read_fog(0, grid.bounds()))
        visible.push_back(cell == Visibility::visible);
      ASSERT_EQ(visible, expected) << "in round " << round;
    }
  }
}

TEST(Fog, VisibleCellsChangeNothingUntilRevealedAndFitOnlyTheirGrid) {
  World world = world_on(Grid(GridShape::hex, {9, 9}), "");
  const std::vector<Viewer> viewers{{{4, 4}, 2}};
  const VisibleCells cells = visible_cells(world.snapshot(), 0, viewers);
  EXPECT_EQ(world.visibility(0, {4, 4}), Visibility::unseen);
  world.step();
  reveal(world, 0, cells);
  EXPECT_EQ(world.visibility(0, {4, 4}), Visibility::visible);

  World other = world_on(Grid(GridShape::hex, {9, 8}), "");
  EXPECT_TRUE(refused("another grid", [&] { reveal(other, 0, cells); }));
  EXPECT_TRUE(refused("players are numbered", [&] { (void)visible_cells(world, -1, viewers); }));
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
