// Edges as lines, and the bridges where roads meet rivers.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/hash.hpp"
#include "ecotone/ecotone.hpp"
#include "grid/small_grids.hpp"

namespace ecotone::test {
namespace {

World board_of(const std::string& world, const std::string& more = "") {
  return World(Recipe::parse(fmt::format(R"(
    world = {{ {} }}
    biome.plain = {{}}
    edge.road = {{ shape = "link", look = "road" }}
    edge.wall = {{ look = "wall" }}
    edge.canal = {{ look = "river" }}
    {})",
                                         world, more)));
}

World board_on(const Grid& grid, const std::string& more = "") {
  return board_of(
      fmt::format("grid = '{}', size = [{}, {}], wrap = '{}'",
                  enum_names<GridShape>[static_cast<std::size_t>(grid.shape())], grid.size().width,
                  grid.size().height, enum_names<Wrap>[static_cast<std::size_t>(grid.wrap())]),
      more);
}

double span_between(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }
Point midway(Point a, Point b) { return {(a.x + b.x) / 2, (a.y + b.y) / 2}; }

std::array<int, 4> wrapped_pair(const Grid& grid, Edge edge) {
  const Cell a = grid.wrapped(edge.a).value_or(edge.a);
  const Cell b = grid.wrapped(edge.b).value_or(edge.b);
  return std::min(std::array{a.x, a.y, b.x, b.y}, std::array{b.x, b.y, a.x, a.y});
}

void lay_at_random(World& world, const std::string& kind, bool diagonals) {
  const Grid grid = world.grid();
  LayEdges lay{.kind = kind};
  for (const Cell cell : cells_of(grid.bounds())) {
    for (int way = 0; way < grid.directions();
         way += grid.directions() == 8 && !diagonals ? 2 : 1) {
      const std::optional<Cell> other = grid.neighbour(cell, way);
      if (other && detail::hash_of(cell.x, cell.y, way, diagonals) % 5 == 0)
        lay.between.push_back({cell, *other});
    }
  }
  world.queue(lay);
}

void expect_on_its_edges(const Grid& grid, const EdgeLine& line, bool link) {
  ASSERT_EQ(line.points.size(), line.edges.size() + (line.closed ? 0 : 1));
  ASSERT_EQ(line.widths.size(), line.points.size());
  for (std::size_t i = 0; i < line.edges.size(); ++i) {
    const Point from = line.points[i];
    const Point to = line.points[(i + 1) % line.points.size()];
    const Point a = grid.position(line.edges[i].a);
    const Point b = grid.position(line.edges[i].b);
    EXPECT_LT(span_between(midway(from, to), midway(a, b)), 1e-6);
    if (link) {
      EXPECT_EQ(from, a);
    } else {
      // `b` is on the right, where y grows southward.
      EXPECT_NEAR((to.x - from.x) * (b.y - a.y) - (to.y - from.y) * (b.x - a.x),
                  grid.directions() == 8 ? 1 : 1 / std::sqrt(3.0), 1e-6);
    }
  }
}

TEST(EdgeLines, HoldEachEdgeOnceAndEndOnlyAtJunctionsAndDeadEnds) {
  for (const Grid& grid : grids_of({{8, 6}})) {
    World world = board_on(grid);
    lay_at_random(world, "road", true);
    lay_at_random(world, "wall", false);
    world.step(0);
    for (const std::string kind : {"road", "wall"}) {
      for (const Region region : {grid.bounds(), Region{grid.wraps_x() ? -2 : 1, 1, 4, 3}}) {
        SCOPED_TRACE(fmt::format("{} on {}, from {}", kind, describe(grid), region.x));
        std::multiset<std::array<int, 4>> traced;
        std::multiset<std::array<int, 4>> listed;
        for (const Edge edge : world.edges(kind, region)) listed.insert(wrapped_pair(grid, edge));
        std::map<std::pair<double, double>, int> ends;
        std::multiset<std::pair<double, double>> passed;
        for (const EdgeLine& line : trace_edges(world, kind, region)) {
          expect_on_its_edges(grid, line, kind == "road");
          for (const Edge edge : line.edges) traced.insert(wrapped_pair(grid, edge));
          for (std::size_t i = 0; i < line.points.size(); ++i) {
            const std::pair point(line.points[i].x, line.points[i].y);
            if (line.closed || (i > 0 && i + 1 < line.points.size())) {
              passed.insert(point);
            } else {
              ++ends[point];
            }
          }
        }
        EXPECT_EQ(traced, listed);
        for (const auto& point : passed) EXPECT_EQ(passed.count(point) + ends.count(point), 1U);
        if (grid.wraps_x() || region != grid.bounds()) continue;
        for (const auto& [point, count] : ends) EXPECT_NE(count, 2);
      }
    }
  }
}

TEST(EdgeLines, ARingIsClosedUntilARegionCutsItAnywhereInAnInfiniteWorld) {
  for (const char* shape : {"hex", "hex-flat", "square"}) {
    for (const Cell town : {Cell{-64, 0}, Cell{INT32_MAX - 2, INT32_MIN + 2}}) {
      World world = board_of(fmt::format("grid = '{}', size = 'infinite'", shape));
      world.queue(LayEdges{.kind = "wall", .around = {town}});
      world.step(0);
      const auto whole = trace_edges(world, "wall", {town.x - 2, town.y - 2, 9, 9});
      ASSERT_EQ(whole.size(), 1U);
      EXPECT_TRUE(whole[0].closed);
      EXPECT_EQ(whole[0].points.size(), world.grid().corners(town).size());
      const auto cut = trace_edges(world, "wall", {town.x + 1, town.y, 1, 1});
      ASSERT_EQ(cut.size(), 1U);
      EXPECT_FALSE(cut[0].closed);
      EXPECT_EQ(cut[0].edges.size(), 1U);
    }
  }
}

TEST(EdgeLines, RiversRunToTheSeaAndWidenAndFollowTheLand) {
  for (const GridShape shape : all_shapes) {
    World world = board_on(Grid(shape, {16, 20}), R"toml(
      fields.ground = "abs(x - 8) + 0.5 * y"
      edge.river.drainage = { height = "ground", sea = "y < 2", flow = 3 })toml");
    const auto lines = trace_edges(world, "river", world.grid().bounds());
    float widest = 0;
    for (const EdgeLine& line : lines) {
      expect_on_its_edges(world.grid(), line, false);
      EXPECT_TRUE(line.flows);
      EXPECT_TRUE(std::ranges::is_sorted(line.widths));
      widest = std::max(widest, line.widths.back());
      const auto next = std::ranges::find(
          lines, line.points.back(), [](const EdgeLine& other) { return other.points.front(); });
      if (next != lines.end()) {
        EXPECT_GE(next->widths.front(), line.widths.back());
      } else {
        EXPECT_LT(line.points.back().y, 2.3);
      }
    }
    EXPECT_GT(widest, 2 * edge_style(EdgeLook::river).width);

    world.queue(
        Edit{.name = "ground", .at = {8, 8}, .radius = 2, .mode = EditMode::add, .amount = 9});
    world.step(0);
    EXPECT_NE(trace_edges(world, "river", world.grid().bounds()), lines);
    world.queue(Edit{.name = "ground", .at = {8, 8}, .radius = 2, .mode = EditMode::erase});
    world.step(0);
    EXPECT_EQ(trace_edges(world, "river", world.grid().bounds()), lines);
  }
}

TEST(EdgeLines, RefuseAnUnknownKindAndABadRegion) {
  const World world = board_of("size = [8, 8]");
  EXPECT_THROW(static_cast<void>(trace_edges(world, "rail", {0, 0, 8, 8})), Error);
  EXPECT_THROW(static_cast<void>(trace_edges(world, "road", {0, 0, -1, 8})), Error);
  EXPECT_THROW(static_cast<void>(find_bridges(world, {0, 0, 1 << 20, 1 << 20})), Error);
  EXPECT_TRUE(trace_edges(world, "road", {20, 20, 8, 8}).empty());
}

TEST(Bridges, StandOnEveryRoadThatMeetsAnEdgeRiver) {
  for (const Grid& grid : grids_of({{8, 6}})) {
    SCOPED_TRACE(describe(grid));
    World world = board_on(grid);
    lay_at_random(world, "road", true);
    lay_at_random(world, "canal", false);
    world.step(0);
    std::multiset<std::array<int, 4>> expected;
    for (const Edge road : world.edges("road", grid.bounds())) {
      if (world.has_edge("canal", road.a, road.b)) expected.insert(wrapped_pair(grid, road));
    }
    std::multiset<std::array<int, 4>> found;
    for (const Bridge& bridge : find_bridges(world, grid.bounds())) {
      found.insert(wrapped_pair(grid, bridge.road));
      const Point a = grid.position(bridge.road.a);
      const Point b = grid.position(bridge.road.b);
      const double half = span_between(a, b) / 2;
      EXPECT_LT(span_between(bridge.position, midway(a, b)), 1e-6);
      EXPECT_LT(span_between(bridge.position,
                             {a.x + half * bridge.direction.x, a.y + half * bridge.direction.y}),
                1e-6);
    }
    EXPECT_FALSE(found.empty());
    EXPECT_EQ(found, expected);
  }
}

TEST(Bridges, StandWhereARoadCrossesARiverOfTheSurface) {
  for (const GridShape shape : all_shapes) {
    World world = board_on(Grid(shape, {70, 12}), R"toml(
      surface = { height = 1, river = "0.2 * (x == 64)", downstream_y = "y + 1" })toml");
    world.queue(LayEdges{.kind = "road", .along = {{60, 4}, {68, 4}}});
    world.queue(LayEdges{.kind = "road", .along = {{3, 4}, {9, 4}}});
    world.step(0);
    const std::vector<Bridge> bridges = find_bridges(world, world.grid().bounds());
    ASSERT_EQ(bridges.size(), 1U);
    double nearest = 9;
    for (const RiverReach& reach : trace_rivers(world, world.grid().bounds())) {
      for (const RiverPoint& point : reach.points)
        nearest = std::min(nearest, span_between(point.position, bridges[0].position));
    }
    EXPECT_LT(nearest, 0.1);
    EXPECT_GE(bridges[0].length, 0.199F);
  }
}

}  // namespace
}  // namespace ecotone::test
