#include <numeric>

#include "maps/maps.hpp"

namespace ecotone::test {
namespace {

constexpr const char* island = R"toml(
[world]
size = [72, 50]
[params]
n = 9
[noise.shape]
wavelength = 20
octaves = 4
[fields]
land = "grow(shape + edge, 0) < 0.6"
cost = "land * exp(shape)"
region = "regions(n, cost)"
[biome.all]
)toml";

const std::vector<std::vector<std::string>> grids{{"world.grid=hex"},
                                                  {"world.grid=hex-flat", "world.wrap=x"},
                                                  {"world.grid=square"},
                                                  {"world.grid=hex", "world.wrap=xy"}};

std::vector<std::vector<Cell>> regions_in(const World& world) {
  return pieces_of(world.grid(), Values(world, "region"), [](float id) { return id >= 0; });
}

double straight_distance(const Grid& grid, Cell a, Cell b) {
  double least = 1e9;
  for (const int x : {-1, 0, 1}) {
    for (const int y : {-1, 0, 1}) {
      if ((x != 0 && !grid.wraps_x()) || (y != 0 && !grid.wraps_y())) continue;
      const Point to = grid.position({b.x + x * grid.size().width, b.y + y * grid.size().height});
      least = std::min(least, std::hypot(to.x - grid.position(a).x, to.y - grid.position(a).y));
    }
  }
  return least;
}

TEST(Regions, DivideTheLandIntoThatManyConnectedRegionsOfSimilarSize) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    for (const int count : {1, 2, 3, 7, 20, 60}) {
      std::vector<std::string> set = grids[(seed + count) % grids.size()];
      set.push_back(fmt::format("params.n={}", count));
      SCOPED_TRACE(fmt::format("seed {}, {} regions", seed, count));
      const World world = make(island, seed, set);
      EXPECT_EQ(Values(world, "land").all, Values(world, "region != -1").all);
      const auto regions = regions_in(world);
      ASSERT_EQ(std::ssize(regions), count);
      std::set<float> ids;
      for (const auto& cells : regions) ids.insert(world.value("region", cells.front()));
      EXPECT_EQ(std::ssize(ids), count);
      EXPECT_EQ(*ids.rbegin(), count - 1);
      EXPECT_LT(regions.front().size(), 2 * regions.back().size());
    }
  }
}

TEST(Regions, BordersSettleWhereTheCostIsHigh) {
  // Off the middle, where a border would otherwise lie.
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const World world = make(island, seed,
                             {"params.n=2", "fields.ridge=round(33 + 3 * sin(y / 5))",
                              "fields.cost=1 + 40 * (abs(x - ridge) <= 1)"});
    const Values region(world, "region");
    const Values side(world, "if(abs(x - ridge) <= 1, 0, sign(x - ridge))");
    for (const Cell cell : side.where_true())
      ASSERT_EQ(region[cell] == (region[{0, 0}]), side[cell] < 0) << seed;
  }
}

TEST(Regions, ProvincesMeetAtRivers) {
  std::array<int, 2> along_borders{};
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const World world(Recipe::preset("empire"), {.seed = seed});
    for (const int weight : {0, 1}) {
      const Values region(
          world, fmt::format("regions(40, land * (1 + {} * generated(edge_count(river) > 0)))",
                             12 * weight));
      for (const auto& [a, b] : world.edges("river", region.map))
        along_borders[weight] += region[a] != region[b] ? 1 : 0;
    }
  }
  EXPECT_GT(along_borders[1], 2.5 * along_borders[0]);
}

TEST(Regions, IslandsGetTheirShareAndAnIsletJoinsTheNearest) {
  const World world =
      make(island, 1,
           {"world.grid=square", "params.n=6",
            "fields.cost=x < 20 or 30 <= x < 70 and y > 4 or 24 > x > 21 and 25 > y > 22"});
  const Values region(world, "region");
  std::array<std::set<float>, 2> ids;
  for (const Cell cell : Values(world, "cost").where_true()) ids[cell.x >= 30].insert(region[cell]);
  EXPECT_EQ(ids[0].size(), 2U);
  EXPECT_EQ(ids[1].size(), 4U);
  EXPECT_TRUE((region[{22, 23}] == region[{19, 23}] || region[{22, 23}] == region[{19, 24}]));
  EXPECT_EQ((region[{22, 23}]), (region[{23, 24}]));
}

