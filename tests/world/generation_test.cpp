#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <thread>

#include "ecotone/explain.hpp"
#include "state/plane_cache.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

constexpr std::string_view hills = R"toml(
world.size = "infinite"
noise.a = { wavelength = 20, octaves = 3 }
noise.b = { wavelength = 9, kind = "simplex", warp = 2 }
[fields]
land = "a > 0"
soft = "blur(a, 5.5)"
steep = "slope(soft + b)"
coast = "distance_to(not land, 70)"
[biome.sea]
when = "not land"
priority = 9
[biome.beach]
when = "coast <= 1 and steep < 0.3"
tiles = { sand = 3, shingle = 1 }
[biome.grass]
[material.rock]
weight = "steep"
[material.soil]
weight = "blur(is(grass), 2)"
[scatter.tree]
density = "if(is(grass), 2.5, 0)"
scale = [0.5, 1.5]
[surface]
height = "soft"
)toml";

Recipe hills_on(const std::string& grid) {
  return Recipe::parse(hills, "hills", {.set = {"world.grid=" + grid}});
}

template <class T>
std::vector<T> cut(const std::vector<T>& values, Region whole, Region part) {
  std::vector<T> result;
  result.reserve(part.area());
  for (std::size_t i = 0; i < part.area(); ++i) result.push_back(values[whole.index(part.cell(i))]);
  return result;
}

TEST(Generation, ARegionEqualsTheSameCellsOfALargerOne) {
  constexpr Region whole{-70, -70, 140, 140};
  for (const char* grid : {"hex", "hex-flat", "square"}) {
    const World large(hills_on(grid));
    for (const Region part :
         {Region{-65, -1, 3, 67}, Region{63, 63, 2, 2}, Region{-7, -69, 70, 9}}) {
      const World small(hills_on(grid), {.runtime = {.threads = 1, .cache_bytes = 0}});
      for (const char* name : {"a", "b", "soft", "steep", "coast"}) {
        EXPECT_EQ(bits_of(small.read_values(name, part)),
                  bits_of(cut(large.read_values(name, whole), whole, part)))
            << name;
      }
      EXPECT_EQ(small.read_biomes(part), cut(large.read_biomes(whole), whole, part));
      EXPECT_EQ(small.read_materials(part), cut(large.read_materials(whole), whole, part));
      EXPECT_EQ(small.value("steep", part.cell(1)), large.read_values("steep", part)[1]);
      EXPECT_EQ(small.height(part.cell(1)), large.read_heights(part)[1]);
      EXPECT_EQ(small.hash(part), large.hash(part));
    }
  }
}

TEST(Generation, NearbyFunctionsSeeAcrossChunksAndWraps) {
  for (const char* shape : {"hex", "hex-flat", "square"}) {
    const World world(hills_on(shape).with({"world.size=[70, 66]", "world.wrap=xy"}));
    const Grid grid = world.grid();
    for (const Cell cell : {Cell{0, 0}, Cell{69, 65}, Cell{63, 64}, Cell{64, 1}}) {
      const std::vector<Cell> range = grid.range(cell, 5.5);
      double sum = 0;
      for (const Cell near : range) sum += world.value("a", near);
      EXPECT_NEAR(world.value("soft", cell), sum / static_cast<double>(range.size()), 1e-6);
    }
    EXPECT_EQ(world.read_values("steep", {-3, 130, 9, 4}),
              world.read_values("steep", {67, -2, 9, 4}));
  }
}

TEST(Generation, TheLastCellsOfAnInfiniteWorldCanBeRead) {
  const World world(hills_on("hex"));
  EXPECT_NE(world.hash({INT32_MAX - 3, INT32_MAX - 3, 4, 4}),
            world.hash({INT32_MIN, INT32_MIN, 4, 4}));
  EXPECT_ERROR(world.read_values("a", {INT32_MAX, 0, 2, 1}), "past the last column");
  EXPECT_ERROR(world.read_values("a", {0, 0, 1 << 20, 1 << 20}), "past the limit");
}

TEST(Generation, AddingANoiseChangesNoOther) {
  const Recipe more = Recipe::parse("noise.aardvark.wavelength = 20\n" + std::string(hills));
  const Region region{-10, -10, 30, 30};
  for (const char* name : {"a", "b"}) {
    EXPECT_EQ(World(more).read_values(name, region),
              World(hills_on("hex")).read_values(name, region));
  }
  EXPECT_NE(World(more).read_values("a", region),
            World(more, {.seed = std::uint64_t{1} << 63}).read_values("a", region));
}

