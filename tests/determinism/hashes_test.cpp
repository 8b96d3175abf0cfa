#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/simd.hpp"
#include "determinism/reference.hpp"

// This build alone. scripts/matrix checks the other compilers and platforms.
namespace ecotone {
namespace {

/// As reference.hpp lists them, so that a failure shows the lines that differ.
std::string as_text(const reference::Hashes& hashes) {
  std::string text;
  for (const auto& [name, hash] : hashes)
    text += fmt::format("{{\"{}\", {:#018x}}},\n", name, hash);
  return text;
}

class Hashes : public ::testing::TestWithParam<Simd> {};

TEST_P(Hashes, HoldForAnyThreadCount) {
  if (detail::choose_simd(GetParam()) != GetParam()) GTEST_SKIP() << "this processor lacks it";
  for (const unsigned threads : {1, 2, 7}) {
    EXPECT_EQ(
        as_text(reference::computed(ECOTONE_SOURCE_DIR, {.threads = threads, .simd = GetParam()})),
        as_text(reference::committed()))
        << threads << " threads";
  }
}

INSTANTIATE_TEST_SUITE_P(Committed, Hashes,
                         ::testing::Values(Simd::scalar, Simd::neon, Simd::sse4, Simd::avx2,
                                           Simd::avx512),
                         [](const auto& target) { return std::string(to_string(target.param)); });

}  // namespace
}  // namespace ecotone
