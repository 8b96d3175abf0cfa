#include "ecotone/map_picture.hpp"

#include <algorithm>

#include "export/readers.hpp"

namespace ecotone::test {
namespace {

class MapPictureTest : public ExportTest {
 protected:
  static Image in_bands(MapPicture& picture, int bands) {
    Image image{picture.size().width, picture.size().height};
    for (int band = 0; band < bands; ++band) {
      const auto rgba =
          picture.draw_rows(image.height * band / bands, image.height * (band + 1) / bands);
      for (std::size_t i = 0; i < rgba.size(); i += 4)
        image.pixels.push_back({rgba[i], rgba[i + 1], rgba[i + 2]});
    }
    return image;
  }

  static constexpr Region some_cells{21, 13, 24, 18};
  World world{Recipe::preset("living")};
};

TEST_F(MapPictureTest, ItsBandsMakeThePictureOfTheFile) {
  world.add_source("fortress", {30, 20}, {.owner = 0});
  world.step(30);
  for (const char* layer : {"", "biome", "water"}) {
    const ExportOptions options{.region = some_cells, .layer = layer, .pixels_per_cell = 9};
    write_png(world, folder / "map.png", options);
    const Image file = read_png(folder / "map.png");
    MapPicture picture(world, options);
    const Image drawn = in_bands(picture, 7);
    ASSERT_EQ(drawn.width, file.width);
    // A band's meshes are placed from its own corner, which may round differently.
    EXPECT_TRUE(std::ranges::equal(drawn.pixels, file.pixels, [](Color a, Color b) {
      return gap(a, b) <= 8;
    })) << layer;
  }
}

TEST_F(MapPictureTest, EachCellLiesWhereTheCornerSays) {
  MapPicture picture(world, {.region = some_cells, .layer = "biome", .pixels_per_cell = 5},
                     PictureText::left_out);
  const Image image = in_bands(picture, 1);
  for (std::size_t i = 0; i < some_cells.area(); ++i) {
    const Point centre = world.grid().position(some_cells.cell(i));
    const Color color = image.at(static_cast<int>(5 * (centre.x - picture.corner().x)),
                                 static_cast<int>(5 * (centre.y - picture.corner().y)));
    ASSERT_EQ(color, picture.legend()->keys.at(world.biome(some_cells.cell(i)).index()).color);
  }
}

TEST_F(MapPictureTest, WithoutTextARampSpansTheMapAndFollowsTheWorld) {
  const ExportOptions options{.region = some_cells, .layer = "x * mountain_level"};
  MapPicture picture(world, options, PictureText::left_out);
  EXPECT_LT(picture.size().height, MapPicture(world, options).size().height);
  picture.set_world(World(world.recipe().with({"params.mountain_level=2"})));
  EXPECT_EQ(picture.legend()->range.min, 0);
  EXPECT_EQ(picture.legend()->range.max, 2 * (world.grid().size().width - 1));
}

TEST_F(MapPictureTest, RefusesRowsOutsideItAndAnotherGrid) {
  MapPicture picture(world, {.region = some_cells});
  EXPECT_FALSE(picture.legend());
  expect_refusal(ErrorKind::argument, "not within",
                 [&] { static_cast<void>(picture.draw_rows(0, picture.size().height + 1)); });
  expect_refusal(ErrorKind::argument, "one grid",
                 [&] { picture.set_world(World(Recipe::preset("endless"))); });
}

}  // namespace
}  // namespace ecotone::test
