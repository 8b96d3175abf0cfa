#include "maps/maps.hpp"

namespace ecotone::test {
namespace {

/// Three strips of land, 30, 20 and 10 cells wide.
constexpr const char* strips = R"toml(
[world]
size = [90, 40]
grid = "square"
[fields]
strip = "if(5 <= x < 35, 0, if(45 <= x < 65, 1, if(75 <= x < 85, 2, -1)))"
land = "strip >= 0"
[biome.all]
[surface]
height = "if(land, 1, -1)"
[source.mine]
[starts]
score = "land"
radius = 0
margin = 2
)toml";

std::array<int, 3> starts_by_strip(const World& world, const Starts& starts) {
  std::array<int, 3> counts{};
  for (const Cell cell : cells_of(starts))
    ++counts.at(static_cast<std::size_t>(world.value("strip", cell)));
  return counts;
}

double mean_distance_in_teams(const World& world, const Starts& starts) {
  double sum = 0;
  int pairs = 0;
  for (std::size_t a = 0; a < starts.cells.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (starts.teams[a] != starts.teams[b]) continue;
      sum += world.grid().distance(starts.cells[a].cell, starts.cells[b].cell);
      ++pairs;
    }
  }
  return sum / pairs;
}

TEST(StartRules, LandmassesGetStartsInProportionToTheirWorth) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const World world = make(strips, seed, {"starts.landmasses=land"});
    EXPECT_EQ(starts_by_strip(world, fair_starts(world, 6)), (std::array{3, 2, 1}));
    EXPECT_EQ(starts_by_strip(world, fair_starts(world, 12)), (std::array{6, 4, 2}));
    const World rich = make(
        strips, seed,
        {"starts.landmasses=land", "starts.fairness=0.1", "starts.score=if(strip == 2, 5, land)"});
    EXPECT_EQ(starts_by_strip(rich, fair_starts(rich, 10)), (std::array{3, 2, 5}));
  }
}

TEST(StartRules, AsManyAsAskedTouchTheWater) {
  for (const int wanted : {2, 6, 9}) {
    const World world = make(strips, 1, {fmt::format("starts.on_coast={}", wanted)});
    const Values land(world, "land");
    const auto by_water = [&](Cell cell) {
      return land[{cell.x - 1, cell.y}] == 0 || land[{cell.x + 1, cell.y}] == 0;
    };
    EXPECT_GE(std::ranges::count_if(cells_of(fair_starts(world, 6)), by_water),
              std::min(wanted, 6));
  }
  EXPECT_PRED_FORMAT2(
      ::testing::IsSubstring, "2 of them on the coast",
      fair_starts(make(strips, 1, {"starts.on_coast=2", "starts.coast=0"}), 4).failure);
}

TEST(StartRules, TeamsStartTogetherOrApart) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const World world = make(strips, seed, {"starts.landmasses=land", "starts.teams=4"});
    const Starts together = fair_starts(world, 8);
    ASSERT_EQ(together.teams, (std::vector{0, 0, 1, 1, 2, 2, 3, 3}));
    const Starts apart =
        fair_starts(world, 8, world.recipe().starts_with({{"teammates", "apart"}}));
    for (std::size_t i = 0; i < 8; i += 2) {
      const auto strip = [&](const ScoredCell& start) { return world.value("strip", start.cell); };
      EXPECT_EQ(strip(together.cells[i]), strip(together.cells[i + 1]));
      EXPECT_NE(strip(apart.cells[i]), strip(apart.cells[i + 1]));
    }
    EXPECT_GT(mean_distance_in_teams(world, apart), 1.5 * mean_distance_in_teams(world, together));
    EXPECT_ERROR(fair_starts(world, 6), "6 players do not make 4 teams of equal size");
  }
}

