#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

/// The part of an infinite world that a search covers: whole chunks around its end points. It
/// depends only on those points and the land, so earlier searches never change an answer.
class SearchWindow {
 public:
  SearchWindow(const Grid& grid, std::span<const Cell> ends);

  [[nodiscard]] MapRect rect() const;
  /// The fewest steps from a cell of the window to a border.
  [[nodiscard]] std::int64_t steps_to_border(Cell cell) const;
  /// Doubles the margin on these sides. False if the limits let none of them grow.
  [[nodiscard]] bool widen(Sides sides);

 private:
  /// The first and last cell, before they are clipped to the map.
  [[nodiscard]] std::pair<WideCell, WideCell> corners() const;

  Grid grid_;
  WideCell first_{};
  WideCell last_{};
  /// In the order of `Sides`.
  std::array<std::int32_t, 4> margins_{};
};

/// A lower bound on the cost of a non-diagonal step, anywhere in the world.
[[nodiscard]] PathCost least_step_cost(const Snapshot& world, const MovementInfo& movement);

}  // namespace ecotone::detail::strategy
