#pragma once

#include <vector>

#include "binding/class.hpp"
#include "ecotone/changes.hpp"

namespace ecotone::godot {

struct ChangesObject : Object {
  static constexpr const char* godot_name = "EcotoneChanges";

  ChangesObject() = default;
  ChangesObject(Changes value, const WorldView& before, const WorldView& after)
      : changes(std::move(value)), recipes{before.recipe(), after.recipe()} {}

  Changes changes;
  /// Before and after. They keep the biomes in `changes` alive.
  std::vector<Recipe> recipes;
};

}  // namespace ecotone::godot
