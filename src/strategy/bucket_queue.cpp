#include "strategy/bucket_queue.hpp"

namespace ecotone::detail::strategy {

bool BucketQueue::take(std::vector<SearchEntry>& entries) {
  if (waiting_ == 0) {
    if (postponed_.empty()) return false;
    release(buckets_[current_ - first_]);
    first_ = current_ = postponed_.front().bucket;
    while (!postponed_.empty() && postponed_.front().bucket - first_ < bucket_count) {
      push(postponed_.front().entry, postponed_.front().bucket);
      std::pop_heap(postponed_.begin(), postponed_.end());
      postponed_.pop_back();
    }
  }
  if (buckets_[current_ - first_].empty()) release(buckets_[current_ - first_]);
  while (buckets_[current_ - first_].empty()) ++current_;
  entries.clear();
  entries.swap(buckets_[current_ - first_]);
  waiting_ -= entries.size();
  return true;
}

void BucketQueue::clear() {
  for (std::int64_t slot = current_ - first_; waiting_ > 0; ++slot) {
    const std::size_t count = buckets_[slot].size();
    release(buckets_[slot]);
    waiting_ -= count;
  }
  postponed_.clear();
  first_ = current_ = 0;
}

void BucketQueue::postpone(const Postponed& postponed) {
  postponed_.push_back(postponed);
  std::push_heap(postponed_.begin(), postponed_.end());
}

void BucketQueue::reuse_memory(std::vector<SearchEntry>& entries) {
  if (spare_.empty()) return;
  entries.swap(spare_.back());
  spare_.pop_back();
}

void BucketQueue::release(std::vector<SearchEntry>& entries) {
  if (entries.capacity() == 0) return;
  spare_.emplace_back().swap(entries);
  spare_.back().clear();
}

}  // namespace ecotone::detail::strategy
