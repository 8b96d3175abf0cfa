#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputFile.h>
#include <half.h>

#include <bit>
#include <cmath>

#include "image/painter.hpp"
#include "recipe/image_import.hpp"

namespace ecotone::testing {
namespace {

using Planes = std::map<std::string, std::vector<float>>;

struct ExrForm {
  Imf::Compression compression = Imf::ZIP_COMPRESSION;
  Imf::PixelType type = Imf::FLOAT;
  bool tiled = false;
  Imf::LineOrder order = Imf::INCREASING_Y;
  /// Columns at the left, and rows at the bottom, that are in the image but not stored.
  int cropped = 0;
};

constexpr Size exr_size{70, 45};
constexpr std::array lossless{Imf::NO_COMPRESSION, Imf::RLE_COMPRESSION, Imf::ZIPS_COMPRESSION,
                              Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION};

/// Terraces of whole numbers, which every type holds exactly and every method compresses.
std::vector<float> terraces(int step = 1) {
  std::vector<float> heights;
  for (int y = 0; y < exr_size.height; ++y) {
    for (int x = 0; x < exr_size.width; ++x) {
      const int height = step * (x / 20 + y / 6 * 7);
      heights.push_back(static_cast<float>(height));
    }
  }
  return heights;
}

std::uint32_t stored_as(Imf::PixelType type, float value) {
  if (type == Imf::HALF) return Imath::half(value).bits();
  return type == Imf::UINT ? static_cast<std::uint32_t>(value)
                           : std::bit_cast<std::uint32_t>(value);
}

/// Written by OpenEXR, with a corner that is not 0,0, and with mipmaps if tiled.
std::string exr_of(const Planes& planes, ExrForm form = {}) {
  const Imath::Box2i window({-3, 5}, {exr_size.width - 4, exr_size.height + 4});
  Imf::Header header(Imath::Box2i(window.min - Imath::V2i(form.cropped, 0),
                                  window.max + Imath::V2i(0, form.cropped)),
                     window);
  header.compression() = form.compression;
  header.lineOrder() = form.order;
  std::map<std::string, std::vector<std::uint32_t>> stored;
  Imf::FrameBuffer buffer;
  for (const auto& [name, values] : planes) {
    header.channels().insert(name, Imf::Channel(form.type));
    for (const float value : values) stored[name].push_back(stored_as(form.type, value));
    buffer.insert(name, Imf::Slice::Make(form.type, stored[name].data(), window, 4));
  }
  Imf::StdOSStream stream;
  if (form.tiled) {
    header.setTileDescription(Imf::TileDescription(48, 40, Imf::MIPMAP_LEVELS));
    Imf::TiledOutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    for (int level = 0; level < file.numLevels(); ++level) {
      file.writeTiles(0, file.numXTiles(level) - 1, 0, file.numYTiles(level) - 1, level);
    }
  } else {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writePixels(exr_size.height);
  }
  return stream.str();
}

TEST(Exr, EveryLosslessFormGivesTheValuesThatWereWritten) {
  const Planes planes{{"R", terraces(1)}, {"G", terraces(2)}, {"B", terraces(3)}};
  for (const Imf::Compression compression : lossless) {
    for (const Imf::PixelType type : {Imf::HALF, Imf::FLOAT, Imf::UINT}) {
      for (const bool tiled : {false, true}) {
        for (const Imf::LineOrder order : {Imf::INCREASING_Y, Imf::DECREASING_Y}) {
          const std::string exr = exr_of(planes, {compression, type, tiled, order});
          EXPECT_EQ(imported({{"a.exr", exr}}, exr_size, "channel = 'green'"), terraces(2))
              << compression << ' ' << type << ' ' << tiled << ' ' << order;
        }
      }
    }
  }
}

TEST(Exr, LossyFormsComeCloseToTheValuesThatWereWritten) {
  const Planes planes{
      {"R", terraces(1)}, {"G", terraces(2)}, {"B", terraces(3)}, {"h", terraces(2)}};
  for (const Imf::Compression compression :
       {Imf::PXR24_COMPRESSION, Imf::B44_COMPRESSION, Imf::B44A_COMPRESSION, Imf::DWAA_COMPRESSION,
        Imf::DWAB_COMPRESSION}) {
    for (const Imf::PixelType type : {Imf::HALF, Imf::FLOAT}) {
      for (const bool tiled : {false, true}) {
        const Files files{{"a.exr", exr_of(planes, {compression, type, tiled})}};
        for (const char* keys : {"channel = 'green'", "channel = 'h'"}) {
          // The terraces lie 14 apart from row to row.
          EXPECT_THAT(imported(files, exr_size, keys),
                      ::testing::Pointwise(::testing::FloatNear(3), terraces(2)))
              << compression << ' ' << type << ' ' << tiled;
        }
      }
    }
  }
}

TEST(Exr, EveryPartOfAFileCanBeChosen) {
  const Files parts = sample_file("bands_parts.exr");
  const std::vector<float> red = imported(sample_file("bands.exr"), {24, 12}, "channel = 'red'");
  EXPECT_EQ(imported(parts, {24, 12}, "channel = 'red'"), red);
  EXPECT_EQ(imported(parts, {24, 12}, "channel = 'bands_rle.R'"), red);
}

TEST(Exr, ANewerCompressionIsNamed) {
  Files files = sample_file("bands_zip.exr");
  std::string& bytes = files.begin()->second;
  // The attribute's type is followed by a zero, four bytes of size, and its value.
  const std::string_view type = "compression";
  bytes[bytes.rfind(type) + type.size() + 5] = 11;
  EXPECT_TRUE(says(import_refusal(files), "such as HTJ2K"));
}

TEST(Exr, AnAttributeCannotHideAnother) {
  using namespace std::string_literals;
  Files files = sample_file("bands_zip.exr");
  // A number of 12 bytes, whose last 8 OpenEXR would take for an attribute of 2 GB.
  files.begin()->second.insert(8, "n\0int\0\14\0\0\0....a\0b\0\0\0\0\177"s);
  EXPECT_TRUE(says(import_refusal(files), "an attribute has the wrong size"));
}

TEST(Exr, GreyKeepsEveryBitOfElevation) {
  std::vector<float> heights = terraces();
  const std::vector<float> rough = shares_of(random_samples(heights.size()));
  for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = 137 * heights[i] - 400 + rough[i];
  for (const Planes& planes :
       {Planes{{"Y", heights}, {"A", terraces()}}, Planes{{"Z", heights}},
        Planes{{"R", heights}, {"G", heights}, {"B", heights}},
        Planes{{"view.R", heights}, {"view.G", heights}, {"view.B", heights}}}) {
    for (const Imf::Compression compression : lossless) {
      const Files files{{"a.exr", exr_of(planes, {compression})},
                        {"a.exr.json", R"({"min": 1, "max": 9})"}};
      EXPECT_EQ(imported(files, exr_size), heights) << planes.begin()->first << compression;
    }
  }
}

TEST(Exr, AHeightInOneColourAloneIsReadAtItsFullValue) {
  for (const char* colour : {"R", "G", "B"}) {
    Planes planes{{"R", terraces(0)}, {"G", terraces(0)}, {"B", terraces(0)}, {"A", terraces(2)}};
    planes[colour] = terraces();
    EXPECT_EQ(imported({{"a.exr", exr_of(planes)}}, exr_size), terraces()) << colour;
  }
  const Files red{
      {"a.exr", exr_of({{"R", terraces(100)}, {"G", terraces(0)}, {"B", terraces(0)}})}};
  EXPECT_EQ(imported(red, exr_size, "channel = 'grey'")[20], 21.26F);
  const Files two{{"a.exr", exr_of({{"R", terraces()}, {"G", terraces()}, {"B", terraces(0)}})}};
  EXPECT_EQ(imported(two, exr_size)[20], 0.9278F);
}

TEST(Exr, AnyChannelThatAnErrorOffersCanBeChosen) {
  const Files named{{"a.exr", exr_of({{"height", terraces()}, {"red", terraces(2)}})}};
  EXPECT_TRUE(says(import_refusal(named), "a 'channel' from height, red"));
  EXPECT_TRUE(says(import_refusal(named, "channel = 'hight'"), "no channel hight; give"));
  EXPECT_EQ(imported(named, exr_size, "channel = 'height'"), terraces());
  EXPECT_EQ(imported(named, exr_size, "channel = 'red'"), terraces(2));

  Planes planes;
  for (const std::string letter : {"R", "G", "B"}) {
    planes["albedo." + letter] = terraces(2);
    planes["height." + letter] = terraces();
  }
  const Files layers{{"a.exr", exr_of(planes)}};
  EXPECT_TRUE(says(import_refusal(layers), "several of its layers have a channel R"));
  EXPECT_EQ(imported(layers, exr_size, "channel = 'height.R'"), terraces());
}

TEST(Exr, ACroppedImageKeepsItsPlace) {
  const Region stored{6, 0, exr_size.width, exr_size.height};
  const Region whole{0, 0, exr_size.width + 6, exr_size.height + 6};
  const std::vector<float> heights = terraces();
  std::vector<float> expected(whole.area());
  for (std::size_t i = 0; i < heights.size(); ++i)
    expected[whole.index(stored.cell(i))] = heights[i];
  for (const bool tiled : {false, true}) {
    const Files files{{"a.exr", exr_of({{"Y", heights}}, {.tiled = tiled, .cropped = 6})}};
    EXPECT_EQ(imported(files, {whole.width, whole.height}), expected);
  }
}

TEST(Exr, WhatCannotBeReadIsNamed) {
  Planes planes{{"Y", terraces()}};
  EXPECT_TRUE(
      says(import_refusal({{"a.exr", exr_of(planes)}}, "channel = 'alpha'"), "no channel A"));

  std::string vast = exr_of(planes);
  vast.replace(vast.find("dataWindow") + 29, 4, "\xff\xff\xff\x7f");
  EXPECT_EQ(import_refusal({{"a.exr", vast}}).kind(), ErrorKind::limit);

  planes["Y"][72] = std::nanf("");
  EXPECT_TRUE(
      says(import_refusal({{"a.exr", exr_of(planes)}}), "pixel 2,1 is not a finite number"));
  EXPECT_EQ(imported({{"a.exr", exr_of(planes)}}, exr_size, "fill = -7")[72], -7);
}

TEST(Exr, CutFilesAndWrongWidthsAreRefused) {
  for (const Imf::Compression compression : lossless) {
    const std::string exr = exr_of({{"Y", terraces()}}, {compression, Imf::HALF});
    for (std::size_t size = 0; size < exr.size(); size += 13) {
      EXPECT_EQ(import_refusal({{"a.exr", exr.substr(0, size)}}).kind(), ErrorKind::data);
    }
    for (const int change : {-1, 1}) {
      std::string wrong = exr;
      char& right = wrong[wrong.find("dataWindow") + 29];
      right = static_cast<char>(right + change);
      EXPECT_TRUE(says(import_refusal({{"a.exr", wrong}}), "damaged EXR")) << compression;
    }
  }
}

// The format has no checksum of its own, so a changed pixel can pass where zlib does not guard it.
TEST(Exr, ChangedBytesAreRefusedOrReadToFiniteValues) {
  const Grid grid(GridShape::square, exr_size);
  std::mt19937 random(1);
  for (const Imf::Compression compression : lossless) {
    const std::string exr =
        exr_of({{"Y", terraces()}}, {compression, Imf::HALF, compression % 2 == 0});
    int refused = 0;
    for (int i = 0; i < 300; ++i) {
      detail::recipe::ImageFile file{"a.exr", exr};
      file.bytes[random() % std::min<std::size_t>(exr.size(), 1200)] = static_cast<char>(random());
      try {
        const std::vector<float> cells = detail::recipe::import_image(file, {}, grid);
        EXPECT_TRUE(std::ranges::all_of(cells, [](float cell) { return std::isfinite(cell); }));
      } catch (const Error&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 10) << compression;
  }
}

}  // namespace
}  // namespace ecotone::testing
