#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <set>

#include "ecotone/edges.hpp"
#include "ecotone/save.hpp"
#include "ecotone/scatter.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

World woodland(const std::vector<std::string>& set = {}) {
  return World(Recipe::parse(R"toml(
    world.size = [70, 12]
    noise.n.wavelength = 9
    biome.only = {}
    surface.height = "0.3 + n"
    scatter.rock.density = 0.3
    scatter.tree.density = 3
    source.house.clears = 1
    [edge]
    road = { shape = "link", look = "road" }
    wall = { look = "wall" }
    river = { look = "river" }
    unseen = { look = "none" })toml",
                             "woodland", {.set = set}));
}

std::set<std::string> drawn_ids(const WorldView& world) {
  std::set<std::string> ids;
  for (const PlacedItem& placed : place_scatter(world, world.grid().bounds()))
    ids.insert(scatter_id(world, placed.item));
  return ids;
}

TEST(ScatterObjects, IdsReadBack) {
  const World world = woodland({"world.wrap=x"});
  EXPECT_EQ(scatter_id(world, {.cell = {-1, 3}, .scatter = 1, .slot = 2}), "tree@69,3/2");
  EXPECT_EQ(parse_scatter_id("a@b@-2147483648,7/63"), (ScatterKey{"a@b", {INT_MIN, 7}, 63}));
  EXPECT_EQ(remove_scatter_event("tree@1,2/3", 9), (RemoveScatter{"tree", {1, 2}, 3, 9}));
  for (const char* text : {"", "tree", "tree@", "@1,2/3", "tree@1,2", "tree@1,2/", "tree@1,2/64",
                           "tree@1,2/-1", "tree@1,2/3 ", "tree@1.5,2/3", "tree@2147483648,2/3"})
    EXPECT_ERROR(parse_scatter_id(text), "is not the id of a scattered item");
  EXPECT_ERROR(find_scatter(world, "tre@1,2/3"), "did you mean 'tree'?");
  EXPECT_ERROR(scatter_id(world, {.scatter = 2}), "no scatter 2");
  EXPECT_ERROR(scatter_near(world, {}, 1, {"tre"}), "did you mean 'tree'?");
  EXPECT_ERROR(scatter_near(world, {}, NAN), "the radius must be from 0");
  EXPECT_ERROR(scatter_near(world, {NAN, 0}, 1), "no cell lies at");
}

TEST(ScatterObjects, NearbyItemsAreThoseOfAPlainSearch) {
  for (const std::string shape : {"hex", "hex-flat", "square"}) {
    for (const std::string wrap : {"none", "xy"}) {
      const World world =
          woodland({"world.size=[14, 8]", "world.grid=" + shape, "world.wrap=" + wrap});
      const Grid grid = world.grid();
      const std::vector<PlacedItem> all = place_scatter(world, grid.bounds());
      const auto gap = [&](double way, double period) {
        return grid.wraps_x() ? std::remainder(way, period) : way;
      };
      for (const auto& [point, radius] : std::vector<std::pair<Point, double>>{{{0.2, 0.4}, 2.5},
                                                                               {{6.5, 3.5}, 0.9},
                                                                               {{-3, 9}, 5},
                                                                               {{40, -20}, 3},
                                                                               {{13, 1}, 256}}) {
        std::map<double, std::string> expected;
        for (const PlacedItem& placed : all) {
          const double distance = std::hypot(gap(placed.at.x - point.x, 14 * grid.spacing().x),
                                             gap(placed.at.y - point.y, 8 * grid.spacing().y));
          if (distance <= radius && placed.item.scatter == 1)
            expected[distance] = scatter_id(world, placed.item);
        }
        const std::vector<NearbyItem> found = scatter_near(world, point, radius, {"tree"});
        ASSERT_EQ(found.size(), expected.size()) << shape << " " << wrap << " " << radius;
        auto next = found.begin();
        for (const auto& [distance, id] : expected) {
          EXPECT_EQ(next->id, id);
          EXPECT_NEAR(std::hypot(next->placed.at.x - point.x, next->placed.at.y - point.y),
                      distance, 1e-9);
          EXPECT_NEAR((next++)->distance, distance, 1e-9);
        }
      }
    }
  }
  const World endless = woodland({"world.size=infinite", "surface.height=1"});
  EXPECT_FALSE(scatter_near(endless, endless.grid().position({INT_MAX, INT_MIN}), 2).empty());
}

TEST(ScatterObjects, AFelledTreeAloneGoesAndRegrowsOnTimeOverSavesAndPatches) {
  World world = woodland();
  const std::set<std::string> all = drawn_ids(world);
  const std::vector<NearbyItem> trees = scatter_near(world, {63.5, 5}, 9, {"tree"});
  ASSERT_GE(trees.size(), 2U);
  world.queue(remove_scatter_event(trees[0].id, 1000));
  world.queue(remove_scatter_event(trees[1].id));
  EXPECT_FALSE(world.step(0).stale_placed_scatter.empty());
  std::set<std::string> left = all;
  left.erase(trees[0].id);
  left.erase(trees[1].id);
  EXPECT_EQ(drawn_ids(world), left);

  world.step(500);
  world = load_from_bytes(save_to_bytes(world));
  world.apply_recipe(world.recipe().with({"scatter.tree.density=3.5"}));
  world.step(499);
  EXPECT_FALSE(find_scatter(world, trees[0].id));
  EXPECT_FALSE(world.step().stale_placed_scatter.empty());
  EXPECT_EQ(find_scatter(world, trees[0].id), trees[0].placed);
  EXPECT_FALSE(find_scatter(world, trees[1].id));

  world.queue(restore_scatter_event(trees[1].id));
  world.step(0);
  World untouched(world.recipe());
  untouched.step(world.tick());
  EXPECT_EQ(world.state_hash(), untouched.state_hash());
}

