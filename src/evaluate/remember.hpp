#pragma once

#include <memory>
#include <span>
#include <vector>

#include "state/fog.hpp"
#include "state/state.hpp"

/// Changes a player's fog, and copies into memory the cells that become explored.
namespace ecotone::detail::evaluate {

using SharedFog = std::shared_ptr<const state::PlayerFog>;

/// Throws if one is off the map.
[[nodiscard]] state::CellsByChunk by_chunk(const Grid& grid, std::span<const Cell> cells);

/// These two give back `fog` itself if nothing changes.
[[nodiscard]] SharedFog with_visible_cells(const state::State& truth, const SharedFog& fog,
                                           state::CellsByChunk cells);
[[nodiscard]] SharedFog with_explored_cells(const state::State& truth, const SharedFog& fog,
                                            std::span<const Cell> cells);

/// The cells of one chunk at which a player remembers a value otherwise than it is.
struct OutdatedMemory {
  Chunk chunk{};
  state::Memory memory{};
};

/// All that a save needs to hold of the player's memory. Row by row.
[[nodiscard]] std::vector<OutdatedMemory> outdated_memories(const state::State& truth,
                                                            const state::PlayerFog& fog);
/// The reverse, for fog that has no memory yet. The ids must be ones that `truth` remembers.
void restore_memories(const state::State& truth, std::span<const OutdatedMemory> outdated,
                      state::PlayerFog& fog);

}  // namespace ecotone::detail::evaluate
