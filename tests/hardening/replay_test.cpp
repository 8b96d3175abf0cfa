#include <gtest/gtest.h>

#include <filesystem>

#include "base/file.hpp"
#include "targets.hpp"

namespace ecotone::fuzz {
namespace {

class Fuzzing : public testing::TestWithParam<const Target*> {};

TEST_P(Fuzzing, SeedsPass) {
  const std::vector<std::string> seeds = GetParam()->seeds();
  ASSERT_FALSE(seeds.empty());
  for (std::size_t i = 0; i < seeds.size(); ++i) EXPECT_NO_THROW(GetParam()->run(seeds[i])) << i;
}

TEST_P(Fuzzing, FindingsStayMended) {
  for (const auto& file :
       std::filesystem::directory_iterator(ECOTONE_SOURCE_DIR "/fuzz/findings")) {
    if (file.path().extension() != "." + std::string(GetParam()->name)) continue;
    EXPECT_NO_THROW(GetParam()->run(detail::read_file(file.path(), 1 << 20))) << file.path();
  }
}

INSTANTIATE_TEST_SUITE_P(, Fuzzing, testing::ValuesIn(targets),
                         [](const auto& test) { return std::string(test.param->name); });

}  // namespace
}  // namespace ecotone::fuzz
