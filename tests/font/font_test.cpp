#include "export/picture/font.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/file.hpp"
#include "ecotone/grid.hpp"
#include "recipe/refusal.hpp"

namespace ecotone::testing {
namespace {

using detail::exporting::picture::Canvas;
using detail::exporting::picture::Lettering;

/// How much of each pixel is covered, from 0 to 1, row by row.
using Coverage = std::vector<float>;

constexpr int columns = 400;
constexpr int rows = 120;
constexpr int left_margin = 20;
constexpr int baseline = 90;
constexpr float capitals = 40;

Coverage drawn(std::string_view text, int top = 0, int bottom = rows) {
  Canvas canvas(columns, top, bottom);
  const float background = canvas.at(0, top).r;
  Lettering(text, capitals).draw(canvas, {left_margin, baseline - capitals / 2}, {{255, 255, 255}});
  Coverage coverage;
  for (const auto& pixel : canvas.pixels()) {
    coverage.push_back((pixel.r - background) / (255 - background));
  }
  return coverage;
}

/// ImageMagick draws with FreeType.
Coverage drawn_by_imagemagick(std::string_view text) {
  // Noto Sans has capitals of 714 units, and 1,000 to the em.
  const std::string options = fmt::format(
      "-size {}x{} xc:black -fill white -font '{}' -pointsize {} -annotate +{}+{} '{}' -depth 8",
      columns, rows, ECOTONE_FONT, capitals / 0.714, left_margin, baseline, text);
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "text";
  const std::string command = fmt::format("convert {} 'gray:{}'", options, file.string());
  EXPECT_EQ(std::system(command.c_str()), 0) << command;
  Coverage coverage;
  for (const char byte : detail::read_file(file, SIZE_MAX)) {
    coverage.push_back(static_cast<float>(byte & 0xff) / 255);
  }
  return coverage;
}

/// How many solid pixels of `a` are more than two pixels from any ink in `b`.
int stray_pixels(const Coverage& a, const Coverage& b) {
  int strays = 0;
  for (int i = 2 * columns + 2; i < (rows - 2) * columns - 2; ++i) {
    bool matched = a[i] < 0.9F;
    for (int near = 0; near < 25 && !matched; ++near) {
      matched = b[i + (near / 5 - 2) * columns + near % 5 - 2] > 0.1F;
    }
    strays += static_cast<int>(!matched);
  }
  return strays;
}

/// The bounds of the ink that `with` has and `without` lacks.
Region added_ink(const Coverage& with, const Coverage& without = Coverage(rows * columns)) {
  Cell low{columns, rows};
  Cell high{-1, -1};
  for (int i = 0; i < rows * columns; ++i) {
    if (with[i] < without[i] + 0.5F) continue;
    low = {std::min(low.x, i % columns), std::min(low.y, i / columns)};
    high = {std::max(high.x, i % columns), std::max(high.y, i / columns)};
  }
  return {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
}

std::string utf8(char32_t character) { return detail::path_to_utf8(std::u32string(1, character)); }

TEST(Font, NamesLookAsFreeTypeDrawsThem) {
  for (const char* name : {"Huế", "Đồi", "Łódź", "Ἀθῆ", "ᾠδή", "Ђур", "Қөң", "#3 g"}) {
    const Coverage ours = drawn(name);
    const Coverage theirs = drawn_by_imagemagick(name);
    ASSERT_EQ(theirs.size(), ours.size());
    EXPECT_EQ(stray_pixels(ours, theirs) + stray_pixels(theirs, ours), 0) << name;
    EXPECT_TRUE(Lettering(name, capitals).whole()) << name;
  }
  EXPECT_GT(stray_pixels(drawn("Huế"), drawn_by_imagemagick("Huê")), 0);
}

TEST(Font, ItHasEveryLetterOfTheLatinGreekAndCyrillicBlocks) {
  const std::vector<std::pair<char32_t, char32_t>> blocks{
      {0x21, 0x7e},   {0xc0, 0x2af},    {0x391, 0x3a1},   {0x3a3, 0x3e1},   {0x400, 0x482},
      {0x48a, 0x52f}, {0x1e00, 0x1eff}, {0x1f80, 0x1fb4}, {0x2c60, 0x2c7f}, {0xa640, 0xa66e}};
  for (const auto& [first, last] : blocks) {
    for (char32_t character = first; character <= last; ++character) {
      const Lettering letter(utf8(character), 8);
      Canvas canvas(32, 0, 32);
      const float background = canvas.at(0, 0).r;
      letter.draw(canvas, {8, 16}, {{255, 255, 255}});
      const auto inked = [&](const auto& pixel) { return pixel.r > background + 50; };
      EXPECT_TRUE(letter.whole() && std::ranges::any_of(canvas.pixels(), inked)) << utf8(character);
    }
  }
}

TEST(Font, DecomposedAccentsLookLikeComposedOnes) {
  EXPECT_EQ(drawn("Vie\u0302\u0323t"), drawn("Vi\u1ec7t"));
  EXPECT_EQ(drawn("Vie\u0323\u0302t"), drawn("Vi\u1ec7t"));
  EXPECT_EQ(drawn("\u0391\u0314\u0301\u03c9\u0313\u0342\u0345"), drawn("\u1f0d\u1fa6"));
  EXPECT_EQ(drawn("\u0418\u0306o\u031b\u0309"), drawn("\u0419\u1edf"));
  EXPECT_EQ(drawn("soft\u00adhyphen"), drawn("softhyphen"));
}

TEST(Font, AnAccentWithNoComposedFormIsCentredAndClearOfItsLetter) {
  for (const std::string letter : {"\u044f", "\u042e", "\u1eb9", "\u1ecc", "\u0254\u0303", "q"}) {
    const Coverage plain = drawn(letter);
    const Region box = added_ink(plain);
    const Region acute = added_ink(drawn(letter + "\u0301"), plain);
    const Region ring = added_ink(drawn(letter + "\u0325"), plain);
    EXPECT_NEAR(box.y - (acute.y + acute.height), 4, 3) << letter;
    EXPECT_NEAR(ring.y - (box.y + box.height), 4, 3) << letter;
    for (const Region accent : {acute, ring}) {
      EXPECT_NEAR(2 * accent.x + accent.width, 2 * box.x + box.width, 3) << letter;
    }
    EXPECT_EQ(Lettering(letter + "\u0301", 9).width(), Lettering(letter, 9).width());
  }
  // A stressed Ukrainian i loses its dot.
  EXPECT_EQ(drawn("\u0456\u0301"), drawn("\u0131\u0301"));
}

TEST(Font, WhatItLacksIsABox) {
  const Coverage box = drawn("森");
  const Region bounds = added_ink(box);
  EXPECT_NEAR(bounds.height, capitals, 2);
  EXPECT_EQ(box[(bounds.y + bounds.height / 2) * columns + bounds.x + bounds.width / 2], 0);
  for (const char* text : {"森", "ع", "🌲", "\r", "\xff", "\xc3", "\u05b8"}) {
    EXPECT_EQ(drawn(text), box) << text;
    EXPECT_FALSE(Lettering(text, capitals).whole()) << text;
  }
  EXPECT_EQ(drawn("a\xffz"), drawn("a森z"));
}

TEST(Font, ALongNameIsCutAfterFortyLetters) {
  std::string name;
  for (int i = 0; i < 40; ++i) name += "я\u0301";
  EXPECT_TRUE(Lettering(name, 8).whole());
  const Lettering cut(name + "я", 8);
  EXPECT_FALSE(cut.whole());
  EXPECT_GT(cut.width(), Lettering(name, 8).width());
  EXPECT_EQ(Lettering(name + std::string(100'000, 'w'), 8).width(), cut.width());
  EXPECT_EQ(Lettering("", 8).width(), 0);
}

TEST(Font, APictureDrawnInBandsIsTheSame) {
  const char* name = "Ẫgj and more than fits";
  Coverage joined;
  for (int top = 0; top < rows; top += 8) {
    const Coverage band = drawn(name, top, top + 8);
    joined.insert(joined.end(), band.begin(), band.end());
  }
  EXPECT_EQ(joined, drawn(name));
}

TEST(Font, AnyBytesCanBeDrawnAnywhere) {
  std::mt19937 random(5);
  Canvas canvas(40, 10, 30);
  const auto below = [&](unsigned limit) { return static_cast<float>(random() % limit); };
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (auto count = random() % 12; count > 0; --count) {
      text +=
          random() % 4 == 0 ? std::string(1, static_cast<char>(random())) : utf8(random() % 0x530);
    }
    const Lettering lettering(text, 4 + below(400) / 10);
    EXPECT_TRUE(std::isfinite(lettering.width()));
    lettering.draw(canvas, {below(120) - 60, below(80) - 20}, {}, below(3) / 2);
  }
}

}  // namespace
}  // namespace ecotone::testing
