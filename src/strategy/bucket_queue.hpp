#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "strategy/step_graph.hpp"

namespace ecotone::detail::strategy {

/// A node and a cost at which a search has reached it.
struct SearchEntry {
  PathCost cost;
  NodeIndex node;
};

/// A priority queue of numbered buckets, which are emptied in rising order.
class BucketQueue {
 public:
  [[nodiscard]] std::int64_t current() const { return current_; }

  /// An entry for an earlier bucket goes into the current one.
  void push(const SearchEntry& entry, std::int64_t bucket) {
    const std::int64_t slot = std::max(bucket, current_) - first_;
    if (slot >= bucket_count) return postpone({bucket, entry});
    std::vector<SearchEntry>& entries = buckets_[slot];
    if (entries.capacity() == 0) reuse_memory(entries);
    entries.push_back(entry);
    ++waiting_;
  }

  /// Replaces `entries` with all of the earliest bucket that holds any, if one does.
  [[nodiscard]] bool take(std::vector<SearchEntry>& entries);
  void clear();

 private:
  static constexpr std::int64_t bucket_count = 256;

  struct Postponed {
    std::int64_t bucket;
    SearchEntry entry;

    /// The earliest comes to the top of a heap.
    friend bool operator<(const Postponed& a, const Postponed& b) { return a.bucket > b.bucket; }
  };

  void postpone(const Postponed& postponed);
  void reuse_memory(std::vector<SearchEntry>& entries);
  void release(std::vector<SearchEntry>& entries);

  /// These hold the buckets from `first_` on, and `postponed_` those past them.
  std::array<std::vector<SearchEntry>, bucket_count> buckets_;
  std::vector<Postponed> postponed_;
  /// The memory of emptied buckets, which is still in the processor's cache.
  std::vector<std::vector<SearchEntry>> spare_;
  std::int64_t first_ = 0;
  std::int64_t current_ = 0;
  std::size_t waiting_ = 0;
};

}  // namespace ecotone::detail::strategy
