// The section [variables]. tests/world/variables_test.cpp has what they do in a world.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "ecotone/limits.hpp"
#include "recipe/samples.hpp"

namespace ecotone::detail::samples {
namespace {

/// Its first variable is on line 5.
std::string with_variables(std::string_view lines) {
  return fmt::format("{}[variables]\n{}\n", least, lines);
}

constexpr std::string_view three_forms = R"(flood = 0.5
age = "tick / 10"
season = { value = "age - 1", every = 25 })";

using Listed = std::vector<std::tuple<std::string, std::string, int>>;

Listed listed(const recipe::Spec& spec) {
  Listed all;
  all.reserve(spec.variables.size());
  for (const VariableInfo& info : spec.variables)
    all.emplace_back(info.name, info.value, info.every);
  return all;
}

TEST(VariablesSection, HoldsNumbersFormulasAndTables) {
  const Listed expected{{"flood", "0.5", 1}, {"age", "tick / 10", 1}, {"season", "age - 1", 25}};
  const recipe::Spec spec = read(with_variables(three_forms));
  EXPECT_EQ(listed(spec), expected);
  EXPECT_EQ(listed(read(spec.text)), expected);
  EXPECT_EQ(read(spec.text).text, spec.text);

  const Recipe recipe = Recipe::parse(spec.text);
  EXPECT_EQ(recipe.variables().size(), 3U);
  EXPECT_EQ(recipe.entries("variables").at(2).size(), 3U);
}

TEST(VariablesSection, TheFingerprintFollowsWhatTheyMean) {
  const auto fingerprint = [](std::string_view lines) {
    return read(with_variables(lines)).fingerprint;
  };
  EXPECT_EQ(fingerprint(""), read(least).fingerprint);
  for (const char* same : {"a = 2.0", "a = '2'", "a.value = 2", "a = { value = 2, every = 1 }"})
    EXPECT_EQ(fingerprint(same), fingerprint("a = 2")) << same;
  std::set<std::uint64_t> seen;
  for (const char* other : {"", "a = 0", "a = 2", "b = 2", "a = { value = 2, every = 2 }",
                            "a = 2\nb = 2", "b = 2\na = 2", "[fields]\na = 2"})
    EXPECT_TRUE(seen.insert(fingerprint(other)).second) << other;
}

TEST(VariablesSection, OverridesChangeEitherForm) {
  const std::string text = with_variables(three_forms);
  EXPECT_EQ(listed(read(text, {"variables.flood.value=2", "variables.age.every=5",
                               "variables.season.every=false"})),
            (Listed{{"flood", "2", 1}, {"age", "tick / 10", 5}, {"season", "age - 1", 1}}));
  EXPECT_EQ(
      listed(read(text, {"variables.flood=false", "variables.season=gust", "variables.gust=3"})),
      (Listed{{"age", "tick / 10", 1}, {"season", "gust", 1}, {"gust", "3", 1}}));
  for (const auto& [set, cause] : std::vector<std::array<const char*, 2>>{
           {"variables.flod=1", "did you mean 'flood'?"},
           {"variables.seasn.every=1", "did you mean 'season'?"},
           {"variables.quite_new=1", "To add a new one, use it in a formula"},
           {"params.flood=1", "override variables.flood"},
           {"variables.flod=false", "nothing to remove"},
           {"variables.season.value=false", "needs a 'value'"},
       }) {
    const Names overrides{set};
    EXPECT_TRUE(says(refusal_of([&] { read(text, overrides); }), cause));
  }
}

TEST(VariablesSection, ErrorsGiveThePlaceAndTheCause) {
  for (const auto& [lines, place, cause] : std::vector<std::array<const char*, 3>>{
           {"tick = 1", "5:1", "cannot name this variable"},
           {"x = 1", "5:1", "built in"},
           {"a = 1\n[fields]\na = 2", "5:1", "name of the field"},
           {"a = 1\n[params]\na = 2", "5:1", "params.a = false"},
           {"a = [1]", "5:5", "a formula or a number"},
           {"a = ''", "5:5", "is empty"},
           {"a = { every = 5 }", "5:1", "needs a 'value'"},
           {"a = { valeu = 5 }", "5:7", "did you mean 'value'?"},
           {"a = { value = 1, every = 0 }", "5:26", "from 1 to"},
           {"a = { value = 1, every = 2.5 }", "5:26", "whole number"},
           {"a = '1 + tik'", "5:10", "did you mean 'tick'?"},
           {"a = { value = '1 + tik' }", "5:20", "did you mean 'tick'?"},
           {"a = '1 + x'", "5:10", "'x'"},
           {"a = '1 + b'\n[fields]\nb = 2", "5:10", "'b'"},
           {"a = 'b'\nb = 'a'", "", "cycle"},
           {"a = 1\n[fields]\nb = 'tick'", "7:6", "[variables]"},
       }) {
    const std::string text = with_variables(lines);
    const Error error = refusal_of([&] { (void)Recipe::parse(text, "r.toml"); });
    EXPECT_TRUE(says(error, fmt::format("r.toml:{}", place))) << lines;
    EXPECT_TRUE(says(error, cause)) << lines;
  }
}

TEST(VariablesSection, TickStaysFreeForOtherValues) {
  EXPECT_NO_THROW((void)Recipe::parse(with_variables("[params]\ntick = 2\n[fields]\na = 'tick'")));
  EXPECT_NO_THROW((void)Recipe::parse(with_variables("a = 'tick'\n[fields]\ntick = 'a + x'")));
}

TEST(VariablesSection, HasALimit) {
  std::string lines;
  for (std::size_t i = 0; i < limits::variables; ++i) lines += fmt::format("v{} = 0\n", i);
  EXPECT_EQ(Recipe::parse(with_variables(lines)).variables().size(), limits::variables);
  EXPECT_EQ(refusal_of([&] { read(with_variables(lines + "more = 0")); }).kind(), ErrorKind::limit);
}

}  // namespace
}  // namespace ecotone::detail::samples
