#include "maps/maps.hpp"

namespace ecotone::test {
namespace {

World from(const Recipe& recipe, std::uint64_t seed) {
  return World(recipe, {.seed = seed, .runtime = {.threads = 1}});
}

/// The landmasses with at least a tenth of the land.
std::vector<std::vector<Cell>> continents_of(const World& world) {
  const Values land(world, "land");
  const std::size_t cells = land.where_true().size();
  auto pieces = true_pieces(world.grid(), land);
  std::erase_if(pieces, [&](const auto& piece) { return 10 * piece.size() < cells; });
  return pieces;
}

/// Whether a way from one continent to another crosses fewer than four cells of water. Islands
/// count as land.
bool any_within_four(const World& world, const std::vector<std::vector<Cell>>& continents) {
  const Grid grid = world.grid();
  const Values land(world, "land");
  for (std::size_t first = 0; first + 1 < continents.size(); ++first) {
    std::vector<int> water(land.all.size(), 4);
    std::vector<Cell> found = continents[first];
    for (const Cell cell : found) water[land.map.index(cell)] = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const Cell next : grid.neighbours(found[i])) {
        const int crossed = water[land.map.index(found[i])] + (land[next] == 0 ? 1 : 0);
        if (crossed >= water[land.map.index(next)]) continue;
        water[land.map.index(next)] = crossed;
        found.push_back(next);
      }
    }
    for (std::size_t other = first + 1; other < continents.size(); ++other) {
      if (water[land.map.index(continents[other].front())] < 4) return true;
    }
  }
  return false;
}

class EmpireWith : public ::testing::TestWithParam<int> {};

TEST_P(EmpireWith, ThatManyContinentsAndOceanBetweenThem) {
  const Recipe recipe =
      Recipe::preset("empire", {.set = {fmt::format("params.continents={}", GetParam())}});
  std::uint64_t at_once = 0;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(); ++seed) {
    const World world = from(recipe, seed);
    const auto continents = continents_of(world);
    ASSERT_EQ(std::ssize(continents), GetParam()) << "seed " << seed;
    ASSERT_FALSE(any_within_four(world, continents)) << "seed " << seed;
    // Ranges are never rings: a unit that may embark reaches every tile but the mountains.
    ASSERT_EQ(true_pieces(world.grid(), Values(world, "not is(relief, mountain)")).size(), 1U)
        << seed;
    at_once += world.tries() == 1 ? 1 : 0;
  }
  EXPECT_GE(10 * at_once, 9 * seeds_to_try());
}

INSTANTIATE_TEST_SUITE_P(Continents, EmpireWith, ::testing::Values(1, 2, 3, 4));

void expect_fair_empire(const World& world, int players, int least_on_each) {
  const Starts starts = fair_starts(world, players);
  ASSERT_EQ(std::ssize(starts.cells), players) << starts.failure;
  const std::vector<Cell> cells = cells_of(starts);
  for (const std::vector<Cell>& continent : continents_of(world)) {
    const auto is_there = [&](Cell cell) { return std::ranges::count(continent, cell) > 0; };
    ASSERT_GE(std::ranges::count_if(cells, is_there), least_on_each);
  }
  const Values land(world, "land");
  const auto touches_sea = [&](Cell cell) {
    return std::ranges::any_of(world.grid().neighbours(cell),
                               [&](Cell next) { return land[next] == 0; });
  };
  ASSERT_GE(std::ranges::count_if(cells, touches_sea), std::min(players, 3));
  const std::vector<Resource> placed = resources(world);
  const Values worth(world, world.recipe().starts().score);
  std::vector<double> scores;
  for (const Cell start : cells) {
    ASSERT_TRUE(has_resource_near(world, placed, "iron", start, 5));
    ASSERT_TRUE(has_resource_near(world, placed, "horses", start, 5));
    double& score = scores.emplace_back();
    for (const Cell near : world.grid().range(start, world.recipe().starts().radius))
      score += worth[near];
  }
  ASSERT_GE(std::ranges::min(scores), 0.85 * std::ranges::max(scores) - 1e-4);
}

TEST(Empire, EightPlayersGetFairStartsOnThreeContinents) {
  const Recipe recipe = Recipe::preset("empire");
  for (std::uint64_t seed = 1; seed <= seeds_to_try(); ++seed)
    ASSERT_NO_FATAL_FAILURE(expect_fair_empire(from(recipe, seed), 8, 2)) << "seed " << seed;
}

TEST(Empire, WorksAtEveryUsualSizeAndOnEveryGrid) {
  for (const auto& [set, players] : {std::pair("world.size=[44,26]", 3),
                                     {"world.size=[60,38]", 4},
                                     {"world.size=[106,66]", 12},
                                     {"world.size=[180,94]", 16},
                                     {"world.grid=square", 8},
                                     {"world.grid=hex-flat", 8}}) {
    const Recipe recipe = Recipe::preset("empire", {.set = {set}});
    for (std::uint64_t seed = 1; seed <= 1 + seeds_to_try() / 25; ++seed) {
      SCOPED_TRACE(fmt::format("{}, seed {}", set, seed));
      const World world = from(recipe, seed);
      const auto continents = continents_of(world);
      ASSERT_EQ(continents.size(), 3U);
      ASSERT_FALSE(any_within_four(world, continents));
      ASSERT_NO_FATAL_FAILURE(expect_fair_empire(world, players, 1));
    }
  }
}