TEST(Regions, FewerCellsThanRegionsAndNoCellsAtAll) {
  EXPECT_EQ(regions_in(make(island, 1, {"fields.cost=x < 2 and y < 2"})).size(), 4U);
  EXPECT_TRUE(regions_in(make(island, 1, {"fields.cost=-1"})).empty());
}

TEST(Regions, ASymmetricMapHasWholeSetsOfMatchingRegions) {
  for (const auto& [kind, count] :
       {std::pair("half-turn", 10), {"mirror-x", 10}, {"mirror-xy", 12}, {"third-turn", 9}}) {
    const World world =
        make(island, 2, {fmt::format("world.symmetry={}", kind), "fields.cost=exp(shape)"});
    EXPECT_EQ(std::ssize(regions_in(world)), count) << kind;
    const Values region(world, "region");
    const Images images(world.recipe());
    std::map<std::pair<float, std::size_t>, float> matching;
    for (const Cell cell : cells_of(world.grid())) {
      ASSERT_EQ(region[cell] < 0, images[cell].empty());
      if (std::ranges::count(images[cell], cell) != 1) continue;
      for (std::size_t part = 0; part < images[cell].size(); ++part) {
        const float other = region[images[cell][part]];
        ASSERT_EQ(matching.try_emplace({region[cell], part}, other).first->second, other) << kind;
      }
    }
  }
}

TEST(Regions, WrongCallsSayWhatIsWrong) {
  const auto with = [](const std::string& formula) {
    return make(island, 1, {"influence.heat={}", "fields.region=" + formula});
  };
  EXPECT_ERROR(with("regions(cost, 5)"), "the count must be a constant");
  EXPECT_ERROR(with("regions(5)"), "do not fit regions(count, cost)");
  EXPECT_ERROR(with("regions(0, cost)"), "must be from 1 to 65536");
  EXPECT_ERROR(with("regions(2.5, cost)"), "whole number");
  EXPECT_ERROR(with("regions(5, heat)"), "write generated(heat)");
  EXPECT_ERROR(with("mean(heat)"), "write generated(heat)");
  EXPECT_ERROR(Recipe::preset("endless", {.set = {"fields.r=regions(2, 1)"}}), "finite");
  EXPECT_ERROR(Recipe::preset("endless", {.set = {"noise.n={wavelength=1, units='map'}"}}), "size");
}

TEST(Regions, StayAsTheyWereGeneratedWhenTheLandChanges) {
  World world = make(island, 1);
  const Values before(world, "region");
  world.queue(Edit{.name = "cost", .at = {36, 25}, .radius = 12, .amount = 0});
  world.step(0);
  EXPECT_EQ(Values(world, "region").all, before.all);
}

TEST(Areas, DistancesAreThoseOfAPlainSearch) {
  for (std::vector<std::string> set : grids) {
    set.emplace_back("world.size=[36,28]");
    const World world = make(island, 3, set);
    const Grid grid = world.grid();
    const Values region(world, "region");
    std::vector<Cell> borders;
    for (const Cell cell : cells_of(grid)) {
      const auto differs = [&](Cell next) { return region[next] != region[cell]; };
      if (std::ranges::any_of(grid.neighbours(cell), differs)) borders.push_back(cell);
    }
    const Values to_border(world, "border_distance(region)");
    const Values to_centre(world, "centre_distance(region)");
    std::map<float, Cell> centres;
    for (const Cell cell :
         Values(world, "region >= 0 and centre_distance(region) == 0").where_true())
      ASSERT_TRUE(centres.try_emplace(region[cell], cell).second);
    ASSERT_EQ(centres.size(), 9U);
    for (const Cell cell : cells_of(grid)) {
      double least = 1e9;
      for (const Cell border : borders)
        least = std::min(least, straight_distance(grid, cell, border));
      ASSERT_NEAR(to_border[cell], least + 0.5, 1.0 / 3);
      if (region[cell] < 0) continue;
      ASSERT_NEAR(to_centre[cell], straight_distance(grid, cell, centres[region[cell]]), 1e-4);
    }
  }
}

