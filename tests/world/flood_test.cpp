#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "influence/window_flood.hpp"
#include "world/helpers.hpp"

namespace ecotone::test {
namespace {

namespace influence = detail::influence;
using detail::Chunk;

/// Random resistances from `least` up, with one cell in six blocked.
class RandomTerrain {
 public:
  RandomTerrain(std::mt19937& random, float least) : random_(random), least_(least) {}

  influence::Terrain operator()(Chunk chunk) {
    std::vector<float>& plane = planes_[chunk];
    while (plane.size() < detail::chunk_cells) {
      const float extra = static_cast<float>(random_() % 1000) / 777;
      plane.push_back(random_() % 6 == 0 ? 0 : least_ + extra);
    }
    return {plane.data()};
  }

 private:
  std::mt19937& random_;
  float least_;
  std::map<Chunk, std::vector<float>> planes_;
};

bool covers(const influence::Footprint& footprint, Cell cell) {
  return std::ranges::any_of(footprint.slices, [&](const influence::FootprintSlice& slice) {
    return slice.chunk == detail::chunk_of(cell) &&
           slice.cells.contains(Chunk{}.cell(detail::index_in_chunk(cell)));
  });
}

void expect_same(const Grid& grid, const influence::Footprint& window,
                 const influence::Footprint& queued) {
  for (const influence::Footprint* footprint : {&window, &queued}) {
    for (const influence::FootprintSlice& slice : footprint->slices) {
      for (std::size_t i = 0; i < slice.cells.area(); ++i) {
        const Cell cell = slice.chunk.cell(detail::index_in_chunk(slice.cells.cell(i)));
        ASSERT_EQ(window.weight_at(cell), queued.weight_at(cell)) << cell.x << "," << cell.y;
        if (window.weight_at(cell) == 0) continue;
        // A change of resistance there must disturb the source.
        for (const Cell beside : grid.neighbours(cell)) ASSERT_TRUE(covers(window, beside));
      }
    }
  }
}

TEST(Flood, AWindowGivesTheWeightsOfASearchWithAQueue) {
  std::mt19937 random(1);
  for (const Simd simd : simd_targets()) {
    int windows = 0;
    for (std::size_t round = 0; round < 144; ++round) {
      const GridShape shape =
          std::array{GridShape::hex, GridShape::hex_flat, GridShape::square}[round % 3];
      const Grid grid =
          std::array{Grid(shape), Grid(shape, {70, 66}), Grid(shape, {66, 70}, Wrap::xy),
                     Grid(shape, {26, 4}, Wrap::x)}[round / 3 % 4];
      const Cell origin = grid.finite() ? grid.bounds().cell(random() % grid.bounds().area())
                                        : Region{-20, -20, 40, 40}.cell(random() % 1600);
      const influence::Reach reach{static_cast<double>(random() % 200) / 10,
                                   static_cast<Falloff>(random() % 4)};
      RandomTerrain terrain(random, random() % 3 == 0 ? 0.1F : 0.7F);
      const auto window = influence::flood_window(grid, origin, reach, std::ref(terrain), simd);
      if (!window) continue;
      ++windows;
      SCOPED_TRACE(fmt::format("round {} on {}", round, to_string(simd)));
      expect_same(grid, *window, influence::flood(grid, {&origin, 1}, reach, std::ref(terrain)));
    }
    EXPECT_TRUE(simd == Simd::scalar || windows > 100) << windows;
  }
}

// A world made from a snapshot has no targets yet, so it sums them afresh.
TEST(Flood, TargetsThatFollowMovesEqualTargetsSummedAfresh) {
  const Recipe recipe = Recipe::parse(R"(
    world.size = [100, 70]
    biome.plain = {}
    influence.heat = { rise = 0.2, fade = 0.1, spread = 0.1, resistance = "1 + x / 200" }
    source.sun = { radius = 50, emits.heat = 0.3 }
    source.fire = { radius = 6, emits.heat = 0.4 }
  )");
  // The strongest sources together pass the largest push.
  for (const float strength : {1.0F, 60.0F}) {
    World world(recipe);
    world.add_source("sun", {50, 35});
    std::mt19937 random(1);
    const auto somewhere = [&] { return Region{58, 58, 12, 10}.cell(random() % 120); };
    std::vector<std::string> fires(10);
    for (std::string& fire : fires)
      fire = world.add_source("fire", somewhere(), {.strength = strength});
    for (int tick = 0; tick < 20; ++tick) {
      world.step();
      World afresh(world.snapshot());
      const std::string& fire = fires[random() % fires.size()];
      const Cell to = tick % 2 == 0 ? Cell{5, 5} : somewhere();
      for (World* each : {&world, &afresh}) {
        each->move_source(fire, to);
        each->step();
      }
      ASSERT_EQ(world.state_hash(), afresh.state_hash()) << "tick " << tick;
    }
  }
}

}  // namespace
}  // namespace ecotone::test
