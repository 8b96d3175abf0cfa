// Edges, step formulas, classes and claims, each against a plain rule written out here.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "ecotone/save.hpp"
#include "ecotone/sight.hpp"
#include "ecotone/world.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

const std::vector<std::string> board_grids{
    "grid = 'hex'\nsize = [70, 66]\nwrap = 'xy'", "grid = 'hex-flat'\nsize = [70, 67]\nwrap = 'x'",
    "grid = 'square'\nsize = [67, 66]\nwrap = 'xy'", "grid = 'square'\nsize = [70, 70]",
    "grid = 'hex-flat'\nsize = 'infinite'"};
/// It covers a corner of four chunks, and the seams of the maps that wrap.
constexpr Region board_corner{58, 58, 9, 8};

World board_world(const std::string& grid, const std::string& rest) {
  return World(Recipe::parse(fmt::format("[world]\n{}\n{}", grid, rest)),
               {.runtime = {.threads = 1}});
}

std::vector<Cell> cells_around(const Grid& grid, Cell cell) {
  std::vector<Cell> cells = grid.range(cell, grid.shape() == GridShape::square ? 1.5 : 1);
  std::erase(cells, cell);
  return cells;
}

using EdgeKey = std::tuple<int, int, int, int>;
EdgeKey edge_key(Cell a, Cell b) {
  return std::min(EdgeKey(a.y, a.x, b.y, b.x), EdgeKey(b.y, b.x, a.y, a.x));
}

std::set<EdgeKey> edge_keys(const std::vector<Edge>& edges) {
  std::set<EdgeKey> keys;
  for (const auto& [a, b] : edges) EXPECT_TRUE(keys.insert(edge_key(a, b)).second);
  return keys;
}

TEST(Board, ARuleMakesEdgesWhereItIsTrueEitherWay_AndFollowsEdits) {
  for (const std::string& text : board_grids) {
    SCOPED_TRACE(text);
    World world = board_world(text, R"toml(
      [fields]
      h = "floor(4 * random(1))"
      [biome.plain]
      [edge.ledge]
      when = "h - from(h) > 1"
      [edge.ramp]
      shape = "link"
      when = "h - from(h) == 1")toml");
    const Grid grid = world.grid();
    const auto expected = [&](bool link) {
      std::set<EdgeKey> keys;
      for (std::size_t i = 0; i < board_corner.area(); ++i) {
        const Cell cell = board_corner.cell(i);
        for (const Cell other : link ? cells_around(grid, cell) : grid.neighbours(cell)) {
          const float rise = std::abs(world.value("h", cell) - world.value("h", other));
          if (link ? rise == 1 : rise > 1) keys.insert(edge_key(cell, other));
        }
      }
      return keys;
    };
    std::set<EdgeKey> ledges = expected(false);
    ASSERT_GT(ledges.size(), 20U);
    EXPECT_EQ(edge_keys(world.edges("ledge", board_corner)), ledges);
    for (const Cell at : {Cell{63, 63}, Cell{64, 65}, Cell{66, 60}}) {
      world.queue(Edit{.name = "h", .at = at, .amount = 9});
      for (const auto& [edge, kind, added] : world.step(0).edges) {
        if (kind != 0) continue;
        const EdgeKey key = edge_key(edge.a, edge.b);
        EXPECT_TRUE(added ? ledges.insert(key).second : ledges.erase(key) == 1);
      }
      EXPECT_EQ(world.value("edge_count(ledge)", at), grid.neighbours(at).size());
    }
    EXPECT_EQ(ledges, expected(false));
    EXPECT_EQ(edge_keys(world.edges("ledge", board_corner)), ledges);
    EXPECT_EQ(edge_keys(world.edges("ramp", board_corner)), expected(true));
  }
}

