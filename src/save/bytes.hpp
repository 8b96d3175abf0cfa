#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

/// The plain values of saves and encoded events. `docs/saves.md` gives their layout.
namespace ecotone::detail::save {

class ByteWriter {
 public:
  void natural(std::uint64_t value);
  void integer(std::int64_t value);
  void flag(bool value) { natural(value ? 1 : 0); }
  /// A fixed-width, little-endian number.
  template <class Number>
  void fixed(Number value) {
    raw(std::as_bytes(std::span(&value, 1)));
  }
  void raw(std::span<const std::byte> bytes);
  /// Its length, then its bytes.
  void block(std::span<const std::byte> bytes);
  void text(std::string_view text) { block(std::as_bytes(std::span(text))); }

  [[nodiscard]] std::vector<std::byte>& bytes() { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

/// Reads untrusted bytes. Anything truncated or out of range throws an error of kind `data`.
class ByteReader {
 public:
  /// `subject` starts each error, as in "the save". It must outlive the reader.
  ByteReader(std::span<const std::byte> bytes, std::string_view subject)
      : rest_(bytes), subject_(subject) {}

  std::uint64_t natural(std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
  std::int64_t integer(std::int64_t least, std::int64_t most);
  std::int32_t integer32();
  bool flag() { return natural(1) == 1; }
  /// How many items follow, where each takes at least `item_bytes`.
  std::size_t count(std::size_t item_bytes = 1);
  template <class Number>
  Number fixed() {
    Number value{};
    std::memcpy(&value, raw(sizeof(value)).data(), sizeof(value));
    return value;
  }
  std::span<const std::byte> raw(std::size_t size);
  std::span<const std::byte> block() { return raw(count()); }
  std::string text();

  [[nodiscard]] std::size_t left() const { return rest_.size(); }
  void expect_end() const;
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  std::span<const std::byte> rest_;
  std::string_view subject_;
};

template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

/// Writes an array in a form that compresses well: each cell as its difference from the previous
/// one, with all the lowest bytes first. Smooth land then has long runs of zeros.
template <class T>
void write_cells(ByteWriter& out, std::span<const T> cells) {
  using Bits = BitsOf<T>;
  const std::size_t start = out.bytes().size();
  out.bytes().resize(start + cells.size_bytes());
  std::byte* bytes = out.bytes().data() + start;
  Bits last = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto bits = std::bit_cast<Bits>(cells[i]);
    const auto step = static_cast<Bits>(bits - last);
    const auto folded = static_cast<Bits>(step << 1 ^ (0U - (step >> (8 * sizeof(T) - 1))));
    for (std::size_t byte = 0; byte < sizeof(T); ++byte) {
      bytes[byte * cells.size() + i] = static_cast<std::byte>(folded >> 8 * byte);
    }
    last = bits;
  }
}

template <class T>
void read_cells(ByteReader& in, std::span<T> cells) {
  using Bits = BitsOf<T>;
  const std::span<const std::byte> bytes = in.raw(cells.size_bytes());
  Bits last = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::uint64_t folded = 0;
    for (std::size_t byte = 0; byte < sizeof(T); ++byte) {
      folded |= std::to_integer<std::uint64_t>(bytes[byte * cells.size() + i]) << 8 * byte;
    }
    last = static_cast<Bits>(last + (folded >> 1 ^ (0U - (folded & 1))));
    cells[i] = std::bit_cast<T>(last);
  }
}

}  // namespace ecotone::detail::save
