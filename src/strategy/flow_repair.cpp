#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/sort_unique.hpp"
#include "strategy/flows.hpp"
#include "strategy/step_lists.hpp"

namespace ecotone::detail::strategy {
namespace {

/// The nodes whose steps must be recorded again, as one run in each row.
class TouchedRows {
 public:
  explicit TouchedRows(const StepGraph& graph)
      : graph_(graph), columns_(graph.size() / graph.stride(), {graph.stride(), 0}) {}

  /// Those next to it count too.
  void add(NodeIndex node) {
    const std::int32_t row = graph_.row(node);
    const NodeIndex column = node - row * graph_.stride();
    NodeRun& run = columns_[row];
    if (column < run.first) run.first = column;
    if (column >= run.end) run.end = column + 1;
  }
  void add(std::span<const NodeIndex> nodes) {
    for (const NodeIndex node : nodes) add(node);
  }

  [[nodiscard]] std::vector<NodeRun> runs() const {
    const MapRect& rect = graph_.rect();
    const auto [left, top, width, height] = rect.region();
    std::vector<NodeRun> found;
    for (NodeIndex row = 1; row <= height; ++row) {
      const NodeIndex above = row == 1 && rect.wraps_y() ? height : row - 1;
      const NodeIndex below = row == height && rect.wraps_y() ? 1 : row + 1;
      NodeIndex first =
          std::min({columns_[above].first, columns_[row].first, columns_[below].first});
      NodeIndex end = std::max({columns_[above].end, columns_[row].end, columns_[below].end});
      if (first >= end) continue;
      const bool wraps = rect.wraps_x() && (first == 1 || end == width + 1);
      first = wraps ? 1 : std::max(first - 1, 1);
      end = wraps ? width + 1 : std::min(end + 1, width + 1);
      found.push_back({row * graph_.stride() + first, row * graph_.stride() + end});
    }
    return found;
  }

 private:
  const StepGraph& graph_;
  std::vector<NodeRun> columns_;
};

/// The nodes whose outgoing steps may differ.
std::vector<NodeIndex> with_neighbours(const StepGraph& graph, std::span<const NodeIndex> changed) {
  std::vector<NodeIndex> near(changed.begin(), changed.end());
  for (const NodeIndex node : changed) {
    for (int direction = 0; direction < graph.directions(); ++direction) {
      near.push_back(graph.neighbour(node, direction));
    }
  }
  sort_unique(near);
  std::erase_if(near, [&](NodeIndex node) { return !graph.index(node); });
  return near;
}

/// The first half of the method of Ramalingam and Reps (1996): discards the costs that no step
/// supports any more, and finds the nodes that can then do better.
template <class Lists>
class FlowRepair {
 public:
  FlowRepair(Lists lists, Flows& flows) : lists_(lists), flows_(flows) {}

  /// A node keeps its cost while one of its best steps leads to a node that keeps its own. Returns
  /// those that do not.
  [[nodiscard]] std::vector<NodeIndex> discard_unsupported(std::span<const NodeIndex> near) {
    PathCost* const costs = flows_.costs.data();
    FlowSteps* const recorded = flows_.steps.data();
    std::vector<NodeIndex> lost;
    for (const NodeIndex node : near) {
      if (costs[node] == 0 || costs[node] == no_path) continue;
      const auto others = lists_.neighbours(node);
      const auto steps = lists_.from(node);
      recorded[node].best = 0;
      for (int i = 0; i < Lists::directions; ++i) {
        if (steps[i] <= costs[node] - costs[others[i]]) add_direction(recorded[node].best, i);
      }
      if (recorded[node].best == 0) lost.push_back(node);
    }
    lost.resize(spread_list(lists_, lost, lost.size(), [=](NodeIndex node, const auto& others) {
      costs[node] = no_path;
      unsigned unsupported = 0;
      for (int i = Lists::directions - 1; i >= 0; --i) {
        std::uint8_t& best = recorded[others[i]].best;
        unsupported += unsupported + (best == 1U << Lists::reverse(i));
        remove_direction(best, Lists::reverse(i));
      }
      return unsupported;
    }));
    return lost;
  }

  [[gnu::flatten]] void add_seeds(std::span<const NodeIndex> nodes, PathCost max_cost,
                                  std::vector<SearchEntry>& seeds) const {
    const Lists lists = lists_;
    const PathCost* const costs = flows_.costs.data();
    for (const NodeIndex node : nodes) {
      const auto others = lists.neighbours(node);
      // Most discarded nodes lie among others, which this finds without reading their steps.
      PathCost all_lost = no_path;
      for (const NodeIndex other : others) all_lost &= costs[other];
      if (all_lost != 0) continue;
      const auto steps = lists.from(node);
      PathCost least = no_path;
      for (int i = 0; i < Lists::directions; ++i) {
        if (steps[i] != no_path) least = std::min(least, steps[i] + costs[others[i]]);
      }
      if (least < costs[node] && least <= max_cost) seeds.push_back({least, node});
    }
  }

 private:
  Lists lists_;
  Flows& flows_;
};

}  // namespace

std::optional<Flows> repaired(const StepGraph& graph, PathSearch& search, const Flows& kept,
                              std::span<const NodeIndex> changed, std::span<const NodeIndex> goals,
                              PathCost max_cost) {
  std::optional<Flows> flows = kept;
  const std::vector<NodeIndex> near = with_neighbours(graph, changed);
  TouchedRows touched(graph);
  touched.add(near);
  std::vector<NodeIndex> lost;
  std::vector<SearchEntry> seeds;
  with_step_lists(graph, [&](auto lists) {
    FlowRepair repair(lists, *flows);
    lost = repair.discard_unsupported(near);
    repair.add_seeds(lost, max_cost, seeds);
    repair.add_seeds(near, max_cost, seeds);
  });
  const SearchEnds ends{
      .max_cost = max_cost, .work_limit = 4 * kept.costs.size(), .backward = true};
  if (!search.lower(flows->costs, seeds, ends)) return std::nullopt;
  touched.add(search.reached());
  for (const SearchEntry& seed : seeds) touched.add(seed.node);
  for (const NodeIndex node : lost) {
    if (flows->costs[node] == no_path) touched.add(node);
  }
  record_steps(graph, touched.runs(), goals, *flows);
  return flows;
}

}  // namespace ecotone::detail::strategy
