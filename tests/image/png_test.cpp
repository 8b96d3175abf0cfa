#include <zlib.h>

#include "image/painter.hpp"

namespace ecotone::testing {
namespace {

constexpr std::size_t png_depth_at = 24;
constexpr std::size_t png_type_at = 25;
constexpr std::size_t png_interlace_at = 28;

std::string png_form(int type, int depth) {
  return fmt::format("-depth {1} -define png:color-type={0} -define png:bit-depth={1}", type,
                     depth);
}

TEST(Png, GreyOfEveryDepthIsPixelForCell) {
  for (const int depth : {1, 2, 4, 8, 16}) {
    for (const Size size : {Size{13, 11}, Size{3, 1}}) {
      for (const bool interlaced : {false, true}) {
        SCOPED_TRACE(fmt::format("{} bits, {} wide, interlaced {}", depth, size.width, interlaced));
        const Samples grey =
            random_samples(Region{0, 0, size.width, size.height}.area(), 1U << depth);
        const std::string png =
            png_of(grey, size, "gray", png_form(0, depth) + (interlaced ? " -interlace PNG" : ""));
        ASSERT_EQ(png[png_depth_at], depth);
        ASSERT_EQ(png[png_interlace_at], interlaced);
        EXPECT_EQ(imported({{"a.png", png}}, size), shares_of(grey));
        EXPECT_EQ(imported({{"a.png", png}}, size, "", {"world.grid=hex"}), shares_of(grey));
      }
    }
  }
}

TEST(Png, GreyIsTheSameHoweverItWasSaved) {
  const Samples grey = random_samples(35, 256);
  for (const auto& [type, depth] :
       {std::pair{2, 8}, {2, 16}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}}) {
    const std::string png = png_of(grey, {7, 5}, "gray", png_form(type, depth) + " -set gamma 1");
    ASSERT_EQ(png[png_type_at], type);
    EXPECT_EQ(imported({{"A.PNG", png}}, {7, 5}), shares_of(grey)) << type << ' ' << depth;
  }
}

TEST(Png, ChannelsAreReadAsStored) {
  for (const int depth : {8, 16}) {
    const Samples rgba = random_samples(140, 1U << depth);
    const Files files{{"a.png", png_of(rgba, {7, 5}, "rgba", png_form(6, depth))}};
    std::size_t index = 0;
    for (const std::string channel : {"red", "green", "blue", "alpha"}) {
      EXPECT_EQ(imported(files, {7, 5}, "channel = '" + channel + "'"),
                shares_of(rgba, index++, 4));
    }
  }
}

TEST(Png, GreyIsBrightnessOverBlack) {
  const Samples rgba{65535, 0, 0, 65535, 0, 65535, 0, 65535, 65535, 65535, 65535, 0};
  for (const std::string& form : {png_form(6, 8), std::string("-define png:format=png8")}) {
    EXPECT_EQ(imported({{"a.png", png_of(rgba, {3, 1}, "rgba", form)}}, {3, 1}, "channel = 'gray'"),
              (std::vector{0.2126F, 0.7152F, 0.0F}));
  }
}

TEST(Png, OneColourAloneIsReadAtItsFullValue) {
  const Samples red = random_samples(6);
  Samples rgb;
  for (const std::uint16_t sample : red) rgb.insert(rgb.end(), {sample, 0, 0});
  const Files files{{"a.png", png_of(rgb, {3, 2}, "rgb")}};
  EXPECT_EQ(imported(files, {3, 2}), shares_of(red));
  EXPECT_NEAR(imported(files, {3, 2}, "channel = 'grey'")[1], 0.2126 * shares_of(red)[1], 1e-6);
  for (int channel = 1; channel < 3; ++channel) {
    std::ranges::rotate(rgb, rgb.end() - 1);
    EXPECT_EQ(imported({{"a.png", png_of(rgb, {3, 2}, "rgb")}}, {3, 2}), shares_of(red)) << channel;
  }
}

TEST(Png, BlackInkOnNothingAsksForAlpha) {
  const Files ink{{"a.png", png_of({0, 0, 0, 65535, 65535, 65535, 65535, 0}, {2, 1}, "rgba")}};
  EXPECT_TRUE(says(import_refusal(ink), R"(channel = "alpha")"));
  EXPECT_EQ(imported(ink, {2, 1}, "channel = 'alpha'"), (std::vector<float>{1, 0}));
  EXPECT_EQ(imported({{"a.png", png_of({0, 0}, {2, 1})}}, {2, 1}), (std::vector<float>{0, 0}));
}

TEST(Png, PaintedColoursAreCategoriesThatDoNotBlend) {
  // Blue, a green that a colour profile has shifted, and an erased green.
  const Samples rgba{0, 0, 65535, 65535, 2570, 61680, 1028, 65535, 0, 65535, 0, 0};
  EXPECT_EQ(imported({{"a.png", png_of(rgba, {3, 1}, "rgba")}}, {6, 1},
                     "colors = { '#00f' = 1, '#00ff00' = 5, 'ff0000' = 3 }"),
            (std::vector<float>{1, 1, 5, 5, 0, 0}));
}

TEST(Png, EveryCutAndEveryChangedByteIsRefused) {
  const std::string png = png_of(random_samples(35), {7, 5});
  for (std::size_t i = 0; i < png.size(); ++i) {
    std::string changed = png;
    changed[i] ^= 0x10;
    for (const std::string& bytes : {png.substr(0, i), changed}) {
      const Error error = import_refusal({{"a.png", bytes}});
      EXPECT_EQ(error.kind(), ErrorKind::data) << i;
      EXPECT_TRUE(says(error, "my.toml:6:8: cannot import 'a.png': it is ")) << i;
    }
  }
}

TEST(Png, SizePastTheLimitIsRefusedFromTheHeader) {
  for (const auto& [width, height] :
       {std::pair{8193U, 8192U}, {65'537U, 1U}, {0x7fff'ffffU, 0x7fff'ffffU}}) {
    std::string png = png_of({0}, {1, 1});
    const auto put = [&](std::size_t at, uLong number) {
      for (std::size_t i = 0; i < 4; ++i) png[at + i] = static_cast<char>(number >> (24 - 8 * i));
    };
    put(16, width);
    put(20, height);
    put(29, crc32(0, reinterpret_cast<const Bytef*>(&png[12]), 17));
    const Error error = import_refusal({{"a.png", png}});
    EXPECT_EQ(error.kind(), ErrorKind::limit);
    EXPECT_TRUE(says(error, fmt::format("it has {} x {} pixels; the limit is", width, height)));
  }
}

}  // namespace
}  // namespace ecotone::testing
