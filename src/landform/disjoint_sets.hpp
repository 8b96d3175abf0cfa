#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace ecotone::detail::landform {

/// Union-find over the integers from 0. Each set is represented by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  [[nodiscard]] std::int32_t find(std::int32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(std::int32_t a, std::int32_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::int32_t> parents_;
};

}  // namespace ecotone::detail::landform
