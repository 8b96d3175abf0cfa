#pragma once

#include <optional>
#include <string_view>

#include "import/image.hpp"

namespace ecotone::detail::importing {

/// What is known of a file of heights with no header. What is not known is inferred.
struct RawLayout {
  std::optional<Size> size{};
  std::optional<ByteOrder> byte_order{};
  /// Whether it may have 8 bits a pixel, and not only 16.
  bool allows_bytes = false;
};

/// Heights from 0 to 1. Throws if the heights show that the inferred size or byte order is wrong.
[[nodiscard]] ImagePlane decode_raw(std::string_view bytes, const RawLayout& layout, Size map);

}  // namespace ecotone::detail::importing
