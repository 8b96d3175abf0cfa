#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ecotone/ecotone.hpp"

namespace ecotone::test {

/// Up to `most` of the items, evenly spaced.
template <class Item>
std::vector<Item> spread_sample(const std::vector<Item>& all, std::size_t most) {
  const std::size_t taken = std::min(most, all.size());
  std::vector<Item> some;
  some.reserve(taken);
  for (std::size_t i = 0; i < taken; ++i)
    some.push_back(all[(2 * i + 1) * all.size() / (2 * taken)]);
  return some;
}

/// Up to `most` cells where a condition holds, spread over the map.
inline std::vector<Cell> sites(const WorldView& world, const std::string& condition,
                               std::size_t most = 5) {
  const Region map = world.grid().bounds();
  const std::vector<float> values = world.read_values(condition, map);
  std::vector<Cell> all;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) all.push_back(map.cell(i));
  }
  return spread_sample(all, most);
}

inline int count(const WorldView& world, const std::string& condition) {
  const std::vector<float> values = world.read_values(condition, world.grid().bounds());
  return static_cast<int>(std::accumulate(values.begin(), values.end(), 0.0F));
}

struct Story {
  std::string source;
  /// Where it is placed, and what its cell must become.
  std::string site;
  std::string outcome;
  /// The fewest different extents that the outcome passes through.
  std::size_t stages = 5;
};

/// At nine sites in ten the outcome must come: not at once, and spreading over many ticks.
inline void expect_gradual(const Story& story, std::span<const Snapshot> worlds) {
  int tried = 0;
  int told = 0;
  for (const Snapshot& fresh : worlds) {
    for (const Cell site : sites(fresh, story.site)) {
      World world(fresh);
      world.add_source(story.source, site, {.owner = 0});
      world.step(3);
      EXPECT_EQ(world.value(story.outcome, site), 0) << "too sudden, seed " << world.seed();
      std::set<int> extents;
      for (int look = 0; look < 40; ++look) {
        world.step(5);
        extents.insert(count(world, story.outcome));
      }
      ++tried;
      told += world.value(story.outcome, site) != 0 && extents.size() >= story.stages ? 1 : 0;
    }
  }
  EXPECT_GE(tried, 15);
  EXPECT_GE(told, 0.9 * tried);
}

}  // namespace ecotone::test
