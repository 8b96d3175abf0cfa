#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "ecotone/error.hpp"
#include "mesh/welder.hpp"

namespace ecotone::test {
namespace {

class Meshes : public Rugged {};
INSTANTIATE_TEST_SUITE_P(Grids, Meshes, testing::Values("hex", "hex-flat", "square"));

TEST_P(Meshes, ATorusOfMixedLevelsHasNoOpenEdge) {
  for (const char* terrace : {"surface.terrace=0", "surface.terrace=0.4"}) {
    const World world = make("[22, 16]", "xy", {terrace});
    for (const int side : {5, 7}) {
      Welder welder(world.grid());
      int turn = side;
      for (const Region chunk : chunks_of(world.grid().bounds(), side)) {
        welder.add(ground_mesh(world, chunk, {.level = turn++ % 3}));
      }
      EXPECT_EQ(welder.open_edges().size(), 0U) << terrace << ", side " << side;
    }
  }
}

TEST_P(Meshes, AnOpenMapIsOpenOnlyAlongAStraightRimOutsideItsCells) {
  const World world = make("[13, 11]");
  const Grid grid = world.grid();
  Welder welder(grid);
  int turn = 0;
  for (const Region chunk : chunks_of(grid.bounds(), 6)) {
    welder.add(ground_mesh(world, chunk, {.level = turn++ % 3}));
  }
  const auto open = welder.open_edges();
  std::set<std::int64_t> xs;
  std::set<std::int64_t> ys;
  for (const auto& [x, y, height] : open) {
    xs.insert(x);
    ys.insert(y);
  }
  for (const auto& [x, y, height] : open) {
    EXPECT_TRUE(x == *xs.begin() || x == *xs.rbegin() || y == *ys.begin() || y == *ys.rbegin());
  }
  for (std::size_t k = 0; k < grid.bounds().area(); ++k) {
    for (const Point point : grid.corners(grid.bounds().cell(k))) {
      EXPECT_TRUE(surface_at(world, point)) << point.x << ", " << point.y;
    }
  }
  EXPECT_FALSE(surface_at(world, {-1.1, 3}));
  EXPECT_FALSE(surface_at(world, {std::nan(""), 3}));
}

TEST_P(Meshes, NoFaceOverhangs) {
  for (const char* water : {"surface.water_level=-9", "surface.water_level=-0.3"}) {
    const World world = make("[45, 45]", "none", {water});
    for (const int side : {1, 2, 3, 5, 32}) {
      for (const Region chunk : chunks_of(world.grid().bounds(), side)) {
        for (int level = 0; level <= coarsest_mesh_level; ++level) {
          const GroundMesh mesh = ground_mesh(world, chunk, {.level = level});
          for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
            ASSERT_GT(face_normal(mesh, k).y, 1e-4) << "side " << side << ", level " << level;
          }
        }
      }
    }
  }
}

TEST_P(Meshes, ClockwiseTurnsEveryFaceOver) {
  const World world = make("[12, 12]");
  const GroundMesh ground = ground_mesh(world, {0, 0, 12, 12}, {.level = 1, .clockwise = true});
  const WaterMesh water = water_mesh(world, {0, 0, 12, 12}, {.clockwise = true});
  ASSERT_FALSE(water.indices.empty());
  for (std::size_t k = 0; k < ground.indices.size(); k += 3) EXPECT_LT(face_normal(ground, k).y, 0);
  for (std::size_t k = 0; k < water.indices.size(); k += 3) EXPECT_LT(face_normal(water, k).y, 0);
}

TEST_P(Meshes, SharedVerticesHaveTheSameNormalAndMaterials) {
  const World world = make("[22, 16]", "xy");
  const Welder welder(world.grid());
  std::map<std::pair<Welder::Key, int>, std::pair<Vec3, MaterialMix>> seen;
  int shared = 0;
  int turn = 0;
  for (const Region chunk : chunks_of(world.grid().bounds(), 7)) {
    const GroundMesh mesh = ground_mesh(world, chunk, {.level = turn++ % 3, .materials = true});
    for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
      const Vec3 at = mesh.positions[k];
      const auto key = welder.key({mesh.origin.x + at.x, at.y, mesh.origin.y + at.z});
      const std::pair looks{mesh.normals[k], mesh.materials[k]};
      const auto [entry, fresh] = seen.try_emplace({key, mesh.cliffs[k]}, looks);
      shared += fresh ? 0 : 1;
      ASSERT_TRUE(entry->second == looks);
      const auto& weights = looks.second.weights;
      EXPECT_NEAR(weights[0] + weights[1] + weights[2], 1, 1e-5);
      if (mesh.cliffs[k] != 0) {
        EXPECT_EQ(looks.second, (MaterialMix{{3, 3, 3}, {1, 0, 0}}));
      }
    }
  }
  EXPECT_GT(shared, 300);
}

