#include "ecotone/structures.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "capi/twins.hpp"
#include "ecotone/edges.hpp"
#include "ecotone_look.h"
#include "look/triangles.hpp"

namespace ecotone::test {
namespace {

constexpr const char* walled = R"toml(
  world.size = [12, 10]
  noise.n.wavelength = 6
  biome.only = {}
  surface.height = "2 + n"
  [edge]
  wall = { look = "wall", when = "random(1) + from(random(1)) > 1.6" }
  fence = { look = "fence", when = "random(2) + from(random(2)) > 1.6" }
  rampart = { look = "wall", shape = "link", when = "random(3) + from(random(3)) > 1.7" }
  hedge = { look = "fence", shape = "link", when = "random(4) + from(random(4)) > 1.7" }
  road = { look = "road", shape = "link", when = "y == 7 and from(y) == 7" }
  river = { look = "river", when = "x < 4 and from(x) >= 4" }
)toml";

World walled_world(const std::vector<std::string>& set) {
  return World(Recipe::parse(walled, "walled", {.set = set}));
}

/// A world of `walled` with only these kinds of edge.
World world_with(const std::vector<std::string>& kinds, std::vector<std::string> set) {
  for (const char* kind : {"wall", "fence", "rampart", "hedge", "road", "river"}) {
    if (std::ranges::count(kinds, kind) == 0) set.push_back(fmt::format("edge.{}.when=0", kind));
  }
  return walled_world(set);
}

/// How far the top of the mesh stands above the ground; negative where there is none.
double height_over_ground(const World& world, const Triangles& triangles, Point at) {
  return triangles.top_at(at) - surface_at(world, at)->height;
}

TEST(Structures, WallsAndFencesFollowTheirEdgesAndTheGroundWithoutAGap) {
  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    for (const std::string kind : {"wall", "fence", "rampart", "hedge"}) {
      for (const std::string style : {"natural", "board"}) {
        SCOPED_TRACE(fmt::format("{} {} {}", grid, kind, style));
        const World world = world_with(
            {kind}, {"world.grid=" + grid, "surface.style=" + style, "surface.height=2 + 0.3 * n"});
        const Region map = world.grid().bounds();
        const Triangles triangles(structure_mesh(world, map));
        const double height =
            edge_style(kind == "wall" || kind == "rampart" ? EdgeLook::wall : EdgeLook::fence)
                .height;
        const std::vector<EdgeLine> lines = trace_edges(world, kind, map);
        ASSERT_GT(lines.size(), 2U);
        for (const EdgeLine& line : lines) {
          for (std::size_t k = 0; k < line.edges.size(); ++k) {
            const Point a = line.points[k];
            const Point b = line.points[(k + 1) % line.points.size()];
            for (int step = 0; step <= 13; ++step) {
              const Point at{std::lerp(a.x, b.x, step / 13.0), std::lerp(a.y, b.y, step / 13.0)};
              const double above = height_over_ground(world, triangles, at);
              ASSERT_GT(above, 0.4 * height) << at.x << ", " << at.y;
              ASSERT_LT(above, height + 0.05) << at.x << ", " << at.y;
            }
          }
        }
      }
    }
  }
}

TEST(Structures, AWallOnAPrismsSideRisesFromTheLowerCellToAboveTheHigher) {
  World world = world_with({}, {"surface.style=prism", "surface.height=1 + (x > 5)"});
  world.queue(LayEdges{.kind = "wall", .between = {{{5, 4}, {6, 4}}}});
  world.step(0);
  const StructureMesh mesh = structure_mesh(world, world.grid().bounds());
  EXPECT_LT(std::ranges::min(mesh.positions, {}, &Vec3::y).y, 1);
  for (const double along : {-0.2, 0.0, 0.2})
    EXPECT_NEAR(Triangles(mesh).top_at({5.5, world.grid().position({5, 4}).y + along}), 2.17, 0.03);
}

