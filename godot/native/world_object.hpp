#pragma once

#include <memory>
#include <string>

#include "binding/class.hpp"
#include "stepper.hpp"

namespace ecotone::godot {

/// A running world, or why there is none.
struct WorldObject : Object {
  static constexpr const char* godot_name = "EcotoneNativeWorld";

  [[nodiscard]] Stepper& stepper() const {
    if (!running) refuse("there is no world: its recipe is missing or has an error");
    return *running;
  }
  [[nodiscard]] World& get() const { return stepper().world(); }

  std::unique_ptr<Stepper> running;
  std::string error;
};

[[nodiscard]] Inputs read_inputs(const Dictionary& planes);

}  // namespace ecotone::godot
