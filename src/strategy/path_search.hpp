#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "strategy/bucket_queue.hpp"
#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

struct SearchEnds {
  std::span<const NodeIndex> starts{};
  /// If there are any, the search ends once every cheapest path to each is known.
  std::span<const NodeIndex> goals{};
  PathCost max_cost = no_path / 2;
  /// The search gives up after expanding about this many nodes.
  std::size_t work_limit = SIZE_MAX;
  /// Follows steps against their direction, which finds the costs to the starts.
  bool backward = false;
  /// If given, a backward search takes no step from one group of nodes into another.
  std::span<const std::int32_t> groups{};
};

/// A* with a bucket queue instead of a heap. A bucket's nodes are expanded together, and again if
/// their cost improves, so the costs are exact whatever the bucket width and heuristic.
class PathSearch {
 public:
  explicit PathSearch(const StepGraph& graph)
      : graph_(graph),
        costs_(graph.size(), no_path),
        width_bits_(std::max(graph.typical_cost_bits() - 1, 0)) {}

  /// `estimate(node)` is never more than the cost from there to a goal, nor than `no_path`. Returns
  /// false if it hit the work limit.
  template <class Estimate>
  bool run(const SearchEnds& ends, Estimate estimate) {
    for (;; width_bits_ = std::max(width_bits_ - 4, 0)) {
      start(ends);
      const Outcome outcome = spread(ends, no_path, estimate);
      if (outcome != Outcome::too_wide) return outcome == Outcome::finished;
    }
  }

  /// Runs outward from the starts, with no estimate.
  void flood(const SearchEnds& ends);
  /// Floods on from the seeds, over the `costs` of an earlier flood, and lowers those where it can.
  /// `reached` then lists what it lowered, with repeats, but for the seeds. False as for `run`.
  [[nodiscard]] bool lower(std::vector<PathCost>& costs, std::span<const SearchEntry> seeds,
                           const SearchEnds& ends);

  /// `no_path` for a node that the last search did not reach.
  [[nodiscard]] PathCost cost(NodeIndex node) const { return costs_[node]; }
  [[nodiscard]] const std::vector<PathCost>& costs() const { return costs_; }
  [[nodiscard]] std::span<const NodeIndex> reached() const { return {reached_.data(), count_}; }
  /// The last flood knows every cost that is less than this.
  [[nodiscard]] PathCost exact_below() const { return exact_below_; }
  /// Whether `max_cost` kept the last search from any node.
  [[nodiscard]] bool hit_max_cost() const { return hit_max_cost_; }
  /// About how many nodes the last search expanded.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  enum class Outcome : std::uint8_t { finished, over_limit, too_wide };

  /// An arrival is listed in `reached` if the node's cost was `unlisted` or more.
  template <class Estimate>
  [[gnu::flatten]] Outcome spread(const SearchEnds& ends, PathCost unlisted, Estimate estimate) {
    const PathCost* const costs = costs_.data();
    const PathCost max_cost = ends.max_cost;
    const int width_bits = width_bits_;
    std::span<const NodeIndex> goals = ends.goals;
    hit_max_cost_ = false;
    exact_below_ = max_cost + 1;
    while (queue_.take(wave_)) {
      while (!goals.empty() && queue_.current() > costs[goals.front()] >> width_bits) {
        goals = goals.subspan(1);
      }
      if (goals.empty() && !ends.goals.empty()) {
        exact_below_ = queue_.current() << width_bits;
        break;
      }
      if (work_ > ends.work_limit) return Outcome::over_limit;
      // A node has at most eight neighbours, so more work comes from expanding nodes again. That
      // happens where steps cost far less than a bucket's width, as on roads through costly land.
      if (work_ + wave_.size() > 8 * count_ && width_bits > 0 && unlisted == no_path) {
        return Outcome::too_wide;
      }
      const std::span<const SearchEntry> arrivals = expand(ends, unlisted);
      // In a loop of their own, several estimates are computed at once.
      PathCost* const totals = totals_.data();
      for (std::size_t i = 0; i < arrivals.size(); ++i) {
        totals[i] = arrivals[i].cost + estimate(arrivals[i].node);
      }
      for (std::size_t i = 0; i < arrivals.size(); ++i) {
        if (totals[i] <= max_cost) {
          queue_.push(arrivals[i], totals[i] >> width_bits);
        } else {
          hit_max_cost_ = true;
        }
      }
    }
    if (hit_max_cost_) {
      forget([&](NodeIndex node) {
        return costs[node] != 0 &&
               (costs[node] == no_path || costs[node] + estimate(node) > max_cost);
      });
    }
    return Outcome::finished;
  }

  template <class Predicate>
  void forget(Predicate unwanted) {
    std::size_t kept = 0;
    for (const NodeIndex node : reached()) {
      if (unwanted(node)) {
        costs_[node] = no_path;
      } else {
        reached_[kept++] = node;
      }
    }
    count_ = kept;
  }

  void clear();
  void start(const SearchEnds& ends);
  /// Takes the steps from the nodes of `wave_`, and returns the arrivals that lowered a cost.
  [[gnu::noinline]] std::span<const SearchEntry> expand(const SearchEnds& ends, PathCost unlisted);

  const StepGraph& graph_;
  std::vector<PathCost> costs_;
  /// Only the first `count_` are in use.
  std::vector<NodeIndex> reached_;
  std::size_t count_ = 0;
  /// Whether `costs_` holds costs for those.
  bool written_ = false;
  int width_bits_;
  BucketQueue queue_;
  std::vector<SearchEntry> wave_;
  std::vector<SearchEntry> arrivals_;
  /// For each arrival, its cost and estimate.
  std::vector<PathCost> totals_;
  PathCost exact_below_ = 0;
  bool hit_max_cost_ = false;
  std::size_t work_ = 0;
};

}  // namespace ecotone::detail::strategy
