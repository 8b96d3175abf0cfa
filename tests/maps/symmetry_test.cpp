#include <random>

#include "maps/maps.hpp"

namespace ecotone::test {
namespace {

constexpr const char* everything = R"toml(
[world]
size = [40, 30]
[params]
sea_level = -0.25
[noise.shape]
wavelength = 17
octaves = 4
warp = 3
[noise.cracks]
kind = "cellular"
fractal = "ridged"
wavelength = 9
[fields]
sea = "shape - 0.1 * latitude + 0.1 * edge < sea_level"
ground = "erode(4 * shape + 0.3 * cracks, sea)"
terraced = "floor(2 * ground)"
rain = "rainfall(ground, sea, latitude)"
level = "water_surface(ground, sea)"
flow = "water_flow(ground, sea, rain)"
flat_flow = "water_flow(terraced, sea, 1)"
lake_size = "area_size(lake_depth(ground, sea) > 0)"
share = "rank(shape)"
near = "distance_to(sea, 4)"
[edge.river]
drainage = { height = "ground", sea = "sea", flow = 3 }
[edge.stream]
drainage = { height = "terraced", sea = "sea", flow = 2 }
[edge.ledge]
when = "terraced - from(terraced) > 0"
[biome.water]
when = "sea"
[biome.land]
[class.cover.wood]
when = "random(1) < 0.4 and edge_count(ledge) < 2"
tiles = { oak = 1, ash = 1 }
[class.cover.none]
[material.grass]
weight = "rain"
[material.rock]
weight = "share"
[scatter.tree]
density = "2 * is(cover, wood)"
[surface]
height = "ground"
water_level = -100
[movement.foot]
[resource.ore]
weight = "not sea"
count = 11
spacing = 3
[starts]
margin = 0
fairness = 1
)toml";

/// Values that are exactly equal between the parts only as they were generated.
const std::vector<std::string> generated_values{
    "fields.soft=blur(ground, 3) + slope(ground) + upwind(ground, 1, 0.3)",
    "fields.volume=area_sum(ground, sea)",
    "fields.zone=area_sum(random(2), symmetric(regions(12, 2 + shape)))",
    "fields.shapes=border_distance(zone) + border_rank(zone) + centre_distance(zone)",
    "fields.routes=route_distance(zone, 0.2) + grow(shape, zone) + symmetric(x)"};

struct SymmetricMap {
  std::string grid;
  std::string symmetry;
  std::string wrap;
  Size size;