TEST(ScatterObjects, AClearingLastsWhileAnyOfItsSourcesStands) {
  World world = woodland();
  const auto bare = [&](Cell cell) { return world.read_scatter({cell.x, cell.y, 1, 1}).empty(); };
  world.add_source("house", {63, 5}, {.id = "west"});
  world.add_source("house", {65, 5}, {.id = "east"});
  world.step(0);
  EXPECT_TRUE(bare({62, 5}) && bare({64, 5}) && !bare({61, 5}));
  world.move_source("west", {10, 5});
  world.step(0);
  EXPECT_TRUE(!bare({62, 5}) && bare({64, 5}) && bare({9, 5}));
  world.apply_recipe(world.recipe().with({"source.house.clears=2"}));
  EXPECT_TRUE(bare({8, 5}));
  world.remove_source("west");
  world.remove_source("east");
  world.step(0);
  EXPECT_EQ(world.state_hash(), World(world.recipe()).state_hash());
}

/// From closely spaced points along the edge.
double gap_to_edge(const Grid& grid, Edge edge, EdgeShape shape, Point at) {
  std::vector<Point> ends{grid.position(edge.a), grid.position(edge.b)};
  if (shape == EdgeShape::border) {
    const Point centre = ends[1];
    ends = grid.corners(edge.a);
    std::ranges::sort(ends, {},
                      [&](Point p) { return std::hypot(p.x - centre.x, p.y - centre.y); });
  }
  double gap = 9;
  for (int step = 0; step <= 50; ++step) {
    gap = std::min(gap, std::hypot(std::lerp(ends[0].x, ends[1].x, step / 50.0) - at.x,
                                   std::lerp(ends[0].y, ends[1].y, step / 50.0) - at.y));
  }
  return gap;
}

/// From closely spaced points along a line that is rounded between the middles of its edges.
double gap_to_curve(const EdgeLine& line, Point at) {
  const auto mix = [](Point a, Point b, double t) {
    return Point{std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t)};
  };
  const std::vector<Point>& points = line.points;
  double gap = 9;
  for (std::size_t k = 0; k < points.size(); ++k) {
    const Point entry = mix(points[k == 0 ? 0 : k - 1], points[k], 0.5);
    const Point exit = mix(points[k], points[std::min(k + 1, points.size() - 1)], 0.5);
    for (int step = 0; step <= 50; ++step) {
      const double t = step / 50.0;
      const Point on = mix(mix(entry, points[k], t), mix(points[k], exit, t), t);
      gap = std::min(gap, std::hypot(on.x - at.x, on.y - at.y));
    }
  }
  return gap;
}

TEST(ScatterObjects, ItemsKeepOffEdgesThatAreDrawn) {
  for (const std::string shape : {"hex", "hex-flat", "square"}) {
    for (std::size_t kind = 0; kind < 4; ++kind) {
      World world = woodland({"world.size=[8, 8]", "world.grid=" + shape, "surface.height=1",
                              "scatter.tree.density=12"});
      const Grid grid = world.grid();
      const EdgeInfo info = world.recipe().edges()[kind];
      const std::vector<PlacedItem> before = place_scatter(world, grid.bounds());
      world.queue(LayEdges{.kind = info.name, .along = {{0, 1}, {4, 5}, {7, 4}}});
      world.step(0);
      const std::set<std::string> drawn = drawn_ids(world);
      EXPECT_EQ(drawn.size() == before.size(), info.look == EdgeLook::none);
      if (info.look == EdgeLook::none) continue;
      const std::vector<Edge> edges = world.edges(info.name, grid.bounds());
      const std::vector<EdgeLine> lines = trace_edges(world, info.name, grid.bounds());
      for (const PlacedItem& placed : before) {
        double gap = 9;
        for (const Edge edge : edges)
          gap = std::min(gap, gap_to_edge(grid, edge, info.shape, placed.at));
        if (edge_style(info.look).rounded) {
          gap = 9;
          for (const EdgeLine& line : lines) gap = std::min(gap, gap_to_curve(line, placed.at));
        }
        const bool river = info.look == EdgeLook::river;
        gap -= (river ? lines.at(0).widths.at(0) : edge_style(info.look).width) / 2 + 0.14;
        // Curves are drawn in straight parts.
        if (std::abs(gap) < (edge_style(info.look).rounded ? 0.015 : 0.002)) continue;
        const std::string id = scatter_id(world, placed.item);
        ASSERT_EQ(drawn.contains(id), gap > 0) << shape << " " << info.name << " " << id;
        if (gap < 0) {
          ASSERT_FALSE(find_scatter(world, id)) << "in a region of one cell";
        }
      }
    }
  }
}

}  // namespace
}  // namespace ecotone::test