TEST(Generation, BiomesEqualAnIfElseChain) {
  struct Rule {
    int priority;
    float a_above;
    float b_below;
  };
  std::mt19937 random(3);
  for (int round = 0; round < 10; ++round) {
    std::string text =
        "world.size = [70, 20]\nnoise.a.wavelength = 7\nnoise.b.wavelength = "
        "5\n[biome.rest]\npriority = 99\n";
    std::vector<Rule> rules;
    for (int i = 0; i < 20; ++i) {
      const auto threshold = [&] { return static_cast<float>(random() % 64) / 64 - 0.2F; };
      rules.push_back({static_cast<int>(random() % 5) - 2, threshold(), threshold()});
      text += fmt::format("[biome.z{}]\npriority = {}\nwhen = 'a > {} and b < {}'\n", 99 - i,
                          rules[i].priority, rules[i].a_above, rules[i].b_below);
    }
    const World world(Recipe::parse(text), {.seed = round});
    const Region map = world.grid().bounds();
    const auto a = world.read_values("a", map);
    const auto b = world.read_values("b", map);
    std::vector<std::uint8_t> expected(map.area());
    for (std::size_t cell = 0; cell < map.area(); ++cell) {
      int best = -99;
      for (std::size_t i = 0; i < rules.size(); ++i) {
        if (a[cell] > rules[i].a_above && b[cell] < rules[i].b_below && rules[i].priority > best) {
          best = rules[i].priority;
          expected[cell] = static_cast<std::uint8_t>(i + 1);
        }
      }
    }
    EXPECT_EQ(world.read_biomes(map), expected);
  }
}

