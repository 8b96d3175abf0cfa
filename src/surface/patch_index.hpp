#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "surface/layout.hpp"

namespace ecotone::detail::surface {

/// For each patch of a block, the items that may reach it, in the order in which they were added.
class PatchIndex {
 public:
  PatchIndex(const Layout& layout, const Block& patches)
      : width_(patches.width),
        height_(patches.height),
        lean_(layout.hex() ? 0.5F : 0),
        row_spacing_(static_cast<float>(layout.row_spacing())) {}

  /// The item reaches that many cells along the rows and across them, from a place that is measured
  /// from the first patch. Returns false if it misses the block.
  bool add(std::uint32_t item, float u, float v, float along, float across) {
    const auto whole = [](float at) { return static_cast<int>(std::floor(at)); };
    const int left = std::max(whole(u - along - lean_), 0);
    const int right = std::min(whole(u + along), width_ - 1);
    const int top = std::max(whole(v - across / row_spacing_), 0);
    const int bottom = std::min(whole(v + across / row_spacing_), height_ - 1);
    for (int row = top; row <= bottom; ++row) {
      for (int column = left; column <= right; ++column)
        added_.emplace_back(row * width_ + column, item);
    }
    return left <= right && top <= bottom;
  }

  /// Call it after the last `add`.
  void finish() {
    if (added_.empty()) return;
    starts_.resize(static_cast<std::size_t>(width_) * height_ + 2);
    for (const auto& [patch, item] : added_) ++starts_[patch + 2];
    for (std::size_t k = 1; k < starts_.size(); ++k) starts_[k] += starts_[k - 1];
    items_.resize(added_.size());
    for (const auto& [patch, item] : added_) items_[starts_[patch + 1]++] = item;
    added_ = decltype(added_)();
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_of(added_, starts_, items_); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::span<const std::uint32_t> at(int u, int v) const {
    if (empty()) return {};
    const std::size_t patch = static_cast<std::size_t>(v) * width_ + u;
    return std::span(items_).subspan(starts_[patch], starts_[patch + 1] - starts_[patch]);
  }

 private:
  int width_;
  int height_;
  /// How far a patch reaches past the next column.
  float lean_;
  float row_spacing_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> added_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> items_;
};

}  // namespace ecotone::detail::surface
