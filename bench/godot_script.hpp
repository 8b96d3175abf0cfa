#pragma once

#include <filesystem>
#include <optional>

namespace ecotone::bench {

/// Seconds, by the script's own clock.
struct ScriptTimes {
  double generation = 0;
  double tick = 0;
};

/// Runs baselines/script_terrain.gd once in the Godot that `$GODOT` names; nothing if none is
/// named.
[[nodiscard]] std::optional<ScriptTimes> run_godot_script();

/// Of all the paths together.
struct AStarRun {
  double seconds = 0;
  double cost = 0;
};

/// Runs baselines/astar.gd likewise, on the map and queries in a file.
[[nodiscard]] std::optional<AStarRun> run_godot_astar(const std::filesystem::path& task);

}  // namespace ecotone::bench
