#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ecotone/runtime.hpp"

/// Lines of sight fan out from the eye in wedges: eight on squares and six on hexes. Ring `n` of a
/// wedge has the cells 0 to `n`, and the line to cell `a` has the direction `a / n`. A cell lies on
/// the same lines in every wedge, so all wedges are worked on at once, one in each lane.
namespace ecotone::detail::strategy {

inline constexpr std::size_t most_wedges = 8;
using WedgeLanes = std::array<float, most_wedges>;

[[nodiscard]] inline WedgeLanes higher_lanes(const WedgeLanes& a, const WedgeLanes& b) {
  WedgeLanes result;
  for (std::size_t i = 0; i < most_wedges; ++i) result[i] = a[i] > b[i] ? a[i] : b[i];
  return result;
}

[[nodiscard]] inline WedgeLanes lower_lanes(const WedgeLanes& a, const WedgeLanes& b) {
  WedgeLanes result;
  for (std::size_t i = 0; i < most_wedges; ++i) result[i] = a[i] < b[i] ? a[i] : b[i];
  return result;
}

/// Numbers the distinct directions of the lines within some rings, in order.
class WedgeDirections {
 public:
  struct OfCell {
    /// Of the line that ends at the cell.
    std::uint16_t own;
    /// Of the lines that cross it. If the next cell's `first` is not this `end`, the line with the
    /// direction `end` runs exactly between the two.
    std::uint16_t first;
    std::uint16_t end;
  };

  /// One that covers this many rings, up to `limits::radius`. It is made on first use.
  [[nodiscard]] static const WedgeDirections& covering(int rings);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const OfCell* ring(int number) const {
    return &cells_[static_cast<std::size_t>(number * (number + 1) / 2)];
  }

 private:
  explicit WedgeDirections(int rings);
  template <int rings>
  static const WedgeDirections& shared_for(int wanted);

  std::size_t count_ = 0;
  std::vector<OfCell> cells_;
};

/// For each direction, the steepest slope from the eye to anything passed so far. It is a segment
/// tree, so a cell takes logarithmic time. Arrays of slopes have `most_wedges` for each cell.
class Horizon {
 public:
  using Ring = std::span<const WedgeDirections::OfCell>;

  Horizon(const WedgeDirections& directions, Simd simd);

  /// For the directions from `first` up to `end`.
  void raise(std::size_t first, std::size_t end, const WedgeLanes& slopes);
  /// For the lines that cross each cell. A line between two passes over the lower.
  void raise(Ring cells, const float* slopes);
  /// For the line that ends at each cell.
  void read(Ring cells, float* slopes) const;

 private:
  Simd simd_;
  std::size_t directions_;
  std::vector<float> nodes_;
};

}  // namespace ecotone::detail::strategy
