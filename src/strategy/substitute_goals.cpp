#include "strategy/substitute_goals.hpp"

#include <utility>

namespace ecotone::detail::strategy {
namespace {

constexpr std::int32_t no_group = -1;

/// Puts these nodes into a group, with all that lead to them and have none yet.
void fill_group(const StepGraph& graph, std::vector<NodeIndex> waiting, std::int32_t group,
                std::vector<std::int32_t>& groups) {
  for (const NodeIndex node : waiting) groups[node] = group;
  while (!waiting.empty()) {
    const NodeIndex to = waiting.back();
    waiting.pop_back();
    graph.for_each_step_into(to, [&](NodeIndex from, PathCost /*cost*/) {
      if (groups[from] != no_group) return;
      groups[from] = group;
      waiting.push_back(from);
    });
  }
}

}  // namespace

SubstituteGoals substitute_goals(const StepGraph& graph, std::span<const NodeIndex> goals) {
  SubstituteGoals found{.groups = std::vector(graph.size(), no_group)};
  std::vector<NodeIndex> ring(goals.begin(), goals.end());
  std::vector<bool> listed(graph.size());
  for (const NodeIndex goal : goals) listed[goal] = true;
  fill_group(graph, ring, 0, found.groups);

  for (std::int32_t distance = 1; !ring.empty(); ++distance) {
    std::vector<NodeIndex> substitutes;
    for (const NodeIndex inner : std::exchange(ring, {})) {
      for (int direction = 0; direction < graph.directions(); ++direction) {
        const NodeIndex node = graph.neighbour(inner, direction);
        if (listed[node] || !graph.index(node)) continue;
        listed[node] = true;
        ring.push_back(node);
        if (graph.roomy(node) && found.groups[node] == no_group) substitutes.push_back(node);
      }
    }
    found.goals.insert(found.goals.end(), substitutes.begin(), substitutes.end());
    fill_group(graph, std::move(substitutes), distance, found.groups);
  }
  return found;
}

}  // namespace ecotone::detail::strategy
