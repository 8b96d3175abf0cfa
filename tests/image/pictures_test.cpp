// JPEG, WebP, BMP, TGA and TIFF, against what ImageMagick reads from the same bytes.
#include <filesystem>

#include "base/hash.hpp"
#include "image/painter.hpp"
#include "recipe/image_import.hpp"

namespace ecotone::testing {
namespace {

constexpr Size picture_size{37, 21};

std::string plasma(const std::string& options, const std::string& format) {
  return converted("", "-seed 1 -size 37x21 plasma:fractal -depth 8 " + options, format);
}

/// ImageMagick's reading of the file, as a PNG.
Files as_png(const std::string& bytes, const std::string& format, const std::string& options = "") {
  return {{"a.png", converted(bytes, format + ":in -auto-orient " + options, "png64")}};
}

struct PictureForm {
  std::string format;
  std::string options;
  /// One step of 16 bits, unless the readers round differently.
  float tolerance = 2e-5F;
};

void expect_same_pixels(const PictureForm& form) {
  const std::string reader = form.format.substr(0, form.format.find_first_of("0123456789"));
  const std::string bytes = plasma(form.options, form.format);
  const Files reference = as_png(bytes, reader, "-colorspace sRGB");
  for (const char* keys : {"", "channel = 'blue'"}) {
    EXPECT_THAT(imported({{"a." + reader, bytes}}, picture_size, keys),
                ::testing::Pointwise(::testing::FloatNear(form.tolerance),
                                     imported(reference, picture_size, keys)))
        << form.format << ' ' << form.options;
  }
}

const std::string with_alpha = "-alpha set -channel A -fx '0.2 + i / 50' +channel ";

TEST(Pictures, JpegAndWebp) {
  for (const PictureForm& form : std::vector<PictureForm>{
           {"jpeg", "-sampling-factor 1x1"},
           {"jpeg", "-sampling-factor 2x2"},
           {"jpeg", "-sampling-factor 2x1 -interlace JPEG"},
           {"jpeg", "-colorspace Gray"},
           {"jpeg", "-colorspace CMYK"},
           {"webp", "-quality 60"},
           {"webp", with_alpha + "-define webp:lossless=true"},
       }) {
    expect_same_pixels(form);
  }
}

TEST(Pictures, BmpAndTga) {
  for (const PictureForm& form : std::vector<PictureForm>{
           {"bmp", ""},
           {"bmp", with_alpha},
           {"bmp", "-define bmp:subtype=RGB565", 0.005F},
           {"bmp3", "-monochrome"},
           {"bmp3", "-colors 13 -type palette"},
           {"bmp3", "-colors 200 -type palette -compress none"},
           {"bmp3", "-colors 200 -type palette -compress RLE"},
           {"bmp2", "-colors 16 -type palette"},
           {"tga", "-orient TopLeft"},
           {"tga", with_alpha + "-orient TopLeft -compress RLE"},
           {"tga", "-orient TopLeft -colorspace Gray"},
           {"tga", "-orient TopLeft -colors 9 -type palette -compress RLE"},
       }) {
    expect_same_pixels(form);
  }
}

TEST(Pictures, Tiff) {
  const std::string tiles = "-define tiff:tile-geometry=16x16 ";
  for (const PictureForm& form : std::vector<PictureForm>{
           {"tiff", "-compress none"},
           {"tiff",
            "-depth 16 -define tiff:endian=msb -compress LZW -define tiff:rows-per-strip=4"},
           {"tiff64", tiles + "-compress Zip"},
           {"tiff", tiles + "-interlace plane -compress RLE"},
           {"tiff", with_alpha + "-interlace plane -compress Zstd"},
           {"tiff", with_alpha + "-depth 16 -define tiff:alpha=associated", 1e-4F},
           {"tiff", "-compress JPEG"},
           {"tiff", "-colorspace CMYK"},
           {"tiff", "-colors 13 -type palette"},
           {"tiff", "-colorspace Gray -depth 4"},
           {"tiff", "-colorspace Gray -depth 12"},
           {"tiff", "-colorspace Gray -depth 32"},
           {"tiff", "-colorspace Gray -define quantum:polarity=min-is-white"},
           {"tiff", "-monochrome -compress Group4"},
           {"tiff", "-depth 32 -define quantum:format=floating-point -compress Zip"},
       }) {
    expect_same_pixels(form);
  }
}

TEST(Pictures, AreTurnedAsViewersShowThem) {
  const std::string jpeg = plasma("", "jpeg");
  const std::array names{"TopRight", "BottomRight", "BottomLeft", "LeftTop",
                         "RightTop", "RightBottom", "LeftBottom"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Size size = i < 3 ? picture_size : Size{picture_size.height, picture_size.width};
    const std::string tiff =
        converted(jpeg, fmt::format("jpeg:in -orient {} -compress none", names[i]), "tiff");
    const std::vector<float> expected = imported(as_png(tiff, "tiff"), size);
    EXPECT_EQ(imported({{"a.TIF", tiff}}, size), expected) << names[i];

    std::string exif(
        "\xff\xe1\0\x22"
        "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0?\0\0\0\0\0\0",
        36);
    exif[exif.find('?')] = static_cast<char>(i + 2);
    EXPECT_EQ(imported({{"a.JPG", std::string(jpeg).insert(2, exif)}}, size), expected) << names[i];
  }
}

TEST(Pictures, ATgaMayBeginInAnyCornerAndLeaveItsAlphaEmpty) {
  std::string tga(
      "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\2\0\x20?"
      "\xff\xff\xff\0"
      "\0\0\0\0"
      "\0\0\0\0"
      "\0\0\0\0",
      34);
  for (const auto& [corner, white] : {std::pair{0x00, 2}, {0x10, 3}, {0x20, 0}, {0x30, 1}}) {
    tga[17] = static_cast<char>(corner);
    std::vector<float> expected(4);
    expected[white] = 1;
    EXPECT_EQ(imported({{"A.TGA", tga}}, {2, 2}), expected);
  }
}

TEST(Pictures, AnyOfThemCanBePainted) {
  for (const std::string format : {"jpeg", "webp", "bmp", "tga", "tiff"}) {
    const std::string bytes =
        converted("", "-size 16x16 xc:'#2050c0' xc:'#40a040' +append", format);
    EXPECT_EQ(
        imported({{"a." + format, bytes}}, {2, 1}, "colors = { '#2050c0' = 3, '#40a040' = 8 }"),
        (std::vector<float>{3, 8}))
        << format;
  }
}

TEST(Pictures, LossyOnesGiveTheSameBitsEverywhere) {
  const std::map<std::string, std::uint64_t> hashes{
      {"plasma.jpg", 0x0820458c1ddf7045},      {"plasma_progressive.jpg", 0x0b8160650691936a},
      {"plasma_cmyk.jpg", 0x3f37ec68338bed95}, {"plasma_jpeg.tif", 0x31c5b5c2eccd5097},
      {"plasma.webp", 0xf9b362fca08af4a2},     {"plasma_b44.exr", 0x3d99034737dad512}};
  for (const auto& [name, hash] : hashes) {
    const std::vector<float> cells = imported(sample_file(name), {24, 20});
    const std::string_view bytes(reinterpret_cast<const char*>(cells.data()), 4 * cells.size());
    EXPECT_EQ(detail::hash_text(bytes, 0), hash) << name;
  }
}

TEST(Pictures, SizePastTheLimitIsRefusedFromTheHeader) {
  const auto expect_limit = [](const std::string& name, const std::string& found, std::size_t after,
                               const std::string& size) {
    std::string bytes = sample_file(name).begin()->second;
    bytes.replace(bytes.find(found) + after, size.size(), size);
    EXPECT_EQ(import_refusal({{name, bytes}}).kind(), ErrorKind::limit) << name;
  };
  expect_limit("plasma.jpg", "\xff\xc0", 5, "\x7f\x7f\x7f\x7f");
  expect_limit("plasma.webp", "\x9d\x01\x2a", 3, "\xff\x3f\xff\x3f");
  expect_limit("plasma_runs.bmp", "BM", 18, "\x7f\x7f\x7f\x7f");
  expect_limit("plasma.tga", "", 12, "\x7f\x7f\x7f\x7f");
  expect_limit("gdal.asc", "  24", 0, " 1e9");
}

// A cut may spare the pixels, as when it only takes a footer. It must never change them.
TEST(Samples, ACutFileIsRefusedAndNothingIsPrinted) {
  ::testing::internal::CaptureStderr();
  for (const auto& entry :
       std::filesystem::directory_iterator(ECOTONE_SOURCE_DIR "/tests/image/samples")) {
    const std::string name = entry.path().filename().string();
    const std::string whole = sample_file(name).begin()->second;
    // Files with no header have no way to tell, and in text a cut number is still a number.
    if (name.starts_with("slope") || name.ends_with(".asc")) continue;
    detail::recipe::ImportSettings settings;
    if (name.starts_with("gdal")) settings.fill.emplace();
    const auto read = [&](std::size_t size) {
      return detail::recipe::import_image({name, whole.substr(0, size)}, settings,
                                          Grid(GridShape::square, {24, 20}));
    };
    const std::vector<float> cells = read(whole.size());
    for (std::size_t size = 0; size < whole.size(); ++size) {
      try {
        EXPECT_EQ(read(size), cells) << name << ' ' << size;
      } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::data) << name << ' ' << size;
      }
    }
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace ecotone::testing
