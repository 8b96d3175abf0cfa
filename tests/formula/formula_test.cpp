#include <gtest/gtest.h>

#include <cfenv>

#include "ecotone/limits.hpp"
#include "formula/plain_formula.hpp"
#include "world/helpers.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace ecotone::test {
namespace {

constexpr Region map{0, 0, 64, 3};

Inputs awkward_inputs() {
  static constexpr std::array awkward{0.0F,     1.0F,     -1.0F,   2.0F,       -3.0F,
                                      0.5F,     257.0F,   FLT_MAX, -FLT_MAX,   FLT_MIN,
                                      -FLT_MIN, 1.5e-38F, 1e-20F,  16777216.0F};
  std::mt19937 random(1);
  Inputs inputs;
  for (const char* name : {"a", "b", "c"}) {
    for (std::size_t i = 0; i < map.area(); ++i) {
      inputs[name].push_back(random() % 2 == 0 ? awkward[random() % awkward.size()]
                                               : static_cast<float>(random() % 80'000) / 9973 - 4);
    }
  }
  return inputs;
}

World world_on(Simd simd) {
  const Recipe recipe =
      Recipe::parse("world.size = [64, 3]\n[input.a]\n[input.b]\n[input.c]\n[biome.plain]");
  return World(recipe, {.inputs = awkward_inputs(), .runtime = {.simd = simd}});
}

Recipe with_fields(const std::string& fields, const std::string& size = "[9, 5]") {
  return Recipe::parse("world.size = " + size + "\n[biome.plain]\n[fields]\n" + fields);
}

float value_of(const std::string& formula, Cell cell = {}) {
  return World(with_fields("f = '''" + formula + "'''")).value("f", cell);
}

TEST(Formula, RandomFormulasEqualAPlainEvaluatorOnEveryTarget) {
  const Inputs inputs = awkward_inputs();
  std::vector<World> worlds;
  for (const Simd simd : simd_targets()) {
    ASSERT_EQ(worlds.emplace_back(world_on(simd)).simd(), simd);
  }
  std::mt19937 random(7);
  for (int round = 0; round < 400; ++round) {
    const PlainFormula formula = random_formula(random, 1 + round % 4);
    std::vector<float> expected;
    expected.reserve(map.area());
    for (std::size_t i = 0; i < map.area(); ++i) {
      expected.push_back(formula.value({inputs.at("a")[i], inputs.at("b")[i], inputs.at("c")[i]}));
    }
    for (const World& world : worlds) {
      ASSERT_EQ(bits_of(world.read_values(formula.text, map)), bits_of(expected))
          << formula.text << " on " << to_string(world.simd());
    }
  }
}

TEST(Formula, RulesOfTwoThresholdsHoldEachWayRound) {
  const Inputs inputs = awkward_inputs();
  for (const Simd simd : simd_targets()) {
    const World world = world_on(simd);
    for (const bool a_above : {false, true}) {
      for (const bool b_above : {false, true}) {
        std::vector<float> expected = inputs.at("c");
        for (std::size_t i = 0; i < map.area(); ++i) {
          const float a = inputs.at("a")[i];
          const float b = inputs.at("b")[i];
          if ((a_above ? a > 0.5F : a < 0.5F) && (b_above ? b > -1 : b < -1)) expected[i] = 9;
        }
        const std::string formula =
            fmt::format("if(a {} 0.5 and b {} -1, 9, c)", a_above ? ">" : "<", b_above ? ">" : "<");
        EXPECT_EQ(world.read_values(formula, map), expected)
            << formula << " on " << to_string(simd);
      }
    }
  }
}

TEST(Formula, TheHostsFloatModeChangesNothing) {
  const std::string formula = "a * b / 3 + (a - c) * 0.1 + pow(b, c)";
  const std::vector<float> expected = world_on(Simd::avx512).read_values(formula, map);
  const World world = world_on(Simd::avx512);
  std::fenv_t before;
  std::fegetenv(&before);
  std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
  _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
  const std::vector<float> actual = world.read_values(formula, map);
  const int rounding_after = std::fegetround();
  std::fesetenv(&before);
  EXPECT_EQ(bits_of(actual), bits_of(expected));
  EXPECT_EQ(rounding_after, FE_UPWARD);
}

TEST(Formula, ReadsAsPeopleWriteIt) {
  EXPECT_EQ(value_of("1 < 2 < 3"), 1);
  EXPECT_EQ(value_of("0.2 < x < 0.5", {1, 0}), 0);
  EXPECT_EQ(value_of("not 1 > 2 and true"), 1);
  EXPECT_EQ(value_of("+.5 + 5. + 1E2 + 010"), 115.5F);
  EXPECT_EQ(value_of("0.0e-999 + 1e-310 + 1e300"), FLT_MAX);
  EXPECT_EQ(value_of("1 # one\r\n\t+ 2 # two"), 3);
  EXPECT_EQ(value_of("x\u00a0+\u00a02", {1, 0}), 3);
  EXPECT_EQ(value_of("min(3, 2, 1,)"), 1);
  EXPECT_EQ(value_of("pow(0.62500006 + x, 2 + x)"), value_of("pow(0.62500006 + x, 2)"));
  EXPECT_EQ(World(with_fields("'höhe' = 2\nf = 'höhe * 2'")).value("f", {}), 4);
}

TEST(Formula, BuiltInsFollowTheContract) {
  EXPECT_EQ(value_of("10 * x + y", {7, 3}), 73);
  EXPECT_FLOAT_EQ(value_of("latitude", {0, 0}), -0.8F);
  EXPECT_EQ(value_of("latitude", {0, 2}), 0);
  EXPECT_EQ(value_of("edge", {8, 2}), 0);
  EXPECT_EQ(value_of("edge", {4, 0}), 0);
  EXPECT_EQ(value_of("edge", {4, 2}), 1);
  EXPECT_EQ(World(with_fields("").with({"world.wrap=x"})).value("edge", {0, 2}), 1);
}

TEST(Formula, RandomIsUniformAndFollowsItsSaltFarOut) {
  const World world(with_fields("", "'infinite'"));
  const Region far{1'000'000'000, -1'000'000'000, 128, 128};
  const std::vector<float> one = world.read_values("random(1)", far);
  const std::vector<float> two = world.read_values("random(2)", far);
  std::array<int, 16> pairs{};
  std::array<int, 16> neighbours{};
  for (std::size_t i = 1; i < one.size(); ++i) {
    ASSERT_TRUE(one[i] >= 0 && one[i] < 1);
    ++pairs.at(static_cast<int>(one[i] * 4) * 4 + static_cast<int>(two[i] * 4));
    ++neighbours.at(static_cast<int>(one[i] * 4) * 4 + static_cast<int>(one[i - 1] * 4));
  }
  for (const int count : pairs) EXPECT_NEAR(count, 1024, 130);
  for (const int count : neighbours) EXPECT_NEAR(count, 1024, 130);
}

TEST(Formula, ErrorsNameThePlaceAndTheCause) {
  EXPECT_ERROR(with_fields("moisture = 1\nf = '1 + moistrue'"),
               "recipe:5:10: unknown name 'moistrue'; did you mean 'moisture'?");
  EXPECT_ERROR(value_of("smothstep(0, 1, x)"), "did you mean 'smoothstep'?");
  EXPECT_ERROR(value_of("clamp(x, 1)"), "clamp(value, low, high) cannot take 2 arguments");
  EXPECT_ERROR(value_of("x > 1 && y > 1"), "write 'and'");
  EXPECT_ERROR(value_of("x = 1"), "write '=='");
  EXPECT_ERROR(value_of("if(x = 1, 2, 3)"), "write '=='");
  EXPECT_ERROR(value_of("x * 0,5"), "decimals take a point");
  EXPECT_ERROR(value_of("(x + 1"), "expected ')', but the formula ends");
  for (const char* number : {"2x", "1e", "0x10", "1e999", "1e-999"}) {
    EXPECT_ERROR(value_of(number), fmt::format("'{}' is not a number", number));
  }
  EXPECT_ERROR(value_of(" "), "empty");
  EXPECT_ERROR(value_of("blur(x, y)"), "the radius must be a constant");
  EXPECT_ERROR(value_of("blur(x, 257)"), "limit of 256");
  EXPECT_ERROR(value_of("plain"), "write is(plain)");
  EXPECT_ERROR(value_of("is(plian)"), "did you mean 'plain'?");
  EXPECT_ERROR(value_of("is(deep-sea)"), "in quotes");
  EXPECT_ERROR(value_of("rainfall(is(plain), 0, latitude)"), "write generated(is(plain))");
  EXPECT_ERROR(with_fields("f = 'rank(x)'", "'infinite'"), "needs a finite world");
  EXPECT_ERROR(with_fields("f = 'latitude'", "'infinite'"), "needs a finite world");
}

TEST(Formula, AnotherLanguageIsToldTheSpelling) {
  for (const auto& [formula, advice] : std::vector<std::pair<const char*, const char*>>{
           {"x % 2", "found '%'; write mod(a, b)"},
           {"x mod 2", "write mod(a, b)"},
           {"x && y", "found '&&'; write 'and'"},
           {"x AND y", "write 'and'"},
           {"min(x || y, 1)", "found '||'; write 'or'"},
           {"!x", "write 'not'"},
           {"x ** 2", "write pow(a, b)"},
           {"(x^2)", "write pow(a, b)"},
           {"x > 1 ? 2 : 3", "write if(condition, a, b)"},
           {"2 if x > 1 else 3", "write if(condition, a, b)"},
           {"if x > 1 then 2 else 3", "write if(condition, a, b)"},
           {"x <> 1", "write '!='"},
           {"x ~= 1", "write '!='"},
           {"x !== 1", "write '!='"},
           {"x === 1", "write '=='"},
           {"x // 2", "write floor(a / b) to divide, or '#' to start a comment"},
           {"0.5f * x", "leave out the 'f'"},
           {"1 + Math.sin(x)", "unknown name 'Math.sin'; write sin(angle)"},
           {"std::fmod(x, 2)", "write mod(a, b)"},
           {"Mathf.Lerp(0, 1, x)", "did you mean 'mix'?"},
           {"math.pi", "write 3.1415927"},
           {"lerp(0, 1, x)", "unknown function 'lerp'; did you mean 'mix'?"},
           {"lerpf(0, 1, x)", "did you mean 'mix'?"},
           {"fmod(x, 2)", "write mod(a, b), whose result has the sign of b"},
           {"fposmod(x, 2)", "write mod(a, b)"},
           {"clampf(x, 0, 1)", "write clamp(value, low, high)"},
           {"ceili(x)", "write ceil(value)"},
           {"saturate(x)", "write clamp(value, 0, 1)"},
           {"step(1, x)", "write value >= threshold"},
           {"fract(x)", "write mod(value, 1)"},
           {"ln(x)", "did you mean 'log'?"},
           {"randf()", "write random(salt)"},
           {"2 * PI", "unknown name 'PI'; write 3.1415927"},
           {"True", "did you mean 'true'?"},
           {"params.sea", "write 'sea', with no prefix"},
       }) {
    EXPECT_ERROR(value_of(formula), advice);
  }
}

TEST(Formula, AWholeMapFunctionNeedNotBeInTheRecipe) {
  EXPECT_EQ(World(with_fields("")).value("rank(x)", {4, 1}), value_of("rank(x)", {4, 1}));
}

TEST(Formula, ACycleIsShown) {
  EXPECT_ERROR(with_fields("a = 'b + 1'\nb = 'blur(c, 2)'\nc = 'a'"),
               "recipe:4:6: cycle: a -> b -> c -> a");
  EXPECT_ERROR(with_fields("wet = 'is(bog)'\n[biome.bog]\nwhen = 'wet'"),
               "cycle: wet -> is(bog) -> biome.bog.when -> wet");
}

TEST(Formula, LongFormulasWorkAndDeepOnesAreRefused) {
  std::string sum = "x";
  for (int i = 0; i < 20'000; ++i) sum += "+1";
  EXPECT_EQ(value_of(sum), 20'000);

  std::string chain = "f0 = 'x'\n";
  for (int i = 1; i < 2000; ++i) chain += fmt::format("f{} = 'f{} + 1'\n", i, i - 1);
  EXPECT_EQ(World(with_fields(chain)).value("f1999", {}), 1999);

  const auto nested = [](std::size_t depth) {
    return std::string(depth, '(') + "1" + std::string(depth, ')');
  };
  EXPECT_EQ(value_of(nested(limits::formula_nesting)), 1);
  EXPECT_ERROR(value_of(nested(100'000)), "limit of 200 levels");
  EXPECT_ERROR(value_of(std::string(100'000, '-') + "1"), "limit of 200 levels");
  EXPECT_ERROR(value_of("blur(blur(blur(blur(slope(x), 256), 256), 256), 256)"),
               "reach 1025 cells");
}

}  // namespace
}  // namespace ecotone::test
