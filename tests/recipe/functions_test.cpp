#include <gmock/gmock.h>

#include <map>

#include "ecotone/formula_functions.hpp"

namespace ecotone::test {
namespace {

TEST(FormulaFunctions, ListsEachKindOnceWithItsParameters) {
  std::map<std::string, std::string> parameters;
  for (const FormulaFunction& function : formula_functions()) {
    EXPECT_TRUE(parameters.emplace(function.name, function.parameters).second) << function.name;
  }
  EXPECT_FALSE(parameters.contains(""));
  EXPECT_EQ(parameters.at("clamp"), "value, low, high");
  EXPECT_EQ(parameters.at("blur"), "value, radius");
  EXPECT_THAT(parameters.at("regions"), ::testing::StartsWith("count, cost"));
  EXPECT_THAT(parameters.at("erode"), ::testing::HasSubstr(" = "));
}

}  // namespace
}  // namespace ecotone::test
