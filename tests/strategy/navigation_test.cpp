#include "ecotone/navigation.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "strategy/obstacle_course.hpp"

namespace ecotone::test {
namespace {

std::vector<Region> chunks_tiling(const Grid& grid, int side) {
  const auto [width, height] = grid.size();
  std::vector<Region> chunks;
  for (int y = 0; y < height; y += side) {
    for (int x = 0; x < width; x += side) {
      chunks.push_back({x, y, std::min(side, width - x), std::min(side, height - y)});
    }
  }
  return chunks;
}

/// The meshes of all chunks, joined where their vertices have the same bits.
struct JoinedMeshes {
  using Vertex = std::array<float, 3>;

  JoinedMeshes(const World& world, int side) {
    const auto vertex = [](Vec3 at) { return Vertex{at.x, at.y, at.z}; };
    for (const Region chunk : chunks_tiling(world.grid(), side)) {
      const NavigationMesh mesh = navigation_mesh(world, "walker", chunk);
      for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        std::array<Vertex, 3>& corners = triangles.emplace_back();
        for (std::size_t k = 0; k < 3; ++k)
          corners[k] = vertex(mesh.positions[mesh.indices[i + k]]);
        for (std::size_t k = 0; k < 3; ++k) {
          EXPECT_TRUE(edges.emplace(corners[k], corners[(k + 1) % 3]).second);
          ways.emplace(corners[k], corners[(k + 1) % 3]);
        }
      }
      for (const auto& [from, to] : mesh.links) ways.emplace(vertex(from), vertex(to));
    }
  }

  static Point flat(Vertex at) { return {at[0], at[2]}; }

  [[nodiscard]] std::set<Vertex> reached_from(Vertex start) const {
    std::set<Vertex> reached{start};
    for (std::vector<Vertex> open{start}; !open.empty();) {
      const auto [first, last] = ways.equal_range(open.back());
      open.pop_back();
      for (auto way = first; way != last; ++way) {
        if (reached.insert(way->second).second) open.push_back(way->second);
      }
    }
    return reached;
  }

  std::vector<std::array<Vertex, 3>> triangles;
  std::set<std::pair<Vertex, Vertex>> edges;
  std::multimap<Vertex, Vertex> ways;
};

TEST(Navigation, HasGapsAtBarriersAndNowhereElse) {
  std::uint32_t seed = 40;
  for (const GridShape shape : all_shapes) {
    for (const double rocks : {0.004, 0.08}) {
      const Grid grid(shape, {20, 17});
      SCOPED_TRACE(describe(grid));
      ObstacleCourse course(grid, ++seed, rocks);
      const JoinedMeshes mesh(course.world, 11);
      for (const auto& [a, b, c] : mesh.triangles) {
        ASSERT_LT(right_of(mesh.flat(a), mesh.flat(b), mesh.flat(c)), -1e-3);
      }
      for (const auto& [first, second] : mesh.edges) {
        const auto [a, b] = std::pair(mesh.flat(first), mesh.flat(second));
        ASSERT_TRUE(course.open(grid.cell_at(a)));
        ASSERT_FALSE(course.crosses(a, b));
        ASSERT_GE(apart(a, b), navigation_vertex_spacing);
        if (mesh.edges.contains({second, first})) continue;
        const Point middle{(a.x + b.x) / 2, (a.y + b.y) / 2};
        const auto is_beside = [&](const ObstacleCourse::Barrier& side) {
          return distance_to_line(middle, side.a, side.b) < 0.26;
        };
        ASSERT_TRUE(std::ranges::any_of(course.barriers_near(a, b), is_beside)) << "a crack";
        EXPECT_NEAR(first[1], surface_at(course.world, a).value_or(SurfacePoint{}).height, 0.002);
      }

      const JoinedMeshes::Vertex start = mesh.triangles[mesh.triangles.size() / 2][0];
      const std::set<JoinedMeshes::Vertex> reached = mesh.reached_from(start);
      std::set<std::size_t> walked;
      for (const ReachedCell& cell :
           Pathfinder("walker").reach(course.world, grid.cell_at(mesh.flat(start)), 1e6)) {
        walked.insert(grid.bounds().index(cell.cell));
      }
      for (const auto& [from, to] : mesh.edges) {
        ASSERT_EQ(reached.contains(from),
                  walked.contains(grid.bounds().index(grid.cell_at(mesh.flat(from)))));
      }
    }
  }
}

TEST(Navigation, JoinsFlatGroundAndLiesOnWaterFarFromTheOrigin) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape);
    const World world = world_on(grid, "[surface]\nheight = 1\nwater_level = 3\n[movement.walker]");
    const Region chunk{2'000'000'000, -64, 32, 32};
    const Point origin = grid.position({chunk.x, chunk.y});
    const NavigationMesh mesh = navigation_mesh(world, "walker", chunk, {.origin = origin});
    EXPECT_LT(mesh.indices.size() / 3, 600);
    double area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      const auto at = [&](std::size_t k) {
        const Vec3 position = mesh.positions[mesh.indices[i + k]];
        EXPECT_EQ(position.y, 3);
        return Point{position.x, position.z};
      };
      area -= right_of(at(0), at(1), at(2)) / 2;
    }
    EXPECT_NEAR(area, 32 * 32 * grid.spacing().x * grid.spacing().y, 0.01);
    EXPECT_EQ(navigation_mesh(world, "walker", chunk, {.on_water = false}).positions[0].y, 1);
  }
}

TEST(Navigation, ListsEveryChunkWhoseMeshHasChangedAndFewOthers) {
  for (const GridShape shape : all_shapes) {
    const Grid grid(shape, {24, 16}, Wrap::x);
    ObstacleCourse course(grid, 7);
    const std::vector<Region> chunks = chunks_tiling(grid, 8);
    for (int trial = 0; trial < 6; ++trial) {
      const Snapshot before = course.world.snapshot();
      const Cell cell = course.open_cell();
      if (trial % 3 == 0) {
        course.world.queue(LayEdges{.kind = "wall", .around = {cell}});
      } else {
        const Edit edit{.name = trial % 3 == 1 ? "ground" : "rock", .at = cell, .amount = 1};
        course.world.queue(edit);
      }
      course.world.step(0);
      const std::vector<Region> stale = stale_navigation(before, course.world, "walker", chunks);
      EXPECT_LE(stale.size(), 4);
      for (const Region chunk : chunks) {
        if (std::ranges::count(stale, chunk) > 0) continue;
        EXPECT_EQ(navigation_mesh(before, "walker", chunk),
                  navigation_mesh(course.world, "walker", chunk));
      }
    }
  }
}

TEST(Navigation, IgnoresCostsAndRefusesBadInput) {
  World world = world_on(Grid(GridShape::hex, {9, 9}),
                         "[fields]\ntoll = 1\n[movement.walker]\ncost = 'toll'");
  const Snapshot before = world.snapshot();
  world.queue(Edit{.name = "toll", .at = {4, 4}, .amount = 3});
  world.step(0);
  const Region map = world.grid().bounds();
  EXPECT_TRUE(stale_navigation(before, world, "walker", {&map, 1}).empty());
  EXPECT_TRUE(refused("unknown movement", [&] { return navigation_mesh(world, "ship", map); }));
  EXPECT_TRUE(refused("not all on the map",
                      [&] { return navigation_mesh(world, "walker", {4, 4, 9, 9}); }));
  EXPECT_TRUE(refused("height error",
                      [&] { return navigation_mesh(world, "walker", map, {.height_error = -1}); }));
}

}  // namespace
}  // namespace ecotone::test
