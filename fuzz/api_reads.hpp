#pragma once

#include "choices.hpp"
#include "ecotone/paths.hpp"
#include "ecotone/world_view.hpp"

namespace ecotone::fuzz {

/// Makes one call that changes nothing, on a world of `sample_recipe`, and checks what it gives.
/// `twin` is the same world, come there by another way.
void random_read(Choices& choose, const WorldView& world, const WorldView& twin,
                 Pathfinder& pathfinder);

}  // namespace ecotone::fuzz
