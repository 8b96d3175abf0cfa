#pragma once

#include "binding/class.hpp"
#include "ecotone/grid.hpp"

namespace ecotone::godot {

struct GridObject : Object {
  static constexpr const char* godot_name = "EcotoneGrid";

  GridObject() = default;
  explicit GridObject(const Grid& value) : grid(value) {}

  Grid grid;
};

}  // namespace ecotone::godot
