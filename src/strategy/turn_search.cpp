#include "strategy/turn_search.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace ecotone::detail::strategy {
namespace {

/// Thousandths, and every fraction from a half to a tenth, are whole numbers of these parts. So
/// rounding a cost to them undoes the error of its float, and three thirds leave nothing.
constexpr std::int64_t parts_of_move = 126'000;

std::int64_t parts_of_cost(PathCost cost) {
  constexpr auto unit = static_cast<PathCost>(path_cost_unit);
  // Both are divided by 16, which keeps the product in range.
  return (cost * (parts_of_move / 16) + unit / 32) / (unit / 16);
}

std::int64_t parts_of_number(double moves) {
  return static_cast<std::int64_t>(std::min(moves * parts_of_move + 0.5, 0x1p62));
}

/// With more goals, finding the nearest takes longer than it saves.
constexpr std::size_t most_goals_to_aim_at = 8;

}  // namespace

/// The rules of one search.
class TurnSearch::Unit {
 public:
  Unit(const StepGraph& graph, const TurnRules& rules, const TurnEnds& ends)
      : graph_(graph),
        ends_(ends),
        moves_(parts_of_number(rules.moves)),
        overspend_(rules.overspend),
        start_{.left = parts_of_number(rules.moves_left.value_or(rules.moves)), .node = ends.start},
        last_turn_(ends.last_turn),
        max_cost_(parts_of_number(ends.max_cost)),
        zones_(graph.size()) {
    for (const Cell cell : rules.zones_of_control) {
      if (const std::optional<NodeIndex> node = graph.node(cell)) zones_[*node] = true;
    }
    if (ends.some_path.empty()) return;
    const Arrival end = walk(ends.some_path);
    last_turn_ = std::min(last_turn_, end.turn);
    // Rounding must not put that path over the limit.
    max_cost_ = std::max(max_cost_, end.cost);
  }

  [[nodiscard]] const Arrival& start() const { return start_; }

  /// Calls `visit(arrival)` for each step. Waiting is never better than moving on at once.
  template <class Visit>
  void for_each_step(const Arrival& from, Visit visit) const {
    for (int direction = 0; direction < graph_.directions(); ++direction) {
      const PathCost step = graph_.step_cost(from.node, direction);
      if (step == 0) continue;
      const Moves cost = parts_of_cost(step);
      const bool waits = from.left == 0 || (!overspend_ && from.left < std::min(cost, moves_));
      const NodeIndex to = graph_.neighbour(from.node, direction);
      const bool stops = zones_[to] || graph_.ends_turn(from.node, direction);
      visit(Arrival{.cost = from.cost + cost,
                    .left = stops ? 0 : std::max<Moves>((waits ? moves_ : from.left) - cost, 0),
                    .turn = from.turn + (waits ? 1 : 0),
                    .node = to});
    }
  }

