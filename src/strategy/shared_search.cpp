#include "strategy/shared_search.hpp"

#include "strategy/step_lists.hpp"
#include "strategy/trace_back.hpp"

namespace ecotone::detail::strategy {

void SharedSearch::flood(NodeIndex goal, std::span<const NodeIndex> ends, PathCost max_cost) {
  goal_ = goal;
  max_cost_ = max_cost;
  flood_.flood({.starts = {&goal, 1}, .goals = ends, .max_cost = max_cost, .backward = true});
}

std::optional<Path> SharedSearch::path(NodeIndex from, NodeIndex to, PathSearch& search) {
  if (to == goal_) return serves(from) ? std::optional(path_to_goal(from)) : std::nullopt;
  // The triangle inequality, as for a landmark.
  const auto estimate = [costs = flood_.costs().data(), known = flood_.exact_below(),
                         rest = flood_.cost(to)](NodeIndex node) {
    return std::max<PathCost>(std::min(costs[node], known) - rest, 0);
  };
  // Where the flood found no way to its goal, there is none to a node that leads there.
  if (!serves(from) && !flood_.hit_max_cost()) return std::nullopt;
  search.run({.starts = {&from, 1}, .goals = {&to, 1}, .max_cost = max_cost_}, estimate);
  return path_found(graph_, search, from, to);
}

Path SharedSearch::path_to_goal(NodeIndex from) {
  // An exception may have left marks that are not listed.
  if (count_ == 0) std::ranges::fill(on_path_, 0);
  for (const NodeIndex node : std::span(listed_).first(count_)) on_path_[node] = 0;
  count_ = 0;
  if (listed_.empty()) listed_.resize(1);
  listed_.front() = from;
  on_path_[from] = 1;
  const PathCost* const costs = flood_.costs().data();
  with_step_lists(graph_, [&, marks = on_path_.data()](auto lists) {
    count_ = spread_list(lists, listed_, 1, [=](NodeIndex node, const auto& others) {
      const auto steps = lists.from(node);
      unsigned unmarked = 0;
      for (int i = lists.directions - 1; i >= 0; --i) {
        const auto best = static_cast<std::uint8_t>(costs[node] - costs[others[i]] == steps[i]);
        const std::uint8_t marked = marks[others[i]];
        marks[others[i]] = marked | best;
        unmarked += unmarked + (best > marked);
      }
      return unmarked;
    });
  });
  return trace_back(graph_, from, goal_, costs[from], [&](NodeIndex node, PathCost cost) {
    return costs[from] - costs[node] == cost && on_path_[node] != 0;
  });
}

}  // namespace ecotone::detail::strategy
