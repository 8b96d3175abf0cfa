#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

struct SearchEnds {
  std::span<const NodeIndex> starts{};
  /// The search ends once every cheapest path to this node is known.
  std::optional<NodeIndex> goal{};
  PathCost max_cost = no_path / 2;
  /// The search gives up after expanding about this many nodes.
  std::size_t work_limit = SIZE_MAX;
};

/// A* with a bucket queue instead of a heap. A bucket's nodes are expanded in arrival order, and
/// again if their cost improves, so the costs are exact whatever the bucket width and heuristic.
class PathSearch {
 public:
  explicit PathSearch(const StepGraph& graph)
      : costs_(graph.size(), no_path), width_bits_(std::max(graph.typical_cost_bits() - 1, 0)) {}

  /// `for_each_step(node, visit)` lists the steps to follow, and `estimate(node)` is never more
  /// than the cost from there to the goal. Returns false if it hit the work limit.
  template <class Steps, class Estimate>
  bool run(const SearchEnds& ends, Steps for_each_step, Estimate estimate) {
    clear();
    PathCost* const costs = costs_.data();
    const PathCost max_cost = ends.max_cost;
    const auto arrive = [&](NodeIndex node, PathCost cost) {
      const PathCost total = cost + estimate(node);
      if (total > max_cost) return;
      if (costs[node] == no_path) reached_.push_back(node);
      costs[node] = cost;
      push({cost, node}, total >> width_bits_);
    };
    for (const NodeIndex start : ends.starts) {
      if (costs[start] != no_path) continue;
      reached_.push_back(start);
      costs[start] = 0;
      push({0, start}, 0);
    }
    for (; next_bucket(); ++current_) {
      if (ends.goal && current_ > costs[*ends.goal] >> width_bits_) break;
      std::vector<Entry>& bucket = buckets_[current_ - first_];
      // NOLINTNEXTLINE(modernize-loop-convert): the bucket grows meanwhile.
      for (std::size_t i = 0; i < bucket.size(); ++i) {
        if (too_wide(work_ + i)) {
          width_bits_ = std::max(width_bits_ - 4, 0);
          return run(ends, for_each_step, estimate);
        }
        const Entry entry = bucket[i];
        if (entry.cost != costs[entry.node]) continue;
        for_each_step(entry.node, [&](NodeIndex next, PathCost step) {
          if (entry.cost + step < costs[next]) arrive(next, entry.cost + step);
        });
      }
      work_ += bucket.size();
      waiting_ -= bucket.size();
      bucket.clear();
      if (work_ > ends.work_limit) return false;
    }
    return true;
  }

  /// Runs outward from the starts, with no goal.
  void flood(const StepGraph& graph, const SearchEnds& ends);

  /// `no_path` for a node that the last search did not reach.
  [[nodiscard]] PathCost cost(NodeIndex node) const { return costs_[node]; }
  [[nodiscard]] std::span<const NodeIndex> reached() const { return reached_; }
  /// About how many nodes the last search expanded.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  static constexpr std::int64_t bucket_count = 256;

  struct Entry {
    PathCost cost;
    NodeIndex node;
  };
  struct Postponed {
    std::int64_t bucket;
    Entry entry;

    /// The earliest comes to the top of a heap.
    friend bool operator<(const Postponed& a, const Postponed& b) { return a.bucket > b.bucket; }
  };

  /// A node has at most eight neighbours, so more work than that comes from expanding nodes again.
  /// That happens where steps cost far less than a bucket's width, as on roads through costly land.
  [[nodiscard]] bool too_wide(std::size_t work) const {
    return work > 8 * reached_.size() && width_bits_ > 0;
  }

  void push(Entry entry, std::int64_t bucket) {
    bucket = std::max(bucket, current_);
    if (bucket - first_ >= bucket_count) return postpone({bucket, entry});
    buckets_[bucket - first_].push_back(entry);
    ++waiting_;
  }
  void postpone(const Postponed& postponed);
  /// Moves on to the next bucket that holds anything, if one does.
  bool next_bucket();
  void clear();

  std::vector<PathCost> costs_;
  std::vector<NodeIndex> reached_;
  int width_bits_;
  /// These hold the buckets from `first_` on, and `postponed_` those past them.
  std::array<std::vector<Entry>, bucket_count> buckets_;
  std::vector<Postponed> postponed_;
  std::int64_t first_ = 0;
  std::int64_t current_ = 0;
  std::size_t waiting_ = 0;
  std::size_t work_ = 0;
};

}  // namespace ecotone::detail::strategy
