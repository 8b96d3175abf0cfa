#include "ecotone/paths.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "grid/checks.hpp"
#include "strategy/router.hpp"
#include "strategy/search_window.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::strategy;

namespace {

void require_cost(double cost, std::string_view what) {
  if (!(cost >= 0)) fail(ErrorKind::argument, "{} must be a number from 0 up, not {}", what, cost);
}

/// Checks a search's arguments, and returns the area to search; nothing if that is unbounded.
std::optional<MapRect> fixed_rect(const Snapshot& world, std::span<const Cell> ends,
                                  const SearchOptions& options) {
  const Grid grid = world.grid();
  for (const Cell cell : ends) static_cast<void>(checked_cell(grid, cell));
  require_cost(options.max_cost, "the highest cost");
  if (options.within) return MapRect(grid, *options.within);
  return grid.finite() ? std::optional(MapRect(grid, grid.bounds())) : std::nullopt;
}

}  // namespace

/// Keeps the routers between searches.
class Pathfinder::Impl {
 public:
  Impl(MovementInfo movement, bool in_recipe)
      : movement_(std::move(movement)), in_recipe_(in_recipe) {}

  /// A router that is up to date. `round` counts how often the search has widened.
  Router& router(const Snapshot& world, const MapRect& rect, std::size_t round = 0) {
    const Grid& grid = rect.grid();
    const bool whole = grid.finite() && rect.region() == grid.bounds();
    std::unique_ptr<Router>& kept = whole ? whole_map_ : parts_[std::min(round, parts_.size() - 1)];
    // Moved out during the update, so that an exception leaves no half-updated router behind.
    std::unique_ptr<Router> router = std::move(kept);
    if (!router || router->rect() != rect || !router->update(world)) {
      router = nullptr;
      router = std::make_unique<Router>(world, movement_in(world), rect);
    }
    kept = std::move(router);
    return *kept;
  }

  [[nodiscard]] MovementInfo movement_in(const Snapshot& world) const {
    if (!in_recipe_) return movement_;
    const Recipe recipe = world.recipe();
    if (recipe.movements().empty()) {
      fail(ErrorKind::argument, "unknown movement '{}'; the recipe has no [movement.NAME]",
           movement_.name);
    }
    return recipe.movements()[index_of(recipe.movements(), "movement", movement_.name)];
  }

 private:
  MovementInfo movement_;
  bool in_recipe_;
  std::unique_ptr<Router> whole_map_;
  /// One for each of the first rounds of widening, so that a repeated search can reuse them.
  std::array<std::unique_ptr<Router>, 4> parts_;
};

struct FlowField::Impl : Flows {};

Pathfinder::Pathfinder(std::string movement)
    : impl_(std::make_unique<Impl>(MovementInfo{.name = std::move(movement)}, true)) {}
Pathfinder::Pathfinder(MovementInfo movement)
    : impl_(std::make_unique<Impl>(std::move(movement), false)) {}
Pathfinder::Pathfinder(Pathfinder&&) noexcept = default;
Pathfinder& Pathfinder::operator=(Pathfinder&&) noexcept = default;
Pathfinder::~Pathfinder() = default;

PathResult Pathfinder::path(const WorldView& world, Cell from, Cell to,
                            const SearchOptions& options) {
  const StandardFloats floats;
  const Snapshot snapshot = world.snapshot();
  const std::array ends{from, to};
  if (const std::optional<MapRect> rect = fixed_rect(snapshot, ends, options))
    return {impl_->router(snapshot, *rect).path(from, to, options)};
  const PathCost least_step = least_step_cost(snapshot, impl_->movement_in(snapshot));
  PathResult best;
  SearchWindow window(snapshot.grid(), ends);
  for (std::size_t round = 0;; ++round) {
    Router& searched = impl_->router(snapshot, window.rect(), round);
    // Among equally cheap paths, keep the one from the smallest window.
    std::optional<Path> found = searched.path(from, to, options);
    if (found && (!best || found->cost < best->cost)) best = {std::move(found)};
    const double out_and_back =
        2.0 * window.least_margin() * static_cast<double>(least_step) / path_cost_unit;
    if ((best ? best->cost : options.max_cost) < out_and_back) return best;
    const Sides exits = searched.cheaper_exits(from, to, best, options, least_step);
    if (window.widen(exits)) continue;
    best.exact = exits.none();
    return best;
  }
}

std::vector<ReachedCell> Pathfinder::reach(const WorldView& world, Cell from, double budget,
                                           const SearchOptions& options) {
  const StandardFloats floats;
  require_cost(budget, "a budget");
  const Snapshot snapshot = world.snapshot();
  if (const std::optional<MapRect> rect = fixed_rect(snapshot, {&from, 1}, options)) {
    Router& searched = impl_->router(snapshot, *rect);
    searched.flood(from, budget, options);
    return searched.reached_cells();
  }
  SearchWindow window(snapshot.grid(), {&from, 1});
  for (std::size_t round = 0;; ++round) {
    Router& searched = impl_->router(snapshot, window.rect(), round);
    searched.flood(from, budget, options);
    const Sides exits = searched.exits_reached();
    if (exits.none()) return searched.reached_cells();
    if (window.widen(exits)) continue;
    fail(ErrorKind::limit,
         "the reach from {},{} goes past the limit of {} cells; lower the budget, or give a "
         "region in 'within'",
         from.x, from.y, limits::search_margin);
  }
}

FlowField Pathfinder::flow_field(const WorldView& world, std::span<const Cell> goals,
                                 const SearchOptions& options) {
  const StandardFloats floats;
  const Snapshot snapshot = world.snapshot();
  const auto field = [](Flows&& flows) {
    return FlowField(std::make_shared<const FlowField::Impl>(FlowField::Impl{std::move(flows)}));
  };
  if (const std::optional<MapRect> rect = fixed_rect(snapshot, goals, options))
    return field(impl_->router(snapshot, *rect).flows(goals, options));
  SearchWindow window(snapshot.grid(), goals);
  for (std::size_t round = 0;; ++round) {
    Router& searched = impl_->router(snapshot, window.rect(), round);
    Flows found = searched.flows(goals, options);
    // Without a `max_cost`, the window would grow forever.
    if (std::isfinite(options.max_cost) && window.widen(searched.exits_reached())) continue;
    searched.mark_inexact(found, options);
    return field(std::move(found));
  }
}

void Pathfinder::prepare(const WorldView& world) {
  const StandardFloats floats;
  const Snapshot snapshot = world.snapshot();
  const Grid grid = snapshot.grid();
  impl_->router(snapshot, MapRect(grid, grid.finite() ? grid.bounds() : Region{})).prepare();
}

std::optional<Cell> FlowField::next(Cell from) const {
  const std::optional<std::size_t> index = impl_->rect.index(from);
  if (!index || impl_->next[*index] < 0) return std::nullopt;
  return impl_->rect.cell(impl_->next[*index]);
}

std::optional<double> FlowField::cost(Cell from) const {
  const std::optional<std::size_t> index = impl_->rect.index(from);
  if (!index || std::isinf(impl_->costs[*index])) return std::nullopt;
  return impl_->costs[*index];
}

bool FlowField::exact(Cell from) const {
  const std::optional<std::size_t> index = impl_->rect.index(from);
  return impl_->inexact.empty() || (index && !impl_->inexact[*index]);
}

Region FlowField::region() const { return impl_->rect.region(); }
std::span<const double> FlowField::costs() const { return impl_->costs; }

}  // namespace ecotone
