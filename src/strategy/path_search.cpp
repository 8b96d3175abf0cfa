#include "strategy/path_search.hpp"

namespace ecotone::detail::strategy {

void PathSearch::flood(const StepGraph& graph, const SearchEnds& ends) {
  run(
      ends, [&](NodeIndex node, auto visit) { graph.for_each_step_from(node, visit); },
      [](NodeIndex) { return PathCost{0}; });
}

void PathSearch::postpone(const Postponed& postponed) {
  postponed_.push_back(postponed);
  std::push_heap(postponed_.begin(), postponed_.end());
}

bool PathSearch::next_bucket() {
  if (waiting_ == 0) {
    if (postponed_.empty()) return false;
    first_ = current_ = postponed_.front().bucket;
    while (!postponed_.empty() && postponed_.front().bucket - first_ < bucket_count) {
      push(postponed_.front().entry, postponed_.front().bucket);
      std::pop_heap(postponed_.begin(), postponed_.end());
      postponed_.pop_back();
    }
  }
  while (buckets_[current_ - first_].empty()) ++current_;
  return true;
}

void PathSearch::clear() {
  if (reached_.size() > costs_.size() / 8) {
    std::ranges::fill(costs_, no_path);
  } else {
    for (const NodeIndex node : reached_) costs_[node] = no_path;
  }
  reached_.clear();
  for (std::vector<Entry>& bucket : buckets_) bucket.clear();
  postponed_.clear();
  first_ = current_ = 0;
  waiting_ = work_ = 0;
}

}  // namespace ecotone::detail::strategy
