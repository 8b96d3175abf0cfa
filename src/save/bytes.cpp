#include "save/bytes.hpp"

#include "base/fail.hpp"

namespace ecotone::detail::save {

void ByteWriter::natural(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<std::byte>(value | 0x80));
  bytes_.push_back(static_cast<std::byte>(value));
}

void ByteWriter::integer(std::int64_t value) {
  natural(static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63));
}

void ByteWriter::raw(std::span<const std::byte> bytes) {
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

void ByteWriter::block(std::span<const std::byte> bytes) {
  natural(bytes.size());
  raw(bytes);
}

std::uint64_t ByteReader::natural(std::uint64_t most) {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = std::to_integer<std::uint64_t>(raw(1)[0]);
    if (shift == 63 && byte > 1) refuse("a number is too long");
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) break;
  }
  if (value > most) refuse("a number is out of range");
  return value;
}

std::int64_t ByteReader::integer(std::int64_t least, std::int64_t most) {
  const std::uint64_t folded = natural();
  const auto value = static_cast<std::int64_t>(folded >> 1 ^ (0 - (folded & 1)));
  if (value < least || value > most) refuse("a number is out of range");
  return value;
}

std::int32_t ByteReader::integer32() {
  using Limits = std::numeric_limits<std::int32_t>;
  return static_cast<std::int32_t>(integer(Limits::min(), Limits::max()));
}

std::size_t ByteReader::count(std::size_t item_bytes) {
  const std::uint64_t items = natural();
  if (items > rest_.size() / item_bytes) refuse("a list is longer than the bytes that hold it");
  return static_cast<std::size_t>(items);
}

std::span<const std::byte> ByteReader::raw(std::size_t size) {
  if (size > rest_.size()) refuse("it ends too soon");
  const std::span<const std::byte> bytes = rest_.first(size);
  rest_ = rest_.subspan(size);
  return bytes;
}

std::string ByteReader::text() {
  const std::span<const std::byte> bytes = block();
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void ByteReader::expect_end() const {
  if (!rest_.empty()) refuse("it has bytes left over");
}

void ByteReader::refuse(std::string_view cause) const {
  fail(ErrorKind::data, "{} is damaged: {}", subject_, cause);
}

}  // namespace ecotone::detail::save
