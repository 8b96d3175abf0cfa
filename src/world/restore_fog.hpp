#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "state/fog.hpp"
#include "state/state.hpp"

namespace ecotone::detail::world {

/// The fog of war as it was read from a save.
struct SavedFog {
  struct Visibilities {
    int player = 0;
    Chunk chunk{};
    SharedPlane<std::uint8_t> cells{};
  };

  /// Cells that the player remembers otherwise than they are.
  struct Memory {
    int player = 0;
    Chunk chunk{};
    recipe::MemoryKind kind = recipe::MemoryKind::push;
    /// One of the kind's `memory_names`.
    std::string name{};
    std::shared_ptr<const state::RememberedPlane> plane{};
  };

  std::vector<Visibilities> visibilities{};
  std::vector<Memory> memories{};
  /// The values that have been edited. Memory may hold the effects of an edit that is gone.
  std::set<std::string> edited{};
};

/// Validates it, and gives `state`, which must be complete, a plan that can read it.
[[nodiscard]] state::Fog restored_fog(const SavedFog& saved, state::State& state);

}  // namespace ecotone::detail::world
