#include "ecotone/paths.hpp"

#include <bit>
#include <cmath>
#include <mutex>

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

  /// For a search that is not `unbounded`.
  [[nodiscard]] std::vector<PathResult> paths(std::span<const Cell> from,
                                              std::span<const Cell> to) {
    // With `nearest`, a goal may lie outside the area. Its search then only checks the start.
    const auto outside = [&](Cell goal) {
      return options_.nearest && !router_->graph().node(goal);
    };
    std::vector<Cell> goals(to.begin(), to.end());
    for (std::size_t i = 0; i < from.size(); ++i) {
      if (outside(to[i])) goals[i] = from[i];
    }
    std::vector<std::optional<Path>> direct = router_->paths(from, goals, options_);
    std::vector<PathResult> found;
    found.reserve(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) {
      if (options_.nearest && (!direct[i] || outside(to[i]))) {
        const Cell nearest = router_->nearest_cells(from[i], to[i], options_).front();
        direct[i] = router_->path(from[i], nearest, options_);
      }
      found.emplace_back(std::move(direct[i]));
    }
    return found;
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

struct FlowField::Impl {
  Impl(Flows found, std::span<const Cell> cells, SearchOptions given)
      : flows(std::move(found)), goals(cells.begin(), cells.end()), options(std::move(given)) {}

  Flows flows;
  std::vector<Cell> goals;
  SearchOptions options;
  /// What `costs` returns. Few games ask for it, so it is made by the first call.
  mutable std::vector<double> numbers;
  mutable std::mutex numbers_mutex;
};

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

std::vector<PathResult> Pathfinder::paths(const WorldView& world, std::span<const Cell> from,
                                          std::span<const Cell> to, const SearchOptions& options) {
  if (from.size() != to.size()) {
    fail(ErrorKind::argument, "each start needs a goal, but 'from' has {} cells and 'to' has {}",
         from.size(), to.size());
  }
  const Snapshot snapshot = world.snapshot();
  if (from.empty() || (!options.within && !snapshot.grid().finite())) {
    // Each search of an infinite world has a window of its own, on which its answer depends.
    std::vector<PathResult> found;
    found.reserve(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) {
      found.push_back(path(snapshot, from[i], to[i], options));
    }
    return found;
  }
  std::vector<Cell> ends(from.begin(), from.end());
  if (!options.nearest) ends.insert(ends.end(), to.begin(), to.end());
  return WideningSearch(impl_->cache, snapshot, ends, options).paths(from, to);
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
    return FlowField(std::make_shared<const FlowField::Impl>(std::move(found), goals, options));
  }
}

FlowField Pathfinder::repair(const WorldView& world, const FlowField& kept) {
  const FlowField::Impl& old = *kept.impl_;
  // Which cells are nearest, and how far a window reaches, can change far from what changed.
  if (!old.options.nearest && (old.options.within || world.grid().finite())) {
    const WideningSearch search(impl_->cache, world, old.goals, old.options);
    if (std::optional<Flows> found = search.router().repair(old.flows, old.goals, old.options)) {
      return FlowField(
          std::make_shared<const FlowField::Impl>(std::move(*found), old.goals, old.options));
    }
  }
  return flow_field(world, old.goals, old.options);
}

void Pathfinder::prepare(const WorldView& world) {
  const SearchOptions options;
  WideningSearch(impl_->cache, world, {}, options).router().prepare();
}

StepGraph& PathAccess::last_graph(Pathfinder& finder) {
  return finder.impl_->cache.last_router().graph();
}

const Flows& PathAccess::flows(const FlowField& field) { return field.impl_->flows; }

std::optional<Cell> FlowField::next(Cell from) const {
  const Flows& flows = impl_->flows;
  const std::optional<NodeIndex> node = flows.node(from);
  if (!node || flows.steps[*node].next == 0) return std::nullopt;
  const Grid& grid = flows.rect.grid();
  const Cell cell = *grid.wrapped(from);
  const auto direction = static_cast<std::size_t>(std::countr_zero(flows.steps[*node].next));
  return take_step(grid, cell, directions_from(grid.shape(), cell)[direction]);
}

std::optional<double> FlowField::cost(Cell from) const {
  const std::optional<NodeIndex> node = impl_->flows.node(from);
  if (!node || impl_->flows.costs[*node] == no_path) return std::nullopt;
  const StandardFloats floats;
  return as_number(impl_->flows.costs[*node]);
}

bool FlowField::exact(Cell from) const {
  const std::optional<NodeIndex> node = impl_->flows.node(from);
  return impl_->flows.inexact.empty() || (node && !impl_->flows.inexact[*node]);
}

Region FlowField::region() const { return impl_->flows.rect.region(); }

std::span<const double> FlowField::costs() const {
  const std::scoped_lock lock(impl_->numbers_mutex);
  if (!impl_->numbers.empty()) return impl_->numbers;
  const StandardFloats floats;
  const Region cells = region();
  impl_->numbers.reserve(cells.area());
  for (NodeIndex row = 1; row <= cells.height; ++row) {
    const auto first = static_cast<std::size_t>(row) * (cells.width + 2) + 1;
    for (const PathCost cost : std::span(impl_->flows.costs).subspan(first, cells.width)) {
      impl_->numbers.push_back(cost == no_path ? std::numeric_limits<double>::infinity()
                                               : as_number(cost));
    }
  }
  return impl_->numbers;
}

}  // namespace ecotone
