#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "ecotone/export.hpp"
#include "export/readers.hpp"

namespace ecotone::test {
namespace {

constexpr int scale = 12;

int brightness(Color color) { return color.r + color.g + color.b; }

std::size_t count_different(const Image& a, const Image& b) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) count += a.pixels[i] != b.pixels.at(i) ? 1 : 0;
  return count;
}

/// Where a region's cells belong in its picture, from the grid's own outlines.
struct Placing {
  Grid grid;
  Point corner{1e18, 1e18};

  Placing(const Grid& world, Region region) : grid(world.shape()) {
    for (std::size_t i = 0; i < region.area(); ++i) {
      for (const Point point : grid.corners(region.cell(i))) {
        corner = {std::min(corner.x, point.x), std::min(corner.y, point.y)};
      }
    }
  }

  [[nodiscard]] Cell cell_at(double x, double y) const {
    return grid.cell_at({corner.x + x / scale, corner.y + y / scale});
  }
  [[nodiscard]] Color centre(const Image& image, Cell cell) const {
    const Point point = grid.position(cell);
    return image.at(static_cast<int>((point.x - corner.x) * scale),
                    static_cast<int>((point.y - corner.y) * scale));
  }
};

class Picture : public ExportTest {
 protected:
  Image draw(const WorldView& world, ExportOptions options = {}) {
    if (options.pixels_per_cell == 0) options.pixels_per_cell = scale;
    write_png(world, folder / "map.png", options);
    return read_png(folder / "map.png");
  }

  /// A small grey map, with more keys.
  static World plain(const std::string& more, const std::string& world = "size = [16, 12]") {
    return World(Recipe::parse(
        fmt::format("world = {{ {} }}\nbiome.plain.color = '#808080'\n{}", world, more)));
  }
  static Color centre(const Image& image, Cell cell) {
    return Placing(Grid(), {0, 0, 2, 2}).centre(image, cell);
  }
};

const std::string speckled = R"toml(
  biome.red = { when = "random(1) < 0.3", color = "#d02010" }
  biome.green = { when = "random(2) < 0.5", color = "#20c030" }
)toml";

TEST_F(Picture, ARouteIsARoadOnLandAndLeavesWaterInSight) {
  World world = plain("surface.height = 'if(x < 8, 1, -1)'\nsource.way = {}");
  const Image before = draw(world);
  world.add_route("way", {{1, 2}, {14, 2}});
  world.step(0);
  const Image after = draw(world);
  EXPECT_NE(centre(after, {3, 2}), centre(before, {3, 2}));
  EXPECT_EQ(centre(after, {12, 2}), centre(before, {12, 2}));
}

