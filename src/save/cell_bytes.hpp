#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "save/bytes.hpp"

/// Arrays of cells, in a form that compresses well: each cell as its difference from the previous
/// one, with all the lowest bytes first. Smooth land then has long runs of zeros.
namespace ecotone::detail::save {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>>;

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
    std::uint32_t folded = 0;
    for (std::size_t byte = 0; byte < sizeof(T); ++byte) {
      folded |= std::to_integer<std::uint32_t>(bytes[byte * cells.size() + i]) << 8 * byte;
    }
    last = static_cast<Bits>(last + (folded >> 1 ^ (0U - (folded & 1))));
    cells[i] = std::bit_cast<T>(last);
  }
}

}  // namespace ecotone::detail::save
