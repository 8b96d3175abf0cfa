#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/fail.hpp"
#include "ecotone/ecotone.hpp"

namespace ecotone {
namespace {

World make(std::string_view preset, std::uint64_t seed, std::vector<std::string> set = {}) {
  return World(Recipe::preset(preset, {.set = std::move(set)}), {.seed = seed});
}

std::vector<float> read(const World& world, std::string_view formula) {
  return world.read_values(formula, world.grid().bounds());
}

double mean(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double share(const World& world, std::string_view condition) {
  return mean(read(world, condition));
}

float param(const Recipe& recipe, std::string_view name) {
  return static_cast<float>(
      recipe.params()[detail::index_of(recipe.params(), "param", name)].value);
}

TEST(Classic, LandAndTemperatureFollowTheirFormulas) {
  const World world = make("classic", 3);
  const Region map = world.grid().bounds();
  ASSERT_EQ(world.grid().shape(), GridShape::square);
  const auto continent = read(world, "continent");
  const auto land = read(world, "land");
  const auto elevation = read(world, "elevation");
  const auto temperature = read(world, "temperature");
  for (std::size_t i = 0; i < map.area(); ++i) {
    const double latitude = (2.0 * map.cell(i).y + 1) / map.height - 1;
    ASSERT_EQ(land[i], continent[i] > 0 ? 1 : 0);
    ASSERT_NEAR(temperature[i], (1 - elevation[i]) + (1 - std::abs(latitude)), 1e-6);
    ASSERT_TRUE(temperature[i] >= 0 && temperature[i] <= 2);
  }
}

TEST(Classic, ThreeThresholdsEachWayPickFromTheWhittakerTable) {
  const std::array<std::array<std::string, 4>, 4> table{
      {{"tundra", "tundra", "snowfield", "snowfield"},
       {"steppe", "steppe", "boreal_forest", "boreal_forest"},
       {"shrubland", "grassland", "temperate_forest", "temperate_rainforest"},
       {"desert", "savanna", "tropical_forest", "rainforest"}}};
  const std::set<std::string> others{"ocean", "sea_ice", "beach", "mountain", "snow_cap"};
  for (const auto& set : {std::vector<std::string>{}, {"params.hot=1.3", "params.dry=0.45"}}) {
    const World world = make("classic", 1, set);
    const Recipe recipe = world.recipe();
    const auto band = [&](float value, std::array<const char*, 3> names) {
      return std::ranges::count_if(names,
                                   [&](const char* name) { return value > param(recipe, name); });
    };
    const auto temperature = read(world, "temperature");
    const auto moisture = read(world, "moisture");
    const auto biomes = world.read_biomes(world.grid().bounds());
    std::set<std::string> seen;
    for (std::size_t i = 0; i < biomes.size(); ++i) {
      const std::string& name = recipe.biomes()[biomes[i]].name;
      seen.insert(name);
      if (others.contains(name)) continue;
      ASSERT_EQ(name, table[band(temperature[i], {"cold", "mild", "hot"})]
                           [band(moisture[i], {"dry", "damp", "wet"})]);
    }
    EXPECT_EQ(seen.size(), recipe.biomes().size());
  }
}

TEST(Classic, ForestsHaveTrees) {
  const World world = make("classic", 2);
  const Recipe recipe = world.recipe();
  const Region map = world.grid().bounds();
  const auto biomes = world.read_biomes(map);
  std::map<std::string, double> trees;
  for (const ScatterItem& item : world.read_scatter(map)) {
    const ScatterShape shape = recipe.scatters()[item.scatter].shape;
    if (shape != ScatterShape::tree && shape != ScatterShape::conifer) continue;
    ++trees[recipe.biomes()[biomes[map.index(item.cell)]].name];
  }
  for (const std::string name : {"boreal_forest", "temperate_forest"}) {
    EXPECT_GT(trees[name],
              0.7 * share(world, "is(" + name + ")") * static_cast<double>(map.area()));
  }
  EXPECT_EQ(trees["ocean"] + trees["desert"], 0);
}

TEST(Endless, HasColdLowlandsAndHotOnesEverywhere) {
  const World world = make("endless", 5);
  ASSERT_FALSE(world.grid().finite());
  for (const Region region : {Region{-320, -320, 640, 640}, Region{1'000'000'000, 0, 640, 640}}) {
    EXPECT_GT(mean(world.read_values("land and elevation < 0.3 and temperature < cold", region)),
              0.002);
    EXPECT_GT(mean(world.read_values("land and elevation < 0.3 and temperature > hot", region)),
              0.002);
  }
}

TEST(Continents, LandShareHoldsForEverySeed) {
  for (const char* preset : {"continents", "archipelago", "pangaea"}) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
      std::vector<std::string> set{"world.size=[64, 40]"};
      if (seed % 2 == 1)
        set.push_back(fmt::format("params.land_share={}", 0.08 * static_cast<double>(seed)));
      const World world = make(preset, seed, set);
      EXPECT_NEAR(share(world, "land"), param(world.recipe(), "land_share"), 0.001)
          << preset << seed;
    }
  }
}

TEST(Continents, AllLandOrAllSeaStillMakesAWorld) {
  for (const int land : {0, 1}) {
    const World world =
        make("continents", 1, {"world.size=[32, 20]", fmt::format("params.land_share={}", land)});
    EXPECT_EQ(share(world, "land"), land);
  }
}

TEST(Continents, PangaeaIsOneLandAndArchipelagoMany) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const auto largest_share = [&](const char* preset) {
      const World world = make(preset, seed, {"fields.landmass='land * area_size(land)'"});
      const auto sizes = read(world, "landmass");
      return std::ranges::max(sizes) / static_cast<double>(sizes.size()) / share(world, "land");
    };
    EXPECT_GT(largest_share("pangaea"), 0.9);
    EXPECT_LT(largest_share("archipelago"), 0.25);
  }
}

TEST(Continents, ElevationDoesNotGiveTheMaterialsAway) {
  constexpr std::size_t contours = 20;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const World world = make("continents", seed);
    const auto dry = read(world, "land and not lake");
    const auto elevation = read(world, "elevation");
    const auto mixes = world.read_materials(world.grid().bounds());
    std::vector<std::pair<float, std::uint8_t>> cells;
    for (std::size_t i = 0; i < dry.size(); ++i) {
      if (dry[i] != 0) cells.emplace_back(elevation[i], mixes[i].materials[0]);
    }
    std::ranges::sort(cells);
    // How often the best possible guess from the contour alone names the strongest material.
    std::array<std::array<int, 256>, contours> counts{};
    for (std::size_t i = 0; i < cells.size(); ++i)
      ++counts[i * contours / cells.size()][cells[i].second];
    double guessed = 0;
    for (const auto& contour : counts) guessed += std::ranges::max(contour);
    EXPECT_LT(guessed / static_cast<double>(cells.size()), 0.45);
    EXPECT_GT(share(world, "is(desert) and elevation > 0.25"), 0.001);
    EXPECT_GT(share(world, "woods > 0.5 and elevation > 0.25"), 0.001);
  }
}

