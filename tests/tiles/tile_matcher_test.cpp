// The tests against Godot's own terrain tools are tests/godot/headless/tile_*_test.gd.
#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "ecotone/error.hpp"
#include "ecotone/tiles.hpp"
#include "ecotone/world.hpp"

namespace ecotone::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Recipe lumpy(const std::vector<std::string>& overrides) {
  return Recipe::parse(R"toml(
    [world]
    size = [8, 8]
    [fields]
    turn = 0
    [noise.lumps]
    wavelength = 4
    [biome.water]
    when = "lumps < 0"
    [biome.grass]
    [edge.road]
    shape = "link"
    [edge.wall]
    [surface]
    height = "1"
    river = "0.5 * (lumps > 0.1)"
    downstream_x = "x + if(turn > 0, -1, 1)"
    downstream_y = "y + (lumps > 0.3)")toml")
      .with(overrides);
}

/// Every pattern of one terrain.
TileSetInfo complete_set(const std::string& name, TerrainMode mode, std::size_t bits) {
  TileSetInfo set{.terrains = {{.name = name, .mode = mode}}};
  const int centre = name == "wall" ? no_terrain : 0;
  for (unsigned mask = 0; mask < 1U << bits; ++mask) {
    if (mode == TerrainMode::sides && (mask & 0xaaaU) != 0) continue;
    TileSetTile& tile = set.tiles.emplace_back(TileSetTile{.terrain = centre});
    for (std::size_t bit = 0; bit < bits; ++bit) {
      if ((mask >> bit & 1U) != 0) tile.peering_bits[bit] = 0;
    }
  }
  return set;
}

void change_near(World& world, Cell cell, int turn) {
  const std::vector<Cell> route{cell, *world.grid().neighbour(cell, turn % 6)};
  world.queue(Pin{.biome = world.biome(cell).name() == "grass" ? "water" : "grass", .at = cell});
  world.queue(Edit{.name = "turn", .at = cell, .amount = 1});
  for (const char* kind : {"road", "wall"}) world.queue(LayEdges{.kind = kind, .along = route});
}

TEST(TileMatcher, ReadingOnlyWhatIsStaleKeepsAnAreaEqualToANewRead) {
  const Region area{-6, -5, 76, 11};
  for (const std::string grid : {"square", "hex", "hex-flat"}) {
    for (const char* size : {"world.size=[70, 4]", "world.size=[192, 128]"}) {
      World world(lumpy({"world.grid=" + grid, size, "world.wrap=xy"}));
      const std::size_t bits = grid == "square" ? 8 : 12;
      const auto matcher = [&](const std::string& name, TerrainMode mode, TileContent content) {
        return TileMatcher(world.recipe(), complete_set(name, mode, bits),
                           {.content = content, .edge_kind = name});
      };
      const std::vector<TileMatcher> layers{
          matcher("grass", TerrainMode::corners_and_sides, TileContent::biomes),
          matcher("wall", TerrainMode::corners_and_sides, TileContent::edges),
          matcher("road", TerrainMode::sides, TileContent::edges),
          matcher("river", TerrainMode::sides, TileContent::rivers)};
      std::mt19937 random(5);
      for (int turn = 0; turn < 24; ++turn) {
        const Snapshot before = world.snapshot();
        // Across the wrap, or across the border between two chunks.
        const Cell cell{static_cast<int>(random() % 4) - 2 + 64 * (turn % 2),
                        static_cast<int>(random() % 6) - 3};
        change_near(world, *world.grid().wrapped(cell), turn);
        const Changes changes = world.step();
        for (const TileMatcher& layer : layers) {
          std::vector<std::int32_t> kept = layer.read(before, area);
          const std::vector<Region> stale = layer.stale(changes, area).value();
          for (const Region region : stale) {
            const std::vector<std::int32_t> tiles = layer.read(world, region);
            for (std::size_t i = 0; i < tiles.size(); ++i) {
              ASSERT_TRUE(area.contains(region.cell(i)));
              kept[area.index(region.cell(i))] = tiles[i];
            }
          }
          ASSERT_EQ(kept, layer.read(world, area)) << grid << ", " << size << ", turn " << turn;
        }
      }
    }
  }
}

TEST(TileMatcher, TheLastCellsOfAnInfiniteWorldAreOutlined) {
  const World world(lumpy({"world.grid=square", "world.size=infinite", "biome.water.when=0"}));
  const TileMatcher matcher(world.recipe(), complete_set("grass", TerrainMode::sides, 8), {});
  using Limits = std::numeric_limits<std::int32_t>;
  // The index of a tile has a bit for east, south, west and north.
  EXPECT_THAT(matcher.read(world, {Limits::max() - 1, Limits::min(), 2, 2}),
              testing::ElementsAre(0b0111, 0b0110, 0b1111, 0b1110));
}

TEST(TileMatcher, WrongArgumentsAreRefused) {
  const Recipe recipe = lumpy({});
  const auto expect_refusal = [&](const TileSetInfo& set, const TileLayerOptions& layer,
                                  const char* cause) {
    EXPECT_THAT([&] { return TileMatcher(recipe, set, layer); },
                ThrowsMessage<Error>(HasSubstr(cause)));
  };
  expect_refusal({}, {.content = TileContent::edges, .edge_kind = "raod"}, "did you mean 'road'");
  expect_refusal({}, {.cell_class = "relief"}, "unknown class 'relief'");
  expect_refusal({.tiles = {{.terrain = 0}}}, {}, "tile 0 has terrain 0");
  expect_refusal({.terrains = {{}, {.mode = TerrainMode::sides}}}, {}, "different modes");
  expect_refusal({.terrains = {{}, {.set = 1}}, .tiles = {{.terrain = 1, .peering_bits = {}}}}, {},
                 "several sets");

  const TileMatcher matcher(recipe, {}, {});
  const World other(recipe.with({"biome.lava.when=1", "biome.lava.priority=9"}));
  EXPECT_THAT([&] { return matcher.read(other, Region{0, 0, 8, 8}); },
              ThrowsMessage<Error>(HasSubstr("another recipe")));
  EXPECT_THROW(static_cast<void>(matcher.read(World(recipe), Region{0, 0, 9, 8})), Error);
}

}  // namespace
}  // namespace ecotone::test