TEST(StartRules, OnASymmetricMapTheTeamsAreImagesOfEachOther) {
  for (const char* teammates : {"together", "apart"}) {
    const World world = make(strips, 1,
                             {"fields.strip=0", "world.symmetry=half-turn", "starts.teams=2",
                              fmt::format("starts.teammates={}", teammates)});
    const std::vector<Cell> cells = cells_of(fair_starts(world, 6));
    ASSERT_EQ(cells.size(), 6U);
    for (const Cell cell : std::span(cells).first(3))
      EXPECT_EQ(std::ranges::count(std::span(cells).last(3), Cell{89 - cell.x, 39 - cell.y}), 1);
    // An odd number cannot be symmetric, but still gets starts.
    EXPECT_EQ(fair_starts(world, 3, world.recipe().starts_with({{"teams", 0.0}})).cells.size(), 3U);
  }
}

TEST(StartRules, StartsAreChosenNearTheResourcesThatTheyNeed) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const World world =
        make(strips, seed, {"resource.iron={weight='land', count=14, spacing=9, near_starts=2}"});
    const std::vector<Resource> placed = resources(world);
    EXPECT_EQ(placed.size(), 14U);
    EXPECT_EQ(fair_starts(world.known_view(0), 6).cells, fair_starts(world, 6).cells);
    const Starts starts = fair_starts(world, 6);
    ASSERT_EQ(starts.cells.size(), 6U);
    for (const Cell start : cells_of(starts))
      EXPECT_TRUE(has_resource_near(world, placed, "iron", start, 2));
  }
}

TEST(StartRules, AMapForSomePlayersGetsTheResourcesThatTheirStartsLack) {
  std::vector<std::string> set{
      "resource.iron={weight='land and y > 9', count=1, near_starts=3, source='mine'}",
      "resource.oil={weight='not land', count=1, near_starts=6}"};
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "within 3 of 'iron'",
                      fair_starts(make(strips, 1, set), 6).failure);
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "starts.players = 6",
                      fair_starts(make(strips, 1, set), 6).failure);
  set.emplace_back("starts.players=6");
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    World world = make(strips, seed, set);
    world.step(0);
    const std::vector<Resource> placed = resources(world);
    const Starts starts = fair_starts(world, 6);
    ASSERT_EQ(starts.cells.size(), 6U) << starts.failure;
    for (const Cell start : cells_of(starts)) {
      EXPECT_TRUE(has_resource_near(world, placed, "iron", start, 3));
      EXPECT_TRUE(has_resource_near(world, placed, "oil", start, 6));
    }
    for (const auto& [cell, kind] : placed)
      EXPECT_GT(world.value(world.recipe().resources()[kind].weight, cell), 0);
    EXPECT_LE(placed.size(), 14U);
    EXPECT_EQ(std::ssize(world.sources()), std::ranges::count(placed, 0U, &Resource::kind));
    EXPECT_EQ(resources(load_from_bytes(save_to_bytes(world))), placed);
  }
}

TEST(StartRules, AMapWithNoStartsForItsPlayersIsMadeAgain) {
  const std::vector<std::string> set{"starts.where=random(1) < 0.0008", "starts.players=4",
                                     "world.tries=99"};
  int retried = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const World world = make(strips, seed, set);
    EXPECT_EQ(fair_starts(world, 4).cells.size(), 4U);
    retried += world.tries() > 1 ? 1 : 0;
  }
  EXPECT_GT(retried, 3);
  EXPECT_ERROR(make(strips, 1, {"starts.where=0", "starts.players=2"}),
               "'starts.players' failed most often, on 20 of them: found no fair starts");
}

TEST(ResourceRules, EachKindKeepsToARegionOfItsOwn) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const World world = make(strips, seed,
                             {"resource.silk={weight=1, count=9, one_region='strip'}",
                              "resource.tea={weight=1, count=9, one_region='strip'}",
                              "resource.jade={weight=1, count=9, one_region='strip'}"});
    std::set<std::pair<std::size_t, float>> found;
    std::set<float> regions;
    for (const auto& [cell, kind] : resources(world))
      regions.insert(found.emplace(kind, world.value("strip", cell)).first->second);
    EXPECT_EQ(resources(world).size(), 27U);
    EXPECT_EQ(found.size(), 3U);
    EXPECT_EQ(regions, (std::set<float>{0, 1, 2}));
  }
  EXPECT_ERROR(make(strips, 1, {"resource.tea={weight=1, one_region='strip', near_starts=3}"}),
               "cannot also");
}

