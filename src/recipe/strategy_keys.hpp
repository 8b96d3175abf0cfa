#pragma once

#include "recipe/keys.hpp"

/// The rows of the table of keys for movements, sight, resources and starts.
namespace ecotone::detail::recipe::key_rows {

[[nodiscard]] SectionLayout movement_layout();
[[nodiscard]] SectionLayout sight_layout();
[[nodiscard]] SectionLayout resource_layout();
[[nodiscard]] SectionLayout starts_layout();

void finish_resource(Section& section, Spec& spec);
void finish_starts(Section& section, Spec& spec);

}  // namespace ecotone::detail::recipe::key_rows
