#include "strategy/islands.hpp"

namespace ecotone::detail::strategy {

Islands::Islands(const StepGraph& graph) : of(graph.size()) {
  std::vector<NodeIndex> open;
  for (NodeIndex first = 0; first < graph.size(); ++first) {
    if (of[first] != 0 || !graph.open(first)) continue;
    of[first] = ++count;
    open.push_back(first);
    while (!open.empty()) {
      const NodeIndex node = open.back();
      open.pop_back();
      graph.for_each_step_from(node, [&](NodeIndex next, WayCost /*cost*/) {
        if (of[next] != 0) return;
        of[next] = count;
        open.push_back(next);
      });
    }
  }
}

bool Islands::join(const StepGraph& graph, NodeIndex from, NodeIndex to) const {
  bool joined = from == to;
  graph.for_each_step_from(from,
                           [&](NodeIndex next, WayCost /*cost*/) { joined |= of[next] == of[to]; });
  return joined;
}

}  // namespace ecotone::detail::strategy