TEST_F(Picture, EveryPixelOfTheBiomeLayerShowsTheCellUnderIt) {
  const std::vector<std::pair<std::string, Region>> cases{
      {"size = [10, 8]", {0, 0, 10, 8}},
      {"size = [10, 8], wrap = 'xy'", {-3, 5, 25, 7}},
      {"size = 'infinite'", {-67, -3, 9, 8}},
      {"size = 'infinite'", {1'000'000'001, -999'999'999, 8, 9}},
      {"size = 'infinite'", {INT32_MIN + 2, INT32_MAX - 9, 6, 6}}};
  for (const char* shape : {"hex", "hex-flat", "square"}) {
    for (const auto& [size, region] : cases) {
      SCOPED_TRACE(fmt::format("{} {} from {},{}", shape, size, region.x, region.y));
      const World world = plain(speckled, fmt::format("grid = '{}', {}", shape, size));
      const Image image = draw(world, {.region = region, .layer = "biome"});
      const Placing placing(world.grid(), region);
      std::size_t checked = 0;
      for (int y = 0; y < (region.height + 1) * scale; ++y) {
        for (int x = 0; x < (region.width + 1) * scale; ++x) {
          const Cell cell = placing.cell_at(x + 0.49, y + 0.497);
          if (!region.contains(cell) || cell != placing.cell_at(x + 0.51, y + 0.503)) continue;
          ASSERT_EQ(image.at(x, y), world.biome(cell).info().color) << x << "," << y;
          ++checked;
        }
      }
      EXPECT_GT(checked, region.area() * scale * scale * 8 / 10);
    }
  }
}

TEST_F(Picture, TerrainKeepsLandAndWaterOnTheirCells) {
  for (const char* shape : {"hex", "hex-flat", "square"}) {
    for (const Region region :
         {Region{-9, -5, 20, 12}, Region{INT32_MAX - 19, INT32_MIN, 20, 12}}) {
      const World world = plain("noise.n.wavelength = 6\nsurface.height = 'if(n > 0, 0.2, -1)'",
                                fmt::format("grid = '{}', size = 'infinite'", shape));
      const Image image = draw(world, {.region = region});
      const Placing placing(world.grid(), region);
      for (std::size_t i = 0; i < region.area(); ++i) {
        const Color color = placing.centre(image, region.cell(i));
        EXPECT_EQ(color.b > color.r + 20, world.height(region.cell(i)) < 0) << shape << " " << i;
      }
    }
  }
}

TEST_F(Picture, AValueGetsARampThatGrowsLighterAndALegend) {
  const World world = plain("fields.rise = 'x'\nsurface.height = '-x'");
  const Image rising = draw(world, {.layer = "rise"});
  const Image falling = draw(world, {.layer = "height"});
  for (int x = 1; x < 16; ++x) {
    EXPECT_GT(brightness(centre(rising, {x, 4})), brightness(centre(rising, {x - 1, 4})));
    EXPECT_EQ(centre(falling, {x, 4}), centre(rising, {15 - x, 4}));
  }
  const auto legend = std::span(rising.pixels).subspan(draw(world).height * rising.width);
  for (const int x : {0, 7, 15}) EXPECT_GT(std::ranges::count(legend, centre(rising, {x, 4})), 0);
}

TEST_F(Picture, TheLegendHasEveryBiomeWhateverItsName) {
  const World world = plain(fmt::format(R"(
    biome."森" = {{ when = "false", color = "#010203" }}
    biome."{}" = {{ when = "false", color = "#040506" }}
    biome."forêt !\"#$%&'()*+,-./:;<=>?@[\\]^_`{{|}}~" = {{ when = "false", color = "#070809" }}
  )",
                                        std::string(200, 'w')));
  const Image image = draw(world, {.layer = "biome"});
  EXPECT_LT(image.width, 600);
  const Recipe recipe = world.recipe();
  for (const BiomeInfo& biome : recipe.biomes())
    EXPECT_GT(std::ranges::count(image.pixels, biome.color), 50);
}

TEST_F(Picture, SlopesFacingTheSunAreLighterAndDeepWaterIsDarker) {
  const Image ridge = draw(plain("surface.height = '9 - abs(x - 8)'"));
  EXPECT_GT(brightness(centre(ridge, {4, 6})), 3 * 0x80 + 30);
  EXPECT_LT(brightness(centre(ridge, {12, 6})), 3 * 0x80 - 30);

  const Image shelf = draw(plain("surface = { height = '5 - 0.2 * x', water_level = 5.1 }"));
  for (int x = 3; x < 12; x += 3) {
    EXPECT_LT(brightness(centre(shelf, {x, 6})), brightness(centre(shelf, {x - 3, 6})));
  }
}

TEST_F(Picture, MaterialsBlendByNameAndNotByTheirPlaceInACell) {
  // Red is the strongest on the left and second on the right; nothing is ever green.
  const Image image = draw(plain(R"toml(
    material.green = { weight = 0, color = "#00ff00" }
    material.red = { weight = "15 - x", color = "#ff0000" }
    material.blue = { weight = "x", color = "#0000ff" }
  )toml"));
  EXPECT_EQ(centre(image, {0, 4}), (Color{255, 0, 0}));
  EXPECT_EQ(centre(image, {15, 4}), (Color{0, 0, 255}));
  EXPECT_TRUE(
      std::ranges::all_of(image.pixels, [](Color c) { return c.g == 0 && c.r + c.b > 220; }));
  EXPECT_TRUE(std::ranges::any_of(image.pixels, [](Color c) { return c.r > 100 && c.b > 100; }));
}

TEST_F(Picture, EachPatternAndShapeHasALookOfItsOwn) {
  std::set<std::string> looks;
  std::size_t drawn = 0;
  const auto add = [&](const std::string& keys) {
    write_png(plain(keys, "size = [4, 4], wrap = 'xy'"), folder / "look.png",
              {.pixels_per_cell = 24});
    looks.insert(read_bytes(folder / "look.png"));
    EXPECT_EQ(looks.size(), ++drawn) << keys;
  };
  for (const char* pattern :
       {"plain", "grass", "sand", "dirt", "mud", "rock", "snow", "ice", "forest", "field"}) {
    add(fmt::format("material.m = {{ weight = 1, color = '#808080', pattern = '{}' }}", pattern));
  }
  for (const char* shape :
       {"tree", "conifer", "palm", "dead_tree", "bush", "cactus", "rock", "mountain", "house"}) {
    add(fmt::format("scatter.s = {{ density = 1, color = '#208020', shape = '{}' }}", shape));
  }
}

TEST_F(Picture, RiversRunWhereTheSurfaceSays) {
  const Image image = draw(plain(R"toml(
    surface = { river = "0.9 * (y == 4 and x > 2 and x < 12)", downstream_x = "x + 1" }
  )toml"));
  for (int x = 5; x < 11; ++x) {
    EXPECT_GT(centre(image, {x, 4}).b, centre(image, {x, 4}).r + 40);
    EXPECT_EQ(centre(image, {x, 8}), (Color{128, 128, 128}));
  }
}

TEST_F(Picture, TheTerrainRepeatsOverAWrapWithNoSeam) {
  const World world(Recipe::preset("continents", {.set = {"world.size=[48, 40]"}}));
  const Image image = draw(world, {.region = Region{-25, 9, 96, 20}, .pixels_per_cell = 8});
  int different = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < 48 * 8; ++x)
      different += gap(image.at(x, y), image.at(x + 48 * 8, y)) > 2 ? 1 : 0;
  }
  EXPECT_EQ(different, 0);
}

TEST_F(Picture, ARegionIsACropOfALargerPictureEvenWhereBandsMeet) {
  const World world(Recipe::preset("endless"));
  int bands = 0;
  const Image large = draw(world, {.region = Region{-101, -40, 200, 44},
                                   .pixels_per_cell = 16,
                                   .progress = [&](std::string_view, double) { ++bands; }});
  const Image small = draw(world, {.region = Region{-7, -9, 30, 13}, .pixels_per_cell = 16});
  EXPECT_EQ(bands, 2);
  for (int y = 0; y < small.height; ++y) {
    for (int x = 0; x < small.width; ++x) {
      ASSERT_LE(gap(small.at(x, y), large.at(x + 94 * 16, y + 31 * 16)), 2) << x << "," << y;
    }
  }
}

TEST_F(Picture, ThreadsChangeNoPixel) {
  const Recipe recipe = Recipe::preset("continents", {.set = {"world.size=[40, 30]"}});
  EXPECT_TRUE(draw(World(recipe, {.runtime = {.threads = 1}})) ==
              draw(World(recipe, {.runtime = {.threads = 7}})));
}

TEST_F(Picture, APathCrossesTheWrapAndStartsAreNumbered) {
  const World world = plain("", "size = [16, 12], wrap = 'x'");
  const Image bare = draw(world);
  const Image image = draw(world, {.path = {{14, 2}, {15, 2}, {0, 2}, {1, 2}}, .starts = {{8, 8}}});
  for (const int x : {14, 15, 0, 1}) EXPECT_GT(centre(image, {x, 2}).r, 200);
  for (const int x : {4, 8, 11}) EXPECT_EQ(centre(image, {x, 2}), centre(bare, {x, 2}));
  EXPECT_NE(centre(image, {8, 8}), centre(bare, {8, 8}));
  EXPECT_GT(count_different(draw(world, {.starts = {{4, 4}, {11, 8}}}),
                            draw(world, {.starts = {{11, 8}, {4, 4}}})),
            20);
}

const std::string towns = R"toml(
  influence.town = { owners = 2, rise = 0.2 }
  source.keep = { radius = 3, emits = { town = 1 } }
  biome.farm = { when = "town > 0.4", color = "#e0c040" }
  noise.n.wavelength = 5
  surface.height = "2 + n"
)toml";

