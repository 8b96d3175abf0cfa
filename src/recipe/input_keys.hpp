#pragma once

#include "recipe/keys.hpp"

/// The rows of the table of keys for `[input.NAME]`. They say how to read an image;
/// `import_images` reads it later.
namespace ecotone::detail::recipe::key_rows {

[[nodiscard]] SectionLayout input_layout();
void finish_input(Section& section, Spec& spec);

}  // namespace ecotone::detail::recipe::key_rows
