#include "import/exr_layout.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/fail.hpp"

namespace ecotone::detail::importing {

/// Reads bytes in order, and throws instead of reading past their end.
class ExrCursor {
 public:
  explicit ExrCursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view bytes(std::uint64_t count) {
    if (count > rest_.size()) refuse_exr("it ends too soon");
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(count));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  /// Up to a zero byte.
  std::string_view name() {
    const std::string_view text = bytes(rest_.find('\0'));
    bytes(1);
    return text;
  }
  template <class Number>
  Number number() {
    Number value{};
    bytes(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

namespace {

constexpr std::uint32_t tiled_flag = 0x200;
constexpr std::uint32_t deep_or_multipart_flags = 0x1800;
constexpr std::size_t most_channels = 64;
constexpr std::int64_t most_block_bytes = std::int64_t{64} << 20;
constexpr std::array lines_per_block{1, 1, 1, 16, 32};

ExrCompression as_compression(std::uint8_t code) {
  constexpr std::array lossy{"PXR24", "B44", "B44A", "DWAA", "DWAB"};
  if (code < lines_per_block.size()) return static_cast<ExrCompression>(code);
  const std::size_t index = code - lines_per_block.size();
  fail(ErrorKind::data, "its compression is {}; save it with ZIP, PIZ, RLE or none",
       index < lossy.size() ? lossy[index] : "unknown");
}

constexpr int longest_code = 48;

[[noreturn]] void refuse_piz() { refuse_exr("a block of pixels does not unpack"); }

/// Bits from the highest of each byte, and zeros past the end.
class PizBits {
 public:
  explicit PizBits(std::string_view bytes) : bytes_(bytes) {}

  std::uint64_t peek(int count) {
    for (; held_ < count; held_ += 8, ++next_) {
      buffer_ = buffer_ << 8 | (next_ < bytes_.size() ? bytes_[next_] & 0xff : 0);
    }
    return buffer_ >> (held_ - count) & ((std::uint64_t{1} << count) - 1);
  }
  std::uint64_t take(int count) {
    const std::uint64_t bits = peek(count);
    held_ -= count;
    return bits;
  }
  [[nodiscard]] std::uint64_t taken() const { return 8 * next_ - static_cast<unsigned>(held_); }

 private:
  std::string_view bytes_;
  std::size_t next_ = 0;
  std::uint64_t buffer_ = 0;
  int held_ = 0;
};

/// A canonical code, in which longer words have the lower numbers.
struct PizCode {
  /// The lowest word of each length.
  std::array<std::uint64_t, longest_code + 1> lowest{};
  int shortest = 0;
  /// The word of the last symbol, which repeats the one before it.
  int repeat_length = 0;
  std::uint64_t repeat = 0;
};

PizCode read_code(ExrCursor& in, std::uint64_t symbols) {
  constexpr std::uint64_t short_gap = 59;
  constexpr std::uint64_t long_gap = 63;
  std::array<std::uint64_t, longest_code + 1> counts{};
  PizCode code;
  PizBits bits(in.rest());
  while (symbols > 0) {
    std::uint64_t length = bits.take(6);
    std::uint64_t run = 1;
    if (length >= short_gap) {
      run = length == long_gap ? bits.take(8) + 6 : length - short_gap + 2;
      length = 0;
    }
    if (run > symbols || length > longest_code) refuse_piz();
    symbols -= run;
    ++counts[length];
    code.repeat_length = static_cast<int>(length);
  }
  in.bytes((bits.taken() + 7) / 8);

  std::uint64_t branches = 0;
  for (int length = longest_code; length > 0; --length) {
    code.lowest[length] = branches;
    branches += counts[length];
    if (length == code.repeat_length) code.repeat = branches - 1;
    if (counts[length] > 0) code.shortest = length;
    if (branches % 2 != 0) refuse_piz();
    branches /= 2;
  }
  if (branches != 1 || code.repeat_length == 0) refuse_piz();
  return code;
}

/// Refuses a PIZ block unless its Huffman code is complete and decodes to exactly `words` 16-bit
/// words. tinyexr ignores errors in that code, and returns wrong pixels.
void check_piz(std::string_view block, std::size_t words) {
  constexpr int bitmap_bytes = 8192;
  constexpr std::uint32_t last_symbol = 65'536;
  ExrCursor outer(block);
  const auto [first_byte, last_byte] = outer.number<std::array<std::uint16_t, 2>>();
  if (last_byte >= bitmap_bytes) refuse_piz();
  outer.bytes(std::max(last_byte - first_byte + 1, 0));

  ExrCursor in(outer.bytes(outer.number<std::uint32_t>()));
  const auto [first, last, table_bytes, bit_count, unused] =
      in.number<std::array<std::uint32_t, 5>>();
  if (first > last || last > last_symbol) refuse_piz();
  const PizCode code = read_code(in, last - first + 1);

  PizBits bits(in.bytes((std::uint64_t{bit_count} + 7) / 8));
  std::uint64_t decoded = 0;
  while (bits.taken() < bit_count) {
    const std::uint64_t ahead = bits.peek(longest_code);
    int length = code.shortest;
    while (ahead >> (longest_code - length) < code.lowest[length]) ++length;
    const bool repeats = bits.take(length) == code.repeat && length == code.repeat_length;
    if (repeats && decoded == 0) refuse_piz();
    decoded += repeats ? bits.take(8) : 1;
  }
  if (bits.taken() != bit_count || decoded != words) refuse_piz();
}

bool inflates_to(std::string_view packed, std::size_t size) {
  std::vector<Bytef> unpacked(size);
  auto written = static_cast<uLongf>(size);
  return uncompress(unpacked.data(), &written, reinterpret_cast<const Bytef*>(packed.data()),
                    static_cast<uLong>(packed.size())) == Z_OK &&
         written == size;
}

void check_packing(ExrCompression compression, std::string_view packed, std::size_t size) {
  // What compression would not shrink is stored as it is.
  if (packed.size() == size) return;
  if (packed.size() > size || packed.empty() || compression == ExrCompression::none) {
    refuse_exr("a block of pixels has the wrong size");
  }
  if (compression == ExrCompression::piz) {
    check_piz(packed, size / 2);
  } else if (compression != ExrCompression::rle && !inflates_to(packed, size)) {
    refuse_exr("a block of pixels does not unpack");
  }
}

}  // namespace

void refuse_exr(std::string_view damage) {
  fail(ErrorKind::data, "it is a damaged EXR: {}", damage);
}

ExrLayout::ExrLayout(std::string_view file) : file_(file) {
  ExrCursor in(file);
  in.bytes(4);
  const auto version = in.number<std::uint32_t>();
  if ((version & 0xff) != 2) refuse_exr("its version is not 2");
  if ((version & deep_or_multipart_flags) != 0) {
    fail(ErrorKind::data, "it is a deep or multi-part EXR; save it as one flat image");
  }
  tiled_ = (version & tiled_flag) != 0;
  for (std::string_view name = in.name(); !name.empty(); name = in.name()) {
    in.name();
    read_attribute(name, ExrCursor(in.bytes(in.number<std::uint32_t>())));
  }
  offsets_ = in.rest();

  if (!tiled_) {
    block_width_ = width_;
    block_height_ = lines_per_block[static_cast<std::size_t>(compression_)];
  }
  if (!has_compression_ || channels_.empty() ||
      std::min({width_, height_, block_width_, block_height_}) < 1) {
    refuse_exr("its header lacks a size, a compression or channels");
  }
}

void ExrLayout::read_attribute(std::string_view name, ExrCursor value) {
  if (name == "channels") {
    read_channels(value);
  } else if (name == "compression") {
    compression_ = as_compression(value.number<std::uint8_t>());
    has_compression_ = true;
  } else if (name == "dataWindow") {
    const auto [left, top, right, bottom] = value.number<std::array<std::int32_t, 4>>();
    left_ = left;
    top_ = top;
    width_ = std::int64_t{right} - left + 1;
    height_ = std::int64_t{bottom} - top + 1;
  } else if (name == "displayWindow") {
    std::ranges::copy(value.number<std::array<std::int32_t, 4>>(), display_.begin());
  } else if (name == "tiles") {
    block_width_ = value.number<std::uint32_t>();
    block_height_ = value.number<std::uint32_t>();
  }
}

void ExrLayout::read_channels(ExrCursor list) {
  for (std::string_view name = list.name(); !name.empty(); name = list.name()) {
    const auto [type, linear, across, down] = list.number<std::array<std::uint32_t, 4>>();
    if (type > static_cast<std::uint32_t>(ExrType::real)) refuse_exr("a channel has no known type");
    if (across != 1 || down != 1) {
      fail(ErrorKind::data, "it has subsampled channels; save it as RGB or grey");
    }
    if (channels_.size() == most_channels) {
      fail(ErrorKind::limit, "it has more channels than the limit of {}", most_channels);
    }
    channels_.push_back({name, static_cast<ExrType>(type)});
    pixel_bytes_ += channels_.back().type == ExrType::half ? 2 : 4;
  }
}

ExrFrame ExrLayout::frame() const {
  const auto [left, top, right, bottom] = display_;
  const bool inside =
      left_ >= left && top_ >= top && left_ + width_ - 1 <= right && top_ + height_ - 1 <= bottom;
  if (!inside) return {width_, height_};
  return {right - left + 1, bottom - top + 1, left_ - left, top_ - top};
}

std::int64_t ExrLayout::blocks_across() const { return (width_ - 1) / block_width_ + 1; }

std::size_t ExrLayout::block_count() const {
  return static_cast<std::size_t>(blocks_across() * ((height_ - 1) / block_height_ + 1));
}

ExrBlock ExrLayout::block(std::size_t index) const {
  const std::int64_t column = static_cast<std::int64_t>(index) % blocks_across();
  const std::int64_t row = static_cast<std::int64_t>(index) / blocks_across();
  Region pixels{static_cast<std::int32_t>(column * block_width_),
                static_cast<std::int32_t>(row * block_height_)};
  pixels.width = static_cast<std::int32_t>(std::min(block_width_, width_ - pixels.x));
  pixels.height = static_cast<std::int32_t>(std::min(block_height_, height_ - pixels.y));
  const std::int64_t size = static_cast<std::int64_t>(pixels.area()) * pixel_bytes_;
  if (size > most_block_bytes) {
    fail(ErrorKind::limit, "a block of its pixels is larger than the limit of {} bytes",
         most_block_bytes);
  }

  ExrCursor table(offsets_);
  table.bytes(index * sizeof(std::uint64_t));
  ExrCursor in(file_);
  in.bytes(table.number<std::uint64_t>());
  const auto next_is = [&](std::int64_t expected) { return in.number<std::int32_t>() == expected; };
  const bool in_place = tiled_ ? next_is(column) && next_is(row) && next_is(0) && next_is(0)
                               : next_is(top_ + pixels.y);
  if (!in_place) refuse_exr("a block of pixels is out of place");
  const std::string_view packed = in.bytes(in.number<std::uint32_t>());
  check_packing(compression_, packed, static_cast<std::size_t>(size));
  return {pixels, packed};
}

}  // namespace ecotone::detail::importing
