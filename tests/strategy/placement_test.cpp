#include <algorithm>
#include <cmath>

#include "base/hash.hpp"
#include "strategy/worlds.hpp"

namespace ecotone::test {
namespace {

template <class Placed>
double least_distance(const Grid& grid, const std::vector<Placed>& placed) {
  double least = 1e9;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    for (std::size_t k = 0; k < i; ++k) {
      least = std::min(least, grid.distance(placed[i].cell, placed[k].cell));
    }
  }
  return least;
}

TEST(BestCells, EachIsTheBestThatKeepsItsSpacing) {
  const std::string formula = "floor(20 * hills) - 2 * (random(1) < 0.3)";
  std::vector<Grid> grids = grids_of({{18, 14}});
  grids.emplace_back(GridShape::square);
  for (const Grid& grid : grids) {
    SCOPED_TRACE(describe(grid));
    const World world = world_on(grid, "[noise.hills]\nwavelength = 7");
    const Cell centre{1, 2};
    const BestCellsOptions options{
        .count = 1000, .spacing = 2.5, .where = "random(2) < 0.8", .taken = {{3, 3}}};
    std::vector<Cell> left = grid.range(centre, 8);
    const auto keep_clear = [&](Cell taken) {
      std::erase_if(left, [&](Cell cell) { return grid.distance(cell, taken) < 2.5; });
    };
    std::erase_if(left, [&](Cell cell) { return world.value(options.where, cell) == 0; });
    keep_clear({3, 3});
    const auto merit = [&](Cell cell) {
      return std::pair(world.value(formula, cell), -grid.distance(centre, cell));
    };
    for (const auto& [cell, score] : best_cells(world, formula, centre, 8, options)) {
      ASSERT_EQ(std::ranges::count(left, cell), 1);
      EXPECT_EQ(merit(cell), merit(std::ranges::max(left, {}, merit)));
      EXPECT_EQ(score, merit(cell).first);
      keep_clear(cell);
    }
    EXPECT_TRUE(left.empty());
  }
}

TEST(BestCells, OverARegionTiesGoRowByRow) {
  const World world = world_on(Grid(GridShape::square, {9, 9}), "");
  EXPECT_EQ(best_cells(world, "y > 3", world.grid().bounds(), {.count = 2, .spacing = 5}),
            (std::vector<ScoredCell>{{{0, 4}, 1}, {{5, 4}, 1}}));
  EXPECT_EQ(best_cells(world, "x", {4, 4}, 1e30, {.count = 9, .spacing = 1e30}).size(), 1);
  EXPECT_TRUE(refused("radius", [&] { return best_cells(world, "x", {4, 4}, -1); }));
  EXPECT_TRUE(refused("unknown name", [&] { return best_cells(world, "z", {4, 4}, 1); }));
}

constexpr const char* desert = R"toml(
[influence.water]
rise = 0.5
[source.spring]
radius = 2
emits = { water = 1 }
[resource.oasis]
weight = "x < 20 and water < 0.1"
count = 6
spacing = 6
source = "spring"
[resource.salt]
weight = "y == 3"
count = 1000
)toml";

TEST(Resources, KeepTheirCountsSpacingAndGround) {
  for (const Grid& grid : grids_of({{40, 24}})) {
    SCOPED_TRACE(describe(grid));
    const std::vector<Resource> all = resources(world_on(grid, desert));
    std::vector<Resource> oases = all;
    std::erase_if(oases, [](const Resource& resource) { return resource.kind != 0; });
    EXPECT_EQ(oases.size(), 6);
    EXPECT_GE(least_distance(grid, oases), 6);
    EXPECT_GE(least_distance(grid, all), 1);
    for (const auto& [cell, kind] : all) EXPECT_TRUE(kind == 0 ? cell.x < 20 : cell.y == 3);
    EXPECT_EQ(std::ranges::count(all, 3, [](const Resource& found) { return found.cell.y; }), 40);
    EXPECT_NE(resources(world_on(grid, desert, 2)), all);
  }
}