  /// False if no path through this arrival can keep to the limits.
  [[nodiscard]] bool has_hope(const Arrival& arrival) const {
    if (arrival.turn > last_turn_ || arrival.cost > max_cost_) return false;
    if (ends_.goals.empty() || ends_.goals.size() > most_goals_to_aim_at) return true;
    for (std::size_t goal = 0; goal < ends_.goals.size(); ++goal) {
      if (may_be_in_time(arrival, goal)) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] Arrival walk(std::span<const NodeIndex> path) const {
    Arrival at = start_;
    for (const NodeIndex node : path.subspan(1)) {
      // On a map that wraps after two cells, several steps may lead there.
      Arrival cheapest{.cost = no_path};
      for_each_step(at, [&](const Arrival& next) {
        if (next.node == node && next.cost < cheapest.cost) cheapest = next;
      });
      at = cheapest;
    }
    return at;
  }

  /// The turns that remain must hold enough steps, and enough cost.
  [[nodiscard]] bool may_be_in_time(const Arrival& arrival, std::size_t goal) const {
    const auto enough = [&](auto within_moves, double needed) {
      const double turns = last_turn_ - arrival.turn;
      return static_cast<double>(within_moves(arrival.left)) +
                 turns * static_cast<double>(within_moves(moves_)) >=
             needed;
    };
    const Moves least = std::max<Moves>(parts_of_cost(ends_.least_step), 1);
    const auto most_steps = [&](Moves moves) { return (moves + least - 1) / least; };
    const PathCost steps = graph_.least_cost(arrival.node, graph_.position(ends_.goals[goal]), 1);
    if (!enough(most_steps, static_cast<double>(steps))) return false;
    if (!ends_.least_cost) return true;

    const Moves greatest = parts_of_cost(graph_.greatest_step());
    const auto most_cost = [&](Moves moves) {
      if (overspend_) return moves + greatest;
      return moves < moves_ ? moves : moves + std::max<Moves>(greatest - moves_, 0);
    };
    // Rounding takes less than a hundredth off the cheapest step.
    constexpr double parts_of_unit = 0.99 * parts_of_move / path_cost_unit;
    return enough(most_cost,
                  parts_of_unit * static_cast<double>(ends_.least_cost(arrival.node, goal)));
  }

  const StepGraph& graph_;
  const TurnEnds& ends_;
  Moves moves_;
  bool overspend_;
  Arrival start_;
  int last_turn_;
  Moves max_cost_;
  std::vector<bool> zones_;
};

/// An arrival is of no use if another is no later and no costlier. Nor is it if another is a whole
/// turn ahead, since that one stays ahead, unless it may run into a limit on cost.
bool TurnSearch::outdone(const Arrival& arrival, bool cost_is_limited) const {
  for (ArrivalIndex i = latest_[arrival.node]; i != none; i = arrivals_[i].better) {
    const Arrival& other = arrivals_[i];
    const int whole_turns_ahead = arrival.turn - other.turn - (other.left < arrival.left ? 1 : 0);
    if (whole_turns_ahead >= 0 && other.cost <= arrival.cost) return true;
    if (whole_turns_ahead >= 1 && !cost_is_limited) return true;
  }
  return false;
}

void TurnSearch::run(const StepGraph& graph, const TurnRules& rules, const TurnEnds& ends) {
  latest_.resize(graph.size(), none);
  for (const Arrival& arrival : arrivals_) latest_[arrival.node] = none;
  arrivals_.clear();
  found_ = false;

  const Unit unit(graph, rules, ends);
  const bool cost_is_limited = std::isfinite(ends.max_cost);
  const StepGraph::Position start = graph.position(ends.start);
  const StepGraph::Position line =
      graph.between(start, graph.position(ends.goals.empty() ? ends.start : ends.goals.front()));
  // A total order, so that the result does not depend on how the library builds its heaps.
  const auto worse = [](const Arrival& a, const Arrival& b) {
    return std::tie(a.turn, a.cost, b.left, a.node, a.aside, a.before) >
           std::tie(b.turn, b.cost, a.left, b.node, b.aside, b.before);
  };
  heap_.assign(1, unit.start());
  while (!heap_.empty()) {
    std::ranges::pop_heap(heap_, worse);
    Arrival at = heap_.back();
    heap_.pop_back();
    if (outdone(at, cost_is_limited)) continue;
    const auto index = static_cast<ArrivalIndex>(arrivals_.size());
    at.better = latest_[at.node];
    arrivals_.push_back(at);
    latest_[at.node] = index;
    found_ = std::ranges::find(ends.goals, at.node) != ends.goals.end();
    if (found_) return;
    const std::int64_t aside = graph.distance_from_line(at.node, start, line);
    unit.for_each_step(at, [&](Arrival next) {
      if (outdone(next, cost_is_limited) || !unit.has_hope(next)) return;
      next.before = index;
      next.aside = aside;
      heap_.push_back(next);
      std::ranges::push_heap(heap_, worse);
    });
  }
}

TurnStep TurnSearch::step_of(const StepGraph& graph, const Arrival& arrival) {
  return {.cell = graph.cell(arrival.node),
          .turn = arrival.turn,
          .moves_left = static_cast<double>(arrival.left) / parts_of_move,
          .cost = static_cast<double>(arrival.cost) / parts_of_move};
}

std::vector<TurnStep> TurnSearch::path(const StepGraph& graph) const {
  std::vector<TurnStep> steps;
  if (!found_) return steps;
  for (ArrivalIndex i = latest_[arrivals_.back().node]; i != none; i = arrivals_[i].before) {
    steps.push_back(step_of(graph, arrivals_[i]));
  }
  std::ranges::reverse(steps);
  return steps;
}

std::vector<TurnStep> TurnSearch::reached(const StepGraph& graph) const {
  std::vector<TurnStep> steps;
  for (const Arrival& arrival : arrivals_) {
    if (arrival.better == none) steps.push_back(step_of(graph, arrival));
  }
  std::ranges::sort(steps, {}, [](const TurnStep& a) { return std::pair(a.cell.y, a.cell.x); });
  return steps;
}

Sides TurnSearch::exits(const StepGraph& graph) const {
  Sides sides;
  for (const Arrival& arrival : arrivals_) sides |= graph.exits(arrival.node);
  return sides;
}

}  // namespace ecotone::detail::strategy
