#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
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
  template <class Enum>
  Enum choice(Enum last) {
    return static_cast<Enum>(natural(static_cast<std::uint64_t>(last)));
  }
  template <class Number>
  Number fixed() {
    Number value{};
    fill(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  std::span<const std::byte> raw(std::size_t size);
  std::span<const std::byte> block() { return raw(count()); }
  std::string text();

  [[nodiscard]] std::size_t left() const { return rest_.size(); }
  void expect_end() const;
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  void fill(std::span<std::byte> out);

  std::span<const std::byte> rest_;
  std::string_view subject_;
};

}  // namespace ecotone::detail::save
