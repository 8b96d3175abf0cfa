#include <algorithm>

#include "image/painter.hpp"

namespace ecotone::testing {
namespace {

using ::testing::AnyOf;
using ::testing::Each;
using ::testing::ElementsAre;

constexpr Size canvas_size{96, 64};
/// The middle of the first two is much nearer to the third than to either.
constexpr const char* sea_sand_rock = "colors = { '#2050c0' = 0, '#e0d080' = 1, '#808080' = 2 }";

/// ImageMagick draws it, with its own anti-aliasing.
std::vector<float> drawn(const std::string& drawing, const std::string& keys = sea_sand_rock) {
  const std::string png = png_of(Samples(std::size_t{3} * 96 * 64), canvas_size, "rgb",
                                 drawing + " -alpha off -depth 8");
  return imported({{"a.png", png}}, canvas_size, keys);
}

std::string filled(const std::string& color, const std::string& shape = "rectangle 0,0 96,64") {
  return fmt::format(" -fill '{}' -draw '{}'", color, shape);
}

std::vector<float> row_of(const std::vector<std::uint32_t>& colors, const std::string& keys) {
  Samples rgb;
  for (const std::uint32_t color : colors) {
    for (const int shift : {16, 8, 0}) {
      rgb.push_back(static_cast<std::uint16_t>((color >> shift & 0xff) * 0x101));
    }
  }
  const Size size{static_cast<std::int32_t>(colors.size()), 1};
  return imported({{"a.png", png_of(rgb, size, "rgb")}}, size, keys);
}

TEST(Paints, ABlendTakesTheNearerOfItsTwoSides) {
  EXPECT_THAT(row_of({0x2050c0, 0x7585a5, 0xe0d080, 0x8b9b9b, 0x2050c0}, sea_sand_rock),
              ElementsAre(0, 0, 1, 1, 0));
}

TEST(Paints, ASoftEdgeIsNeverAThirdPaint) {
  const std::string disc = "circle 47.3,31.6 47.3,13.4";
  const std::vector<float> hard =
      drawn(filled("#2050c0") + " +antialias" + filled("#e0d080", disc));
  for (const auto& [sea, sand] : {std::pair{"#2050c0", "#e0d080"}, {"#2a58b8", "#d8d488"}}) {
    for (const std::string softening :
         {"", " -blur 0x1", " -blur 0x3", " -colorspace RGB -blur 0x2 -colorspace sRGB"}) {
      SCOPED_TRACE(sea + softening);
      const std::vector<float> soft = drawn(filled(sea) + filled(sand, disc) + softening);
      EXPECT_EQ(std::ranges::count(soft, 2), 0);
      // The disc is 114 pixels around.
      EXPECT_NEAR(std::ranges::count(soft, 1), std::ranges::count(hard, 1), 114);
    }
  }
}

TEST(Paints, AnEdgeBetweenBlackAndWhiteIsNotTheListedGrey) {
  const std::vector<float> values = drawn(filled("#fff", "circle 47.3,31.6 47.3,3.4"),
                                          "colors = { '#000' = 0, '#fff' = 1, '#808080' = 2 }");
  EXPECT_THAT(values, Each(AnyOf(0, 1)));
}

TEST(Paints, AThinStrokeIsNotAThirdPaint) {
  const std::vector<float> values =
      drawn(filled("#2050c0") + " -stroke '#e0d080' -strokewidth 0.7 -draw 'line 3,5 90,41'");
  EXPECT_EQ(std::ranges::count(values, 2), 0);
  EXPECT_GT(std::ranges::count(values, 1), 40);
}

TEST(Paints, TheThirdPaintStaysWhereItWasPainted) {
  EXPECT_THAT(row_of({0x2050c0, 0x808080, 0xe0d080, 0x858585, 0x2050c0}, sea_sand_rock),
              ElementsAre(0, 2, 1, 2, 0));
  EXPECT_THAT(row_of({0x000000, 0x7f7f7f, 0xffffff, 0x777777, 0x777777, 0x777777, 0x000000},
                     "colors = { '#000' = 0, '#fff' = 1, '#808080' = 2 }"),
              ElementsAre(0, 2, 1, 2, 2, 2, 0));

  const Region canvas{0, 0, canvas_size.width, canvas_size.height};
  const std::vector<float> values =
      drawn(filled("#2050c0") + filled("#e0d080", "polygon 40,0 96,0 96,64 55,64") +
            filled("#808080", "circle 47,32 47,22") + filled("#808080", "circle 10,10 10,11"));
  EXPECT_EQ(values[canvas.index({10, 10})], 2);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto [x, y] = canvas.cell(i);
    const int squared = (x - 47) * (x - 47) + (y - 32) * (y - 32);
    if (x > 20 && (squared < 9 * 9 || squared > 12 * 12)) {
      EXPECT_EQ(values[i] == 2, squared < 9 * 9) << x << ',' << y;
    }
  }
}

}  // namespace
}  // namespace ecotone::testing