  [[nodiscard]] std::vector<std::string> overrides(std::vector<std::string> more = {}) const {
    more.insert(more.end(),
                {"world.grid=" + grid, "world.symmetry=" + symmetry, "world.wrap=" + wrap,
                 fmt::format("world.size=[{},{}]", size.width, size.height)});
    return more;
  }
  [[nodiscard]] std::string name() const {
    return fmt::format("{} {} {} {}x{}", grid, symmetry, wrap, size.width, size.height);
  }
};

std::vector<SymmetricMap> symmetric_maps() {
  std::vector<SymmetricMap> maps;
  for (const std::string grid : {"hex", "hex-flat", "square"}) {
    for (const std::string kind : {"half-turn", "mirror-x", "mirror-y", "mirror-xy"}) {
      maps.push_back({grid, kind, "none", {70, 24}});
      maps.push_back({grid, kind, "x", {26, 30}});
      maps.push_back({grid, kind, "xy", {24, 22}});
      if (grid == "square" || kind != "half-turn") maps.push_back({grid, kind, "none", {27, 25}});
    }
    if (grid == "square") continue;
    maps.push_back({grid, "third-turn", "none", {33, 36}});
    maps.push_back({grid, "sixth-turn", "none", {68, 35}});
  }
  return maps;
}

/// The images of a point by plain geometry, about the middle of some of its images.
std::vector<Point> plain_images(const std::string& kind, Point centre, Point point) {
  const double x = point.x - centre.x;
  const double y = point.y - centre.y;
  std::vector<Point> offsets{{x, y}};
  if (kind == "mirror-x" || kind == "mirror-xy") offsets.push_back({-x, y});
  if (kind == "mirror-y" || kind == "mirror-xy") offsets.push_back({x, -y});
  if (kind == "half-turn" || kind == "mirror-xy") offsets.push_back({-x, -y});
  const int turns = kind == "third-turn" ? 3 : (kind == "sixth-turn" ? 6 : 0);
  for (int turn = 1; turn < turns; ++turn) {
    const double angle = 2 * std::numbers::pi * turn / turns;
    offsets.push_back(
        {x * std::cos(angle) - y * std::sin(angle), x * std::sin(angle) + y * std::cos(angle)});
  }
  for (Point& offset : offsets) offset = {centre.x + offset.x, centre.y + offset.y};
  return offsets;
}

Point centre_of(const Recipe& recipe) {
  const Size size = recipe.grid().size();
  const std::vector<Cell> cells = recipe.symmetric_cells({size.width / 2 - 3, size.height / 2 - 2});
  Point centre;
  for (const Cell cell : cells) {
    centre.x += recipe.grid().position(cell).x / static_cast<double>(cells.size());
    centre.y += recipe.grid().position(cell).y / static_cast<double>(cells.size());
  }
  return centre;
}

TEST(Symmetry, CellsPairAsPlainGeometrySays) {
  for (const SymmetricMap& map : symmetric_maps()) {
    const Recipe recipe = Recipe::parse(everything, "recipe", {.set = map.overrides()});
    const Grid& grid = recipe.grid();
    const Point centre = centre_of(recipe);
    std::size_t in_play = 0;
    for (const Cell cell : cells_of(grid)) {
      std::vector<Cell> expected;
      bool on_map = true;
      for (const Point point : plain_images(map.symmetry, centre, grid.position(cell))) {
        const Cell image = grid.cell_at(point);
        ASSERT_NEAR(grid.position(image).x, point.x, 1e-6) << map.name();
        ASSERT_NEAR(grid.position(image).y, point.y, 1e-6) << map.name();
        on_map = on_map && grid.wrapped(image).has_value();
        expected.push_back(grid.wrapped(image).value_or(Cell()));
      }
      ASSERT_EQ(recipe.symmetric_cells(cell), on_map ? expected : std::vector<Cell>())
          << map.name();
      in_play += on_map ? 1 : 0;
      if (map.symmetry != "half-turn") continue;
      ASSERT_EQ(expected[1], (Cell{map.size.width - 1 - cell.x, map.size.height - 1 - cell.y}));
    }
    const auto [width, height] = map.size;
    const int side = std::min(width, height);
    EXPECT_GE(in_play, recipe.symmetric_cells({width / 2, height / 2}).size() % 3 == 0
                           ? side * side / 2
                           : (width - 1) * (height - 1))
        << map.name();
  }
}

TEST(Symmetry, AGridThatCannotHaveItIsRefused) {
  const auto parse = [](const SymmetricMap& map) {
    return Recipe::parse(everything, "recipe", {.set = map.overrides()});
  };
  EXPECT_ERROR(parse({"hex", "half-turn", "none", {40, 31}}), "the nearest size is 40x32");
  EXPECT_ERROR(parse({"hex-flat", "half-turn", "none", {41, 31}}), "the nearest size is 42x31");
  EXPECT_ERROR(parse({"square", "third-turn", "none", {40, 40}}), "needs hexes");
  EXPECT_ERROR(parse({"hex", "sixth-turn", "x", {40, 40}}), "cannot wrap");
  EXPECT_ERROR(Recipe::preset("endless", {.set = {"world.symmetry=mirror-x"}}), "infinite");
}

TEST(Symmetry, EverythingThatIsGeneratedIsEqualBetweenTheParts) {
  for (std::uint64_t seed = 1; const SymmetricMap& map : symmetric_maps()) {
    SCOPED_TRACE(map.name());
    std::vector<std::string> set = map.overrides(generated_values);
    // With no sea, the water of a map that wraps both ways ends in the lowest cells.
    if (map.wrap == "xy" && seed % 2 == 0) set.emplace_back("params.sea_level=-9");
    const World world = make(everything, seed++, set);
    const Images images(world.recipe());
    ASSERT_NO_FATAL_FAILURE(expect_symmetric(world, images));
    ASSERT_NO_FATAL_FAILURE(expect_symmetric_resources(world, images));
    EXPECT_GE(resources(world).size(), 11U);
    EXPECT_FALSE(world.edges("river", images.map).empty());

    const auto players = static_cast<int>(images[{map.size.width / 2, map.size.height / 2}].size());
    const std::vector<Cell> starts = cells_of(fair_starts(world, players));
    ASSERT_EQ(std::ssize(starts), players);
    EXPECT_TRUE(std::ranges::is_permutation(starts, images[starts[0]]));
  }
}

TEST(Symmetry, TinyMapsAreSymmetricToo) {
  for (SymmetricMap map : symmetric_maps()) {
    for (const Size size : {Size{2, 2}, Size{4, 6}, Size{map.grid == "hex-flat" ? 2 : 1, 4}}) {
      map.size = size;
      SCOPED_TRACE(map.name());
      const World world = make(everything, 1, map.overrides(generated_values));
      ASSERT_NO_FATAL_FAILURE(expect_symmetric(world, Images(world.recipe())));
    }
  }
}

TEST(Symmetry, ScatterStandsAtMirroredPoints) {
  for (const SymmetricMap& map : symmetric_maps()) {
    if (map.wrap != "none") continue;
    const World world = make(everything, 2, map.overrides());
    const Grid grid = world.grid();
    const Images images(world.recipe());
    const Point centre = centre_of(world.recipe());
    const auto point_of = [&](const ScatterItem& item) {
      return Point{grid.position(item.cell).x + item.offset_x,
                   grid.position(item.cell).y + item.offset_y};
    };
    std::map<std::pair<std::size_t, int>, Point> points;
    const std::vector<ScatterItem> items = world.read_scatter(images.map);
    ASSERT_GT(items.size(), 50U);
    for (const ScatterItem& item : items)
      points[{images.map.index(item.cell), item.slot}] = point_of(item);
    for (const ScatterItem& item : items) {
      const std::vector<Cell>& cells = images[item.cell];
      if (std::ranges::count(cells, item.cell) != 1) continue;
      const std::vector<Point> expected = plain_images(map.symmetry, centre, point_of(item));
      for (std::size_t part = 0; part < cells.size(); ++part) {
        const Point found = points.at({images.map.index(cells[part]), item.slot});
        ASSERT_NEAR(found.x, expected[part].x, 1e-5) << map.name();
        ASSERT_NEAR(found.y, expected[part].y, 1e-5) << map.name();
      }
    }
  }
}

TEST(Symmetry, RiversFollowEditsAndStaySymmetricIfThoseAre) {
  std::mt19937 random(5);
  for (const SymmetricMap& map : symmetric_maps()) {
    SCOPED_TRACE(map.name());
    World world = make(everything, random(), map.overrides());
    const Images images(world.recipe());
    const auto dig = [&](bool mirrored) {
      const Cell site{map.size.width / 2 + static_cast<int>(random() % 9) - 4,
                      map.size.height / 2 + static_cast<int>(random() % 9) - 4};
      std::vector<Cell> cells;
      for (const Cell cell : world.grid().range(site, 1)) {
        const std::vector<Cell> more = mirrored ? images[cell] : std::vector{cell};
        cells.insert(cells.end(), more.begin(), more.end());
      }
      world.queue(Edit{.name = "ground",
                       .mode = EditMode::add,
                       .amount = random() % 2 == 0 ? 1.5F : -0.5F,
                       .cells = cells});
      world.step(0);
    };
    for (int i = 0; i < 3; ++i) dig(true);
    ASSERT_NO_FATAL_FAILURE(expect_symmetric(world, images));
    for (int i = 0; i < 4; ++i) dig(false);
    EXPECT_FALSE(images.match_in(world.read_heights(images.map)));
    // A load runs the algorithms from other states than the edits passed through.
    EXPECT_EQ(load_from_bytes(save_to_bytes(world)).hash(images.map), world.hash(images.map));
  }
}

TEST(Symmetry, WhatAPlayerDoesIsNotMirrored) {
  const SymmetricMap map{"hex", "half-turn", "none", {40, 30}};
  World world = make(everything, 3, map.overrides(generated_values));
  const Snapshot before = world.snapshot();
  world.queue(
      Edit{.name = "ground", .at = {8, 6}, .radius = 2, .mode = EditMode::add, .amount = 3});
  world.step(0);
  for (const char* name : {"ground", "soft", "level"}) {
    EXPECT_GT(world.value(name, {8, 6}), before.value(name, {8, 6}));
    EXPECT_EQ(world.value(name, {31, 23}), before.value(name, {31, 23}));
  }
}

TEST(Symmetry, ASmallEditMakesASmallChange) {
  World world =
      make(everything, 3,
           SymmetricMap{"hex", "half-turn", "none", {40, 30}}.overrides(generated_values));
  const Values before(world, "soft");
  world.queue(
      Edit{.name = "ground", .at = {20, 24}, .radius = 5, .mode = EditMode::add, .amount = 0.001F});
  world.step(0);
  const Values after(world, "soft");
  EXPECT_NE(after.all, before.all);
  for (std::size_t i = 0; i < after.all.size(); ++i)
    ASSERT_NEAR(after.all[i], before.all[i], 0.004);
}

TEST(Symmetry, AreaFunctionsStayTrueOfEachArea) {
  for (const SymmetricMap& map : symmetric_maps()) {
    const World world = make(everything, 1, map.overrides());
    for (const std::string areas :
         {"regions(12, 2 + shape)", "symmetric(regions(12, 2 + shape))", "x < 10"}) {
      const Values size(world, "area_size(" + areas + ")");
      const Values sum(world, "area_sum(2, " + areas + ")");
      const Values named(world, "if(in_play(), " + areas + ", -1)");
      for (const auto& cells : pieces_of(world.grid(), named, [](float id) { return id >= 0; })) {
        for (const Cell cell : cells) {
          ASSERT_EQ(size[cell], cells.size()) << map.name() << ' ' << areas;
          ASSERT_EQ(sum[cell], 2 * cells.size()) << map.name() << ' ' << areas;
        }
      }
    }
    EXPECT_NEAR(world.value("mean(grow(shape, 1) < 0.4)", {}), 0.4, 0.01) << map.name();
  }
}

TEST(Symmetry, NoWaterIsLostWhereARiverForksOnAnAxis) {
  for (const SymmetricMap& map : symmetric_maps()) {
    if (map.wrap != "none") continue;
    const World world = make(everything, 4, map.overrides({"params.sea_level=-9"}));
    const Images images(world.recipe());
    const Values flow(world, "flat_flow");
    const Values outlet(world, "drain_x(terraced, sea) == x and drain_y(terraced, sea) == y");
    double reached = 0;
    double rain = 0;
    for (const Cell cell : cells_of(world.grid())) {
      rain += images[cell].empty() ? 0 : 1;
      // A cell on an axis gives each side's share.
      reached +=
          outlet[cell] * flow[cell] * static_cast<double>(std::ranges::count(images[cell], cell));
    }
    EXPECT_NEAR(reached, rain, 0.01) << map.name();
  }
}

TEST(Symmetry, NothingEntersACellThatIsOutOfPlay) {
  for (const char* cost : {"1", "1 + 0.1 * has_edge(river)"}) {
    World world = make(everything, 1,
                       SymmetricMap{"hex", "third-turn", "none", {33, 36}}.overrides(
                           {fmt::format("movement.foot.cost='{}'", cost), "influence.light={}",
                            "source.lamp={radius=40, emits={light=1}}"}));
    world.add_source("lamp", {16, 17});
    world.step(3);
    const Values in_play(world, "in_play()");
    const Values light(world, "light");
    const Images images(world.recipe());
    for (const Cell cell : cells_of(world.grid())) {
      ASSERT_EQ(in_play[cell] != 0, !images[cell].empty());
      ASSERT_EQ(light[cell] > 0, !images[cell].empty());
    }
    EXPECT_FALSE(Pathfinder("foot").path(world, {16, 17}, {0, 0}).has_value());
    EXPECT_TRUE(Pathfinder("foot").path(world, {16, 17}, {16, 5}).has_value());
  }
}

TEST(Symmetry, NoiseIsAsRoughAndAsStrongByTheAxesAsElsewhere) {
  for (const char* kind : {"half-turn", "mirror-xy", "sixth-turn"}) {
    // Of the steps along a row and to the next, the values, and the bends. By the axis, and away.
    std::array<std::array<double, 4>, 2> sums{};
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
      const Values noise(make("world.size=[97,98]\nnoise.n={wavelength=16,octaves=3}\nbiome.all={}",
                              seed, {fmt::format("world.symmetry={}", kind)}),
                         "n");
      for (int x = 28; x < 68; ++x) {
        for (const int row : {0, 1}) {
          const Cell cell{x, row == 0 ? 48 : 28};
          sums[row][0] += std::abs(noise[cell] - noise[{x + 1, cell.y}]);
          sums[row][1] += std::abs(noise[cell] - noise[{x, cell.y + 1}]);
          sums[row][2] += std::abs(noise[cell]);
          sums[row][3] +=
              std::abs(noise[{x, cell.y - 2}] - 2 * noise[cell] + noise[{x, cell.y + 2}]);
        }
      }
    }
    // A mirror has no slope across its axis, which halves the steps to the next row of hexes.
    EXPECT_NEAR(sums[0][0] / sums[1][0], 1, 0.25) << kind;
    EXPECT_NEAR(sums[0][1] / sums[1][1], kind[0] == 'm' ? 0.5 : 1, 0.15) << kind;
    EXPECT_LT(sums[0][3] / sums[1][3], 1.5) << kind;
    EXPECT_NEAR(sums[0][2] / sums[1][2], 1, 0.2) << kind;
  }
}

TEST(Symmetry, ThePresetsOfOtherShapesTakeIt) {
  for (const char* preset : {"continents", "living", "empire"}) {
    for (const char* kind : {"half-turn", "mirror-xy"}) {
      SCOPED_TRACE(fmt::format("{} {}", preset, kind));
      const World world(Recipe::preset(
          preset, {.set = {"world.size=[72,48]", fmt::format("world.symmetry={}", kind)}}));
      const Images images(world.recipe());
      EXPECT_TRUE(images.match_in(world.read_biomes(images.map)));
      EXPECT_TRUE(images.match_in(world.read_heights(images.map)));
      expect_symmetric_resources(world, images);
    }
  }
}

}  // namespace
}  // namespace ecotone::test
