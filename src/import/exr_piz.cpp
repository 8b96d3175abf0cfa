// tinyexr ignores errors in a PIZ block's Huffman code and returns wrong pixels, so this checks it.
#include <algorithm>
#include <array>

#include "import/exr_layout.hpp"

namespace ecotone::detail::importing {
namespace {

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

}  // namespace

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

}  // namespace ecotone::detail::importing
