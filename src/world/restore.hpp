#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ecotone/world.hpp"
#include "state/state.hpp"
#include "world/restore_fog.hpp"

namespace ecotone::detail::world {

/// What was read from a save. Every chunk's cells have coordinates that fit in 32 bits.
struct WorldParts {
  Recipe recipe;
  std::uint64_t seed = 0;
  int tries = 1;
  Inputs inputs{};
  std::uint64_t tick = 0;
  std::vector<AddSource> sources{};
  std::map<Chunk, state::ChunkState> chunks{};
  std::vector<TimedEvent> queued{};
  SavedFog fog{};
  /// `world_from` takes these two from the recipe and the inputs.
  std::vector<recipe::Override> overrides{};
  std::set<std::string> given_inputs{};
  state::PushShifts push_shifts{};
  /// Nothing while they lie where the recipe would place them.
  std::optional<std::vector<Resource>> resources{};
  /// Those that events have set, by index.
  state::VariableValues variables{};
};

/// Validates everything: an impossible index, cell or number throws an `ErrorKind::data`.
[[nodiscard]] World world_from(WorldParts parts, const Runtime& runtime);

}  // namespace ecotone::detail::world
