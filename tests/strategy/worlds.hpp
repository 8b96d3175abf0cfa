#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

#include "ecotone/ecotone.hpp"
#include "grid/small_grids.hpp"

namespace ecotone::test {

/// A world on a grid, from the rest of a recipe.
inline World world_on(const Grid& grid, const std::string& sections, std::uint64_t seed = 1) {
  constexpr std::array shapes{"hex", "hex-flat", "square"};
  constexpr std::array wraps{"none", "x", "xy"};
  const auto [width, height] = grid.size();
  const std::string text = fmt::format(
      "[world]\ngrid = '{}'\nwrap = '{}'\nsize = {}\n{}\n[biome.plain]\n",
      shapes.at(static_cast<int>(grid.shape())), wraps.at(static_cast<int>(grid.wrap())),
      grid.finite() ? fmt::format("[{}, {}]", width, height) : "'infinite'", sections);
  return World(Recipe::parse(text), {.seed = seed, .runtime = {.threads = 1}});
}

inline Cell any_cell(Region region, std::mt19937& random) {
  return region.cell(random() % region.area());
}

inline testing::AssertionResult says(const std::string& text, const std::string& part) {
  return testing::AssertionResult(text.find(part) != std::string::npos) << text;
}

template <class Call>
testing::AssertionResult refused(const std::string& cause, Call call) {
  try {
    static_cast<void>(call());
  } catch (const Error& error) {
    return says(error.what(), cause);
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace ecotone::test
