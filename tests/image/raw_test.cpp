#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "image/painter.hpp"

namespace ecotone::testing {
namespace {

constexpr Size raw_size{48, 24};

Samples raw_heights(const std::function<double(int x, int y)>& height) {
  Samples heights;
  for (int y = 0; y < raw_size.height; ++y) {
    for (int x = 0; x < raw_size.width; ++x) {
      heights.push_back(static_cast<std::uint16_t>(std::lround(height(x, y))));
    }
  }
  return heights;
}

/// From 0 to 1.
double hills(int x, int y) { return 0.5 + 0.5 * std::sin(x / 7.0) * std::cos(y / 5.0); }

std::string high_byte_first(const Samples& heights) {
  std::string bytes;
  for (const std::uint16_t height : heights) {
    bytes += {static_cast<char>(height >> 8), static_cast<char>(height)};
  }
  return bytes;
}

TEST(Raw, BigEndianIsNamedAndThenRead) {
  for (const double peak : {400, 4000, 20'000, 65'535}) {
    for (const char* name : {"a.raw", "a.r16"}) {
      const Samples heights = raw_heights([&](int x, int y) { return peak * hills(x, y); });
      const Files files{{name, high_byte_first(heights)}};
      EXPECT_TRUE(says(import_refusal(files, "", raw_size), R"(byte_order = "big")")) << peak;
      EXPECT_EQ(imported(files, raw_size, "byte_order = 'big'"), shares_of(heights));
    }
  }
}

TEST(Raw, OrdinaryLittleEndianFilesNeedNoKey) {
  const auto eight_bits = [](int x, int y) { return std::floor(255 * hills(x, y)); };
  const std::vector<Samples> files{
      raw_heights([](int x, int y) { return 65'535 * hills(x, y); }),
      raw_heights([](int x, int y) { return 900 * hills(x, y); }),
      raw_heights(eight_bits),
      raw_heights([&](int x, int y) { return 256 * eight_bits(x, y); }),
      raw_heights([&](int x, int y) { return 257 * eight_bits(x, y); }),
      raw_heights([&](int x, int y) { return 256 * eight_bits(x, y) + 128; }),
      raw_heights([&](int x, int y) { return 65'535 * eight_bits(x, y) / 256; }),
      raw_heights([](int x, int y) { return 16 * std::floor(4095 * hills(x, y)); }),
      raw_heights([](int x, int y) { return hills(x, y) > 0.5 ? 0xff00 : 1; }),
      raw_heights(
          [](int x, int y) { return std::min(65'535.0, 8192 * std::floor(9 * hills(x, y))); }),
      raw_heights([](int x, int y) { return hills(x, y) > 0.6 ? 65'535 * hills(x, y) : 0; }),
      raw_heights([](int x, int /*y*/) { return 1025 * x; }),
      raw_heights([](int x, int y) { return 1024 * x + y; }),
      raw_heights([](int /*x*/, int /*y*/) { return 0x4000; }),
      random_samples(std::size_t{48} * 24),
  };
  for (const Samples& heights : files) {
    EXPECT_EQ(imported({{"a.raw", r16_of(heights)}}, raw_size), shares_of(heights))
        << &heights - files.data();
  }
}

TEST(Raw, AStatedOrderIsBelieved) {
  const Samples heights = raw_heights([](int x, int y) { return 4000 * hills(x, y); });
  Samples swapped;
  for (const std::uint16_t height : heights) {
    swapped.push_back(static_cast<std::uint16_t>(height << 8 | height >> 8));
  }
  EXPECT_EQ(imported({{"a.raw", r16_of(swapped)}}, raw_size, "byte_order = 'little'"),
            shares_of(swapped));
  const Files exported{{"a.r16", r16_of(swapped)},
                       {"a.r16.json", R"({"value": "height", "region": [0, 0, 48, 24]})"}};
  EXPECT_EQ(imported(exported, raw_size), shares_of(swapped));
}

TEST(Raw, EightBitHeightsAskForASizeAndThenTakeIt) {
  const Files flat{{"a.raw", std::string(16, '\x40')}};
  EXPECT_TRUE(says(import_refusal(flat, "", {4, 4}), "give the input size"));
  EXPECT_EQ(imported(flat, {4, 4}, "size = [4, 4]"), std::vector<float>(16, 64 / 255.0F));

  // These are as many bytes as 24 x 24 heights of 16 bits have.
  std::string bytes;
  std::vector<float> expected;
  for (const std::uint16_t height : raw_heights([](int x, int y) { return 255 * hills(x, y); })) {
    bytes += static_cast<char>(height);
    expected.push_back(static_cast<float>(height) / 255);
  }
  EXPECT_TRUE(says(import_refusal({{"a.raw", bytes}}, "", raw_size), "8 bits, not 16"));
  EXPECT_EQ(imported({{"a.raw", bytes}}, raw_size, "size = [48, 24]"), expected);
  EXPECT_TRUE(says(import_refusal({{"a.r16", bytes}}, "size = [48, 24]"), "must end in .raw"));
  EXPECT_TRUE(says(import_refusal({{"a.raw", bytes}}, "size = [24, 12]"), "32-bit"));
}

template <class Number>
void expect_type_is_read(const std::string& type, double lowest, double highest, double unit = 1) {
  std::string little;
  std::string big;
  std::vector<float> expected;
  for (const std::uint16_t height :
       raw_heights([](int x, int y) { return 60'000 * hills(x, y); })) {
    const auto number = static_cast<Number>(lowest + (highest - lowest) * height / 60'000);
    const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
    little.append(bytes.begin(), bytes.end());
    big.append(bytes.rbegin(), bytes.rend());
    expected.push_back(static_cast<float>(number / unit));
  }
  const std::string keys = fmt::format("sample_type = '{}'\n", type);
  EXPECT_EQ(imported({{"a.bin", little}}, raw_size, keys), expected) << type;
  EXPECT_EQ(imported({{"a.raw", big}}, raw_size, keys + "byte_order = 'big'"), expected) << type;
  if (sizeof(Number) > 1) {
    EXPECT_TRUE(says(import_refusal({{"a.raw", big}}, keys, raw_size), "big-endian")) << type;
  }
  if (type == "float32") {
    EXPECT_EQ(imported({{"a.R32", little}}, raw_size), expected);
  }
}

TEST(Raw, EveryTypeIsReadInEitherOrder) {
  expect_type_is_read<std::uint8_t>("uint8", 0, 255, 255);
  expect_type_is_read<std::int8_t>("int8", -128, 127);
  expect_type_is_read<std::uint16_t>("uint16", 0, 65'535, 65'535);
  expect_type_is_read<std::int16_t>("int16", -400, 8800);
  expect_type_is_read<std::uint32_t>("uint32", 0, 4'294'967'295, 4'294'967'295);
  expect_type_is_read<std::int32_t>("int32", -400, 8800);
  expect_type_is_read<float>("float32", -400, 8800);
  expect_type_is_read<float>("float32", 0, 1);
}

}  // namespace
}  // namespace ecotone::testing
