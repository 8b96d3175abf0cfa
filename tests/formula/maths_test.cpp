#include <gtest/gtest.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>
#include <random>

#include "formula/intervals.hpp"
#include "formula/plain_formula.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

/// Special cases, then floats of every size, ordinary ones, whole numbers and halves.
std::vector<float> arguments_from(unsigned seed) {
  std::vector<float> values{0};
  // The last two are among the floats that lie closest to a multiple of a right angle.
  for (const float size : {FLT_MIN, FLT_MAX, 1.0F, 0.5F, 0.49999997F, 2.5F, 8388607.5F, 8388609.0F,
                           std::numbers::pi_v<float>, 87.33F, 87.34F, 88.72F, 88.73F, 1e-20F,
                           0x1.f37c8ap95F, 0x1.47d0fep34F}) {
    values.insert(values.end(), {size, -size});
  }
  std::mt19937 random(seed);
  std::shuffle(values.begin(), values.end(), random);
  while (values.size() < std::size_t{256} * 128) {
    const auto bits = static_cast<std::uint32_t>(random());
    const auto small = static_cast<float>(static_cast<int>(bits % 2'000'001) - 1'000'000);
    const std::array kinds{std::bit_cast<float>(bits), small / 9973, small,
                           std::trunc(small / 9973) / 2};
    values.push_back(tidy(kinds[random() % kinds.size()]));
  }
  return values;
}

class Maths : public ::testing::Test {
 protected:
  /// Checks on the way that every instruction set gives the same bits, and that they are canonical.
  [[nodiscard]] std::vector<float> results_of(const std::string& formula) const {
    const Recipe recipe =
        Recipe::parse("world.size = [256, 128]\n[input.a]\n[input.b]\n[biome.plain]");
    std::vector<float> first;
    for (const Simd simd : simd_targets()) {
      const World world(recipe, {.inputs = {{"a", a}, {"b", b}}, .runtime = {.simd = simd}});
      const std::vector<float> values = world.read_values(formula, recipe.grid().bounds());
      if (first.empty()) std::ranges::transform(values, std::back_inserter(first), tidy);
      EXPECT_TRUE(bits_of(values) == bits_of(first)) << formula << " on " << to_string(simd);
    }
    return first;
  }

  /// Allows what rounding to a float costs, a trace more, and `slack`.
  void expect_like(const std::string& formula, double (*exact)(double), double slack = 0) const {
    const std::vector<float> results = results_of(formula);
    for (std::size_t i = 0; i < a.size(); ++i) {
      const double wanted = std::min<double>(exact(a[i]), FLT_MAX);
      const double step =
          std::abs(wanted) < FLT_MIN ? 2 * FLT_MIN : std::ldexp(FLT_EPSILON, std::ilogb(wanted));
      ASSERT_NEAR(results[i], wanted, 0.501 * step + slack) << formula << " of " << a[i];
    }
  }

  std::vector<float> a = arguments_from(1);
  std::vector<float> b = arguments_from(2);
};

TEST_F(Maths, SineAndCosineAreAccurateAtEveryAngle) {
  // Windows' C library reduces large angles with too few digits of π.
#ifdef _WIN32
  for (float& angle : a) angle = tidy(std::fmod(angle, 1000.0F));
#endif
  expect_like("sin(a)", [](double v) { return std::sin(v); }, 1e-13);
  expect_like("cos(a)", [](double v) { return std::cos(v); }, 1e-13);
  EXPECT_EQ(results_of("sin(-a)"), results_of("-sin(a)"));
  EXPECT_EQ(results_of("cos(-a)"), results_of("cos(a)"));
}

TEST_F(Maths, ExpAndLogAreAccurateOverTheirWholeRange) {
  expect_like("exp(a)", [](double v) { return std::exp(v); });
  expect_like("log(a)", [](double v) { return v > 0 ? std::log(v) : 0; });
}

TEST_F(Maths, RoundingSignAndModAreExact) {
  const std::vector<float> rounded = results_of("round(a)");
  const std::vector<float> raised = results_of("ceil(a)");
  const std::vector<float> signs = results_of("sign(a)");
  const std::vector<float> rests = results_of("mod(a, b)");
  for (std::size_t i = 0; i < a.size(); ++i) {
    ASSERT_EQ(rounded[i], std::round(a[i])) << a[i];
    ASSERT_EQ(raised[i], std::ceil(a[i])) << a[i];
    ASSERT_EQ(signs[i], plain_sign(a[i])) << a[i];
    ASSERT_EQ(rests[i], plain_mod(a[i], b[i])) << a[i] << " by " << b[i];
    ASSERT_TRUE(rests[i] == 0 || (rests[i] / double{b[i]} > 0 && rests[i] / double{b[i]} < 1));
  }
}

TEST_F(Maths, SpecialCasesAreAsDocumented) {
  const World world(Recipe::parse("world.size = [1, 1]\n[biome.plain]"));
  for (const auto& [formula, value] : std::vector<std::pair<std::string, float>>{
           {"sin(0)", 0},
           {"cos(0)", 1},
           {"sin(1e-30)", 1e-30F},
           {"exp(0)", 1},
           {"exp(89)", FLT_MAX},
           {"exp(-88)", 0},
           {"log(1)", 0},
           {"log(0)", 0},
           {"log(-1)", 0},
           {"round(-2.5)", -3},
           {"mod(-1, 4)", 3},
           {"mod(1, -4)", -3},
           {"mod(5, 0)", 0},
           {"mod(-1e-20, 1)", 0.99999994F},
           {"mod(pow(2, 127), 3 * pow(2, -126)) * pow(2, 126)", 2}}) {
    EXPECT_EQ(world.value(formula, {}), value) << formula;
  }
}

TEST_F(Maths, IntervalsHoldEveryValue) {
  namespace formula = detail::formula;
  for (const char* name : {"sin", "cos", "exp", "log", "round", "ceil", "sign", "mod"}) {
    const bool binary = std::string_view(name) == "mod";
    const std::vector<float> results =
        results_of(fmt::format("{}(a{})", name, binary ? ", b" : ""));
    formula::Expressions nodes;
    const std::array inputs{nodes.input(0), nodes.input(1)};
    const formula::NodeId node = nodes.call(name, std::span(inputs).first(binary ? 2 : 1));
    for (std::size_t i = 1; i < 400; ++i) {
      const formula::Interval bounds = formula::interval_of(nodes, node, [&](formula::NodeId id) {
        const std::vector<float>& values = id == inputs[0] ? a : b;
        const auto [low, high] = std::minmax({values[i - 1], values[i], values[i + 1]});
        return formula::Interval{low, high};
      });
      ASSERT_TRUE(bounds.low <= results[i] && results[i] <= bounds.high) << name << " of " << a[i];
    }
  }
}

TEST_F(Maths, AValueMayHaveAFunctionsName) {
  const World world(Recipe::parse(R"toml(
    world.size = [1, 1]
    biome.plain = {}
    params = { mod = 4, PI = 3 }
    fields = { sin = 2.5, round = "round(sin) + mod(7, mod)", step = "round + PI" })toml"));
  EXPECT_EQ(world.value("step", {}), 9);
}

}  // namespace
}  // namespace ecotone::test
