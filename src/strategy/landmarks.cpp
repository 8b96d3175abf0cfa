#include "strategy/landmarks.hpp"

#include <limits>

namespace ecotone::detail::strategy {
namespace {

constexpr PathCost farthest = std::numeric_limits<std::int16_t>::max();
/// Once paths may have become cheaper by this many typical steps, a landmark is of little use.
constexpr PathCost most_steps_saved = 128;
/// Up to this many, it is nearly as good as new.
constexpr PathCost few_steps_saved = 32;

}  // namespace

void Landmarks::add(const StepGraph& graph, const Islands& islands, PathSearch& search) {
  if (empty()) rows_.assign(graph.size(), {});
  search.flood({.starts = remotest(islands)});
  if (empty()) {
    // Walls of huge cost must not make the unit coarse; costs beyond them are capped instead.
    PathCost highest = 0;
    for (const NodeIndex node : search.reached()) highest = std::max(highest, search.cost(node));
    unit_bits_ = 0;
    while (unit_bits_ < graph.typical_cost_bits() && 2 * highest >> unit_bits_ > farthest) {
      ++unit_bits_;
    }
  }
  for (NodeIndex node = 0; node < graph.size(); ++node) {
    rows_[node].costs[fresh_] =
        static_cast<std::int16_t>(std::min(search.cost(node) >> unit_bits_, farthest));
  }
  savings_[fresh_] = 0;
  measured_ = std::max(measured_, ++fresh_);
  costlier_ = costlier_ && !complete();
  if (fresh_ == measured_) cheaper_nodes_.clear();
}

bool Landmarks::nearly_fresh(const StepGraph& graph) const {
  return measured_ == most && !costlier_ &&
         std::ranges::max(savings_) < few_steps_saved << graph.typical_cost_bits();
}

Landmarks::Row Landmarks::goal_row(NodeIndex goal) const {
  Row row = rows_[goal];
  for (int i = 0; i < measured_; ++i) {
    const PathCost saved = (savings_[i] + (PathCost{1} << unit_bits_) - 1) >> unit_bits_;
    row.costs[i] = static_cast<std::int16_t>(std::max<PathCost>(row.costs[i] - saved, 0));
  }
  return row;
}

PathCost Landmarks::least_cost_by_cheaper_steps(NodeIndex from, NodeIndex to) const {
  if (cheaper_nodes_.empty()) return no_path;
  if (cheaper_nodes_.size() > LandChange::most_listed) return 0;
  PathCost least = no_path;
  for (const NodeIndex node : cheaper_nodes_) {
    least = std::min(least, least_cost(from, rows_[node]) + least_cost(node, rows_[to]));
  }
  return least - std::ranges::max(std::span(savings_).first(measured_));
}

void Landmarks::invalidate(const StepGraph& graph, const LandChange& change) {
  if (change.saving > 0 || change.some_costlier) fresh_ = 0;
  costlier_ |= change.some_costlier;
  if (change.saving == 0) return;
  if (cheaper_nodes_.size() <= LandChange::most_listed) {
    cheaper_nodes_.insert(cheaper_nodes_.end(), change.cheaper_nodes.begin(),
                          change.cheaper_nodes.end());
  }
  bool some_of_use = false;
  for (PathCost& saved : std::span(savings_).first(measured_)) {
    saved = std::min(saved + change.saving, no_path / 2);
    some_of_use |= saved < most_steps_saved << graph.typical_cost_bits();
  }
  if (!some_of_use) measured_ = 0;
}

std::vector<NodeIndex> Landmarks::remotest(const Islands& islands) const {
  std::vector<NodeIndex> nodes(islands.count());
  std::vector<std::int64_t> best(islands.count(), -1);
  for (NodeIndex node = 0; node < static_cast<NodeIndex>(rows_.size()); ++node) {
    const std::int32_t island = islands.of(node) - 1;
    if (island < 0 || !islands.is_mainland(island + 1)) continue;
    std::int64_t nearest = farthest;
    std::int64_t sum = 0;
    for (const std::int64_t cost : std::span(rows_[node].costs).first(fresh_)) {
      nearest = std::min(nearest, cost);
      sum += cost;
    }
    // The sum draws landmarks to the outskirts, where they bound more paths well.
    const std::int64_t remoteness = nearest * sum * sum;
    if (remoteness <= best[island]) continue;
    best[island] = remoteness;
    nodes[island] = node;
  }
  // Node 0 is on the rim, and stands for an island that got none.
  std::erase(nodes, 0);
  return nodes;
}

}  // namespace ecotone::detail::strategy