TEST(Board, StepFormulasReadTheCellLeftAndTheEdgesBetween) {
  for (const std::string& text : board_grids) {
    SCOPED_TRACE(text);
    World world = board_world(text, "[biome.plain]\n[edge.wall]\n[edge.road]\nshape = 'link'");
    const Grid grid = world.grid();
    std::mt19937 random(3);
    std::set<EdgeKey> walls;
    std::set<EdgeKey> roads;
    for (int i = 0; i < 60; ++i) {
      const bool road = i % 2 == 0;
      const Cell cell = board_corner.cell(random() % board_corner.area());
      const std::vector<Cell> near = road ? cells_around(grid, cell) : grid.neighbours(cell);
      const Cell other = near[random() % near.size()];
      world.queue(LayEdges{.kind = road ? "road" : "wall", .between = {{cell, other}}});
      (road ? roads : walls).insert(edge_key(cell, other));
    }
    world.step(0);
    const auto wall_between = [&](Cell a, Cell b) {
      if (grid.distance(a, b) == 1) return walls.contains(edge_key(a, b));
      return std::ranges::any_of(std::vector{Cell{a.x, b.y}, Cell{b.x, a.y}}, [&](Cell side) {
        return walls.contains(edge_key(a, side)) || walls.contains(edge_key(side, b));
      });
    };
    const std::string formula = "has_edge(wall) + 2 * has_edge(road) + 4 * from(x) + 400 * from(y)";
    const StepValues steps = world.read_steps(formula, board_corner);
    ASSERT_EQ(steps.directions, grid.directions());
    for (std::size_t i = 0; i < board_corner.area(); ++i) {
      const Cell to = board_corner.cell(i);
      for (int direction = 0; direction < grid.directions(); ++direction) {
        const Cell from = grid.neighbour(to, direction).value();
        const bool road = roads.contains(edge_key(from, to));
        const int value =
            (wall_between(from, to) ? 1 : 0) + (road ? 2 : 0) + 4 * from.x + 400 * from.y;
        ASSERT_EQ(steps.into(i, direction), value);
        ASSERT_EQ(world.step_value(formula, from, to), value);
        ASSERT_EQ(world.has_edge("wall", from, to), wall_between(from, to));
        ASSERT_EQ(world.has_edge("road", from, to), road);
      }
    }
    EXPECT_EQ(world.read_steps("x", board_corner).directions, 1);
    EXPECT_ERROR(world.value(formula, {}), "needs a step between two cells");
    EXPECT_ERROR(world.has_edge("wall", {1, 1}, {3, 1}), "1,1 and 3,1 are not neighbours");
  }
}

TEST(Board, MisusedStepsAndClassesAreRefused) {
  const auto with = [](const std::string& rest) {
    return board_world("size = [8, 8]", "[biome.a]\n[edge.wall]\n[class.c.none]\n" + rest);
  };
  EXPECT_ERROR(with("[fields]\nf = 'from(x)'"), "from() needs a step");
  EXPECT_ERROR(with("[fields]\nf = 'has_edge(wall)'"), "for a cell, use edge_count()");
  EXPECT_ERROR(with("[movement.m]\ncost = 'blur(from(x), 1)'"), "where there is no step");
  EXPECT_ERROR(with("[movement.m]\ncost = 'from(from(x))'"), "where there is no step");
  EXPECT_ERROR(with("[movement.m]\ncost = 'has_edge(wal)'"), "unknown edge 'wal'");
  EXPECT_ERROR(with("[movement.m]\ncost = 'wall'"), "write has_edge(wall)");
  EXPECT_ERROR(with("[movement.m]\ncost = 'is(none)'"), "write is(c, none)");
  EXPECT_ERROR(with("[movement.m]\ncost = 'is(c, nine)'"), "unknown class member 'nine'");
  EXPECT_ERROR(with("[class.c.some]\nwhen = 'is(c, none)'"), "cycle: class.c.some.when");
  EXPECT_ERROR(with("[edge.e]\nwhen = 'f'\n[fields]\nf = 'edge_count(e)'"),
               "cycle: f -> edge_count(e) -> edge.e.when");
  std::string chain = "[edge.e0]\nwhen = 'random(1) > 0.5'\n";
  for (int i = 1; i <= limits::nearby_nesting; ++i)
    chain += fmt::format("[edge.e{}]\nwhen = 'edge_count(e{}) > 3'\n", i, i - 1);
  EXPECT_ERROR(with(chain), "nest 17 deep");
}

/// A random connected shape, which touches itself at corners here and there.
std::vector<Cell> random_blob(const Grid& grid, Cell start, std::mt19937& random) {
  std::vector<Cell> cells{start};
  while (cells.size() < 30) {
    const std::vector<Cell> near = grid.neighbours(cells[random() % cells.size()]);
    const Cell next = near[random() % near.size()];
    if (std::ranges::count(cells, next) == 0) cells.push_back(next);
  }
  return cells;
}