TEST_P(Meshes, ChunksMeetABillionCellsOutAndAtTheLastCell) {
  const World world = make("'infinite'");
  for (const int start : {-6, 1'000'000'001, INT32_MAX - 11, INT32_MIN}) {
    const Region whole{start, start, 12, 12};
    Welder parts(world.grid());
    for (const Region chunk : chunks_of(whole, 6)) parts.add(ground_mesh(world, chunk));
    Welder one(world.grid());
    one.add(ground_mesh(world, whole));
    EXPECT_EQ(parts.open_edges(), one.open_edges());
    const Cell cell{start + 11, start};
    EXPECT_EQ(pick(world, {.from = world.grid().position(cell), .height = 9})->cell, cell);
  }
}

TEST_P(Meshes, CoarserLevelsHaveFewerTriangles) {
  const World world = make("[64, 64]", "none", {"fields.ground=hills / 9", "biome.mesa=false"});
  const auto triangles = [&](int level) {
    return ground_mesh(world, {32, 32, 32, 32}, {.level = level}).indices.size() / 3;
  };
  EXPECT_LT(triangles(1) * 6, triangles(0));
  EXPECT_LT(triangles(2) * 2, triangles(1));
}

TEST_P(Meshes, RebuildingTheStaleChunksEqualsAFreshBuild) {
  World world = make("[150, 72]", "x");
  std::map<std::pair<int, int>, std::pair<GroundMesh, WaterMesh>> kept;
  const auto build = [&](Region chunk) {
    return std::pair{ground_mesh(world, chunk), water_mesh(world, chunk)};
  };
  const auto chunks = chunks_of(world.grid().bounds(), 16);
  for (const Region chunk : chunks) kept[{chunk.x, chunk.y}] = build(chunk);

  const std::vector<Event> events{Edit{.name = "lift", .at = {64, 64}, .amount = 0.4F},
                                  Edit{.name = "lift", .at = {63, 63}, .amount = -3},
                                  Edit{.name = "lift", .at = {0, 0}, .amount = 0.3F},
                                  Pin{.biome = "mesa", .at = {96, 32}, .radius = 1}};
  for (const Event& event : events) {
    const auto before = kept;
    world.queue(event);
    const Changes changes = world.step(0);
    const auto stale = stale_meshes(world, changes, 16);
    EXPECT_EQ(stale_meshes(world, changes, chunks), stale);
    EXPECT_LT(stale.size(), chunks.size());
    for (const Region chunk : stale) kept.at({chunk.x, chunk.y}) = build(chunk);
    EXPECT_FALSE(kept == before);
    for (const Region chunk : chunks) {
      ASSERT_TRUE(kept.at({chunk.x, chunk.y}) == build(chunk)) << chunk.x << ", " << chunk.y;
    }
  }
}

TEST_P(Meshes, StaleChunksIncludeThoseWhoseVertexMaterialsChanged) {
  World world = make("[128, 72]", "x", {"fields.paint=0", "material.sand.weight=paint"});
  const auto build = [](const WorldView& moment, Region chunk) {
    return ground_mesh(moment, chunk, {.level = 2, .materials = true});
  };
  // Each of these cells is the corner of four chunks, which lie in different chunks of the world.
  for (const Cell cell : {Cell{64, 64}, Cell{0, 64}}) {
    const Snapshot before = world.snapshot();
    world.queue(Edit{.name = "paint", .at = cell, .amount = 5});
    const Changes changes = world.step(0);
    const auto stale = stale_meshes(world, changes, 16);
    int changed = 0;
    for (const Region chunk : chunks_of(world.grid().bounds(), 16)) {
      if (build(before, chunk) == build(world, chunk)) continue;
      ++changed;
      EXPECT_EQ(std::ranges::count(stale, chunk), 1) << chunk.x << ", " << chunk.y;
    }
    EXPECT_EQ(changed, 4);
    EXPECT_LE(stale.size(), 10U);
    EXPECT_TRUE(stale_meshes(world, changes, 16, {.materials = false}).empty());
  }
}

TEST_P(Meshes, SmoothGroundFollowsTheSurfaceThatTheCellsSample) {
  // Each grid's true centres, so that the cells sample one curved slope, along which no edge is
  // level.
  const std::string grid = GetParam();
  const std::string east = grid == "hex"        ? "x + (y / 2 - floor(y / 2))"
                           : grid == "hex-flat" ? "x * sqrt(0.75)"
                                                : "x";
  const std::string south = grid == "hex"        ? "y * sqrt(0.75)"
                            : grid == "hex-flat" ? "y + (x / 2 - floor(x / 2))"
                                                 : "y";
  const World world =
      make("[16, 16]", "none",
           {fmt::format("fields.ground=0.02 * pow({}, 2) + 0.05 * ({})", east, south),
            "biome.mesa=false", "surface.cliff_height=9"});
  for (int k = 0; k < 200; ++k) {
    const Point at{uniform(3, 10), uniform(3, 10)};
    const auto point = surface_at(world, at);
    // Flat facets between the centres would be off by up to 0.005.
    EXPECT_NEAR(point->height, 0.02 * at.x * at.x + 0.05 * at.y, 0.001);
    EXPECT_NEAR(point->normal.x / point->normal.y, -0.04 * at.x, 0.01);
    EXPECT_NEAR(point->normal.z / point->normal.y, -0.05, 0.01);
  }
}

TEST_P(Meshes, CliffsStandWhereTheStepIsHighOrTheBiomeAsks) {
  const auto cliff_at_step = [](const std::string& step, const std::string& mesa) {
    const World world =
        make("[8, 8]", "none", {"fields.ground=(x > 3) * " + step, "biome.mesa.when=x > " + mesa});
    const Point low = world.grid().position({3, 4});
    const Point high = world.grid().position({4, 4});
    const auto middle = surface_at(world, {(low.x + high.x) / 2, (low.y + high.y) / 2});
    EXPECT_EQ(middle->normal.y < 0.55F, middle->cliff);
    return middle->cliff;
  };
  EXPECT_TRUE(cliff_at_step("0.7", "99"));
  EXPECT_FALSE(cliff_at_step("0.5", "99"));
  EXPECT_TRUE(cliff_at_step("0.5", "3"));
  EXPECT_FALSE(cliff_at_step("0", "3"));
}

TEST_P(Meshes, TerracesAreLevelAndKeepTheCoast) {
  const World world = make("[16, 16]", "none", {"surface.terrace=0.5"});
  const GroundMesh mesh = ground_mesh(world, {0, 0, 16, 16});
  for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
    EXPECT_EQ(std::fmod(mesh.positions[k].y, 0.5F), 0);
    if (mesh.cliffs[k] == 0) {
      EXPECT_NEAR(mesh.normals[k].y, 1, 1e-6);
    }
  }
  for (std::size_t k = 0; k < world.grid().bounds().area(); ++k) {
    const Cell cell = world.grid().bounds().cell(k);
    EXPECT_EQ(surface_at(world, world.grid().position(cell))->water.has_value(),
              world.height(cell) < -0.3F);
  }
}

