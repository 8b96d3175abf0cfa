#pragma once

#include <cstddef>
#include <string_view>

namespace ecotone::detail::recipe {

/// A hint for a line that is not valid TOML, or nothing. The parser reported `message` at the byte
/// `fault` of the line.
[[nodiscard]] std::string_view toml_advice(std::string_view line, std::size_t fault,
                                           std::string_view message);

}  // namespace ecotone::detail::recipe
