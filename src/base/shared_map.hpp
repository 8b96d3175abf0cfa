#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/hash.hpp"

namespace ecotone::detail::inline base {

/// Copy on write: the object, after creating it if null or copying it if shared.
template <class T>
T& unshared(std::shared_ptr<T>& pointer) {
  if (!pointer) {
    pointer = std::make_shared<T>();
  } else if (std::shared_ptr<T>(pointer).use_count() > 2) {
    // Copying the pointer to count it orders our writes after the reads of its last other owner.
    pointer = std::make_shared<T>(*pointer);
  }
  return *pointer;
}

/// A hash computed on first use. Copying resets it, because a copy is made in order to be changed.
class LazyHash {
 public:
  LazyHash() = default;
  LazyHash(const LazyHash& /*other*/) {}
  LazyHash& operator=(const LazyHash&) = delete;
  ~LazyHash() = default;

  template <class Compute>
  std::uint64_t get(Compute compute) const {
    std::uint64_t hash = hash_.load(std::memory_order_relaxed);
    if (hash == 0) hash_.store(hash = compute(), std::memory_order_relaxed);
    return hash;
  }
  void forget() { hash_.store(0, std::memory_order_relaxed); }

 private:
  mutable std::atomic<std::uint64_t> hash_ = 0;
};

/// A persistent map of immutable values. Copying is O(1), and copies share their unchanged buckets,
/// so comparing and hashing take time in proportion to what changed.
template <class T>
class SharedMap {
 public:
  using Pointer = std::shared_ptr<const T>;

  [[nodiscard]] std::size_t size() const { return root_ ? root_->size : 0; }

  [[nodiscard]] const T* find(std::uint64_t key) const {
    const auto& entries = entries_of(bucket_of(key));
    const auto at = position(entries, key);
    return at != entries.end() && at->key == key ? at->value.get() : nullptr;
  }

  /// Null removes the key.
  void set(std::uint64_t key, Pointer value) {
    Root& root = unshared(root_);
    Bucket& bucket = unshared(root.buckets[bucket_of(key)]);
    root.hash.forget();
    bucket.hash.forget();
    auto& entries = bucket.entries;
    const auto at = position(entries, key);
    const bool present = at != entries.end() && at->key == key;
    if (present && value) {
      at->value = std::move(value);
    } else if (present) {
      entries.erase(at);
      --root.size;
    } else if (value) {
      entries.insert(at, {key, std::move(value)});
      ++root.size;
    }
  }

  /// Calls `visit(key, before, after)`, with null for a missing side, where the two differ.
  template <class Visit>
  static void compare(const SharedMap& before, const SharedMap& after, Visit visit) {
    if (before.root_ == after.root_) return;
    for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
      const auto& left = before.entries_of(bucket);
      const auto& right = after.entries_of(bucket);
      if (&left == &right) continue;
      for (auto a = left.begin(), b = right.begin(); a != left.end() || b != right.end();) {
        const std::uint64_t key =
            b == right.end() || (a != left.end() && a->key < b->key) ? a->key : b->key;
        const T* old_value = a != left.end() && a->key == key ? (a++)->value.get() : nullptr;
        const T* new_value = b != right.end() && b->key == key ? (b++)->value.get() : nullptr;
        if (old_value != new_value) visit(key, old_value, new_value);
      }
    }
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t bucket = 0; root_ && bucket < bucket_count; ++bucket) {
      for (const Entry& entry : entries_of(bucket)) visit(*entry.value);
    }
  }

  /// The sum of the values' `hash()`.
  [[nodiscard]] std::uint64_t hash() const {
    if (!root_) return 0;
    return root_->hash.get([&] {
      std::uint64_t sum = 0;
      for (const auto& bucket : root_->buckets) sum += bucket ? bucket->sum() : 0;
      return sum;
    });
  }

 private:
  static constexpr std::size_t bucket_count = 256;

  struct Entry {
    std::uint64_t key;
    Pointer value;
  };

  struct Bucket {
    std::vector<Entry> entries;
    LazyHash hash;

    std::uint64_t sum() const {
      return hash.get([&] {
        std::uint64_t total = 0;
        for (const Entry& entry : entries) total += entry.value->hash();
        return total;
      });
    }
  };

  struct Root {
    std::array<std::shared_ptr<Bucket>, bucket_count> buckets;
    std::size_t size = 0;
    LazyHash hash;
  };

  static std::size_t bucket_of(std::uint64_t key) { return scramble(key) % bucket_count; }

  template <class Entries>
  static auto position(Entries& entries, std::uint64_t key) {
    return std::lower_bound(entries.begin(), entries.end(), key,
                            [](const Entry& entry, std::uint64_t k) { return entry.key < k; });
  }

  [[nodiscard]] const std::vector<Entry>& entries_of(std::size_t bucket) const {
    static const std::vector<Entry> none;
    return root_ && root_->buckets[bucket] ? root_->buckets[bucket]->entries : none;
  }

  std::shared_ptr<Root> root_;
};

}  // namespace ecotone::detail::inline base
