#include "import/plain_bmp.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/fail.hpp"
#include "import/bytes.hpp"

namespace ecotone::detail::importing {
namespace {

enum BmpCompression : std::uint32_t { bmp_rows, bmp_runs8, bmp_runs4, bmp_masks };

constexpr std::uint32_t file_header_bytes = 14;
constexpr std::uint32_t version4_bytes = 108;
constexpr std::size_t palette_colors = 256;

std::size_t bmp_row_bytes(Size size, std::uint32_t bits) {
  return (static_cast<std::size_t>(size.width) * bits + 31) / 32 * 4;
}

/// Rows of one byte for each pixel. Pixels that the runs skip take the palette's first colour.
std::string expanded_runs(std::string_view runs, Size size, bool nibbles) {
  enum Escape { end_of_row, end_of_picture, jump };
  const std::size_t stride = bmp_row_bytes(size, 8);
  std::string rows(stride * static_cast<std::size_t>(size.height), '\0');
  const auto take = [&](std::size_t count) {
    if (count > runs.size()) refuse_damaged("BMP", ends_too_soon);
    const std::string_view taken = runs.substr(0, count);
    runs.remove_prefix(count);
    return taken;
  };
  const auto next = [&] { return static_cast<std::size_t>(take(1)[0] & 0xff); };
  std::uint64_t x = 0;
  std::uint64_t y = 0;
  const auto put = [&](std::size_t byte, std::size_t place_in_run) {
    if (nibbles) byte = place_in_run % 2 == 0 ? byte >> 4 : byte & 15;
    if (x < stride) rows[static_cast<std::size_t>(y * stride + x)] = static_cast<char>(byte);
    ++x;
  };
  while (y < static_cast<std::size_t>(size.height)) {
    const std::size_t count = next();
    const std::size_t code = next();
    if (count > 0) {
      for (std::size_t i = 0; i < count; ++i) put(code, i);
    } else if (code == end_of_row) {
      x = 0;
      ++y;
    } else if (code == end_of_picture) {
      break;
    } else if (code == jump) {
      x += next();
      y += next();
    } else {
      const std::string_view listed = take(((nibbles ? (code + 1) / 2 : code) + 1) / 2 * 2);
      for (std::size_t i = 0; i < code; ++i) put(listed[nibbles ? i / 2 : i] & 0xff, i);
    }
  }
  return rows;
}

}  // namespace

std::string plain_bmp(std::string_view bytes) {
  const std::uint32_t pixels_start = number_at(bytes, 10, 4);
  const std::uint32_t header_bytes = number_at(bytes, 14, 4);
  const std::uint64_t palette_start = std::uint64_t{file_header_bytes} + header_bytes;
  if (std::max<std::uint64_t>(pixels_start, palette_start + 1) > bytes.size()) {
    refuse_damaged("BMP", ends_too_soon);
  }
  const bool os2 = header_bytes == 12;
  const auto width = static_cast<std::int32_t>(number_at(bytes, 18, os2 ? 2 : 4));
  // It is negative if the rows run from the top.
  const auto height = static_cast<std::int32_t>(number_at(bytes, os2 ? 20 : 22, os2 ? 2 : 4));
  std::uint32_t bits = number_at(bytes, os2 ? 24 : 28, 2);
  const std::uint32_t compression = os2 ? bmp_rows : number_at(bytes, 30, 4);
  if ((!os2 && header_bytes < 40) || pixels_start < palette_start ||
      std::ranges::count(std::array{1U, 4U, 8U, 16U, 24U, 32U}, bits) == 0) {
    refuse_damaged("BMP", "its header is not valid");
  }
  if (compression > bmp_masks) {
    fail(ErrorKind::data, "its kind of compression is not read; save it as a plain BMP or a PNG");
  }
  const Size size = checked_size(width, std::abs(std::int64_t{height}));

  std::string_view rows = bytes.substr(pixels_start);
  std::string expanded;
  if (compression == bmp_runs8 || compression == bmp_runs4) {
    rows = expanded = expanded_runs(rows, size, compression == bmp_runs4);
    bits = 8;
  }
  const std::size_t rows_bytes = bmp_row_bytes(size, bits) * static_cast<std::size_t>(size.height);
  if (rows.size() < rows_bytes) refuse_damaged("BMP", ends_too_soon);

  const std::size_t colors = bits <= 8 ? palette_colors : 0;
  std::string plain = "BM";
  const auto add = [&](std::initializer_list<std::uint64_t> numbers) {
    for (const std::uint64_t number : numbers) {
      for (int shift = 0; shift < 32; shift += 8) plain += static_cast<char>(number >> shift);
    }
  };
  add({0, 0, file_header_bytes + version4_bytes + 4 * colors, version4_bytes});
  add({static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), bits << 16 | 1});
  add({compression == bmp_masks ? bmp_masks : bmp_rows, 0, 0, 0, 0, 0});
  // The masks of red, green and blue lie here, whether inside the header or just after it.
  add({number_at(bytes, 54, 4), number_at(bytes, 58, 4), number_at(bytes, 62, 4),
       header_bytes >= 56 ? number_at(bytes, 66, 4) : 0});
  plain.resize(file_header_bytes + version4_bytes);
  for (std::size_t i = 0; i < colors; ++i) {
    add({number_at(bytes.substr(0, pixels_start), palette_start + i * (os2 ? 3 : 4), 3)});
  }
  plain += rows.substr(0, rows_bytes);
  return plain;
}

}  // namespace ecotone::detail::importing
