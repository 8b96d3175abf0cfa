#include "ecotone/map_image.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/error.hpp"
#include "ecotone/look.hpp"
#include "ecotone/sprites.hpp"
#include "ecotone/world.hpp"

namespace ecotone::test {
namespace {

constexpr Color meadow_green{0x20, 0xc0, 0x20};
constexpr Color heath_purple{0xa0, 0x20, 0xa0};
constexpr Color pond_blue{0x20, 0x40, 0xe0};

World patchwork(const std::vector<std::string>& set = {}) {
  return World(Recipe::parse(R"toml(
    world.size = [70, 40]
    fields.mark = "random(1) < 0.4"
    fields.level = "2 * (random(2) < 0.2)"
    influence.realm = { owners = 3, rise = 1 }
    edge.road = { shape = "link", look = "road", color = "#ffffff" }
    biome.heath = { when = "mark > 0.5", color = "#a020a0" }
    biome.meadow = { color = "#20c020" }
    scatter.tree.density = "3 * (mark > 1.5)"
    [surface]
    height = 1
    water_level = "0.501 * level"   # ponds lie level with the land, so nothing is shaded
    shallow_color = "#2040e0"
    deep_color = "#2040e0")toml",
                             "patchwork", {.set = set}));
}

MapImage painted(const WorldView& world, Region region, const MapImageOptions& options) {
  MapImage image(world, region, options);
  image.paint();
  return image;
}

std::vector<std::uint8_t> bytes_of(const MapImage& image) {
  return {image.rgba().begin(), image.rgba().end()};
}

Color color_at(const MapImage& image, Point position) {
  const Point pixel = image.pixel_of(position);
  const auto first = image.rgba().subspan(
      4 * (static_cast<std::size_t>(pixel.y) * image.size().width + static_cast<int>(pixel.x)));
  return {first[0], first[1], first[2]};
}

int difference(Color a, Color b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

TEST(MapImage, EachCellShowsItsOwnColourOnEveryGridAndStyle) {
  const std::vector<std::pair<std::vector<std::string>, Region>> cases{
      {{}, {0, 0, 70, 40}},
      {{"world.grid=hex-flat", "world.wrap=xy", "surface.style=board"}, {-35, 31, 50, 17}},
      {{"world.grid=square", "world.wrap=x", "surface.style=prism"}, {61, 3, 20, 37}},
      {{"world.size=infinite"}, {-2'000'000'001, 1'999'999'999, 37, 9}}};
  for (const auto& [set, region] : cases) {
    const World world = patchwork(set);
    const MapImage image = painted(world, region, {.pixels_per_cell = 9});
    EXPECT_EQ(image.size().width, std::lround(9 * region.width * world.grid().spacing().x));
    for (std::size_t k = 0; k < region.area(); ++k) {
      const Cell cell = region.cell(k);
      const Color land = world.biome(cell).info().name == "heath" ? heath_purple : meadow_green;
      const Color expected = world.value("level", cell) > 0 ? pond_blue : land;
      ASSERT_LT(difference(color_at(image, world.grid().position(cell)), expected), 12)
          << cell.x << ", " << cell.y;
    }
    for (std::size_t k = 3; k < image.rgba().size(); k += 4) ASSERT_EQ(image.rgba()[k], 255);
  }
}

TEST(MapImage, AnUpdateEqualsANewImageAndPaintsOnlyNearTheChange) {
  World world = patchwork({"world.size=[256, 128]", "world.wrap=x"});
  const MapImageOptions options{.pixels_per_cell = 2.3, .territory = "realm"};
  MapImage image = painted(world, world.grid().bounds(), options);
  const std::vector<Event> events{Edit{.name = "mark", .at = {0, 31}, .amount = 2},
                                  Edit{.name = "level", .at = {95, 96}, .amount = 4},
                                  Claim{.layer = "realm", .at = {255, 64}, .owner = 1},
                                  LayEdges{.kind = "road", .along = {{60, 20}, {70, 40}}}};
  for (const Event& event : events) {
    const std::vector<std::uint8_t> before = bytes_of(image);
    world.queue(event);
    world.step();
    image.set_world(world);
    EXPECT_LE(image.stale_tiles(), 16U) << "of 32";
    const std::vector<Region> changed = image.paint();
    EXPECT_FALSE(changed.empty());
    const std::vector<std::uint8_t> after = bytes_of(image);
    EXPECT_TRUE(after == bytes_of(painted(world, world.grid().bounds(), options)));
    const Region all{0, 0, image.size().width, image.size().height};
    for (std::size_t k = 0; k < after.size(); ++k) {
      if (after[k] == before[k]) continue;
      ASSERT_TRUE(
          std::ranges::any_of(changed, [&](Region r) { return r.contains(all.cell(k / 4)); }));
    }
  }
  world.step();
  image.set_world(world);
  EXPECT_EQ(image.stale_tiles(), 0U);
}

TEST(MapImage, FogHidesWhatThePlayerHasNotSeen) {
  World world = patchwork({"fields.mark=0", "fields.level=0"});
  const Grid grid = world.grid();
  const MapImageOptions options{.pixels_per_cell = 5, .territory = "realm", .fog_player = 1};
  world.set_visible_cells(1, grid.range({10, 10}, 4));
  world.set_visible_cells(1, grid.range({40, 20}, 4));
  MapImage image = painted(world, grid.bounds(), options);
  EXPECT_EQ(color_at(image, grid.position({40, 20})), meadow_green);
  EXPECT_EQ(color_at(image, grid.position({45, 20})), options.fog_color);
  EXPECT_LT(difference(color_at(image, grid.position({10, 10})), {0x13, 0x73, 0x13}), 2);

  for (const Cell cell : {Cell{10, 10}, Cell{45, 20}}) {
    world.queue(Edit{.name = "mark", .at = cell, .amount = 1});
    world.queue(Claim{.layer = "realm", .at = {cell.x + 2, cell.y}, .owner = 2});
  }
  world.step();
  image.set_world(world);
  EXPECT_TRUE(image.paint().empty());
  EXPECT_TRUE(bytes_of(image) == bytes_of(painted(world.known_view(1), grid.bounds(),
                                                  {.pixels_per_cell = 5, .territory = "realm"})));
  MapImageOptions live = options;
  live.show_live_land = true;
  EXPECT_GT(color_at(painted(world, grid.bounds(), live), grid.position({10, 10})).r, 0x50);

  world.set_visible_cells(1, grid.range({10, 10}, 4));
  image.set_world(world);
  image.paint();
  EXPECT_LT(difference(color_at(image, grid.position({10, 10})), heath_purple), 12);
  EXPECT_LT(difference(color_at(image, grid.position({12, 10})), faction_colors[2]), 125);
}

TEST(MapImage, ItMayHaveFewerPixelsThanTiles) {
  const World world = patchwork({"world.size=[256, 128]", "fields.mark=0", "fields.level=0"});
  MapImage image(world, world.grid().bounds(), {.pixels_per_cell = 0.01});
  ASSERT_EQ(image.size(), (Size{3, 1}));
  EXPECT_EQ(image.paint(2).size(), 2U);
  EXPECT_EQ(image.paint().size(), 1U);
  EXPECT_EQ(color_at(image, {250, 60}), meadow_green);
}

TEST(MapImage, ALargeTileEqualsItsPartsPaintedAlone) {
  const World world = patchwork({"world.grid=square"});
  const MapImage whole = painted(world, {0, 0, 32, 4}, {.pixels_per_cell = 50});
  std::vector<std::uint8_t> rows;
  for (int y = 0; y < 4; ++y) {
    const MapImage row = painted(world, {0, y, 32, 1}, {.pixels_per_cell = 50});
    rows.insert(rows.end(), row.rgba().begin(), row.rgba().end());
  }
  EXPECT_TRUE(std::ranges::equal(
      whole.rgba(), rows, [](int ours, int theirs) { return std::abs(ours - theirs) <= 1; }));
}

TEST(MapImage, BadInputIsRefused) {
  const World world = patchwork();
  const Region all = world.grid().bounds();
  constexpr auto last = std::numeric_limits<std::int32_t>::max();
  for (const Region region :
       {Region{}, Region{60, 0, 11, 5}, Region{0, 0, -3, -3}, Region{0, 0, last, last}})
    EXPECT_THROW(MapImage(world, region), Error);
  EXPECT_THROW(MapImage(patchwork({"world.size=infinite"}), {last - 8, 0, 8, 8}), Error);
  for (const double scale : {0.0, -1.0, 1e9, std::nan("")})
    EXPECT_THROW(MapImage(world, all, {.pixels_per_cell = scale}), Error);
  EXPECT_THROW(MapImage(world, all, {.territory = "relm"}), Error);
  EXPECT_THROW(MapImage(world, all, {.fog_player = -2}), Error);
  EXPECT_THROW(MapImage(world, all).set_world(patchwork({"world.grid=square"})), Error);
}

TEST(Sprites, EachShapeStandsInItsFrameInItsColour) {
  constexpr int side = 48;
  for (int shape = 0; shape <= static_cast<int>(ScatterShape::house); ++shape) {
    const SpriteSheet sheet = scatter_sprites(static_cast<ScatterShape>(shape), {250, 0, 0}, side);
    ASSERT_EQ(sheet.size, (Size{sprite_turns * side, 2 * side}));
    EXPECT_TRUE(sheet.top_left.x < 0 && sheet.top_left.y < 0 && sheet.bottom_right.y > 0);
    const Region all{0, 0, sheet.size.width, sheet.size.height};
    std::array<int, 2> red{};
    for (std::size_t k = 0; k < all.area(); ++k) {
      const auto [x, y] = all.cell(k);
      const std::uint8_t* pixel = &sheet.rgba[4 * k];
      const bool on_rim = (x + 1) % side < 2 || (y + 1) % side < 2;
      ASSERT_TRUE(!on_rim || pixel[3] == 0) << shape;
      ASSERT_LE(pixel[0], pixel[3]) << "premultiplied";
      red[y / side] += pixel[0] > 2 * pixel[1] + 40 ? 1 : 0;
    }
    EXPECT_GT(red[0], 100) << shape;
    EXPECT_LT(red[1], red[0]) << "snow covers some of " << shape;
  }
  EXPECT_THROW(static_cast<void>(scatter_sprites(ScatterShape::tree, {}, 0)), Error);
}

}  // namespace
}  // namespace ecotone::test