TEST(Areas, LowBordersMakeNoRingAndRoutesJoinAllCentres) {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const World world = make(island, seed, {"fields.cost=exp(shape)", "params.n=16"});
    const Grid grid = world.grid();
    const Values open(world, "border_rank(region) >= 0.5 or border_distance(region) > 1");
    EXPECT_LT(open.where_true().size(), open.all.size() * 19 / 20);
    const Values routes(world, "route_distance(region, 0.5) == 0");
    for (const Values& ways : {open, routes}) {
      const std::vector<Cell> largest = true_pieces(grid, ways).front();
      for (const Cell centre : Values(world, "centre_distance(region) == 0").where_true())
        ASSERT_EQ(std::ranges::count(largest, centre), 1) << seed;
    }
    EXPECT_GT(Values(world, "route_distance(region) == 0").where_true().size(),
              routes.where_true().size());
  }
}

TEST(Areas, GrowthTakesTheHighestNeighbourEachTime) {
  const World world = make(island, 4, {"world.size=[30,20]", "params.n=3"});
  const Grid grid = world.grid();
  const Values order(world, "grow(shape, region)");
  const Values shape(world, "shape");
  for (std::vector<Cell> cells : regions_in(world)) {
    std::ranges::sort(cells, {}, [&](Cell cell) { return order[cell]; });
    for (std::size_t taken = 0; taken < cells.size(); ++taken) {
      ASSERT_NEAR(order[cells[taken]], static_cast<double>(taken) / cells.size(), 1e-6);
      const auto touches = [&](Cell cell) {
        return taken == 0 || std::ranges::any_of(grid.neighbours(cell), [&](Cell next) {
                 return std::ranges::count(std::span(cells).first(taken), next) > 0;
               });
      };
      ASSERT_TRUE(touches(cells[taken]));
      for (const Cell later : std::span(cells).subspan(taken))
        ASSERT_TRUE(shape[later] <= shape[cells[taken]] || !touches(later));
    }
  }
}

TEST(Areas, NoiseInUnitsOfTheMapKeepsItsPictureAtAnySize) {
  const auto at_size = [](int side) {
    return Values(make("noise.n={units='map', wavelength=0.25, warp=0.05}\nbiome.all={}", 1,
                       {"world.grid=square", fmt::format("world.size=[{0},{0}]", side)}),
                  "n + map_width() / map_height()");
  };
  const Values small = at_size(40);
  const Values large = at_size(80);
  EXPECT_GT(std::ranges::max(small.all) - std::ranges::min(small.all), 0.5);
  for (std::size_t i = 0; i < small.all.size(); ++i) {
    const Cell cell = small.map.cell(i);
    ASSERT_NEAR(small[cell], (large[{2 * cell.x, 2 * cell.y}]), 0.02);
  }
}

TEST(Provinces, HaveTheNeighboursAndOutlinesOfTheirCells) {
  for (const std::vector<std::string>& set : grids) {
    const World world = make(island, 5, set);
    const Grid grid = world.grid();
    const Values region(world, "region");
    const std::vector<Province> all = provinces(world, "region");
    ASSERT_EQ(all.size(), 9U);
    for (int id = 0; const Province& province : all) {
      ASSERT_EQ(province.id, id++);
      const auto own = static_cast<float>(province.id);
      std::set<int> neighbours;
      std::size_t cells = 0;
      std::size_t sides = 0;
      for (const Cell cell : cells_of(grid)) {
        if (region[cell] != own) continue;
        ++cells;
        sides += grid.corners(cell).size();
        for (const Cell next : grid.neighbours(cell)) {
          if (region[next] == own) --sides;
          if (region[next] != own && region[next] >= 0)
            neighbours.insert(static_cast<int>(region[next]));
        }
      }
      EXPECT_EQ(province.cells, cells);
      EXPECT_EQ(region[province.centre], own);
      EXPECT_GT(world.value("border_distance(region)", province.centre), 2);
      EXPECT_EQ(province.neighbours, std::vector(neighbours.begin(), neighbours.end()));
      for (const Border& line : province.outlines)
        sides -= line.points.size() - (line.closed ? 0 : 1);
      EXPECT_EQ(sides, 0U);
    }
  }
  EXPECT_ERROR(provinces(World(Recipe::preset("endless")), "1"), "infinite");
}

}  // namespace
}  // namespace ecotone::test
