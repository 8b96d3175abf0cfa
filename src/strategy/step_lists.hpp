#pragma once

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

/// Lists all of a node's steps at once. Whether a step is possible cannot be predicted, so the
/// loops over whole maps use these lists, and do arithmetic instead of branching.
template <StepLayout layout, int count>
class StepLists {
 public:
  static constexpr int directions = count;
  /// By direction, with `no_path` for an impossible step.
  using Costs = std::array<PathCost, count>;

  explicit StepLists(const StepGraph& graph)
      : graph_(graph),
        kinds_(graph.kinds_.data()),
        costs_(graph.costs_.data()),
        table_(graph.table_.data()) {}

  [[nodiscard]] static constexpr int reverse(int direction) {
    return (direction + count / 2) % count;
  }

  [[nodiscard]] std::array<NodeIndex, count> neighbours(NodeIndex node) const {
    const NodeIndex* offsets = graph_.offsets_[kinds_[node]].data();
    std::array<NodeIndex, count> found;
    for (int i = 0; i < count; ++i) found[i] = node + offsets[i];
    return found;
  }

  [[nodiscard]] bool open(NodeIndex node) const { return costs_[node] > 0; }

  /// Starts to load the steps from a node, if they are in a table, which is too large for the
  /// cache.
  void prefetch(NodeIndex node) const {
    if (layout == StepLayout::hex_steps || layout == StepLayout::other) {
      hwy::Prefetch(table_ + graph_.slot(node, 0));
      hwy::Prefetch(table_ + graph_.slot(node, count - 1));
    }
  }

  /// The steps from a node, which may be blocked but is not on the rim.
  [[nodiscard]] Costs from(NodeIndex node) const {
    const auto to = neighbours(node);
    Costs steps;
    for (int i = 0; i < count; ++i) {
      if constexpr (layout == StepLayout::other) {
        steps[i] = or_no_path(graph_.step_cost(node, i));
      } else if constexpr (layout == StepLayout::hex_steps) {
        steps[i] = or_no_path(table_[graph_.slot(node, i)] * entry(to[i]));
      } else {
        const bool diagonal = count == 8 && i % 2 != 0;
        steps[i] = or_no_path(diagonal ? diagonal_cost(entry(to[i])) : entry(to[i]));
      }
    }
    if constexpr (layout == StepLayout::square_cells) {
      for (int i = 1; i < count; i += 2) {
        steps[i] = bar(steps[i], steps[i - 1] | steps[(i + 1) % count]);
      }
    }
    return steps;
  }

  /// The steps into an open node, also from blocked ones and the rim.
  [[nodiscard]] Costs into(NodeIndex node) const {
    const auto from = neighbours(node);
    Costs steps;
    for (int i = 0; i < count; ++i) {
      if constexpr (layout == StepLayout::other) {
        const bool cuts = graph_.cuts_corner(node, graph_.offsets_[kinds_[node]].data(), i);
        steps[i] = or_no_path(cuts ? 0 : graph_.table_cost(graph_.slot(from[i], reverse(i))));
      } else if constexpr (layout == StepLayout::hex_steps) {
        steps[i] = or_no_path(table_[graph_.slot(from[i], reverse(i))]);
      } else if (count == 8 && i % 2 != 0) {
        steps[i] = bar(diagonal_cost(entry(node)),
                       (entry(from[i - 1]) - 1) | (entry(from[(i + 1) % count]) - 1));
      } else {
        steps[i] = entry(node);
      }
    }
    return steps;
  }

 private:
  /// With a table, 1 if the node is open.
  [[nodiscard]] PathCost entry(NodeIndex node) const { return static_cast<PathCost>(costs_[node]); }
  [[nodiscard]] static PathCost or_no_path(PathCost cost) { return cost | ((cost - 1) & no_path); }
  /// Makes the step impossible if `flags` has the bit of `no_path`.
  [[nodiscard]] static PathCost bar(PathCost step, PathCost flags) {
    return (flags & no_path) != 0 ? no_path : step;
  }

  const StepGraph& graph_;
  const std::uint8_t* kinds_;
  const float* costs_;
  const std::uint32_t* table_;
};

/// Appends to the first `count` of `list` each neighbour for which `takes(node, neighbours)` sets
/// the direction's bit, and so on from those. Returns the new count. `list` may grow past it.
template <class Lists, class Takes>
[[gnu::flatten]] std::size_t spread_list(Lists lists, std::vector<NodeIndex>& list,
                                         std::size_t count, Takes takes) {
  // In batches, so that the processor can overlap the reads for several nodes.
  std::array<NodeIndex, 64> met;
  for (std::size_t done = 0; done < count;) {
    if (list.size() < count + met.size()) list.resize(2 * count + met.size());
    NodeIndex* const nodes = list.data();
    const std::size_t end = std::min(count, done + met.size() / Lists::directions);
    std::uint64_t taken = 0;
    for (int slot = 0; done < end; ++done, slot += Lists::directions) {
      const auto others = lists.neighbours(nodes[done]);
      std::ranges::copy(others, met.begin() + slot);
      taken |= std::uint64_t{takes(nodes[done], others)} << slot;
    }
    for (; taken != 0; taken &= taken - 1) nodes[count++] = met[std::countr_zero(taken)];
  }
  return count;
}

/// Calls `use(lists)` with the `StepLists` for a graph's layout.
template <class Use>
void with_step_lists(const StepGraph& graph, Use use) {
  using enum StepLayout;
  if (graph.layout() == hex_cells) return use(StepLists<hex_cells, 6>(graph));
  if (graph.layout() == hex_steps) return use(StepLists<hex_steps, 6>(graph));
  if (graph.layout() == square_cells) return use(StepLists<square_cells, 8>(graph));
  if (graph.directions() == 6) return use(StepLists<other, 6>(graph));
  use(StepLists<other, 8>(graph));
}

}  // namespace ecotone::detail::strategy