TEST(ResourceRules, AShareFollowsTheSuitableCellsAndOnlyAHigherOneAddsInPlay) {
  World world = make(strips, 1, {"resource.iron={weight='strip == 2', share=0.05, data={gold=2}}"});
  EXPECT_EQ(resources(world).size(), 20U);
  EXPECT_NE(world.recipe().resources()[0].data.find("gold"), nullptr);
  world.step(1);
  world.apply_recipe(world.recipe().with({"resource.iron.weight=land"}));
  EXPECT_EQ(resources(world).size(), 20U);
  world.apply_recipe(world.recipe().with({"resource.iron.share=0.1"}));
  EXPECT_EQ(resources(world).size(), 240U);
}

TEST(ResourceRules, APatchThatAddsSymmetryPutsNoTwoOnOneCell) {
  World world = make(strips, 1, {"resource.iron={weight=1, count=900}"});
  world.step(1);
  world.apply_recipe(world.recipe().with({"world.symmetry=half-turn", "resource.iron.count=1800"}));
  const std::vector<Resource> placed = resources(world);
  EXPECT_EQ(placed.size(), 1800U);
  EXPECT_EQ(std::ranges::adjacent_find(placed), placed.end());
}

TEST(StartRules, ASymmetricMapWhoseLandHasChangedOnOneSideStillHasStarts) {
  const World world = make(strips, 1,
                           {"fields.strip=if(x == 10 and y == 5, -1, 0)",
                            "world.symmetry=half-turn", "starts.landmasses=land"});
  EXPECT_EQ(fair_starts(world, 4).cells.size(), 4U);
}

TEST(Report, CountsWhatAPlainSearchDoes) {
  const World world = make(strips, 2,
                           {"starts.landmasses=land", "starts.teams=3", "starts.teammates=apart",
                            "resource.iron={weight='land', count=50}"});
  const MapReport report = report_map(world, 6);
  EXPECT_EQ(report.landmasses, (std::vector<std::size_t>{1200, 800, 400}));
  EXPECT_EQ(report.biomes, std::vector<std::size_t>{3600});
  ASSERT_EQ(report.players.size(), 6U);
  const Values strip(world, "strip");
  const auto nearest_to = [&](Cell cell, const PlayerReport& player) {
    const auto steps = [&](Cell start) {
      return strip[start] == strip[cell] ? std::abs(start.x - cell.x) + std::abs(start.y - cell.y)
                                         : 999;
    };
    return std::ranges::all_of(report.players, [&](const PlayerReport& other) {
      return &other == &player || steps(player.start) < steps(other.start);
    });
  };
  for (const PlayerReport& player : report.players) {
    EXPECT_EQ(player.landmass, static_cast<std::size_t>(strip[player.start]));
    EXPECT_EQ(player.land, std::ranges::count_if(cells_of(world.grid()), [&](Cell cell) {
                return nearest_to(cell, player);
              }));
    EXPECT_EQ(player.resources[0],
              std::ranges::count_if(resources(world), [&](const Resource& iron) {
                return nearest_to(iron.cell, player);
              }));
    double rival = 1e9;
    for (const PlayerReport& other : report.players) {
      if (other.team != player.team)
        rival = std::min(rival, world.grid().distance(player.start, other.start));
    }
    EXPECT_EQ(player.rival_distance, rival);
  }
  EXPECT_EQ(report_map(world, 0, "strip == 1").landmasses, std::vector<std::size_t>{800});
}

}  // namespace
}  // namespace ecotone::test