TEST(Generation, OriginalIsTheWorldWithoutOriginals) {
  const World world(Recipe::parse(R"toml(
    world.size = [3, 1]
    biome.bog = { when = "original(forest) and x > 1 or original(bog)", priority = 1 }
    biome.forest.when = "x > 0"
    biome."bare ground" = {})toml"));
  EXPECT_EQ(world.read_biomes({0, 0, 3, 1}), (std::vector<std::uint8_t>{2, 1, 0}));
  EXPECT_EQ(world.read_values("original(forest) + 2 * is('bare ground')", {0, 0, 3, 1}),
            (std::vector<float>{2, 1, 1}));
}

MaterialMix mix_of(const std::vector<double>& weights) {
  std::string text = "world.size = [1, 1]\n[biome.plain]\n";
  for (std::size_t i = 0; i < weights.size(); ++i)
    text += fmt::format("[material.m{}]\nweight = {:e}\n", 9 - i, weights[i]);
  return World(Recipe::parse(text)).materials({});
}

TEST(Generation, ACellKeepsItsThreeStrongestMaterials) {
  EXPECT_EQ(mix_of({1, 2, -7, 5, 4}), (MaterialMix{{3, 4, 1}, {0.5F, 0.375F, 0.125F}}));
  EXPECT_EQ(mix_of({1, 3}), (MaterialMix{{1, 0, 1}, {0.75F, 0.25F, 0}}));
  EXPECT_EQ(mix_of({1, 2, 2, 2, 2}), (MaterialMix{{1, 2, 3}, {1 / 3.0F, 1 / 3.0F, 1 / 3.0F}}));
  EXPECT_EQ(mix_of({-1, 0, 0, 0}), (MaterialMix{{0, 1, 2}, {1, 0, 0}}));
  EXPECT_EQ(mix_of({3e38, 3e38}), (MaterialMix{{0, 1, 0}, {0.5F, 0.5F, 0}}));
  EXPECT_EQ(mix_of({}), MaterialMix{});
}

TEST(Generation, TilesFollowTheirWeights) {
  const World world(hills_on("hex").with({"biome.beach.when=1", "biome.sea.when=0"}));
  const Region region{-50, -50, 100, 100};
  std::vector<std::uint32_t> tiles(region.area());
  world.read_tiles(region, tiles);
  EXPECT_NEAR(static_cast<double>(std::count(tiles.begin(), tiles.end(), 0)), 7500, 150);
  for (std::size_t i = 0; i < 50; ++i)
    EXPECT_EQ(world.tile(region.cell(i)), tiles[i] == 0 ? "sand" : "shingle");
}

TEST(Generation, ScatterStaysInItsCellAndIgnoresOtherCells) {
  const Region region{-20, -20, 40, 40};
  for (const char* shape : {"hex", "hex-flat", "square"}) {
    World world(hills_on(shape));
    const Grid grid = world.grid();
    std::vector<ScatterItem> items = world.read_scatter(region);
    const auto biomes = world.read_biomes(region);
    const auto grass = static_cast<double>(std::count(biomes.begin(), biomes.end(), 2));
    EXPECT_NEAR(static_cast<double>(items.size()) / grass, 2.5, 0.1);
    for (const ScatterItem& item : items) {
      const Point centre = grid.position(item.cell);
      ASSERT_EQ(grid.cell_at({centre.x + item.offset_x, centre.y + item.offset_y}), item.cell);
      ASSERT_TRUE(item.scale >= 0.5F && item.scale <= 1.5F && item.rotation >= 0 &&
                  item.rotation < 6.2832F);
    }
    const Cell cleared = items[items.size() / 2].cell;
    world.queue(Pin{"sea", cleared});
    world.step(0);
    std::erase_if(items, [&](const ScatterItem& item) { return item.cell == cleared; });
    EXPECT_EQ(world.read_scatter(region), items);
  }
}

TEST(Generation, InputsLieUnderTheRules) {
  const Recipe recipe = Recipe::parse(
      "world.size = [66, 2]\n[input.painted]\n[biome.high]\nwhen = 'rank(painted) >= "
      "0.5'\n[biome.low]");
  std::vector<float> painted(132);
  for (std::size_t i = 0; i < painted.size(); ++i) painted[i] = static_cast<float>(i);
  const World world(recipe, {.inputs = {{"painted", painted}}});
  EXPECT_EQ(world.read_values("painted", {0, 0, 66, 2}), painted);
  EXPECT_EQ(world.biome({65, 0}).name(), "low");
  EXPECT_EQ(world.biome({0, 1}).name(), "high");
  EXPECT_ERROR(world.biome({66, 0}), "the cell 66,0 is off the 66 x 2 map");

  EXPECT_ERROR(World(recipe), "'painted' has no values");
  EXPECT_ERROR(World(recipe, {.inputs = {{"paintde", painted}}}), "did you mean 'painted'?");
  EXPECT_ERROR(World(recipe, {.inputs = {{"painted", {1}}}}), "has 1 values");
  painted[67] = NAN;
  EXPECT_ERROR(World(recipe, {.inputs = {{"painted", painted}}}), "not a finite number at 1,1");
}

TEST(Generation, ThreadsMayReadAtOnceThroughATinyCache) {
  const World world(hills_on("hex"), {.runtime = {.threads = 3, .cache_bytes = 300'000}});
  std::array<std::uint64_t, 4> hashes{};
  const auto region = [](std::size_t i) {
    return Region{static_cast<int>(i) * 30 - 60, 0, 70, 20};
  };
  {
    std::vector<std::jthread> readers;
    readers.reserve(hashes.size());
    for (std::size_t i = 0; i < hashes.size(); ++i)
      readers.emplace_back([&, i] { hashes[i] = world.hash(region(i)); });
  }
  const World calm(hills_on("hex"));
  for (std::size_t i = 0; i < hashes.size(); ++i) EXPECT_EQ(hashes[i], calm.hash(region(i)));
}

TEST(Generation, TheCacheIsBounded) {
  detail::state::PlaneCache cache(80'000);
  const auto plane = std::make_shared<int>();
  for (int x = 0; x < 1000; ++x) cache.store({1, {.x = x}}, 5, plane, 1000);
  EXPECT_LE(plane.use_count(), 81);
  EXPECT_EQ(cache.find({1, {.x = 999}}, 5), plane);
  EXPECT_EQ(cache.find({1, {.x = 999}}, 6), nullptr);
  EXPECT_EQ(cache.find({1, {.x = 0}}, 5), nullptr);
}

TEST(Explain, NamesTheTestThatFailedInEachHigherRule) {
  const World world(Recipe::parse(R"toml(
    world.size = [8, 8]
    fields.land = "x > 2"
    biome.low = { when = "x < 0", priority = -1 }
    biome.sea = { when = "not land", priority = 3 }
    biome.peak = { when = "x > 1 and (y > 6 or y * 2 == 3)", priority = 2 }
    biome.hill = { when = "land", priority = 1 }
    biome.plain = {})toml"));
  const Explanation why = explain(world, {4, 5});
  EXPECT_EQ(why.winner.name(), "hill");
  ASSERT_EQ(why.lost.size(), 2U);
  std::vector<std::string> tests;
  for (const LostRule& rule : why.lost) {
    for (const FailedTest& test : rule.failed)
      tests.push_back(rule.biome.name() + " | " + test.formula + " | " + test.values);
  }
  EXPECT_EQ(tests,
            (std::vector<std::string>{"sea | land: not x > 2 | not 4 > 2", "peak | y > 6 | 5 > 6",
                                      "peak | y * 2 == 3 | 10 == 3"}));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "hill (priority 1) wins", to_string(why));
}

}  // namespace
}  // namespace ecotone::test
