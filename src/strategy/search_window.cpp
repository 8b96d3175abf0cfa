#include "strategy/search_window.hpp"

#include <algorithm>

#include "ecotone/limits.hpp"
#include "ecotone/paths.hpp"
#include "strategy/movement.hpp"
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

std::pair<WideCell, WideCell> SearchWindow::corners() const {
  const auto [west, east, north, south] = margins_;
  constexpr std::int64_t in_chunk = chunk_side - 1;
  return {{(first_.x - west) & ~in_chunk, (first_.y - north) & ~in_chunk},
          {(last_.x + east) | in_chunk, (last_.y + south) | in_chunk}};
}

MapRect SearchWindow::rect() const {
  if (margins_[0] == 0) return {grid_, Region{}};
  const auto [first, last] = corners();
  return {grid_, first, last};
}

std::int64_t SearchWindow::steps_to_border(Cell cell) const {
  const auto [first, last] = corners();
  return std::min({cell.x - first.x, last.x - cell.x, cell.y - first.y, last.y - cell.y});
}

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
  if (has_roads(movement))
    least = std::min(least, world::lower_bound_of(world, movement.road_cost));
  if (world.known_by()) {
    least = std::min({least, static_cast<float>(movement.unseen_cost),
                      world::lower_bound_of(world, without_from(movement.cost))});
  }
  return static_cast<PathCost>(scaled_cost(least));
}

}  // namespace ecotone::detail::strategy
