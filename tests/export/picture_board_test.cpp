// Pictures of edges and classes, and of what a player knows under fog.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "ecotone/export.hpp"
#include "export/readers.hpp"

namespace ecotone::test {
namespace {

class BoardPicture : public ExportTest {
 protected:
  Image draw(const WorldView& world, ExportOptions options = {}) {
    if (options.pixels_per_cell == 0) options.pixels_per_cell = 10;
    write_png(world, folder / "map.png", options);
    return read_png(folder / "map.png");
  }

  static World board(const char* shape = "square") {
    return World(
        Recipe::parse(fmt::format("world = {{ grid = '{}', size = [14, 6] }}\n", shape) + R"toml(
      fields.ground = "1 + 0.1 * y"
      surface.height = "ground"
      biome.plain.color = "#808080"
      biome.burnt = { when = false, color = "#201010" }
      class.feature.wood = { when = "x == 2", color = "#20c030" }
      class.feature.none.color = "#d0d0a0"
      scatter.tree.density = "is(feature, wood)"
      influence.realm.owners = 2
      source.town = { radius = 2, emits = { realm = 1 } }
      source.trail = {}
      edge.road = { shape = "link", look = "road", color = "#c02020" }
      edge.wall.look = "wall"
      edge.fence.look = "fence"
      edge.canal = { look = "river", color = "#2020e0" }
      edge.limit.color = "#20e020"
      edge.secret.look = "none"
      edge.river.drainage = { height = "ground", flow = 3 })toml"));
  }
};

TEST_F(BoardPicture, EdgesAreDrawnWhereTheyLieByTheirLook) {
  constexpr int scale = 32;
  const ExportOptions close{.region = Region{4, 4, 10, 1}, .pixels_per_cell = scale};
  World world = board();
  for (int x = 4; x < 14; ++x) world.queue(ClearEdges{.kind = "river", .around = {{x, 4}}});
  world.step(0);
  const Image before = draw(world, close);
  const std::vector<std::pair<const char*, int>> laid{{"wall", 5},  {"fence", 6}, {"secret", 7},
                                                      {"limit", 8}, {"canal", 9}, {"road", 11},
                                                      {"road", 13}, {"canal", 13}};
  for (const auto& [kind, x] : laid)
    world.queue(LayEdges{.kind = kind, .between = {{{x - 1, 4}, {x, 4}}}});
  world.step(0);
  const Image after = draw(world, close);

  const auto west_of = [](const Image& image, int x) {
    return image.at((x - 4) * scale, scale / 2);
  };
  EXPECT_NE(west_of(after, 5), west_of(before, 5));
  EXPECT_NE(west_of(after, 6), west_of(before, 6));
  EXPECT_EQ(west_of(after, 7), west_of(before, 7));
  EXPECT_LT(gap(west_of(after, 8), {0x20, 0xe0, 0x20}), 8);
  // A river winds a little to either side.
  EXPECT_TRUE(std::ranges::any_of(std::array{-2, 0, 2}, [&](int aside) {
    return gap(after.at(5 * scale + aside, scale / 2), {0x20, 0x20, 0xe0}) < 40;
  }));
  EXPECT_EQ(west_of(after, 10), west_of(before, 10));
  EXPECT_LT(gap(west_of(after, 11), {0xc0, 0x20, 0x20}), 40);
  // A bridge is of pale stone.
  EXPECT_GT(west_of(after, 13).g, 180);
}

TEST_F(BoardPicture, AClassIsDrawnInItsMembersColoursOverALegend) {
  const Image image = draw(board(), {.layer = "feature"});
  const Color wood{0x20, 0xc0, 0x30};
  EXPECT_EQ(image.at(25, 15), wood);
  EXPECT_EQ(image.at(35, 15), (Color{0xd0, 0xd0, 0xa0}));
  EXPECT_GT(
      std::count(image.pixels.begin() + std::ptrdiff_t{60} * image.width, image.pixels.end(), wood),
      50);
}

TEST_F(BoardPicture, WhatChangesOutOfSightChangesNoPixel) {
  for (const char* shape : {"hex", "hex-flat", "square"}) {
    SCOPED_TRACE(shape);
    // Columns 0 to 3 are in sight, 4 to 9 explored, and the rest unseen.
    const auto scouted = [&] {
      World world = board(shape);
      for (const int columns : {10, 4}) {
        std::vector<Cell> cells;
        cells.reserve(60);
        for (int i = 0; i < 6 * columns; ++i) cells.push_back({i % columns, i / columns});
        world.set_visible_cells(0, cells);
      }
      return world;
    };
    World quiet = scouted();
    World busy = scouted();
    quiet.add_route("trail", {{0, 4}, {4, 4}});
    busy.add_route("trail", {{0, 4}, {4, 4}, {12, 4}});
    for (const Cell at : {Cell{7, 2}, Cell{10, 2}}) {
      busy.add_source("town", at, {.owner = 1});
      busy.queue(Pin{.biome = "burnt", .at = at, .radius = 2});
      busy.queue(Pin{.biome = "wood", .at = at, .radius = 1, .cell_class = "feature"});
      busy.queue(Edit{.name = "ground", .at = {at.x, 5}, .mode = EditMode::add, .amount = 5});
      busy.queue(Claim{.layer = "realm", .at = {4, 1}, .owner = 1});
      for (const char* kind : {"wall", "canal"}) busy.queue(LayEdges{.kind = kind, .around = {at}});
      busy.queue(LayEdges{.kind = "road", .along = {{4, 2}, at}});
    }
    quiet.step(5);
    busy.step(5);
    for (const char* layer :
         {"", "biome", "feature", "ground", "2 * realm", "0 * ground + (ground > 3) * ground"}) {
      EXPECT_EQ(draw(busy, {.layer = layer, .fog_player = 0}),
                draw(quiet, {.layer = layer, .fog_player = 0}))
          << layer;
    }
    if (busy.grid().shape() != GridShape::hex) continue;
    const Image remembered = draw(busy, {.fog_player = 0});
    EXPECT_EQ(draw(busy.known_view(0), {.fog_player = 0}), remembered);
    EXPECT_NE(draw(busy, {.fog_player = 0, .show_live_land = true}), remembered);
    for (const auto write : {&write_glb, &write_r16}) {
      const auto bytes = [&](const World& world, const ExportOptions& options) {
        write(world, folder / "map", options);
        return read_bytes(folder / "map");
      };
      EXPECT_EQ(bytes(busy, {.fog_player = 0}), bytes(quiet, {.fog_player = 0}));
      EXPECT_NE(bytes(busy, {}), bytes(quiet, {}));
    }

    // What the player sees once stays in the picture.
    for (World* world : {&quiet, &busy}) {
      world->set_visible_cells(0, std::vector<Cell>{{7, 2}});
      world->set_visible_cells(0, {});
    }
    EXPECT_NE(draw(busy, {.fog_player = 0}), draw(quiet, {.fog_player = 0}));
  }
}

}  // namespace
}  // namespace ecotone::test
