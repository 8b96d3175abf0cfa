#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "strategy/step_costs.hpp"

namespace ecotone::detail::strategy {

/// Keeps a round unit off obstacles: the sides of cells that are blocked, that no step crosses, or
/// where the map ends.
class Clearance {
 public:
  Clearance(GridShape shape, double radius);

  /// Removes the steps that pass nearer to an obstacle than the radius. Those that lead to more
  /// room stay, so that a unit in a tight place can walk out.
  void apply(StepCosts& steps) const;

 private:
  /// What an obstacle does to a cell near it.
  struct Effect {
    /// From the cell whose side the obstacle is.
    Axial offset;
    /// The squared distance to the cell's centre.
    double room = 0;
    /// The directions of the cell's steps that pass too near.
    std::uint8_t barred = 0;
  };

  /// The squared radius, in the units of `Effect::room`.
  double room_needed_;
  /// For an obstacle in each direction.
  std::array<std::vector<Effect>, 8> effects_;
};

}  // namespace ecotone::detail::strategy
