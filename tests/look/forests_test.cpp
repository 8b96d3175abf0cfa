#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "ecotone/look.hpp"
#include "ecotone/scatter.hpp"
#include "ecotone/world.hpp"
#include "look/triangles.hpp"

namespace ecotone::test {
namespace {

World forest(const std::vector<std::string>& set) {
  return World(Recipe::parse(R"toml(
    world.size = [8, 6]
    biome.only = {}
    surface.height = 1
    scatter.tree = { density = 14, scale = [0.5, 1.4] }
    source.house.clears = 0
    edge.road = { shape = "link", look = "road" }
    edge.wall = { look = "wall" })toml",
                             "forest", {.set = set}));
}

Triangles drawn_scatter(const WorldView& world, Region region) {
  const Recipe recipe = world.recipe();
  std::vector<ScatterMesh> meshes;
  for (const ScatterInfo& info : recipe.scatters()) meshes.push_back(scatter_mesh(info.shape, {}));
  Triangles triangles;
  for (const PlacedItem& placed : place_scatter(world, region))
    triangles.add(meshes[placed.item.scatter], placed);
  return triangles;
}

/// From a camera 50° above the horizon, in the direction `radians`.
bool is_hidden(const Triangles& triangles, const SurfacePoint& ground, double radians) {
  const double run = 1 / std::tan(50 * std::numbers::pi / 180);
  const Point lean{run * std::cos(radians), run * std::sin(radians)};
  const Point foot{ground.at.x - lean.x * ground.height, ground.at.y - lean.y * ground.height};
  return triangles.top_at(foot, lean) > ground.height;
}

TEST(Forests, OnABoardEveryShapeStaysInItsCellAndLeavesTheCentreInView) {
  for (const std::string grid_name : {"hex", "hex-flat", "square"}) {
    for (const std::string shape :
         {"tree", "conifer", "palm", "dead_tree", "bush", "cactus", "rock", "house"}) {
      const World world = forest({"world.grid=" + grid_name, "scatter.tree.shape=" + shape,
                                  shape == "tree" ? "surface.style=prism" : "surface.style=board"});
      const Grid grid = world.grid();
      for (int x = 1; x < 7; ++x) {
        const Cell cell{x, 1 + x % 4};
        ASSERT_EQ(place_scatter(world, {cell.x, cell.y, 1, 1}).size(), 14U);
        const Triangles own = drawn_scatter(world, {cell.x, cell.y, 1, 1});
        for (const Triangles::Corner& corner : own.corners())
          ASSERT_EQ(grid.cell_at(corner.at), cell) << grid_name << " " << shape;
        for (int turn = 0; turn < 12; ++turn) {
          ASSERT_FALSE(is_hidden(own, *surface_at(world, grid.position(cell)), turn * 0.53))
              << grid_name << " " << shape;
        }
      }
    }
  }
}

TEST(Forests, OnABoardAThinWoodHasLargerTreesThatStayInTheirCells) {
  const World thin = forest({"surface.style=board", "scatter.tree.density=2"});
  const World dense = forest({"surface.style=board", "scatter.tree.density=3"});
  for (int x = 1; x < 7; ++x) {
    const Region cell{x, 2, 1, 1};
    EXPECT_GT(place_scatter(thin, cell).at(0).item.scale,
              1.3 * place_scatter(dense, cell).at(0).item.scale);
    const Triangles trees = drawn_scatter(thin, cell);
    for (const Triangles::Corner& corner : trees.corners())
      ASSERT_EQ(thin.grid().cell_at(corner.at), (Cell{x, 2}));
  }
}

TEST(Forests, LeaveTheCentresOfEmpireInView) {
  const World world(Recipe::parse("extends = 'empire'"), {.seed = 11});
  const Grid grid = world.grid();
  const Region inner{0, 1, 84, 52};
  const std::vector<float> land = world.read_values("dry_land and not mountain", inner);
  int passable = 0;
  int hidden = 0;
  for (std::size_t k = 0; k < land.size(); k += 5) {
    if (land[k] == 0) continue;
    const Cell cell = inner.cell(k);
    ++passable;
    hidden += is_hidden(drawn_scatter(world, {cell.x - 1, cell.y, 3, 2}),
                        *surface_at(world, grid.position(cell)), std::numbers::pi / 2)
                  ? 1
                  : 0;
  }
  EXPECT_GT(passable, 200);
  EXPECT_LE(hidden, passable / 100);
}

TEST(Forests, NoCrownHangsOverARoad) {
  for (const std::string style : {"natural", "board"}) {
    World world = forest({"surface.style=" + style});
    world.queue(LayEdges{.kind = "road", .along = {{0, 2}, {7, 2}}});
    world.step(0);
    const double road = world.grid().position({0, 2}).y;
    double nearest = 9;
    const Triangles trees = drawn_scatter(world, {1, 0, 6, 6});
    for (const Triangles::Corner& corner : trees.corners())
      nearest = std::min(nearest, std::abs(corner.at.y - road));
    EXPECT_GT(nearest, 0.079) << style;
    EXPECT_LT(nearest, 0.12) << style;
  }
}

TEST(Forests, ShrinkBackFromABuildingSite) {
  World world = forest({});
  const auto nearest = [&] {
    const Point site = world.grid().position({4, 3});
    Triangles around;
    for (const PlacedItem& placed : place_scatter(world, world.grid().bounds())) {
      if (placed.item.cell != Cell{4, 3}) around.add(scatter_mesh(ScatterShape::tree, {}), placed);
    }
    double least = 9;
    for (const Triangles::Corner& corner : around.corners())
      least = std::min(least, std::hypot(corner.at.x - site.x, corner.at.y - site.y));
    return least;
  };
  EXPECT_LT(nearest(), 0.33);
  world.add_source("house", {4, 3});
  world.step(0);
  EXPECT_GT(nearest(), 0.36);
}

TEST(Forests, OnASymmetricBoardAreSymmetric) {
  const World world = forest({"surface.style=board", "world.symmetry=half-turn"});
  const Point far_corner = world.grid().position({7, 5});
  for (const PlacedItem& placed : place_scatter(world, {0, 0, 8, 3})) {
    const auto [x, y] = placed.item.cell;
    const auto image =
        find_scatter(world, fmt::format("tree@{},{}/{}", 7 - x, 5 - y, placed.item.slot));
    ASSERT_TRUE(image);
    EXPECT_NEAR(placed.at.x + image->at.x, far_corner.x, 1e-5);
    EXPECT_NEAR(placed.at.y + image->at.y, far_corner.y, 1e-5);
  }
}

TEST(CenteredScatter, PutsTheFirstItemOnTheCentreInEveryStyleAlsoAtARoadsEnd) {
  for (const std::string style : {"natural", "board", "prism"}) {
    for (const std::string shape : {"house", "tree"}) {
      World world =
          forest({"surface.style=" + style, "scatter.tree.shape=" + shape, "scatter.tree.density=2",
                  "scatter.tree.centered=true", "scatter.tree.scale=[2, 2]"});
      const std::vector<PlacedItem> items = place_scatter(world, {3, 3, 1, 1});
      ASSERT_EQ(items.size(), 2U);
      const Point centre = world.grid().position({3, 3});
      const PlacedItem upright{
          .item = {.cell = {3, 3}, .scale = 2}, .at = centre, .height = 1, .vertical_scale = 2};
      EXPECT_EQ(items[0], upright);
      EXPECT_NE(items[1].at, centre);
      world.queue(LayEdges{.kind = "road", .along = {{0, 3}, {3, 3}}});
      world.step(0);
      EXPECT_EQ(find_scatter(world, "tree@3,3/0").has_value(), shape == "house");
    }
  }
}

}  // namespace
}  // namespace ecotone::test
