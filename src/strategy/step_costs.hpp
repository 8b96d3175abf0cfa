#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include "ecotone/paths.hpp"
#include "grid/steps.hpp"

namespace ecotone::detail::strategy {

/// Costs are added in fixed point, so that a sum does not depend on the order of its steps.
using PathCost = std::int64_t;
inline constexpr float path_cost_unit = 0x1p24F;
/// More than any path can cost, but small enough that adding to it cannot overflow.
inline constexpr PathCost no_path = PathCost{1} << 62;

/// A formula's value in `path_cost_unit`s.
inline float scaled_cost(float cost, float least = least_cell_cost) {
  return std::clamp(cost, least, greatest_cell_cost) * path_cost_unit;
}

/// For a limit that a caller gives, which may be infinite.
inline PathCost as_path_cost(double cost) {
  return static_cast<PathCost>(std::min(cost * path_cost_unit, static_cast<double>(no_path >> 1)));
}

inline double as_number(PathCost cost) { return static_cast<double>(cost) / path_cost_unit; }

inline PathCost diagonal_cost(PathCost straight) {
  return static_cast<PathCost>(static_cast<double>(straight) * std::numbers::sqrt2);
}

constexpr bool has_direction(unsigned mask, int direction) { return (mask >> direction & 1) != 0; }
constexpr void add_direction(std::uint8_t& mask, int direction) {
  mask = static_cast<std::uint8_t>(mask | 1U << direction);
}
constexpr void remove_direction(std::uint8_t& mask, int direction) {
  mask = static_cast<std::uint8_t>(mask & ~(1U << direction));
}

/// The steps into the cells of a region, while a movement's rules are applied to them one by one.
/// As in `StepValues`, a step is named by the cell entered and the direction towards the cell left.
struct StepCosts {
  StepCosts(const Grid& grid, Region covered);

  /// 0 if the step is impossible. That a diagonal step needs open cells beside it is left out.
  [[nodiscard]] PathCost& into(std::size_t cell, int direction) {
    return costs[cell * static_cast<std::size_t>(directions) + static_cast<std::size_t>(direction)];
  }

  /// Calls `visit(to, direction, from)` for each step with both ends in the region.
  template <class Visit>
  void for_each_step(Visit visit) const {
    std::size_t to = 0;
    for (std::int32_t y = 0; y < region.height; ++y) {
      for (std::int32_t x = 0; x < region.width; ++x, ++to) {
        const Step* steps = directions_from(shape, {region.x + x, region.y + y}).data();
        for (int direction = 0; direction < directions; ++direction) {
          const std::int32_t column = x + steps[direction].x;
          const std::int32_t row = y + steps[direction].y;
          if (column < 0 || row < 0 || column >= region.width || row >= region.height) continue;
          visit(to, direction, static_cast<std::size_t>(std::int64_t{row} * region.width + column));
        }
      }
    }
  }

  /// The two cells that a diagonal step passes between: anticlockwise, then clockwise of it.
  [[nodiscard]] std::array<std::size_t, 2> beside(std::size_t to, int direction) const;

  GridShape shape;
  int directions;
  Region region;
  std::vector<PathCost> costs;

  // One of each for every cell.

  /// The directions in which the map ends.
  std::vector<std::uint8_t> off_map;
  /// The directions from which a step ends the turn.
  std::vector<std::uint8_t> ends_turn;
  /// The diagonal directions from which `blocked` lets a step in only because of an edge.
  std::vector<std::uint8_t> by_edge;
  /// Whether `blocked` lets any step in.
  std::vector<bool> open;
  /// Whether the unit's clearance does not fit.
  std::vector<bool> tight;
};

/// Applies all of a movement's rules but its clearance. The steps into cells that are less than
/// `step_reach` from the region's border may be wrong.
[[nodiscard]] StepCosts read_step_costs(const Snapshot& world, const MovementInfo& movement,
                                        Region region);

}  // namespace ecotone::detail::strategy
