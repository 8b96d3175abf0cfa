#include "strategy/islands.hpp"

#include <algorithm>
#include <numeric>

namespace ecotone::detail::strategy {
namespace {

/// The open nodes, in the reverse of the order in which a depth-first search finishes them.
std::vector<NodeIndex> last_finished_first(const StepGraph& graph) {
  std::vector<NodeIndex> finished;
  std::vector<bool> entered(graph.size());
  // A negative entry finishes the node that it is the complement of.
  std::vector<NodeIndex> stack;
  for (NodeIndex first = 0; first < graph.size(); ++first) {
    if (graph.open(first)) stack.push_back(first);
    while (!stack.empty()) {
      const NodeIndex node = stack.back();
      stack.pop_back();
      if (node < 0) finished.push_back(~node);
      if (node < 0 || entered[node]) continue;
      entered[node] = true;
      stack.push_back(~node);
      graph.for_each_step_from(node, [&](NodeIndex next, PathCost /*cost*/) {
        if (!entered[next]) stack.push_back(next);
      });
    }
  }
  std::ranges::reverse(finished);
  return finished;
}

}  // namespace

template <class Steps>
void Islands::fill(const StepGraph& graph, NodeIndex first, Steps for_each_step) {
  if (of_[first] != 0 || !graph.open(first)) return;
  of_[first] = ++count_;
  waiting_.push_back(first);
  while (!waiting_.empty()) {
    const NodeIndex node = waiting_.back();
    waiting_.pop_back();
    for_each_step(node, [&](NodeIndex next, PathCost /*cost*/) {
      if (of_[next] != 0 || !graph.open(next)) return;
      of_[next] = count_;
      waiting_.push_back(next);
    });
  }
}

Islands::Islands(const StepGraph& graph) : of_(graph.size()) {
  if (graph.has_one_way_steps()) {
    // Kosaraju's algorithm.
    for (const NodeIndex first : last_finished_first(graph)) {
      fill(graph, first,
           [&](NodeIndex node, auto visit) { graph.for_each_step_into(node, visit); });
    }
    find_mainlands(graph);
  } else {
    for (NodeIndex first = 0; first < graph.size(); ++first) {
      fill(graph, first,
           [&](NodeIndex node, auto visit) { graph.for_each_step_from(node, visit); });
    }
  }
  waiting_ = std::vector<NodeIndex>();
}

/// A union-find in which the larger island always becomes the root.
void Islands::find_mainlands(const StepGraph& graph) {
  mainlands_.resize(static_cast<std::size_t>(count_) + 1);
  std::iota(mainlands_.begin(), mainlands_.end(), 0);
  std::vector<NodeIndex> sizes(mainlands_.size());
  for (const std::int32_t island : of_) ++sizes[island];
  const auto root = [&](std::int32_t island) {
    while (mainlands_[island] != island) {
      mainlands_[island] = mainlands_[mainlands_[island]];
      island = mainlands_[island];
    }
    return island;
  };
  for (NodeIndex node = 0; node < graph.size(); ++node) {
    if (of_[node] == 0) continue;
    graph.for_each_step_from(node, [&](NodeIndex next, PathCost /*cost*/) {
      if (of_[next] == of_[node]) return;
      const std::int32_t a = root(of_[node]);
      const std::int32_t b = root(of_[next]);
      mainlands_[a] = mainlands_[b] = sizes[a] >= sizes[b] ? a : b;
    });
  }
  for (std::int32_t island = 1; island <= count_; ++island) mainlands_[island] = root(island);
}

bool Islands::may_join(const StepGraph& graph, NodeIndex from, NodeIndex to) const {
  bool joined = from == to;
  graph.for_each_step_from(from, [&](NodeIndex next, PathCost /*cost*/) {
    joined |= of_[next] <= of_[to] && mainland(of_[next]) == mainland(of_[to]);
  });
  return joined;
}

}  // namespace ecotone::detail::strategy
