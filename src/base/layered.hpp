#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

/// Containers that only grow, and whose copies share all that was in them when `share` was called.
/// A small addition to a large one then costs only what it adds.
namespace ecotone::detail::inline base {

template <class T>
class LayeredVector {
 public:
  [[nodiscard]] std::size_t size() const { return shared_size_ + own_.size(); }
  [[nodiscard]] const T& operator[](std::size_t index) const {
    return index < shared_size_ ? (*shared_)[index] : own_[index - shared_size_];
  }

  void push_back(T value) { own_.push_back(std::move(value)); }
  void clear() { *this = {}; }

  void share() {
    if (own_.empty()) return;
    if (shared_) own_.insert(own_.begin(), shared_->begin(), shared_->end());
    shared_ = std::make_shared<const std::vector<T>>(std::exchange(own_, {}));
    shared_size_ = shared_->size();
  }

 private:
  std::shared_ptr<const std::vector<T>> shared_;
  std::size_t shared_size_ = 0;
  std::vector<T> own_;
};

/// For a standard map or set. Shared entries never change, and are listed before the others.
template <class Map>
class LayeredMap {
 public:
  class Iterator {
   public:
    using value_type = typename Map::value_type;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const LayeredMap& map, bool shared, typename Map::const_iterator at)
        : map_(&map), shared_(shared), at_(at) {
      leave_shared_at_end();
    }

    const value_type& operator*() const { return *at_; }
    const value_type* operator->() const { return &*at_; }
    Iterator& operator++() {
      ++at_;
      leave_shared_at_end();
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const {
      return shared_ == other.shared_ && at_ == other.at_;
    }

   private:
    void leave_shared_at_end() {
      if (!shared_ || at_ != map_->shared_->end()) return;
      shared_ = false;
      at_ = map_->own_.begin();
    }

    const LayeredMap* map_ = nullptr;
    bool shared_ = false;
    typename Map::const_iterator at_{};
  };

  [[nodiscard]] Iterator begin() const {
    return {*this, shared_ != nullptr, shared_ ? shared_->begin() : own_.begin()};
  }
  [[nodiscard]] Iterator end() const { return {*this, false, own_.end()}; }

  [[nodiscard]] Iterator find(const auto& key) const {
    if (shared_) {
      if (const auto at = shared_->find(key); at != shared_->end()) return {*this, true, at};
    }
    return {*this, false, own_.find(key)};
  }
  [[nodiscard]] bool contains(const auto& key) const { return find(key) != end(); }
  [[nodiscard]] const auto& at(const typename Map::key_type& key) const {
    const Iterator found = find(key);
    return found != end() ? found->second : own_.at(key);
  }

  /// Adds to a set, or to a map that lacks the key.
  template <class... Value>
  void add(typename Map::key_type key, Value&&... value) {
    if (!contains(key)) own_.emplace(std::move(key), std::forward<Value>(value)...);
  }
  /// Also replaces a value, unless that is shared.
  template <class Value>
  void set(typename Map::key_type key, Value&& value) {
    if (!shared_ || !shared_->contains(key))
      own_.insert_or_assign(std::move(key), std::forward<Value>(value));
  }

  void share() {
    if (own_.empty()) return;
    if (shared_) own_.insert(shared_->begin(), shared_->end());
    shared_ = std::make_shared<const Map>(std::exchange(own_, {}));
  }

 private:
  std::shared_ptr<const Map> shared_;
  Map own_;
};

}  // namespace ecotone::detail::inline base