const std::string walled_recipe = R"toml(
  [biome.plain]
  [edge.wall]
  [edge.fence]
  [sight]
  barriers = ["wall", "fence"]
  [influence.power]
  spread = 0.8
  fade = 0.3
  rise = 0.3
  barriers = ["wall", "fence"]
  [source.fort]
  radius = 12
  emits = { power = 40 })toml";

TEST(Board, NeitherInfluenceNorSightLeavesARingOfWall) {
  std::mt19937 random(7);
  for (const std::string& text : board_grids) {
    SCOPED_TRACE(text);
    World world = board_world(text, walled_recipe);
    const Grid grid = world.grid();
    const Cell centre{64, 64};
    const std::vector<Cell> inside = random_blob(grid, centre, random);
    int count = 0;
    for (const Cell cell : inside) {
      for (const Cell other : grid.neighbours(cell)) {
        if (std::ranges::count(inside, other) == 0)
          world.queue(
              LayEdges{.kind = ++count % 2 == 0 ? "wall" : "fence", .between = {{cell, other}}});
      }
    }
    world.pulse("fort", centre);
    world.add_source("fort", centre);
    world.step(8);
    for (const Cell cell : grid.range(centre, 16))
      ASSERT_EQ(world.value("power", cell) > 0, std::ranges::count(inside, cell) > 0);
    for (const Cell eye : inside) {
      for (const Cell seen : field_of_view(world, {eye, 7}))
        ASSERT_EQ(std::ranges::count(inside, seen), 1);
    }

    // The source floods again through a gap, as it does in a world that was just loaded.
    const Edge gate = world.edges("wall", {54, 54, 12, 12}).front();
    world.queue(ClearEdges{.kind = "wall", .between = {gate}});
    world.step(0);
    World loaded = load_from_bytes(save_to_bytes(world));
    world.step(3);
    loaded.step(3);
    EXPECT_GT(std::min(world.value("power", gate.a), world.value("power", gate.b)), 0);
    EXPECT_EQ(world.state_hash(), loaded.state_hash());
  }
}

TEST(Board, AWallStopsSpreadAsTheBorderOfAMapDoes) {
  for (const std::string shape : {"hex", "hex-flat", "square"}) {
    World small = board_world(fmt::format("grid = '{}'\nsize = [66, 20]", shape), walled_recipe);
    World large = board_world(fmt::format("grid = '{}'\nsize = [80, 30]", shape), walled_recipe);
    const Region part = small.grid().bounds();
    LayEdges ring{.kind = "wall"};
    for (std::size_t i = 0; i < part.area(); ++i) ring.around.push_back(part.cell(i));
    large.queue(ring);
    for (World* world : {&small, &large}) {
      world->add_source("fort", {62, 16}, {.strength = 0.02});
      world->add_source("fort", {30, 17});
      world->step(6);
    }
    EXPECT_EQ(bits_of(small.read_values("power", part)), bits_of(large.read_values("power", part)))
        << shape;
  }
}

TEST(Board, SightPastWallsIsMutual_AndATowerSeesOverALowOne) {
  for (const std::string& text : board_grids) {
    const World world = board_world(text, R"toml(
      [biome.plain]
      [surface]
      height = "0.3 * random(2)"
      [edge.hedge]
      when = "random(1) + from(random(1)) < 0.4"
      height = 0.4
      [sight]
      barriers = ["hedge"])toml");
    const Cell eye{64, 64};
    const std::vector<Cell> seen = field_of_view(world, {eye, 6});
    const std::vector<Cell> all = world.grid().range(eye, 6);
    EXPECT_LT(seen.size(), all.size()) << text;
    for (const Cell cell : all)
      ASSERT_EQ(in_sight(world, cell, eye), std::ranges::count(seen, cell) > 0) << text;
    EXPECT_EQ(field_of_view(world, {eye, 6, {.eye_height = 9}}).size(), all.size()) << text;
  }
}

