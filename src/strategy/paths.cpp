#include "ecotone/paths.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "grid/checks.hpp"
#include "strategy/movement.hpp"
#include "strategy/path_access.hpp"
#include "strategy/router_cache.hpp"
#include "strategy/search_window.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::strategy;

namespace {

void check_turn_rules(const TurnRules& rules) {
  require_between(rules.moves, 0.001, greatest_cell_cost, "the moves of a turn");
  require_between(rules.moves_left.value_or(0), 0, greatest_cell_cost, "the moves left");
}

/// The cells that a path's search must cover. With `nearest`, its goal may be off the map.
std::vector<Cell> path_ends(const WorldView& world, Cell from, Cell to,
                            const SearchOptions& options) {
  if (options.nearest && !world.grid().wrapped(to)) return {from};
  return {from, to};
}

/// One call's world and area. In an infinite world without `within`, the area can widen.
class WideningSearch {
 public:
  WideningSearch(RouterCache& cache, const WorldView& world, std::span<const Cell> ends,
                 const SearchOptions& options)
      : cache_(cache),
        world_(options.player ? world.known_view(*options.player) : world.snapshot()),
        options_(options) {
    const Grid grid = world_.grid();
    for (const Cell cell : ends) static_cast<void>(checked_cell(grid, cell));
    require_cost(options.max_cost, "the highest cost");
    if (!options.within && !grid.finite()) window_.emplace(grid, ends);
    router_ = &cache.router(
        world_, options,
        window_ ? window_->rect() : MapRect(grid, options.within ? *options.within : grid.bounds()),
        0);
  }

  [[nodiscard]] Router& router() const { return *router_; }
  [[nodiscard]] bool unbounded() const { return window_.has_value(); }

  /// False if the area cannot grow on these sides.
  [[nodiscard]] bool widen(Sides sides) {
    if (!window_ || !window_->widen(sides)) return false;
    router_ = &cache_.router(world_, options_, window_->rect(), ++round_);
    return true;
  }

  /// Repeats `flood()`, which returns the borders that stopped it, until none does.
  template <class Flood>
  void flood_whole(Cell from, std::string_view budget, Flood flood) {
    for (Sides exits = flood(); unbounded() && exits.any(); exits = flood()) {
      if (widen(exits)) continue;
      fail(ErrorKind::limit,
           "the reach from {},{} goes past the limit of {} cells; lower the {}, or give a region "
           "in 'within'",
           from.x, from.y, limits::search_margin, budget);
    }
  }

  /// Sets `goals` to the cells that are as near to `to` as the result's end.
  [[nodiscard]] PathResult path(Cell from, Cell to, std::vector<Cell>& goals) {
    goals = {to};
    PathResult direct;
    if (!options_.nearest || router_->graph().node(to)) direct = cheapest(from, to);
    if (direct || !options_.nearest) return direct;
    goals = router_->nearest_cells(from, to, options_);
    PathResult instead = cheapest(from, goals.front());
    instead.exact = instead.exact && direct.exact;
    return instead;
  }

  /// A bound that holds outside the area too; nothing if the search stays inside.
  [[nodiscard]] std::optional<PathCost> least_step() const {
    if (!window_) return std::nullopt;
    return least_step_cost(world_, cache_.movement_in(world_, options_));
  }

 private:
  [[nodiscard]] PathResult cheapest(Cell from, Cell to) {
    const std::optional<PathCost> least = least_step();
    if (!window_ || !least) return {router_->path(from, to, options_)};
    const SearchWindow& window = *window_;
    PathResult best;
    for (;;) {
      // Among equally cheap paths, keep the one from the smallest window.
      std::optional<Path> found = router_->path(from, to, options_);
      if (found && (!best || found->cost < best->cost)) best = {std::move(found)};
      const double out_and_back =
          static_cast<double>(window.steps_to_border(from) + window.steps_to_border(to)) *
          static_cast<double>(*least) / path_cost_unit;
      if ((best ? best->cost : options_.max_cost) < out_and_back) return best;
      const Sides exits = router_->cheaper_exits(from, to, best, options_, *least);
      if (widen(exits)) continue;
      best.exact = exits.none();
      return best;
    }
  }

