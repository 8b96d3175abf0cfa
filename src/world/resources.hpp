#pragma once

#include <vector>

#include "ecotone/world_view.hpp"

namespace ecotone::detail {

/// The sources that stand on the recipe's resources. A new world starts with these queued.
[[nodiscard]] std::vector<AddSource> resource_sources(const WorldView& world);

}  // namespace ecotone::detail
