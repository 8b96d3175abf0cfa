#pragma once

#include <vector>

#include "recipe/spec.hpp"
#include "save/bytes.hpp"

/// The overrides in a save.
namespace ecotone::detail {

void write_override(ByteWriter& out, const Override& set);
[[nodiscard]] Override read_override(ByteReader& in);

/// The grid and every param, as overrides, and those of `usual` that the recipe agrees with.
[[nodiscard]] std::vector<Override> overrides_of_format_1(const Spec& spec,
                                                          std::span<const std::string> usual);

}  // namespace ecotone::detail