TEST_P(Meshes, WaterEndsOnlyUnderTheGround) {
  const World world = make("[22, 16]", "xy");
  Welder welder(world.grid());
  for (const Region chunk : chunks_of(world.grid().bounds(), 7)) {
    welder.add(water_mesh(world, chunk));
  }
  const auto open = welder.open_edges();
  ASSERT_FALSE(open.empty());
  const Point spacing = world.grid().spacing();
  for (const auto& [x, y, level] : open) {
    const Point at{static_cast<double>(x) * spacing.x / 4096,
                   static_cast<double>(y) * spacing.y / 4096};
    EXPECT_EQ(level, -0.3F);
    EXPECT_GE(surface_at(world, at)->height, level);
  }
}

TEST_P(Meshes, BadArgumentsAreRefused) {
  const World world = make("[8, 8]");
  EXPECT_THROW((void)ground_mesh(world, {0, 0, 0, 4}), Error);
  EXPECT_THROW((void)ground_mesh(world, {4, 4, 5, 4}), Error);
  EXPECT_THROW((void)water_mesh(world, {-1, 0, 4, 4}), Error);
  EXPECT_THROW((void)ground_mesh(world, {0, 0, 4, 4}, {.level = 3}), Error);
  EXPECT_THROW((void)ground_mesh(make("'infinite'"), {0, 0, max_mesh_side + 1, 1}), Error);
  EXPECT_THROW((void)stale_meshes(world, {}, 0), Error);
  EXPECT_THROW((void)stale_meshes(world, {.everything = true}, 16), Error);
}

}  // namespace
}  // namespace ecotone::test
