#pragma once

#include <optional>

#include "binding/class.hpp"
#include "ecotone/changes.hpp"

namespace ecotone::godot {

struct ChangesObject : Object {
  static constexpr const char* godot_name = "EcotoneChanges";

  ChangesObject() = default;
  ChangesObject(Changes value, const WorldView& after)
      : changes(std::move(value)), recipe(after.recipe()) {}

  Changes changes;
  /// It names the layers of the captures.
  std::optional<Recipe> recipe;
};

}  // namespace ecotone::godot
