#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "ecotone/ecotone.hpp"
#include "presets/stories.hpp"

namespace ecotone::test {

inline World frontier(std::uint64_t seed, std::vector<std::string> set) {
  return World(Recipe::preset("frontier", {.set = std::move(set)}),
               {.seed = seed, .runtime = {.threads = 1}});
}

/// A small world on each grid, each with its own wrap and seed. They have no winter, unless asked.
inline std::vector<Snapshot> small_frontiers(int year_length = 0) {
  std::vector<Snapshot> worlds;
  for (const auto& [grid, wrap] : {std::pair("hex", "none"), {"hex-flat", "x"}, {"square", "xy"}}) {
    worlds.push_back(
        frontier(worlds.size() + 1, {"world.size=[96, 64]", fmt::format("world.grid='{}'", grid),
                                     fmt::format("world.wrap='{}'", wrap), "params.land_share=0.6",
                                     fmt::format("params.year_length={}", year_length)})
            .snapshot());
  }
  return worlds;
}

inline std::string describe(const WorldView& world, Cell cell = {}) {
  return fmt::format("seed {} at {},{}", world.seed(), cell.x, cell.y);
}

/// The cells that water passes from `start` until it stops. Fails the test if it runs in a loop.
inline std::vector<Cell> course_from(const WorldView& world, Cell start) {
  std::vector<Cell> course{start};
  while (course.size() <= world.grid().bounds().area()) {
    const Cell next{static_cast<int>(world.value("downstream_x", course.back())),
                    static_cast<int>(world.value("downstream_y", course.back()))};
    if (next == course.back()) return course;
    course.push_back(next);
  }
  ADD_FAILURE() << "the water loops, " << describe(world, start);
  return course;
}

/// Up to `most` courses that start as `length` cells of lowland river.
inline std::vector<std::vector<Cell>> river_reaches(const WorldView& world, std::size_t length,
                                                    std::size_t most) {
  std::vector<std::vector<Cell>> all;
  for (const Cell start : sites(world, "river > 0 and elevation < 1", 200)) {
    std::vector<Cell> course = course_from(world, start);
    if (course.size() <= length) continue;
    course.resize(length);
    if (std::ranges::all_of(course, [&](Cell cell) { return world.value("river", cell) > 0; })) {
      all.push_back(std::move(course));
    }
  }
  return spread_sample(all, most);
}

/// Runs until the world must be at rest, and expects the generated world back, bit for bit.
inline void expect_heals(World& world, const Snapshot& fresh) {
  world.step(2500);
  const Region map = world.grid().bounds();
  EXPECT_EQ(world.awake_chunks(), 0) << describe(world);
  EXPECT_EQ(world.hash(map), fresh.hash(map)) << describe(world);
}

}  // namespace ecotone::test
