#include "strategy/subgoal_graph.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <functional>

#include "strategy/trace_back.hpp"

namespace ecotone::detail::strategy {

bool SubgoalGraph::suits(const StepGraph& graph) {
  return graph.layout() == StepLayout::square_cells && graph.uniform() && !graph.rect().wraps_x() &&
         !graph.rect().wraps_y();
}

SubgoalGraph::SubgoalGraph(const StepGraph& graph, const Landmarks& landmarks)
    : graph_(graph),
      landmarks_(landmarks),
      straight_(graph.least_step()),
      diagonal_(diagonal_cost(straight_)),
      subgoal_at_(graph.size()),
      runs_(graph.size()),
      subgoals_(1) {
  for (int direction = 0; direction < 8; ++direction) {
    offsets_[direction] = graph.neighbour(0, direction);
  }
  find_subgoals();
  measure_runs();
  for (Subgoal& subgoal : std::span(subgoals_).subspan(1)) {
    subgoal.first_link = static_cast<std::uint32_t>(links_.size());
    add_links(subgoal.node, links_);
    subgoal.end_link = static_cast<std::uint32_t>(links_.size());
    if (links_.size() <= runs_.size()) continue;
    subgoals_ = std::vector<Subgoal>();
    links_ = std::vector<Link>();
    return;
  }
  costs_.assign(subgoals_.size(), no_path);
}

void SubgoalGraph::find_subgoals() {
  for (NodeIndex node = 0; node < graph_.size(); ++node) {
    if (!graph_.open(node)) continue;
    const auto open = [&](int direction) { return graph_.open(node + offsets_[direction % 8]); };
    for (int diagonal = 1; diagonal < 8; diagonal += 2) {
      if (open(diagonal) || !open(diagonal - 1) || !open(diagonal + 1)) continue;
      subgoal_at_[node] = static_cast<SubgoalIndex>(subgoals_.size());
      subgoals_.push_back({node, graph_.position(node)});
      break;
    }
  }
}

void SubgoalGraph::measure_runs() {
  const auto measure = [&](NodeIndex node, int first_direction) {
    if (!graph_.open(node)) return;
    for (int direction = first_direction; direction < first_direction + 4; ++direction) {
      if (graph_.step_cost(node, direction) == 0) continue;
      const NodeIndex next = node + offsets_[direction];
      runs_[node][direction] =
          static_cast<std::uint16_t>(subgoal_at_[next] != 0 ? 1 : runs_[next][direction] + 1);
    }
  };
  // The first four directions lead to later nodes, and the others to earlier ones.
  for (NodeIndex node = graph_.size() - 1; node >= 0; --node) measure(node, 0);
  for (NodeIndex node = 0; node < graph_.size(); ++node) measure(node, 4);
}

void SubgoalGraph::add_links(NodeIndex node, std::vector<Link>& links) const {
  // Links to a subgoal that ends the run within `most` steps. Returns the steps that meet none.
  const auto follow = [&](NodeIndex from, int direction, int most, PathCost before) {
    const int steps = runs_[from][direction];
    if (steps > most) return most;
    const SubgoalIndex end = steps > 0 ? subgoal_at_[from + steps * offsets_[direction]] : 0;
    if (end == 0) return steps;
    links.push_back({before + steps * (direction % 2 == 0 ? straight_ : diagonal_), end});
    return steps - 1;
  };
  std::array<int, 8> clear{};
  for (int direction = 0; direction < 8; ++direction) {
    clear[direction] = follow(node, direction, limits::map_side, 0);
  }
  for (int diagonal = 1; diagonal < 8; diagonal += 2) {
    for (const int side : {diagonal - 1, (diagonal + 1) % 8}) {
      int most = clear[side];
      for (int i = 1; i <= clear[diagonal] && most > 0; ++i) {
        most = follow(node + i * offsets_[diagonal], side, most, i * diagonal_);
      }
    }
  }
}

std::span<const SubgoalGraph::Link> SubgoalGraph::links_of(SubgoalIndex subgoal) const {
  const Subgoal& found = subgoals_[subgoal];
  return std::span(links_).subspan(found.first_link, found.end_link - found.first_link);
}

PathCost SubgoalGraph::open_cost(Position a, Position b) const {
  const std::int32_t along = std::abs(a.along - b.along);
  const std::int32_t across = std::abs(a.across - b.across);
  return straight_ * std::max(along, across) + (diagonal_ - straight_) * std::min(along, across);
}

bool SubgoalGraph::runs_to(NodeIndex node, Position from, Position to) const {
  const std::int32_t x = to.along - from.along;
  const std::int32_t y = to.across - from.across;
  const int diagonal = y > 0 ? (x > 0 ? 1 : 3) : (x > 0 ? 7 : 5);
  const int side = std::abs(x) > std::abs(y) ? (x > 0 ? 0 : 4) : (y > 0 ? 2 : 6);
  const std::int32_t slanted = std::min(std::abs(x), std::abs(y));
  return runs_[node][diagonal] >= slanted &&
         runs_[node + slanted * offsets_[diagonal]][side] >= std::abs(std::abs(x) - std::abs(y));
}

[[gnu::flatten]] PathCost SubgoalGraph::search(NodeIndex from, NodeIndex to, PathCost max_cost) {
  for (const SubgoalIndex subgoal : reached_) costs_[subgoal] = no_path;
  reached_.clear();
  queue_.clear();
  start_links_.clear();
  goal_links_.clear();
  add_links(from, start_links_);
  add_links(to, goal_links_);

  const Position start = graph_.position(from);
  const Position goal = graph_.position(to);
  const Landmarks::Row row = landmarks_.goal_row(to);
  const int width_bits = graph_.typical_cost_bits() + 1;
  PathCost best = runs_to(to, goal, start) ? open_cost(goal, start) : no_path;
  const auto arrive = [&](SubgoalIndex index, PathCost cost) {
    const Subgoal& subgoal = subgoals_[index];
    const PathCost rest = open_cost(subgoal.at, goal);
    const PathCost total =
        cost + std::max(rest, landmarks_.least_cost_both_ways(subgoal.node, row));
    if (total > std::min(best, max_cost)) return;
    if (total == cost + rest && runs_to(to, goal, subgoal.at)) best = total;
    if (costs_[index] == no_path) reached_.push_back(index);
    costs_[index] = cost;
    queue_.push({cost, index}, total >> width_bits);
  };
  for (const Link& link : start_links_) arrive(link.to, link.cost);
  while (queue_.take(wave_) && queue_.current() <= best >> width_bits) {
    for (const SearchEntry& entry : wave_) {
      if (entry.cost != costs_[entry.node]) continue;
      for (const Link& link : links_of(entry.node)) {
        if (entry.cost + link.cost < costs_[link.to]) arrive(link.to, entry.cost + link.cost);
      }
    }
  }
  return best;
}

std::vector<SubgoalGraph::Passed> SubgoalGraph::passed(NodeIndex from, PathCost total) {
  std::vector<Passed> found;
  std::vector<SubgoalIndex> indices;
  const auto step_back = [&](std::span<const Link> links, PathCost cost) {
    for (const Link& link : links) {
      if (costs_[link.to] + link.cost != cost) continue;
      // Without its cost, it is not listed twice.
      found.push_back({std::exchange(costs_[link.to], no_path), subgoals_[link.to].at});
      indices.push_back(link.to);
    }
  };
  step_back(goal_links_, total);
  for (std::size_t i = 0; i < indices.size(); ++i) step_back(links_of(indices[i]), found[i].cost);
  found.push_back({0, graph_.position(from)});
  std::ranges::sort(found, std::greater<>(), &Passed::cost);
  return found;
}

/// A cheapest path to any cell can take its last straight steps, and then its last diagonal ones,
/// from a subgoal or the start. So the cell has a cost only if one of those gives it that.
[[gnu::flatten]] std::optional<Path> SubgoalGraph::path(NodeIndex from, NodeIndex to,
                                                        PathCost max_cost) {
  const PathCost total = search(from, to, max_cost);
  if (total > max_cost) return std::nullopt;
  const std::vector<Passed> all = passed(from, total);
  const Landmarks::Row row = landmarks_.goal_row(from);
  std::span<const Passed> earlier = all;
  const auto list = [&](NodeIndex at, NodeIndex after, PathCost cost, auto offer) {
    // Except at a subgoal, a cheapest path turns by an eighth of a circle at most.
    unsigned directions = 0xff;
    if (at != after && subgoal_at_[at] == 0) {
      const auto ahead =
          static_cast<int>(std::ranges::find(offsets_, at - after) - offsets_.begin());
      directions = std::rotl(std::uint8_t{0b1000'0011}, ahead);
    }
    for (; directions != 0; directions &= directions - 1) {
      const int direction = std::countr_zero(directions);
      if (runs_[at][direction] == 0) continue;
      const NodeIndex before = at + offsets_[direction];
      const PathCost rest = cost - (direction % 2 == 0 ? straight_ : diagonal_);
      if (landmarks_.least_cost_both_ways(before, row) <= rest) offer(before, rest);
    }
  };
  return trace_back(graph_, from, to, total, list, [&](NodeIndex node, PathCost cost) {
    while (earlier.front().cost > cost + diagonal_) earlier = earlier.subspan(1);
    const Position at = graph_.position(node);
    return std::ranges::any_of(earlier, [&](const Passed& before) {
      return before.cost + open_cost(at, before.at) == cost && runs_to(node, at, before.at);
    });
  });
}

}  // namespace ecotone::detail::strategy