  StandardFloats floats_;
  RouterCache& cache_;
  Snapshot world_;
  const SearchOptions& options_;
  std::optional<SearchWindow> window_;
  std::size_t round_ = 0;
  Router* router_ = nullptr;
};

}  // namespace

class Pathfinder::Impl {
 public:
  Impl(MovementInfo movement, bool in_recipe) : cache(std::move(movement), in_recipe) {}

  RouterCache cache;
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
  std::vector<Cell> goals;
  return WideningSearch(impl_->cache, world, path_ends(world, from, to, options), options)
      .path(from, to, goals);
}

std::vector<ReachedCell> Pathfinder::reach(const WorldView& world, Cell from, double budget,
                                           const SearchOptions& options) {
  require_cost(budget, "a budget");
  WideningSearch search(impl_->cache, world, {&from, 1}, options);
  search.flood_whole(from, "budget", [&] {
    search.router().flood(from, budget, options);
    return search.unbounded() ? search.router().exits_reached() : Sides();
  });
  return search.router().reached_cells();
}

TurnPath Pathfinder::turn_path(const WorldView& world, Cell from, Cell to, const TurnRules& rules,
                               const SearchOptions& options) {
  const StandardFloats floats;
  check_turn_rules(rules);
  require_cost(options.max_cost, "the highest cost");
  // Turns round costs to parts of a move, so a path that is just too costly here may fit there.
  SearchOptions lenient = options;
  lenient.max_cost *= 1 + 0x1p-20;
  WideningSearch search(impl_->cache, world, path_ends(world, from, to, options), lenient);
  // The cheapest path is quick to find. It settles what can be reached, and limits the turns.
  std::vector<Cell> goals;
  const PathResult cheapest = search.path(from, to, goals);
  if (!cheapest) return {.exact = cheapest.exact};
  const bool at_goal = goals.front() == to;
  const std::optional<PathCost> least_step = search.least_step();
  for (;;) {
    std::vector<TurnStep> steps =
        search.router().turn_path(*cheapest, goals, rules, options, least_step);
    const Sides exits = search.unbounded() ? search.router().turn_exits() : Sides();
    if (search.widen(exits)) continue;
    return {std::move(steps), exits.none() && (at_goal || cheapest.exact)};
  }
}

std::vector<TurnStep> Pathfinder::turn_reach(const WorldView& world, Cell from, int turns,
                                             const TurnRules& rules, const SearchOptions& options) {
  check_turn_rules(rules);
  if (turns < 1) {
    fail(ErrorKind::argument, "the turns must be 1 or more, not {}; the current turn is 1", turns);
  }
  WideningSearch search(impl_->cache, world, {&from, 1}, options);
  std::vector<TurnStep> reached;
  search.flood_whole(from, "turns", [&] {
    reached = search.router().turn_reach(from, turns, rules, options);
    return search.router().turn_exits();
  });
  return reached;
}

FlowField Pathfinder::flow_field(const WorldView& world, std::span<const Cell> goals,
                                 const SearchOptions& options) {
  WideningSearch search(impl_->cache, world, goals, options);
  for (;;) {
    Flows found = search.router().flows(goals, options);
    if (search.unbounded()) {
      // Without a `max_cost`, the window would grow forever.
      if (std::isfinite(options.max_cost) && search.widen(search.router().exits_reached()))
        continue;
      search.router().mark_inexact(found, options);
    }
    if (options.nearest) search.router().lead_to_nearest(found, goals, options);
    return FlowField(std::make_shared<const FlowField::Impl>(FlowField::Impl{std::move(found)}));
  }
}

void Pathfinder::prepare(const WorldView& world) {
  const SearchOptions options;
  WideningSearch(impl_->cache, world, {}, options).router().prepare();
}

StepGraph& PathAccess::last_graph(Pathfinder& finder) {
  return finder.impl_->cache.last_router().graph();
}

const Flows& PathAccess::flows(const FlowField& field) { return *field.impl_; }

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