TEST(Resources, AreDrawnInProportionToTheirWeight) {
  const World world = world_on(Grid(GridShape::hex, {200, 200}),
                               "[resource.ore]\nweight = 'if(x < 100, 3, 1)'\ncount = 2000");
  const auto west = [](const Resource& resource) { return resource.cell.x < 100; };
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(resources(world), west)), 1500, 70);
}

TEST(Resources, AnOasisWatersItsLandAndStaysWhereItIs) {
  World world = world_on(Grid(GridShape::hex, {40, 24}), desert);
  const std::vector<Resource> placed = resources(world);
  world.step(10);
  EXPECT_EQ(resources(world), placed);
  ASSERT_EQ(world.sources().size(), 6);
  const Cell oasis = placed.front().cell;
  EXPECT_GT(world.value("water", oasis), 0.9);

  world.remove_source(fmt::format("oasis@{},{}", oasis.x, oasis.y));
  world.step(100);
  EXPECT_LT(world.value("water", oasis), 0.1);
  World loaded = load_from_bytes(save_to_bytes(world));
  EXPECT_EQ(loaded.state_hash(), world.state_hash());
  loaded.step();
  EXPECT_EQ(loaded.sources().size(), 5);
}

TEST(Resources, AreRefusedWithTheReason) {
  EXPECT_TRUE(refused("infinite world", [] { return world_on(Grid(), desert); }));
  const Recipe recipe = world_on(Grid(GridShape::hex, {4, 4}), desert).recipe();
  EXPECT_TRUE(
      refused("mean 'spring'", [&] { return recipe.with({"resource.salt.source=sprang"}); }));
}

TEST(Starts, AreFairOnAHundredSeedsOfContinents) {
  const Recipe recipe = Recipe::preset("continents");
  const Grid& grid = recipe.grid();
  const StartsInfo& rules = recipe.starts();
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    const World world(recipe, {.seed = seed});
    const Starts starts = fair_starts(world, 8);
    ASSERT_EQ(starts.cells.size(), 8) << starts.failure;
    EXPECT_GE(least_distance(grid, starts.cells), 24);

    const std::vector<float> scores =
        world.read_values(fmt::format("blur({}, {})", rules.score, rules.radius), grid.bounds());
    const std::vector<float> land = world.read_values("land", grid.bounds());
    std::vector<float> on_land;
    for (std::size_t i = 0; i < land.size(); ++i) {
      if (land[i] != 0) on_land.push_back(scores[i]);
    }
    std::ranges::sort(on_land);
    const auto [worst, best] = std::ranges::minmax(starts.cells, {}, &ScoredCell::score);
    EXPECT_GE(worst.score, 0.85 * best.score);
    EXPECT_GT(worst.score, on_land[on_land.size() / 2]);
    for (const auto& [cell, score] : starts.cells) {
      EXPECT_EQ(score, scores[grid.bounds().index(cell)]);
      EXPECT_EQ(world.value("infantry_blocked", cell), 0);
      EXPECT_TRUE(cell.y >= 16 && cell.y < 144);
    }
  }
}

constexpr const char* two_shores = R"toml(
[fields]
sea = "abs(x - 28) < 3 or x < 2"
[movement.walker]
blocked = "sea"
)toml";

TEST(Starts, NeedNoSectionAndKeepOffTheSeaAndTheEdge) {
  for (const Grid& grid : grids_of({{60, 40}})) {
    SCOPED_TRACE(describe(grid));
    const World world = world_on(grid, two_shores);
    for (const int players : {1, 2, 7, 30}) {
      const Starts starts = fair_starts(world, players);
      ASSERT_EQ(std::ssize(starts.cells), players) << starts.failure;
      EXPECT_GE(least_distance(grid, starts.cells), 0.5 * std::sqrt(53.0 * 40 / players));
      for (const auto& [cell, score] : starts.cells) {
        EXPECT_GT(world.value("distance_to(sea, 4)", cell), 3);
        EXPECT_TRUE(grid.wraps_y() || (cell.y >= 4 && cell.y < 36));
      }
    }
  }
}

