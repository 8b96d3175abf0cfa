#pragma once

#include "recipe/sections.hpp"

/// The keys of `[input.NAME]`. They say how to read an image; `images.hpp` reads it later.
namespace ecotone::detail::recipe {

[[nodiscard]] SectionLayout input_layout();
void finish_input(Section& section, Spec& spec);

}  // namespace ecotone::detail::recipe