const std::string layered_recipe = R"toml(
  [variables]
  drought = 0
  [fields]
  wet = "0"
  [biome.desert]
  when = "drought > 0"
  [biome.marsh]
  when = "wet > 0"
  data = { food = 1, tags = ["soft"], name = "Marsh", yields = { gold = 1 } }
  [biome.plain]
  [class.use.pasture]
  when = "is(feature, reeds) or is(feature, dunes)"
  data = { food = 0.5, yields = { gold = 2, faith = 1 } }
  [class.use.none]
  [class.feature.dunes]
  when = "is(desert)"
  [class.feature.reeds]
  when = "distance_to(is(marsh), 3) <= 2"
  data = { food = 2, tags = ["cover"], name = "Reeds" }
  [class.feature.none])toml";

TEST(Board, AClassFollowsWhatItReadsInTheSameStep_AcrossChunks) {
  for (const std::string& text : board_grids) {
    SCOPED_TRACE(text);
    World world = board_world(text, layered_recipe);
    world.step(1);
    world.queue(Edit{.name = "wet", .at = {63, 63}, .amount = 1});
    const Changes changes = world.step(0);
    std::size_t near = 0;
    for (std::size_t i = 0; i < board_corner.area(); ++i) {
      const Cell cell = board_corner.cell(i);
      const bool reeds = world.value("distance_to(x == 63 and y == 63, 3) <= 2", cell) != 0;
      ASSERT_EQ(world.class_of("feature", cell).name(), reeds ? "reeds" : "none");
      ASSERT_EQ(world.class_of("use", cell).name(), reeds ? "pasture" : "none");
      near += reeds ? 1 : 0;
    }
    EXPECT_GE(near, 13U);
    EXPECT_EQ(changes.classes.size(), 2 * near);

    world.set_variable("drought", 1);
    EXPECT_EQ(world.step(0).everywhere.classes, !world.grid().finite());
    for (const Cell cell : {Cell{63, 63}, Cell{-300, 5}}) {
      if (!world.grid().wrapped(cell)) continue;
      EXPECT_EQ(world.class_of("feature", cell).name(), "dunes");
      EXPECT_EQ(world.class_of("use", cell).name(), "pasture");
    }
  }
}

TEST(Board, DataIsSummedOverTheBiomeAndClasses) {
  World world = board_world("size = [8, 8]", layered_recipe);
  world.queue(Edit{.name = "wet", .at = {3, 3}, .amount = 1});
  world.step(0);
  const Data sum = world.data({3, 3});
  EXPECT_EQ(std::get<double>(sum.find("food")->value), 3.5);
  EXPECT_EQ(std::get<Data::Array>(sum.find("tags")->value).size(), 2U);
  EXPECT_EQ(std::get<std::string>(sum.find("name")->value), "Reeds");
  EXPECT_EQ(std::get<std::int64_t>(sum.find("yields")->find("gold")->value), 3);
  EXPECT_EQ(std::get<std::int64_t>(sum.find("yields")->find("faith")->value), 1);
  EXPECT_EQ(world.data({7, 7}).find("food"), nullptr);
}

TEST(Board, AClaimBeatsAnyPush_UntilItIsHandedBack) {
  World world = board_world("size = 'infinite'", R"toml(
    [biome.plain]
    [influence.power]
    owners = 3
    rise = 1
    [source.fort]
    radius = 3
    emits = { power = 1 })toml");
  world.add_source("fort", {0, 0}, {.owner = 0});
  world.step(2);
  const std::uint64_t before = world.state_hash();
  const std::vector<Cell> bought{{-900, -1}, {1, 0}};
  world.queue(Claim{.layer = "power", .owner = 2, .cells = bought});
  world.queue(Claim{.layer = "power", .at = {0, 1}, .owner = nobody});
  EXPECT_EQ(world.step(0).captures.size(), 3U);
  EXPECT_EQ(world.territory("power", 2), bought);
  EXPECT_EQ(world.value("owner(power) + 10 * share(power, 2) + 100 * share(power, 0)", {1, 0}), 12);
  EXPECT_EQ(world.owner("power", {0, 1}), nobody);
  EXPECT_EQ(world.claim("power", {0, 1}), nobody);
  EXPECT_EQ(world.claim("power", {0, 0}), std::nullopt);
  world.queue(Unclaim{.layer = "power", .cells = std::vector<Cell>{{1, 0}, {0, 1}, {-900, -1}}});
  world.step(0);
  EXPECT_EQ(world.owner("power", {1, 0}), 0);
  EXPECT_EQ(world.state_hash(), before);
}

}  // namespace
}  // namespace ecotone::test