TEST(Starts, CanReachEachOtherIfAsked) {
  for (const Grid& grid : grids_of({{60, 40}})) {
    const World world = world_on(grid, two_shores);
    const auto connected = [&](const Starts& starts) {
      EXPECT_EQ(starts.cells.size(), 8);
      return std::ranges::all_of(starts.cells, [&](const ScoredCell& start) {
        return Pathfinder("walker").path(world, starts.cells[0].cell, start.cell).has_value();
      });
    };
    EXPECT_FALSE(connected(fair_starts(world, 8))) << describe(grid);
    EXPECT_TRUE(connected(fair_starts(world, 8, {.connected_by = 0}))) << describe(grid);
  }
}

TEST(Starts, FindTheOnlySetThatTakingTheBestFirstWouldMiss) {
  const World world = world_on(Grid(GridShape::square, {11, 1}), "");
  const Starts starts = fair_starts(
      world, 2, {.score = "1 + 0.1 * (x == 5) + 0.05 * (x == 4)", .radius = 0, .spacing = 10});
  EXPECT_EQ(starts.cells, (std::vector<ScoredCell>{{{0, 0}, 1}, {{10, 0}, 1}}));
}

TEST(Starts, FindTheFewGoodCellsOfALargeMap) {
  const World world = world_on(Grid(GridShape::hex, {512, 512}), "");
  const Starts starts =
      fair_starts(world, 4, {.score = "abs(x - 250) == 150 and abs(y - 250) == 150", .radius = 0});
  EXPECT_EQ(starts.cells, (std::vector<ScoredCell>{
                              {{100, 100}, 1}, {{400, 100}, 1}, {{100, 400}, 1}, {{400, 400}, 1}}));
}

TEST(Starts, SayWhenNoFairSetExists) {
  const World world = world_on(Grid(GridShape::hex, {30, 30}), "");
  const auto failure = [&](int players, const StartsInfo& rules) {
    const Starts starts = fair_starts(world, players, rules);
    EXPECT_TRUE(starts.cells.empty());
    return starts.failure;
  };
  EXPECT_TRUE(says(failure(9, {.spacing = 20}), "9 players that are 20 apart"));
  EXPECT_TRUE(says(failure(2, {.where = "0"}), "starts.where"));
  EXPECT_TRUE(says(failure(2, {.score = "-1"}), "above 0"));
  EXPECT_TRUE(says(failure(2, {.where = "y == 9", .score = "pow(2, x)"}), "at least 0.85"));
  EXPECT_TRUE(refused("from 1 to 256 players", [&] { return fair_starts(world, 0); }));
  EXPECT_TRUE(refused("infinite", [] { return fair_starts(world_on(Grid(), ""), 2); }));
}

/// Lockstep peers each compute these, so they may differ neither between machines nor releases.
TEST(Strategy, GivesTheSameAnswersEverywhere) {
  for (const Runtime& runtime : {Runtime{.threads = 1, .simd = Simd::scalar}, {.threads = 3}}) {
    const World world(Recipe::preset("continents"), {.seed = 7, .runtime = runtime});
    std::uint64_t hash = 0;
    const auto note = [&](Cell cell) { hash = detail::hash_of(hash, cell.x, cell.y); };
    for (const Resource& resource : resources(world)) note(resource.cell);
    Pathfinder infantry("infantry");
    const Cell home{59, 72};
    const FlowField field = infantry.flow_field(world, {&home, 1});
    for (const auto& [start, score] : fair_starts(world, 8).cells) {
      std::ranges::for_each(field_of_view(world, {start, 12}), note);
      std::ranges::for_each(infantry.path(world, start, home).value_or(Path{}).cells, note);
      for (std::optional<Cell> at = start; at; at = field.next(*at)) note(*at);
    }
    EXPECT_EQ(fmt::format("{:016x}", hash), "fc178d0bc5e5cba3");
  }
}

}  // namespace
}  // namespace ecotone::test
