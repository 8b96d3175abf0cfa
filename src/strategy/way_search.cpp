#include "strategy/way_search.hpp"

namespace ecotone::detail::strategy {

void WaySearch::flood(const StepGraph& graph, const SearchEnds& ends) {
  run(
      ends, [&](NodeIndex node, auto visit) { graph.for_each_step_from(node, visit); },
      [](NodeIndex) { return WayCost{0}; });
}

void WaySearch::postpone(const Later& later) {
  later_.push_back(later);
  std::push_heap(later_.begin(), later_.end());
}

bool WaySearch::next_bucket() {
  if (waiting_ == 0) {
    if (later_.empty()) return false;
    first_ = current_ = later_.front().bucket;
    while (!later_.empty() && later_.front().bucket - first_ < bucket_count) {
      push(later_.front().entry, later_.front().bucket);
      std::pop_heap(later_.begin(), later_.end());
      later_.pop_back();
    }
  }
  while (buckets_[current_ - first_].empty()) ++current_;
  return true;
}

void WaySearch::clear() {
  if (reached_.size() > costs_.size() / 8) {
    std::ranges::fill(costs_, no_way);
  } else {
    for (const NodeIndex node : reached_) costs_[node] = no_way;
  }
  reached_.clear();
  for (std::vector<Entry>& bucket : buckets_) bucket.clear();
  later_.clear();
  first_ = current_ = 0;
  waiting_ = work_ = 0;
}

}  // namespace ecotone::detail::strategy