TEST(Structures, ABridgeClearsItsRiverAndMeetsTheRoadAtBothEnds) {
  const std::vector<std::string> through_cells{"surface.river=0.4 * (x == 8)",
                                               "surface.downstream_y=y + 1", "world.grid=square"};
  for (const auto& set : {std::vector<std::string>{}, through_cells}) {
    std::vector<std::string> gentle = set;
    gentle.emplace_back("surface.height=2 + 0.2 * n");
    const World world = world_with({"road", "river"}, gentle);
    const Triangles triangles(structure_mesh(world, world.grid().bounds()));
    const std::vector<Bridge> bridges = find_bridges(world, world.grid().bounds());
    ASSERT_EQ(bridges.size(), set.empty() ? 1U : 2U);
    for (const Bridge& bridge : bridges) {
      const auto above = [&](double along) {
        return height_over_ground(world, triangles, {bridge.position.x + along, bridge.position.y});
      };
      EXPECT_GT(above(0), 0.07);
      for (const double side : {-1, 1}) {
        EXPECT_NEAR(above(side * (bridge.length / 2 + 0.115)), 0.015, 0.015);
        EXPECT_LT(above(side * (bridge.length / 2 + 0.13)), 0);
      }
    }
  }
}

TEST(Structures, RegionsThatTileTheMapGiveEachPieceOnce) {
  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    for (const std::string wrap : {"none", "xy"}) {
      const World world = walled_world({"world.grid=" + grid, "world.wrap=" + wrap});
      const Triangles whole(structure_mesh(world, world.grid().bounds()));
      Triangles parts;
      for (int y = 0; y < 10; y += 5) {
        for (int x = 0; x < 12; x += 3) parts.add(structure_mesh(world, {x, y, 3, 5}));
      }
      EXPECT_GT(whole.size(), 1000U);
      ASSERT_EQ(parts.size(), whole.size()) << grid << " " << wrap;
      EXPECT_NEAR(parts.checksum(), whole.checksum(), 1e-6 * whole.checksum());
      EXPECT_EQ(Triangles(structure_mesh(world, {-12, 0, 12, 10})).size(),
                wrap == "xy" ? whole.size() : 0);
    }
  }
}

TEST(Structures, WindAsTheirNormalsFaceAlsoAtTheEndOfAnInfiniteWorld) {
  const World world = walled_world({"world.size=infinite"});
  for (const Region region : {Region{0, 0, 12, 10}, Region{INT_MAX - 9, INT_MIN, 10, 10}}) {
    for (const bool clockwise : {false, true}) {
      const StructureMesh mesh = structure_mesh(world, region, clockwise);
      ASSERT_FALSE(mesh.indices.empty());
      ASSERT_EQ(mesh.colors.size(), mesh.positions.size());
      for (std::size_t k = 0; k < mesh.indices.size(); k += 3)
        ASSERT_GT(facing(mesh, mesh.indices, k) * (clockwise ? -1 : 1), 0);
    }
  }
  EXPECT_TRUE(structure_mesh(world, {}).positions.empty());
  EXPECT_THROW(static_cast<void>(structure_mesh(world, {0, 0, -1, 1})), Error);
}

TEST(Structures, FaceOutwardAndGatherSnowOnTop) {
  const World world = world_with({"wall"}, {"material.snow.weight=1", "material.snow.pattern=snow",
                                            "edge.wall.color=#404040", "surface.height=1"});
  const StructureMesh mesh = structure_mesh(world, world.grid().bounds());
  ASSERT_FALSE(mesh.normals.empty());
  for (std::size_t k = 0; k < mesh.normals.size(); ++k) {
    ASSERT_GT(mesh.normals[k].y, -0.9);
    ASSERT_EQ(mesh.colors[k].b > 200, mesh.normals[k].y > 0.7);
  }
}

TEST(Structures, AreTheSameInC) {
  const Twins twins(walled);
  const StructureMesh mesh = structure_mesh(twins.cpp, {1, 2, 9, 7}, true);
  const ecotone_region region{1, 2, 9, 7};
  const auto vertices =
      listed<ecotone_scatter_vertex>(ecotone_get_structure_vertices, twins.c, region);
  EXPECT_ALIKE(vertices, mesh.positions, same(ours.position, theirs));
  EXPECT_ALIKE(vertices, mesh.colors, (Color{ours.color.r, ours.color.g, ours.color.b} == theirs));
  EXPECT_EQ(listed<std::uint32_t>(ecotone_get_structure_indices, twins.c, region, 1), mesh.indices);
}

}  // namespace
}  // namespace ecotone::test
