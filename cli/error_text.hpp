#pragma once

#include <string>
#include <string_view>

#include "ecotone/error.hpp"

namespace ecotone::cli {

[[nodiscard]] std::string error_text(std::string_view cause);

/// As a compiler reports it, with the faulty line and a caret where the file can be read.
[[nodiscard]] std::string error_text(const Error& error);

}  // namespace ecotone::cli