TEST_F(Picture, SourcesAndBordersTakeTheirOwnersColours) {
  World world = plain(towns, "size = [24, 12]");
  const Image bare = draw(world);
  world.add_source("keep", {5, 5}, {.owner = 0});
  world.add_source("keep", {17, 5}, {.owner = 1});
  world.step(0);
  EXPECT_GT(count_different(bare, draw(world)), 200);
  world.step(30);
  const Image image = draw(world);
  int red = 0;
  int blue = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const Color color = image.at(x, y);
      const int side = x < image.width / 2 ? 1 : -1;
      red -= color.r > color.g + 100 ? side : 0;
      blue += color.b > color.r + 100 ? side : 0;
    }
  }
  EXPECT_GT(red, 300);
  EXPECT_GT(blue, 300);
}

TEST_F(Picture, BadOptionsAreRefusedBeforeAnyFileIsMade) {
  const World world = plain("fields.rain = 1");
  const World endless = plain("", "size = 'infinite'");
  const auto refused = [&](const World& which, const ExportOptions& options, ErrorKind kind,
                           const char* words) {
    expect_refusal(kind, words, [&] { plan_export(which, ExportFormat::png, "map.png", options); });
    expect_refusal(kind, words, [&] { write_png(which, folder / "map.png", options); });
    expect_refusal(kind, words, [&] { GifWriter(which, folder / "map.gif", options).finish(); });
  };
  refused(endless, {.region = Region{0, 0, 8000, 8000}, .pixels_per_cell = 8}, ErrorKind::limit,
          "smaller region");
  refused(endless, {.region = Region{0, 0, 60'000'000, 1}}, ErrorKind::limit, "smaller region");
  refused(world, {.pixels_per_cell = 257}, ErrorKind::limit, "from 1 to 256");
  refused(world, {.pixels_per_cell = -1}, ErrorKind::argument, "from 1 to 256");
  refused(world, {.layer = "rian"}, ErrorKind::text, "'rain'");
  refused(world, {.path = {{1, 1}, {5, 1}}}, ErrorKind::argument, "do not touch");
  refused(world, {.starts = {{16, 0}}}, ErrorKind::argument, "off the map");
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

TEST_F(Picture, TheSmallestMapsAndWildestHeightsStillDraw) {
  for (const char* shape : {"hex", "hex-flat", "square"}) {
    for (const int pixels : {1, 3, 64}) {
      const World world = plain(
          "surface.height = '3e38 * (2 * random(1) - 1)'\n"
          "scatter.s = { density = 2, shape = 'mountain', scale = [0.001, 1000] }",
          fmt::format("grid = '{}', size = [2, 2], wrap = 'xy'", shape));
      EXPECT_GE(draw(world, {.pixels_per_cell = pixels}).width, pixels);
      EXPECT_GE(
          draw(world, {.region = Region{1, 1, 1, 1}, .layer = "height", .pixels_per_cell = pixels})
              .height,
          pixels);
    }
  }
}

class Animation : public Picture {
 protected:
  /// The frames of a growing town, and the same moments as PNGs.
  std::pair<std::vector<Frame>, std::vector<Image>> film(const std::string& layer) {
    World world = plain(towns, "size = [30, 12]");
    const ExportOptions options{
        .layer = layer, .pixels_per_cell = scale, .frame_time = std::chrono::milliseconds(50)};
    GifWriter gif(world, folder / "map.gif", options);
    world.add_source("keep", {5, 5}, {.owner = 1});
    std::vector<Image> stills;
    for (const int ticks : {0, 2, 0, 4, 20}) {
      world.step(ticks);
      gif.add_frame(world);
      stills.push_back(draw(world, options));
    }
    EXPECT_FALSE(std::filesystem::exists(folder / "map.gif"));
    gif.finish();
    return {read_gif(folder / "map.gif"), stills};
  }
};

TEST_F(Animation, FramesFollowTheWorldAndWhatIsAtRestNeverFlickers) {
  const auto [frames, stills] = film("");
  ASSERT_EQ(frames.size(), stills.size());
  EXPECT_GT(count_different(frames.front().image, frames.back().image), 1000);
  for (std::size_t f = 0; f < frames.size(); ++f) {
    EXPECT_EQ(frames[f].delay, f + 1 < frames.size() ? 5 : 205);
    double error = 0;
    for (std::size_t i = 0; i < stills[f].pixels.size(); ++i) {
      const Color shown = frames[f].image.pixels.at(i);
      error += gap(shown, stills[f].pixels[i]);
      ASSERT_LE(gap(shown, stills[f].pixels[i]), 32);
      if (f > 0 && stills[f].pixels[i] == stills[f - 1].pixels[i]) {
        ASSERT_EQ(shown, frames[f - 1].image.pixels[i]);
      }
    }
    EXPECT_LT(error / static_cast<double>(stills[f].pixels.size()), 2);
  }
}

TEST_F(Animation, TheBiomeLayerKeepsItsExactColours) {
  const auto [frames, stills] = film("biome");
  ASSERT_EQ(frames.size(), stills.size());
  for (std::size_t f = 0; f < frames.size(); ++f)
    EXPECT_EQ(count_different(frames[f].image, stills[f]), 0);
}

TEST_F(Animation, AFormulaThatStartsFlatGetsARampForItsLaterValues) {
  const Image plain_layer = film("town").first.back().image;
  std::filesystem::remove(folder / "map.gif");
  const Image scaled = film("50 * town - 20").first.back().image;
  std::set<int> shades;
  for (int x = 0; x < 20 * scale; ++x) {
    EXPECT_LE(gap(scaled.at(x, 5 * scale), plain_layer.at(x, 5 * scale)), 8) << x;
    shades.insert(brightness(scaled.at(x, 5 * scale)));
  }
  EXPECT_GT(shades.size(), 3U);
}

TEST_F(Animation, MisuseIsRefusedAndAnUnfinishedFileNeverAppears) {
  const World world = plain("");
  {
    GifWriter dropped(world, folder / "dropped.gif");
    for (int i = 0; i < 4; ++i) dropped.add_frame(world);
    expect_refusal(ErrorKind::argument, "same grid",
                   [&] { dropped.add_frame(plain("", "size = [4, 4]")); });
  }
  GifWriter empty(world, folder / "empty.gif");
  expect_refusal(ErrorKind::argument, "at least one frame", [&] { empty.finish(); });
  expect_refusal(ErrorKind::argument, "already finished", [&] { empty.add_frame(world); });
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

}  // namespace
}  // namespace ecotone::test
