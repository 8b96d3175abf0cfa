#include "base/text.hpp"

#include <filesystem>
#include <stdexcept>

namespace ecotone::detail::inline base {

std::string to_utf8(std::string bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) {
    bytes.erase(0, 3);
    return bytes;
  }
  const bool big_endian = bytes.starts_with("\xfe\xff");
  if ((!big_endian && !bytes.starts_with("\xff\xfe")) || bytes.size() % 2 != 0) return bytes;
  const std::size_t high = big_endian ? 0 : 1;
  std::u16string units;
  units.reserve(bytes.size() / 2);
  for (std::size_t i = 2; i < bytes.size(); i += 2) {
    units += static_cast<char16_t>((bytes[i + high] & 0xff) << 8 | (bytes[i + 1 - high] & 0xff));
  }
  try {
    // This is the standard library's only converter that is not deprecated.
    const std::u8string text = std::filesystem::path(units).u8string();
    return {text.begin(), text.end()};
  } catch (const std::runtime_error&) {
    return bytes;
  }
}

}  // namespace ecotone::detail::inline base
