#pragma once

#include <vector>

#include "recipe/spec.hpp"
#include "save/bytes.hpp"

/// The overrides in a save.
namespace ecotone::detail::save {

void write_override(ByteWriter& out, const recipe::Override& set);
[[nodiscard]] recipe::Override read_override(ByteReader& in);

/// The grid and every param, as overrides, and those of `usual` that the recipe agrees with.
[[nodiscard]] std::vector<recipe::Override> overrides_of_format_1(
    const recipe::Spec& spec, std::span<const std::string> usual);

}  // namespace ecotone::detail::save
