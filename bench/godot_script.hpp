#pragma once

#include <optional>

namespace ecotone::bench {

/// Seconds, by the script's own clock.
struct ScriptTimes {
  double generation = 0;
  double tick = 0;
  double path = 0;
};

/// Runs baselines/script_terrain.gd once in the Godot that `$GODOT` names; nothing if none is
/// named.
[[nodiscard]] std::optional<ScriptTimes> run_godot_script();

}  // namespace ecotone::bench