TEST(Empire, TilesVaryAndEveryMapHasItsWondersAndResources) {
  const Recipe recipe = Recipe::preset("empire");
  for (std::uint64_t seed = 1; seed <= 1 + seeds_to_try() / 10; ++seed) {
    const World world = from(recipe, seed);
    const Region map = world.grid().bounds();
    const auto biomes = world.read_biomes(map);
    const auto reliefs = world.read_class("relief", map);
    const auto features = world.read_class("feature", map);
    const auto tile = [&](Cell cell) {
      const std::size_t i = map.index(cell);
      return std::tuple(biomes[i], reliefs[i], features[i]);
    };
    const Values land(world, "land");
    int alike = 0;
    int pairs = 0;
    for (const Cell cell : land.where_true()) {
      for (const Cell next : world.grid().neighbours(cell)) {
        pairs += land[next] != 0 ? 1 : 0;
        alike += land[next] != 0 && tile(next) == tile(cell) ? 1 : 0;
      }
    }
    EXPECT_LT(alike, 0.4 * pairs) << seed;
    EXPECT_GE(Values(world, "not is(wonder, none)").where_true().size(), 3U) << seed;
    EXPECT_GT(world.edges("river", map).size(), 100U) << seed;
    std::set<std::size_t> kinds;
    for (const Resource& resource : resources(world)) kinds.insert(resource.kind);
    EXPECT_EQ(kinds.size(), recipe.resources().size()) << seed;
  }
}

void expect_fair_skirmish(const World& world, const Images& images, int players) {
  ASSERT_NO_FATAL_FAILURE(expect_symmetric(world, images));
  ASSERT_NO_FATAL_FAILURE(expect_symmetric_resources(world, images));
  const std::vector<Cell> bases = cells_of(fair_starts(world, players));
  ASSERT_EQ(std::ssize(bases), players);
  ASSERT_TRUE(std::ranges::is_permutation(bases, images[bases[0]]));
  Pathfinder finder("infantry");
  for (const Cell rival : std::span(bases).subspan(1)) {
    const PathResult there = finder.path(world, bases[0], rival);
    ASSERT_TRUE(there.has_value());
    ASSERT_EQ(there->cost, finder.path(world, rival, bases[0]).value().cost);
    ASSERT_GT(there->cost, world.grid().size().height / 3);
  }
  const Values height(world, "elevation");
  for (const Cell cell : world.grid().range(bases[0], 5)) ASSERT_EQ(height[cell], height[bases[0]]);
  ASSERT_GT(height[bases[0]], 1);
  const std::vector<Resource> mines = resources(world);
  ASSERT_GE(std::ssize(mines), 2 * players);
  for (const Resource& mine : mines)
    ASSERT_TRUE(finder.path(world, bases[0], mine.cell).has_value());
  ASSERT_FALSE(Values(world, "river and land").where_true().empty());
  ASSERT_FALSE(Values(world, "river and not land").where_true().empty());
}

TEST(Skirmish, BothSidesAreEqualAndJoinedWithNoSeamBetweenThem) {
  const Recipe recipe = Recipe::preset("skirmish");
  const Images images(recipe);
  // For each row, the summed size of the steps from it to the next.
  std::map<std::string, std::array<double, 127>> steps;
  for (std::uint64_t seed = 1; seed <= seeds_to_try(); ++seed) {
    const World world = from(recipe, seed);
    ASSERT_NO_FATAL_FAILURE(expect_fair_skirmish(world, images, 2)) << "seed " << seed;
    for (const char* name : {"elevation", "land", "bends", "groves", "rough"}) {
      const Values values(world, name);
      for (std::size_t i = 0; i + 128 < values.all.size(); ++i)
        steps[name][i / 128] += std::abs(values.all[i] - values.all[i + 128]);
    }
  }
  for (const auto& [name, rows] : steps) {
    const auto [least, most] = std::ranges::minmax(std::span(rows).subspan(8, 52));
    EXPECT_LE(rows[63], 1.25 * most) << name;
    EXPECT_GE(rows[63], 0.75 * least) << name;
  }
}

TEST(Skirmish, APatchBeforePlayMovesTheMinesWithTheBases) {
  World world = from(Recipe::preset("skirmish"), 1);
  world.apply_recipe(world.recipe().with({"params.zone_size=400"}));
  EXPECT_EQ(fair_starts(world, 2).failure, "");
}

TEST(Skirmish, WorksForMorePlayersAndAtOtherSizes) {
  using Set = std::vector<std::string>;
  for (const auto& [set, players] : {std::pair(Set{"world.symmetry=mirror-xy"}, 4),
                                     {{"world.symmetry=mirror-xy", "world.grid=square"}, 4},
                                     {{"world.symmetry=third-turn"}, 3},
                                     {{"world.symmetry=mirror-x", "world.size=[160,96]"}, 2},
                                     {{"world.size=[80,80]"}, 2}}) {
    const Recipe recipe = Recipe::preset("skirmish", {.set = set});
    const Images images(recipe);
    for (std::uint64_t seed = 1; seed <= 1 + seeds_to_try() / 20; ++seed) {
      ASSERT_NO_FATAL_FAILURE(expect_fair_skirmish(from(recipe, seed), images, players))
          << set.back() << ", seed " << seed;
    }
  }
}

}  // namespace
}  // namespace ecotone::test
