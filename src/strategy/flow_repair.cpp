#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "strategy/flows.hpp"
#include "strategy/step_lists.hpp"

namespace ecotone::detail::strategy {
namespace {

/// The method of Ramalingam and Reps (1996): discard the costs that no step supports any more, and
/// flood on from the nodes that can then do better.
template <class Lists>
class FlowRepair {
 public:
  FlowRepair(const StepGraph& graph, Lists lists, Flows& flows)
      : graph_(graph), lists_(lists), flows_(flows), touched_(flows.costs.size()) {}

  /// Returns where to flood on from.
  [[nodiscard]] std::vector<SearchEntry> discard(std::span<const NodeIndex> changed,
                                                 PathCost max_cost) {
    touch(changed);
    const std::vector<NodeIndex> near = touched_nodes();
    const std::vector<NodeIndex> lost = discard_unsupported(near);
    touch(lost);
    std::vector<SearchEntry> seeds;
    add_seeds(lost, max_cost, seeds);
    add_seeds(near, max_cost, seeds);
    return seeds;
  }

  /// Notes that the steps of these nodes, and of those next to them, must be recorded again.
  [[gnu::flatten]] void touch(std::span<const NodeIndex> nodes) {
    const Lists lists = lists_;
    Touched* const touched = touched_.data();
    for (const NodeIndex node : nodes) {
      touched[node] = Touched::yes;
      // The rim has no neighbours.
      if (!graph_.open(node) && !graph_.index(node)) continue;
      for (const NodeIndex other : lists.neighbours(node)) touched[other] = Touched::yes;
    }
  }

  /// Row by row, without the rim.
  [[nodiscard]] std::vector<NodeIndex> touched_nodes() const {
    const auto [left, top, width, height] = graph_.rect().region();
    std::vector<NodeIndex> nodes;
    for (NodeIndex row = 1; row <= height; ++row) {
      const Touched* const end = touched_.data() + row * (width + 2) + 1 + width;
      for (const Touched* at = end - width; at < end;) {
        at = static_cast<const Touched*>(std::memchr(at, 1, static_cast<std::size_t>(end - at)));
        if (at == nullptr) break;
        for (; at < end && *at == Touched::yes; ++at) {
          nodes.push_back(static_cast<NodeIndex>(at - touched_.data()));
        }
      }
    }
    return nodes;
  }

 private:
  enum class Touched : std::uint8_t { no, yes };

  /// A node keeps its cost while one of its best steps leads to a node that keeps its own.
  [[gnu::flatten]] std::vector<NodeIndex> discard_unsupported(std::span<const NodeIndex> near) {
    const Lists lists = lists_;
    PathCost* const costs = flows_.costs.data();
    FlowSteps* const recorded = flows_.steps.data();
    std::vector<NodeIndex> lost;
    for (const NodeIndex node : near) {
      if (costs[node] == 0 || costs[node] == no_path) continue;
      const auto others = lists.neighbours(node);
      const auto steps = lists.from(node);
      recorded[node].best = 0;
      for (int i = 0; i < Lists::directions; ++i) {
        if (steps[i] <= costs[node] - costs[others[i]]) add_direction(recorded[node].best, i);
      }
      if (recorded[node].best == 0) lost.push_back(node);
    }
    std::size_t count = lost.size();
    for (std::size_t done = 0; done < count; ++done) {
      if (lost.size() < count + Lists::directions) lost.resize(2 * count + Lists::directions);
      NodeIndex* const list = lost.data();
      costs[list[done]] = no_path;
      const auto others = lists.neighbours(list[done]);
      for (int i = 0; i < Lists::directions; ++i) {
        std::uint8_t& best = recorded[others[i]].best;
        list[count] = others[i];
        count += static_cast<std::size_t>(best == 1U << Lists::reverse(i));
        remove_direction(best, Lists::reverse(i));
      }
    }
    lost.resize(count);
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

  const StepGraph& graph_;
  Lists lists_;
  Flows& flows_;
  std::vector<Touched> touched_;
};

}  // namespace

std::optional<Flows> repaired(const StepGraph& graph, PathSearch& search, const Flows& kept,
                              std::span<const NodeIndex> changed, std::span<const NodeIndex> goals,
                              PathCost max_cost) {
  std::optional<Flows> flows = kept;
  with_step_lists(graph, [&](auto lists) {
    FlowRepair repair(graph, lists, *flows);
    const std::vector<SearchEntry> seeds = repair.discard(changed, max_cost);
    const SearchEnds ends{
        .max_cost = max_cost, .work_limit = 4 * kept.costs.size(), .backward = true};
    if (!search.lower(flows->costs, seeds, ends)) return flows.reset();
    for (const SearchEntry& seed : seeds) repair.touch({&seed.node, 1});
    repair.touch(search.reached());
    record_steps(graph, repair.touched_nodes(), goals, *flows);
  });
  return flows;
}

}  // namespace ecotone::detail::strategy
