#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "ecotone/export.hpp"

namespace ecotone::testing {
namespace {

/// An infinite world with pushes of two owners and with edits, all near the origin.
World lived_in() {
  World world(Recipe::parse(R"(
    world.size = "infinite"
    noise.a = { wavelength = 9, octaves = 3 }
    noise.b = { wavelength = 5, kind = "cellular", fractal = "ridged" }
    noise.c = { wavelength = 7, kind = "simplex", warp = 3 }
    fields.ground = "3 * a"
    influence.heat = { range = [-2, 5] }
    influence.rule = { owners = 2 }
    source.fire = { radius = 9, emits = { heat = 9, rule = 1 } }
    biome.high.when = "ground > 0"
    biome.low = {})"),
              {.runtime = {.threads = 1}});
  world.add_source("fire", {20, 20}, {.owner = 1});
  world.add_source("fire", {28, 20}, {.owner = 0, .strength = -1});
  world.queue(Edit{.name = "ground", .at = {40, 40}, .radius = 4, .amount = -30});
  world.step(30);
  return world;
}

TEST(SharedRange, HoldsEveryValueOfAnInfiniteWorldAndWastesLittle) {
  const World world = lived_in();
  for (const char* formula : {"a",
                              "b",
                              "c",
                              "ground",
                              "heat",
                              "rule",
                              "a * b - 2 * c",
                              "a * a",
                              "a / (2 + b)",
                              "abs(a - 0.3)",
                              "floor(5 * a)",
                              "sqrt(a)",
                              "pow(a, 1.5)",
                              "pow(2 * a, 3)",
                              "pow(a, 4)",
                              "pow(2, 3 * a)",
                              "pow(2 + a, -1.5)",
                              "pow(a, floor(2 + b))",
                              "mix(a, 4, abs(b))",
                              "smoothstep(-0.2, 0.6, a)",
                              "if(a > b, 7, c)",
                              "min(a, b) + max(b, c)",
                              "random(3)",
                              "clamp(x / 50, -2, 2)",
                              "is(high) + original(low)",
                              "owner(rule)",
                              "share(rule, 1)",
                              "blur(ground, 2)",
                              "slope(blur(b, 1))",
                              "distance_to(a > 0.5, 6)"}) {
    SCOPED_TRACE(formula);
    const std::optional<ValueRange> range = shared_range(world, formula);
    ASSERT_TRUE(range);
    const auto [low, high] = range.value_or(ValueRange{});
    const auto [least, most] =
        std::ranges::minmax(world.read_values(formula, {-128, -64, 256, 192}));
    EXPECT_LE(low, least);
    EXPECT_GE(high, most);
    EXPECT_LT(high - low, 5 * (most - least));
  }
}

TEST(SharedRange, IsMissingWhereItWouldFlattenTheValues) {
  const World world = lived_in();
  for (const char* formula : {"x", "a + y / 1000000", "1 / a", "1 / heat", "pow(a, -1)",
                              "a / (0.000001 + blur(abs(b), 5))"}) {
    EXPECT_FALSE(shared_range(world, formula)) << formula;
  }
}

TEST(SharedRange, EveryValueOfTheInfinitePresetHasOne) {
  const World world(Recipe::preset("endless"), {.runtime = {.threads = 1}});
  EXPECT_TRUE(shared_range(world));
  const Recipe recipe = world.recipe();
  for (const std::string& name : recipe.values()) EXPECT_TRUE(shared_range(world, name)) << name;
}

}  // namespace
}  // namespace ecotone::testing
