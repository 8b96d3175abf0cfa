#include <algorithm>
#include <cmath>
#include <functional>

#include "image/painter.hpp"

namespace ecotone::testing {
namespace {

/// The heights of the files in `samples`. Filling a gap in a plane restores it.
std::vector<float> slope(Size size = {24, 20}) {
  std::vector<float> heights;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x)
      heights.push_back(static_cast<float>(130 * x - 17 * y - 400));
  }
  return heights;
}

auto is_near(const std::vector<float>& heights, float tolerance) {
  return ::testing::Pointwise(::testing::FloatNear(tolerance), heights);
}

Files floats_file(const std::vector<float>& heights) {
  return {{"a.r32", {reinterpret_cast<const char*>(heights.data()), 4 * heights.size()}}};
}

TEST(Elevation, WhatGdalWritesKeepsItsMetres) {
  std::vector<float> with_gap = slope();
  with_gap[7 * 24 + 5] = -1;
  for (const char* name :
       {"gdal_int16_lzw.tif", "gdal_float_tiles.tif", "gdal_double_bigtiff.tif",
        "gdal_scaled_uint16.tif", "gdal_scaled_vertical.tif", "gdal_alpha.tif", "gdal.asc"}) {
    EXPECT_EQ(imported(sample_file(name), {24, 20}), slope()) << name;
    EXPECT_EQ(imported(sample_file(name), {24, 20}, "fill = -1"), with_gap) << name;
    EXPECT_TRUE(says(import_refusal(sample_file(name), "fill = 'refuse'"),
                     "no data in 1 of its pixels, the first at 5,7"))
        << name;
  }
  for (const char* name : {"gdal_south_up.tif", "gdal_overviews.tif"}) {
    EXPECT_EQ(imported(sample_file(name), {24, 20}, "channel = '1'"), slope()) << name;
  }
  EXPECT_THAT(imported(sample_file("gdal_half.tif"), {24, 20}), is_near(slope(), 1));
  EXPECT_EQ(imported(sample_file("gdal_sparse.tif"), {24, 20}, "fill = 3").back(), 3);
  EXPECT_EQ(imported(sample_file("slope.hgt"), {20, 20}), slope({20, 20}));
  EXPECT_EQ(imported(sample_file("slope.hgt"), {20, 20}, "range = [0, 0.5]")[0], -200);
  EXPECT_TRUE(says(import_refusal(sample_file("gdal_half.tif"), "channel = '2'"), R"("1" to "1")"));
}

TEST(Elevation, TheUsualMarkersNeedNoTag) {
  for (const float marker :
       {-32'768.F, -32'767.F, -9999.F, -99'999.F, -3.4e38F, 3.4e38F, std::nanf(""), -HUGE_VALF}) {
    std::vector<float> heights = slope();
    heights[100] = marker;
    EXPECT_EQ(imported(floats_file(heights), {24, 20}), slope()) << marker;
  }
  std::vector<float> trench = slope();
  for (float& height : trench) height -= 9599;
  EXPECT_EQ(imported(floats_file(trench), {24, 20}), trench);

  std::vector<float> own = slope();
  own[100] = 12'345;
  own[0] = -32'768;
  const std::vector<float> read = imported(floats_file(own), {24, 20}, "no_data = 12345");
  EXPECT_EQ(read[100], slope()[100]);
  EXPECT_EQ(read[0], -32'768);
}

/// The slope, with no data where `is_gap` says so.
Files slope_with_gaps(Size size, const std::function<bool(Cell)>& is_gap) {
  std::vector<float> heights = slope(size);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (is_gap(Region{0, 0, size.width, size.height}.cell(i))) heights[i] = -32'768;
  }
  return floats_file(heights);
}

TEST(Elevation, AWideVoidFollowsItsSurroundings) {
  const Size size{90, 70};
  const Files files =
      slope_with_gaps(size, [](Cell cell) { return std::hypot(cell.x - 40, cell.y - 33) < 25; });
  // The step from one pixel to the next, in a void that spans fifty.
  EXPECT_THAT(imported(files, size), is_near(slope(size), 130));
}

TEST(Elevation, OpenSeaIsNotGuessed) {
  const Size size{24, 20};
  const Files coast = slope_with_gaps(size, [](Cell cell) { return cell.x < 6; });
  EXPECT_TRUE(says(import_refusal(coast, "", size), "no data in 120 of its 480 pixels"));
  EXPECT_TRUE(says(import_refusal(coast, "", size), "fill = 0 for sea"));
  EXPECT_EQ(imported(coast, size, "fill = 0")[5], 0);
  EXPECT_GE(std::ranges::min(imported(coast, size, "fill = 'smooth'")), slope()[19 * 24 + 6]);

  const Files nicked = slope_with_gaps(size, [](Cell cell) { return cell.x < 2 && cell.y < 2; });
  EXPECT_THAT(imported(nicked, size), is_near(slope(), 260));
  const Files sea = slope_with_gaps(size, [](Cell) { return true; });
  EXPECT_TRUE(says(import_refusal(sea, "fill = 'smooth'", size), "all its pixels have no data"));
}

TEST(Elevation, AnAsciiGridMayComeFromAnyTool) {
  const std::vector<float> expected{-1.5F, 2000, 3, 4};
  for (const std::string text : {
           "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n-1.5 2000\n3 4\n",
           "\xef\xbb\xbfNCOLS\t2\r\nNROWS 2\r\nXLLCENTER 1,5\r\nNODATA_value nan\r\n -1,5 2E+03 "
           "+3\r\n4\r\n\x1a",
           "\nnrows 2.0\rncols 2\rdx 1\rdy 2\r-1.5\r2000.\r3\r4",
       }) {
    EXPECT_EQ(imported({{"dem.txt", text}}, {2, 2}), expected) << text;
  }
}

TEST(Elevation, MistakesAreNamed) {
  const std::string header = "ncols 2\nnrows 2\n";
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      {"a.asc", header + "1 2\n3", "it ends after 3 heights, but ncols and nrows call for 2 x 2"},
      {"a.asc", header + "1 2\n3 4\n5", "line 5, '5' comes after the last of its 2 x 2 heights"},
      {"a.asc", header + "1 2\n3 4m", "line 4, '4m' is not a number"},
      {"a.asc", header + "1;2\n3;4", "line 3, '1;2' is not a number"},
      {"a.asc", "ncols 2.5\nnrows 2", "line 1, '2.5' is not a whole number"},
      {"a.asc", "1 2 3\n4 5 6", "begins with ncols and nrows"},
      {"a.hgt", "abcdef", "it is cut short"},
      {"a.tif", converted("", "-size 2x2 xc:red -colorspace Lab", "tiff"), "not grey, RGB"},
      {"a.tif", converted("", "-size 2x2 xc:red -compress LZMA", "tiff"), "compression is LZMA"},
  };
  for (const auto& [name, bytes, cause] : cases) {
    EXPECT_TRUE(says(import_refusal({{name, bytes}}), cause));
  }
}

}  // namespace
}  // namespace ecotone::testing