TEST(Continents, RiversRunDownhillToALakeOrTheSea) {
  const World world = make("continents", 4);
  const Region map = world.grid().bounds();
  const auto river = read(world, "river");
  const auto still = read(world, "lake or not land");
  const auto level = read(world, "water_level");
  const auto x = read(world, "downstream_x");
  const auto y = read(world, "downstream_y");
  EXPECT_GT(share(world, "river > 0"), 0.005);
  EXPECT_GT(share(world, "lake"), 0);
  for (std::size_t i = 0; i < river.size(); ++i) {
    if (river[i] == 0) continue;
    const std::size_t next = map.index({static_cast<int>(x[i]), static_cast<int>(y[i])});
    ASSERT_LE(level[next], level[i]);
    ASSERT_TRUE(still[next] != 0 || (river[next] >= river[i] && next != i));
  }
}

/// For each column, the summed size of the steps from it to the next.
void add_steps(const World& world, const std::string& name, std::vector<double>& steps) {
  const auto values = read(world, name);
  const auto width = static_cast<std::size_t>(world.grid().size().width);
  steps.resize(width);
  for (std::size_t i = 0; i < values.size(); ++i) {
    steps[i % width] += std::abs(values[i] - values[i - i % width + (i + 1) % width]);
  }
}

TEST(Presets, StepsAcrossTheWrapLookLikeStepsElsewhere) {
  for (const char* preset : {"continents", "archipelago", "pangaea", "classic", "living"}) {
    std::map<std::string, std::vector<double>> steps;
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
      const World world = make(preset, seed, {"world.size=[128, 64]", "world.wrap='x'"});
      const Recipe recipe = world.recipe();
      for (const std::string& name : recipe.values()) add_steps(world, name, steps[name]);
    }
    // A column's number has to start again somewhere.
    steps.erase("downstream_x");
    for (const auto& [name, columns] : steps) {
      EXPECT_LE(columns.back(), 1.25 * *std::max_element(columns.begin(), columns.end() - 1))
          << preset << " " << name;
    }
  }
}

}  // namespace
}  // namespace ecotone
