#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstdlib>

#include "base/fail.hpp"
#include "import/image.hpp"

namespace ecotone::detail::importing {
namespace {

std::size_t pixel_count(Size size) { return Region{0, 0, size.width, size.height}.area(); }

int byte_at(std::string_view bytes, std::size_t index) { return bytes[index] & 0xff; }

int word_at(std::string_view bytes, std::size_t index, ByteOrder order) {
  const std::size_t high = order == ByteOrder::big ? 0 : 1;
  return byte_at(bytes, 2 * index + high) << 8 | byte_at(bytes, 2 * index + 1 - high);
}

/// Whether each two bytes are plainly two neighbouring heights, and not the halves of one: they
/// differ, but by less than bytes that lie two apart.
bool looks_like_bytes(std::string_view bytes) {
  constexpr std::size_t fewest_bytes = 128;
  std::int64_t within = 0;
  std::int64_t across = 0;
  std::size_t unequal = 0;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    within += std::abs(byte_at(bytes, i + 1) - byte_at(bytes, i));
    across += std::min(std::abs(byte_at(bytes, i + 1) - byte_at(bytes, i - 1)),
                       std::abs(byte_at(bytes, i) - byte_at(bytes, i - 2)));
    unequal += static_cast<std::size_t>(bytes[i] != bytes[i + 1]);
  }
  return bytes.size() >= fewest_bytes && 8 * unequal > bytes.size() && 4 * within < 3 * across;
}

/// Whether the heights are noise with the low byte first, and smooth with the high byte first.
/// Smoothness alone proves nothing, since 8-bit heights that were shifted into the high byte are
/// smoother when swapped too. So it also takes carries: places where one byte wraps around as the
/// other changes a little.
bool looks_big_endian(std::string_view bytes, Size size) {
  constexpr std::size_t fewest_heights = 8;
  std::int64_t little_steps = 0;
  std::int64_t big_steps = 0;
  std::int64_t changes = 0;
  std::int64_t carries = 0;
  const auto compare = [&](std::size_t first, std::size_t second) {
    const auto step = [&](ByteOrder order) {
      return std::abs(word_at(bytes, first, order) - word_at(bytes, second, order));
    };
    const int little = step(ByteOrder::little);
    const int big = step(ByteOrder::big);
    little_steps += little;
    big_steps += big;
    changes += static_cast<int>(big != 0);
    carries +=
        static_cast<int>(bytes[2 * first] != bytes[2 * second] && little > 0x8000 && big < 0xf00);
  };
  std::bitset<0x10000> heights;
  const auto width = static_cast<std::size_t>(size.width);
  for (std::size_t row = 0; row < pixel_count(size); row += width) {
    for (std::size_t i = row; i < row + width; ++i) {
      heights[static_cast<std::size_t>(word_at(bytes, i, ByteOrder::big))] = true;
      if (i > row) compare(i - 1, i);
      if (row > 0) compare(i - width, i);
    }
  }
  // A few random heights can be somewhat smoother one way by chance.
  const int times_smoother = heights.count() < 8 * fewest_heights ? 4 : 2;
  return heights.count() >= fewest_heights && little_steps > times_smoother * big_steps &&
         1000 * carries > changes;
}

Size inferred_size(std::string_view bytes, bool allows_bytes, Size map) {
  if (allows_bytes && looks_like_bytes(bytes)) {
    fail(ErrorKind::data,
         "its heights seem to have 8 bits, not 16; give the input size = [width, height]");
  }
  const auto fits = [&](Size size) { return 2 * pixel_count(size) == bytes.size(); };
  const auto side = static_cast<std::int32_t>(std::sqrt(static_cast<double>(bytes.size()) / 2));
  const Size square{side, side};
  if (fits(map) != fits(square) || map == square) {
    if (fits(map)) return map;
    if (fits(square)) return square;
  }
  fail(ErrorKind::data, "its {} bytes do not tell its size; give the input size = [width, height]",
       bytes.size());
}

}  // namespace

ImagePlane decode_raw(std::string_view bytes, const RawLayout& layout, Size map) {
  const Size size = layout.size ? *layout.size : inferred_size(bytes, layout.allows_bytes, map);
  const std::size_t count = pixel_count(size);
  const bool narrow = layout.allows_bytes && bytes.size() == count;
  if (!narrow && bytes.size() != 2 * count) {
    const char* hint = bytes.size() == count       ? "; a file of 8-bit heights must end in .raw"
                       : bytes.size() == 4 * count ? "; save 32-bit heights as an EXR"
                                                   : "";
    fail(ErrorKind::data, "it has {} bytes, but {} x {} heights of 16 bits take {}{}", bytes.size(),
         size.width, size.height, 2 * count, hint);
  }
  ImagePlane image = blank_image(size.width, size.height);
  if (!narrow && !layout.byte_order && looks_big_endian(bytes, size)) {
    fail(ErrorKind::data,
         R"(its byte order seems to be big-endian, high byte first; give the input )"
         R"(byte_order = "big", or "little" if that is wrong)");
  }
  const ByteOrder order = layout.byte_order.value_or(ByteOrder::little);
  for (std::size_t i = 0; i < count; ++i) {
    image.pixels[i] = static_cast<float>(narrow ? byte_at(bytes, i) / 255.0
                                                : word_at(bytes, i, order) / 65'535.0);
  }
  return image;
}

}  // namespace ecotone::detail::importing
