#pragma once

#include <string>

namespace ecotone::detail::inline base {

/// A text file's contents without a byte-order mark, and converted if that mark says UTF-16. Other
/// bytes, and UTF-16 that is damaged, come back as they are, for the parser to refuse.
[[nodiscard]] std::string to_utf8(std::string bytes);

}  // namespace ecotone::detail::inline base
