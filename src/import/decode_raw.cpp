#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <cstdlib>

#include "base/fail.hpp"
#include "import/bytes.hpp"
#include "import/image.hpp"

namespace ecotone::detail::importing {
namespace {

std::size_t pixel_count(Size size) { return Region{0, 0, size.width, size.height}.area(); }

int byte_at(std::string_view bytes, std::size_t index) { return bytes[index] & 0xff; }

int word_at(std::string_view bytes, std::size_t index, ByteOrder order) {
  return static_cast<int>(number_at(bytes, 2 * index, 2, order));
}

std::size_t bytes_of(SampleType type) {
  using enum SampleType;
  return type == uint8 || type == int8 ? 1 : type == uint16 || type == int16 ? 2 : 4;
}

bool is_unsigned(SampleType type) {
  return type == SampleType::uint8 || type == SampleType::uint16 || type == SampleType::uint32;
}

double raw_sample(std::string_view bytes, std::size_t index, SampleType type, ByteOrder order) {
  const std::size_t width = bytes_of(type);
  const std::uint32_t bits = number_at(bytes, width * index, width, order);
  switch (type) {
    case SampleType::int8: return static_cast<std::int8_t>(bits);
    case SampleType::int16: return static_cast<std::int16_t>(bits);
    case SampleType::int32: return static_cast<std::int32_t>(bits);
    case SampleType::float32: return std::bit_cast<float>(bits);
    default: return bits / static_cast<double>((std::uint64_t{1} << 8 * width) - 1);
  }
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
bool words_look_big_endian(std::string_view bytes, Size size) {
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

/// Read in the wrong order, floats have wild exponents, and whole numbers take far larger steps.
bool longs_look_big_endian(std::string_view bytes, SampleType type) {
  const auto wildness = [&](ByteOrder order) {
    double sum = 0;
    double before = raw_sample(bytes, 0, type, order);
    for (std::size_t i = 0; i < bytes.size() / 4; ++i) {
      const double sample = raw_sample(bytes, i, type, order);
      const double size = std::abs(sample);
      if (type != SampleType::float32) {
        sum += std::abs(sample - before);
      } else if (size != 0 && (size < 1e-20 || (size > 1e12 && size < 1e38))) {
        ++sum;
      }
      before = sample;
    }
    return sum;
  };
  return wildness(ByteOrder::little) > 4 * wildness(ByteOrder::big);
}

bool looks_big_endian(std::string_view bytes, SampleType type, Size size) {
  if (bytes_of(type) == 4) return longs_look_big_endian(bytes, type);
  return bytes_of(type) == 2 && words_look_big_endian(bytes, size);
}

Size square_of(std::size_t pixels) {
  const auto side = static_cast<std::int32_t>(std::sqrt(static_cast<double>(pixels)));
  return {side, side};
}

Size inferred_size(std::string_view bytes, const RawLayout& layout, Size map) {
  if (layout.allows_bytes && looks_like_bytes(bytes)) {
    fail(ErrorKind::data,
         "its heights seem to have 8 bits, not 16; give the input size = [width, height]");
  }
  const std::size_t width = bytes_of(layout.type);
  const auto fits = [&](Size size) { return width * pixel_count(size) == bytes.size(); };
  const Size square = square_of(bytes.size() / width);
  if (fits(map) != fits(square) || map == square) {
    if (fits(map)) return map;
    if (fits(square)) return square;
  }
  fail(ErrorKind::data, "its {} bytes do not tell its size; give the input size = [width, height]",
       bytes.size());
}

const char* hint_for_length(std::size_t bytes, std::size_t pixels) {
  if (bytes == pixels) {
    return R"(; a file of 8-bit heights must end in .raw, or have sample_type = "uint8")";
  }
  if (bytes == 2 * pixels) return R"(; for 16-bit heights, give sample_type = "uint16" or "int16")";
  if (bytes != 4 * pixels) return "";
  return R"(; for 32-bit heights, give sample_type = "float32", "int32" or "uint32")";
}

}  // namespace

DecodedImage decode_raw(std::string_view bytes, const RawLayout& layout, Size map) {
  const Size size = layout.size ? *layout.size : inferred_size(bytes, layout, map);
  const std::size_t count = pixel_count(checked_size(size.width, size.height));
  const SampleType type =
      layout.allows_bytes && bytes.size() == count ? SampleType::uint8 : layout.type;
  if (bytes.size() != bytes_of(type) * count) {
    fail(ErrorKind::data, "it has {} bytes, but {} x {} heights of {} bits take {}{}", bytes.size(),
         size.width, size.height, 8 * bytes_of(type), bytes_of(type) * count,
         hint_for_length(bytes.size(), count));
  }
  if (!layout.byte_order && looks_big_endian(bytes, type, size)) {
    fail(ErrorKind::data,
         R"(its byte order seems to be big-endian, high byte first; give the input )"
         R"(byte_order = "big", or "little" if that is wrong)");
  }
  ImagePlane image = blank_image(size.width, size.height);
  const ByteOrder order = layout.byte_order.value_or(ByteOrder::little);
  for (std::size_t i = 0; i < count; ++i) {
    image.pixels[i] = static_cast<float>(raw_sample(bytes, i, type, order));
  }
  return {std::move(image), is_unsigned(type) ? PixelMeaning::share : PixelMeaning::elevation};
}

DecodedImage decode_hgt(std::string_view bytes, std::optional<Size> size) {
  // Some tiles far from the equator have half as many columns.
  for (const Size usual : {square_of(bytes.size() / 2), Size{1801, 3601}}) {
    if (!size && 2 * pixel_count(usual) == bytes.size()) size = usual;
  }
  if (!size) {
    fail(ErrorKind::data,
         "its {} bytes are not a square of 16-bit heights; it is cut short, or needs size = "
         "[width, height]",
         bytes.size());
  }
  return decode_raw(bytes, {size, ByteOrder::big, SampleType::int16}, {});
}

}  // namespace ecotone::detail::importing
