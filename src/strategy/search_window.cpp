#include "strategy/search_window.hpp"

#include <algorithm>

#include "ecotone/limits.hpp"
#include "ecotone/paths.hpp"
#include "world/value_bounds.hpp"

namespace ecotone::detail::strategy {

SearchWindow::SearchWindow(const Grid& grid, std::span<const Cell> ends) : grid_(grid) {
  if (ends.empty()) return;
  const auto [west, east] = std::ranges::minmax(ends, {}, &Cell::x);
  const auto [north, south] = std::ranges::minmax(ends, {}, &Cell::y);
  first_ = {west.x, north.y};
  last_ = {east.x, south.y};
  margins_.fill(chunk_side);
}

MapRect SearchWindow::rect() const {
  const auto [west, east, north, south] = margins_;
  if (west == 0) return {grid_, Region{}};
  constexpr std::int64_t in_chunk = chunk_side - 1;
  return {grid_, WideCell{(first_.x - west) & ~in_chunk, (first_.y - north) & ~in_chunk},
          WideCell{(last_.x + east) | in_chunk, (last_.y + south) | in_chunk}};
}

std::int32_t SearchWindow::least_margin() const { return std::ranges::min(margins_); }

bool SearchWindow::widen(Sides sides) {
  SearchWindow wider = *this;
  for (std::size_t side = 0; side < margins_.size(); ++side) {
    if (sides[side]) wider.margins_[side] = std::min(2 * margins_[side], limits::search_margin);
  }
  if (wider.margins_ == margins_ || !can_search(wider.rect().region())) return false;
  *this = wider;
  return true;
}

PathCost least_step_cost(const Snapshot& world, const MovementInfo& movement) {
  float least = world::lower_bound_of(world, movement.cost);
  if (movement.road != MovementInfo{}.road)
    least = std::min(least, world::lower_bound_of(world, movement.road_cost));
  return static_cast<PathCost>(std::clamp(least, least_cell_cost, greatest_cell_cost) *
                               path_cost_unit);
}

}  // namespace ecotone::detail::strategy
