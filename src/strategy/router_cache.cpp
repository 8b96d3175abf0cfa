#include "strategy/router_cache.hpp"

#include <algorithm>

#include "ecotone/limits.hpp"
#include "strategy/movement.hpp"

namespace ecotone::detail::strategy {

Router& RouterCache::router(const Snapshot& world, const SearchOptions& options,
                            const MapRect& rect, std::size_t round) {
  last_ = nullptr;
  const Grid& grid = rect.grid();
  const bool whole = grid.finite() && rect.region() == grid.bounds();
  // All units that fit into one cell share their caches.
  std::optional<double> clearance = options.clearance;
  if (clearance >= 0 && !needs_clearance({.clearance = *clearance})) clearance = 0;
  Routers& routers = routers_for(world.known_by(), clearance);
  std::unique_ptr<Router>& kept =
      whole ? routers.whole_map : routers.parts[std::min(round, routers.parts.size() - 1)];
  // Moved out during the update, so that an exception leaves no half-updated router behind.
  std::unique_ptr<Router> updated = std::move(kept);
  if (!updated || updated->rect() != rect || !updated->update(world)) {
    updated = nullptr;
    updated = std::make_unique<Router>(world, movement_in(world, options), rect);
  }
  kept = std::move(updated);
  last_ = kept.get();
  return *kept;
}

MovementInfo RouterCache::movement_in(const Snapshot& world, const SearchOptions& options) const {
  MovementInfo movement = in_recipe_ ? movement_named(world.recipe(), movement_.name) : movement_;
  movement.clearance = options.clearance.value_or(movement.clearance);
  require_between(movement.clearance, 0, limits::clearance, "the clearance");
  require_cost(movement.unseen_cost, "the cost of an unseen cell");
  return movement;
}

RouterCache::Routers& RouterCache::routers_for(std::optional<int> player,
                                               std::optional<double> clearance) {
  const auto found = std::ranges::find_if(kept_, [&](const Routers& routers) {
    return routers.player == player && routers.clearance == clearance;
  });
  if (found != kept_.end()) {
    kept_.splice(kept_.begin(), kept_, found);
    return kept_.front();
  }
  if (kept_.size() == most_kept) kept_.pop_back();
  return kept_.emplace_front(Routers{.player = player, .clearance = clearance});
}

}  // namespace ecotone::detail::strategy
