#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "import/image.hpp"

namespace ecotone::detail::importing {

/// An unsigned number of up to four bytes, or 0 if it does not lie within `bytes`.
inline std::uint32_t number_at(std::string_view bytes, std::uint64_t start, std::size_t width,
                               ByteOrder order = ByteOrder::little) {
  if (start + width > bytes.size()) return 0;
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < width; ++i) {
    const std::size_t place = order == ByteOrder::big ? i : width - 1 - i;
    number = number << 8 | (bytes[static_cast<std::size_t>(start) + place] & 0xff);
  }
  return number;
}

}  // namespace ecotone::detail::importing
