// The three styles, and the hills, mountains and river beds that are finer than a cell.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "ecotone/edges.hpp"
#include "ecotone/error.hpp"
#include "ecotone/explain.hpp"
#include "ecotone/ground_material.hpp"
#include "ecotone/rivers.hpp"
#include "ecotone/sight.hpp"
#include "mesh/welder.hpp"

namespace ecotone::test {
namespace {

class Styles : public Rugged {
 protected:
  /// Level ground at a height of 1, with some overrides.
  static World plain(const std::string& style, std::vector<std::string> set) {
    set.insert(set.begin(), {"surface.style=" + style, "fields.ground=1", "biome.mesa=false"});
    return make("[16, 16]", "none", set);
  }
  static Point between(const World& world, Cell a, Cell b, double t) {
    const Point from = world.grid().position(a);
    const Point to = world.grid().position(b);
    return {from.x + (to.x - from.x) * t, from.y + (to.y - from.y) * t};
  }
  static float height_of(const World& world, Cell cell) {
    return surface_at(world, world.grid().position(cell))->height;
  }
};
INSTANTIATE_TEST_SUITE_P(Grids, Styles, testing::Values("hex", "hex-flat", "square"));

TEST_P(Styles, ATorusOfMixedLevelsIsWatertightAndHasOneNormalAtEachVertex) {
  for (const std::string style : styles) {
    const World world = make("[22, 16]", "xy", with_detail(style));
    for (const int side : {3, 7}) {
      Welder welder(world.grid());
      std::map<std::pair<Welder::Key, int>, Vec3> normals;
      int turn = side;
      for (const Region chunk : chunks_of(world.grid().bounds(), side)) {
        const GroundMesh mesh = ground_mesh(world, chunk, {.level = turn++ % 3});
        welder.add(mesh);
        for (std::size_t k = 0; k < mesh.indices.size(); ++k) {
          const std::uint32_t vertex = mesh.indices[k];
          if (k % 3 == 0) {
            ASSERT_GT(face_normal(mesh, k).y, 0) << style;
          }
          if (style == "prism" && mesh.cliffs[vertex] != 0) continue;
          const std::pair key{welder.key(corner(mesh, k)), int{mesh.cliffs[vertex]}};
          ASSERT_EQ(normals.try_emplace(key, mesh.normals[vertex]).first->second,
                    mesh.normals[vertex])
              << style;
        }
      }
      EXPECT_EQ(welder.open_edges().size(), 0U) << style << ", side " << side;
    }
  }
}

TEST_P(Styles, ChunksMeetABillionCellsOutAndOnAnOpenMap) {
  for (const std::string style : styles) {
    const World endless = make("'infinite'", "none", with_detail(style));
    const World open = make("[12, 12]", "none", with_detail(style));
    for (const int start : {0, 1'000'000'001, INT32_MAX - 11, INT32_MIN}) {
      const World& world = start == 0 ? open : endless;
      const Region whole{start, start, 12, 12};
      Welder parts(world.grid());
      for (const Region chunk : chunks_of(whole, 4)) parts.add(ground_mesh(world, chunk));
      Welder one(world.grid());
      one.add(ground_mesh(world, whole));
      EXPECT_EQ(parts.open_edges(), one.open_edges()) << style << " from " << start;
    }
  }
}

TEST_P(Styles, HeightsAndRaysMeetTheTrianglesOfTheFinestMesh) {
  for (const std::string style : styles) {
    const World world = make("[14, 12]", "none", with_detail(style));
    const GroundMesh mesh = ground_mesh(world, world.grid().bounds());
    std::vector<Point> points;
    std::vector<double> heights;
    for (std::size_t k = 0; k < mesh.indices.size(); k += 3 * 23) {
      const Vector a = corner(mesh, k);
      const Vector b = corner(mesh, k + 1);
      const Vector c = corner(mesh, k + 2);
      const Vector middle{(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3};
      const Vector normal = face_normal(mesh, k);
      const double length = std::sqrt(normal.dot(normal));
      // On a prism's wall, rounding the position moves the height.
      const double slack = 1e-5 * length / normal.y;
      points.push_back({middle.x, middle.z});
      heights.push_back(surface_at(world, points.back())->height);
      ASSERT_NEAR(heights.back(), middle.y, slack) << style;

      const Vector out{normal.x / length, normal.y / length, normal.z / length};
      const auto hit =
          pick(world, {.from = {middle.x + out.x * 0.002, middle.z + out.z * 0.002},
                       .height = middle.y + out.y * 0.002,
                       .direction = {static_cast<float>(-out.x), static_cast<float>(-out.y),
                                     static_cast<float>(-out.z)},
                       .length = 1,
                       .stops_at_water = false});
      ASSERT_TRUE(hit) << style;
      ASSERT_LT(std::hypot(hit->at.x - middle.x, hit->at.y - middle.z), 1e-4) << style;
    }
    const auto together = surface_at(world, points);
    for (std::size_t k = 0; k < points.size(); ++k) ASSERT_EQ(together[k]->height, heights[k]);
  }
}

TEST_P(Styles, ACellOfABoardOrAPrismIsLevelAndKeepsItsWater) {
  for (const std::string style : {"board", "prism"}) {
    const World world = make("[14, 12]", "none", {"surface.style=" + style});
    for (std::size_t k = 0; k < world.grid().bounds().area(); ++k) {
      const Cell cell = world.grid().bounds().cell(k);
      const Point centre = world.grid().position(cell);
      const bool at_rim = cell.x == 0 || cell.y == 0 || cell.x == 13 || cell.y == 11;
      const double share = style == "prism" && !at_rim ? 0.96 : 0.6;
      for (const Point tip : world.grid().corners(cell)) {
        const auto point = surface_at(
            world, {centre.x + (tip.x - centre.x) * share, centre.y + (tip.y - centre.y) * share});
        if (at_rim && point->height != world.height(cell)) continue;
        ASSERT_FLOAT_EQ(point->height, world.height(cell)) << style << cell.x << "," << cell.y;
        ASSERT_EQ(point->water.has_value(), world.height(cell) < -0.3F);
      }
      for (const Cell next : world.grid().neighbours(cell)) {
        ASSERT_FLOAT_EQ(surface_at(world, between(world, cell, next, 1.0 / 3))->height,
                        world.height(cell));
      }
    }
  }
}

TEST_P(Styles, ALakeDoesNotFloodTheLowerCellBesideIt) {
  const World world =
      plain("board", {"fields.ground=if(x < 8, 0.5, 0.8)", "surface.water_level=x < 8"});
  const Cell shore{8, 6};
  for (const Cell next : world.grid().neighbours(shore)) {
    EXPECT_FALSE(surface_at(world, between(world, shore, next, 1.0 / 3))->water);
    if (next.x < 8) {
      EXPECT_TRUE(surface_at(world, between(world, next, shore, 1.0 / 3))->water);
    }
  }
}

TEST_P(Styles, NoHillOrMountainOfABoardRisesOutOfShallowWater) {
  const World world = plain("board", {"fields.ground=if(random(8) < 0.4, -0.32, -0.2)",
                                      "surface.hills=0.3", "surface.mountains=random(9) < 0.7"});
  for (std::size_t k = 0; k < world.grid().bounds().area(); ++k) {
    const Cell cell = world.grid().bounds().cell(k);
    if (world.height(cell) > -0.3F) continue;
    for (const Cell next : world.grid().neighbours(cell))
      ASSERT_TRUE(surface_at(world, between(world, cell, next, 1.0 / 3))->water)
          << cell.x << "," << cell.y;
  }
}

TEST_P(Styles, TheMaterialAtAPointIsRockOnACliffAndFollowsTheWeightsElsewhere) {
  const World world =
      make("[40, 40]", "none",
           {"fields.ground=1 + 2 * (x > 35)", "biome.mesa=false", "material.rock.weight=0",
            "material.sand.weight=0", "material.grass.weight=1", "material.grass.pattern=grass",
            "material.grass.color=#60a040", "material.snow.weight=3", "material.snow.pattern=snow",
            "material.snow.color=#f0f0f0"});
  int snow = 0;
  for (int k = 0; k < 1000; ++k)
    snow += material_at(world, *surface_at(world, {uniform(0, 28), uniform(0, 32)})) == 2U ? 1 : 0;
  EXPECT_NEAR(snow, 750, 60);
  EXPECT_EQ(material_at(world, *surface_at(world, between(world, {35, 8}, {36, 8}, 0.5))), 3U);
  EXPECT_THROW((void)material_at(world, {.at = {std::nan(""), 0}}), Error);
}

TEST_P(Styles, MountainsJoinInARidgeAndLeaveTheirNeighboursAlone) {
  const bool columns = std::string(GetParam()) == "hex-flat";
  const auto along = [&](int k) { return columns ? Cell{8, k} : Cell{k, 8}; };
  for (const std::string style : {"natural", "board"}) {
    const World world = plain(style, {columns ? "surface.mountains=x == 8 and 3 < y < 12"
                                              : "surface.mountains=y == 8 and 3 < x < 12"});
    for (int k = 4; k < 12; ++k) {
      EXPECT_GT(height_of(world, along(k)), 1.15) << style;
      for (const Cell next : world.grid().neighbours(along(k))) {
        if (world.value(world.recipe().surface().mountains, next) > 0) {
          EXPECT_GT(surface_at(world, between(world, along(k), next, 0.5))->height, 1.08) << style;
        } else {
          EXPECT_NEAR(height_of(world, next), 1, 0.002) << style;
        }
      }
    }
    const GroundMesh mesh = ground_mesh(world, world.grid().bounds());
    EXPECT_GT(std::ranges::max(mesh.peaks), 0.6) << style;
    EXPECT_EQ(std::ranges::max(mesh.rock) > 0.5, style == "natural");
  }
}

TEST_P(Styles, AMountainScatterRaisesTheGroundAndAHillIsLower) {
  const World world =
      plain("board", {"scatter.peak.shape=mountain", "scatter.peak.density=0.4 * (x == 4)",
                      "surface.hills=0.25 * (x == 10)"});
  EXPECT_GT(height_of(world, {4, 8}), 1.35);
  EXPECT_NEAR(height_of(world, {10, 8}), 1.2, 0.1);
  EXPECT_EQ(height_of(world, {7, 8}), 1);
  EXPECT_EQ(world.height({4, 8}), 1) << "the rules of the game read the plain height";
}

TEST_P(Styles, ASparseMountainScatterGivesLonePeaksOfFullHeight) {
  const World world = make("[40, 40]", "none",
                           {"fields.ground=1", "biome.mesa=false", "scatter.peak.shape=mountain",
                            "scatter.peak.density=0.02", "scatter.peak.scale=1.5"});
  int peaks = 0;
  int level = 0;
  for (std::size_t k = 0; k < 1600; ++k) {
    const float height = height_of(world, world.grid().bounds().cell(k));
    peaks += height > 1.3 ? 1 : 0;
    level += height == 1 ? 1 : 0;
  }
  EXPECT_NEAR(peaks, 32, 16);
  EXPECT_GT(level, 1500);
}

TEST_P(Styles, ATinyMountainIsNotBareRock) {
  const World world = plain("natural", {"surface.mountains=0.01"});
  EXPECT_LT(std::ranges::max(ground_mesh(world, {4, 4, 8, 8}).rock), 0.1);
}

TEST_P(Styles, ADrawnHeightLowersGroundOnWhichTheWaterLevelLies) {
  const World world = plain("board", {"surface.water_level=1", "surface.drawn_height=0.2"});
  EXPECT_EQ(height_of(world, {8, 8}), 0.2F);
  EXPECT_FALSE(surface_at(world, world.grid().position({8, 8}))->water);
}

TEST_P(Styles, ADrawnHeightMovesDryGroundButNeitherTheShoreNorSight) {
  const World world = plain("board", {"fields.ground=if(x < 3, -1, 1 + 4 * (x == 8))",
                                      "surface.drawn_height=if(x > 12, -5, 0.2)"});
  EXPECT_EQ(height_of(world, {1, 8}), -1);
  EXPECT_EQ(height_of(world, {8, 8}), 0.2F);
  EXPECT_FALSE(surface_at(world, world.grid().position({14, 8}))->water);
  EXPECT_EQ(std::ranges::count(field_of_view(world, {.at = {6, 8}, .radius = 5}), Cell{10, 8}), 0);
}

TEST_P(Styles, ABiomeNamedHillsHasThemUnlessTheRecipeSaysOtherwise) {
  EXPECT_GT(height_of(plain("board", {"biome.hills.when=x == 4"}), {4, 8}), 1.1);
  EXPECT_EQ(height_of(plain("board", {"biome.hills.when=x == 4", "surface.hills=0"}), {4, 8}), 1);
}

TEST_P(Styles, AnExplanationListsWhatIsOnlyDrawn) {
  const World world =
      plain("board", {"scatter.peak.shape=mountain", "scatter.peak.density=x == 4",
                      "scatter.peak.scale=2", "biome.hills.when=x == 6",
                      "surface.drawn_height=1 - (x == 6) / 2", "surface.ford=y == 2"});
  EXPECT_TRUE(explain(world, {9, 8}).drawn.empty());
  EXPECT_THAT(to_string(explain(world, {4, 8})),
              testing::HasSubstr("surface\n  height     1\n  mountains  1.24\n"));
  EXPECT_THAT(to_string(explain(world, {6, 2})),
              testing::HasSubstr("  drawn_height  0.5\n  hills         0.27\n  ford          1\n"));
}

TEST_P(Styles, ARiverLiesInALevelBedThatIsShallowerAtAFord) {
  const World world = plain("natural", {"fields.ground=1 + 0.1 * y", "surface.river=0.5 * (y == 8)",
                                        "surface.downstream_x=x + 1", "surface.ford=x > 8"});
  std::array<double, 2> depths{};
  for (const RiverReach& reach : trace_rivers(world, {2, 8, 12, 1})) {
    const Point middle = reach.points[4].position;
    const float bed = surface_at(world, middle)->height;
    if (reach.cell.x == 5 || reach.cell.x == 11) depths[reach.cell.x > 8 ? 1 : 0] = 1.8 - bed;
    if (reach.cell.x > 6) continue;
    for (const double side : {-0.12, 0.12})
      EXPECT_NEAR(surface_at(world, {middle.x, middle.y + side})->height, bed, 0.015);
    EXPECT_GT(surface_at(world, {middle.x, middle.y + 0.7})->height, bed + 0.08);
  }
  EXPECT_GT(depths[0], 0.06);
  EXPECT_LT(depths[1], 0.6 * depths[0]);
}

TEST_P(Styles, ARiversBedStaysAboveTheSeaButNotAboveALevelThatLiesOnTheGround) {
  const auto bed_with = [&](const std::string& level) {
    const World world =
        plain("board", {"surface.water_level=" + level, "surface.downstream_x=x + 1",
                        "surface.river=0.5 * (y == 8)"});
    return surface_at(world, trace_rivers(world, {5, 8, 1, 1}).at(0).points[4].position)->height;
  };
  EXPECT_NEAR(bed_with("0"), 0.915, 0.015);
  EXPECT_GT(bed_with("0.97"), 0.97);
  EXPECT_EQ(bed_with("1"), bed_with("0"));
}

TEST_P(Styles, ARiverAlongEdgesCutsThroughARidge) {
  const World world = plain(
      "board",
      {"edge.brook.look=river", "edge.brook.when=x == 8 and from(x) == 7", "surface.mountains=1"});
  int edges = 0;
  for (const EdgeLine& line : trace_edges(world, "brook", {4, 3, 8, 10})) {
    for (const Edge edge : line.edges) {
      EXPECT_LT(surface_at(world, between(world, edge.a, edge.b, 0.5))->height, 1.03);
      ++edges;
    }
  }
  EXPECT_GE(edges, 10);
}

TEST_P(Styles, RebuildingTheStaleChunksEqualsAFreshBuild) {
  for (const std::string style : styles) {
    // Only relief and rivers read the edit.
    std::vector<std::string> set = with_detail(style);
    set.emplace_back("fields.ground=hills");
    World world = make("[134, 12]", "x", set);
    for (const Cell cell : {Cell{64, 5}, Cell{63, 6}, Cell{0, 8}}) {
      const Snapshot before = world.snapshot();
      world.queue(Edit{.name = "lift", .at = cell, .amount = cell.x == 63 ? -2.0F : 2.0F});
      const auto stale = stale_meshes(world, world.step(0), 12);
      int changed = 0;
      for (const Region chunk : chunks_of(world.grid().bounds(), 12)) {
        if (ground_mesh(before, chunk) == ground_mesh(world, chunk)) continue;
        ++changed;
        EXPECT_EQ(std::ranges::count(stale, chunk), 1) << style << ", " << chunk.x;
      }
      EXPECT_TRUE(changed > 0 || style == "prism");
    }
  }
}

TEST_P(Styles, ABiomeThatRaisesNoMountainMakesNoMeshStale) {
  World world = plain(
      "natural", {"biome.alp.when=x == 3", "biome.farm.when=false", "surface.mountains=is(alp)"});
  world.queue(Pin{.biome = "farm", .at = {9, 9}});
  EXPECT_TRUE(world.step(0).stale_heights.empty());
  world.queue(Pin{.biome = "alp", .at = {9, 9}});
  EXPECT_EQ(world.step(0).stale_heights.size(), 1U);
}

TEST_P(Styles, ASymmetricMapHasSymmetricMountains) {
  const World world =
      plain("natural", {"world.symmetry=half-turn", "surface.mountains=random(9) < 0.5"});
  const Point first = world.grid().position({0, 0});
  const Point last = world.grid().position({15, 15});
  for (int k = 0; k < 100; ++k) {
    const Point at{uniform(2, 10), uniform(2, 10)};
    EXPECT_NEAR(surface_at(world, at)->height,
                surface_at(world, {first.x + last.x - at.x, first.y + last.y - at.y})->height,
                0.05);
  }
}

}  // namespace
}  // namespace ecotone::test
