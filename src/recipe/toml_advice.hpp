#pragma once

#include <cstddef>
#include <string_view>

namespace ecotone::detail::recipe {

/// What the writer of a line that does not parse most likely needs to hear, or nothing. `fault` is
/// the byte of the line at which the parser made its `complaint`.
[[nodiscard]] std::string_view toml_advice(std::string_view line, std::size_t fault,
                                           std::string_view complaint);

}  // namespace ecotone::detail::recipe
