#pragma once

#include <optional>
#include <vector>

#include "choices.hpp"
#include "ecotone/paths.hpp"
#include "ecotone/world_view.hpp"

namespace ecotone::fuzz {

/// What a game keeps between its searches.
struct KeptPaths {
  Pathfinder finder{"foot"};
  /// The last flow field, and what it was made for.
  std::optional<FlowField> field{};
  std::vector<Cell> goals{};
  SearchOptions options{};
};

/// Makes one call that changes nothing, on a world of `sample_recipe`, and checks what it gives.
/// `twin` is the same world, come there by another way.
void random_read(Choices& choose, const WorldView& world, const WorldView& twin, KeptPaths& paths);

}  // namespace ecotone::fuzz
