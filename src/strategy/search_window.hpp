#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

/// The part of an infinite world that a search looks at: whole chunks, round the box of its ends.
/// It depends on those and on the land alone, so earlier searches never change an answer.
class SearchWindow {
 public:
  SearchWindow(const Grid& grid, std::span<const Cell> ends);

  [[nodiscard]] MapRect rect() const;
  /// The fewest steps from one of the ends to a border.
  [[nodiscard]] std::int32_t least_margin() const;
  /// Doubles the margin on these sides. False if the limits let none of them grow.
  [[nodiscard]] bool widen(Sides sides);

 private:
  Grid grid_;
  WideCell first_{};
  WideCell last_{};
  /// In the order of `Sides`.
  std::array<std::int32_t, 4> margins_{};
};

/// No straight step of this movement costs less, anywhere in the world.
[[nodiscard]] WayCost least_step_cost(const Snapshot& world, const MovementInfo& movement);

}  // namespace ecotone::detail::strategy
