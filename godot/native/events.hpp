#pragma once

#include <optional>

#include "binding/convert.hpp"
#include "ecotone/event.hpp"

/// Scripts write events as dictionaries, with the keys of a scenario's `[[event]]`.
namespace ecotone::godot {

struct ScriptEvent {
  Event event;
  std::optional<std::uint64_t> tick;
};

/// Throws on a key that is missing, unknown or of the wrong type.
[[nodiscard]] ScriptEvent read_event(const Dictionary& entries);

[[nodiscard]] Dictionary describe(const Event& event);
[[nodiscard]] Dictionary describe(const TimedEvent& event);

}  // namespace ecotone::godot
