#pragma once

#include "recipe/keys.hpp"

/// The rows of the table of keys for `[editor]`.
namespace ecotone::detail::recipe::key_rows {

[[nodiscard]] SectionLayout editor_layout();

}  // namespace ecotone::detail::recipe::key_rows
