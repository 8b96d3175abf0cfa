#pragma once

#include <cstdint>
#include <vector>

#include "ecotone/sight.hpp"
#include "grid/geometry.hpp"
#include "strategy/sight_chunks.hpp"

namespace ecotone::detail::strategy {

/// A viewer's cell, wrapped, and its heights, checked.
struct Eye {
  Eye(const recipe::Spec& spec, Cell cell, const SightOptions& options);

  Cell at;
  double height;
  double target_height;
};

/// The shortest offset. If two tie on a wrapping map, both ends choose the same one.
[[nodiscard]] Axial sight_offset(const Grid& grid, Cell from, Cell to);

/// The land around an eye, with the rules of what hides what. Cells are named by their offset from
/// the eye. The region may cross a wrapping border, even more than once, but no open one.
class SightWindow {
 public:
  SightWindow(SightReader& reader, const Eye& eye, Region region);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] Region region() const { return region_; }
  [[nodiscard]] const Eye& eye() const { return eye_; }
  [[nodiscard]] double eye_level() const { return eye_level_; }

  /// The index of every cell outside the region. Its top is infinite.
  [[nodiscard]] std::size_t outside() const { return cells_.size() - 1; }
  /// Row by row within the region.
  [[nodiscard]] std::size_t index(Axial offset) const {
    const WideCell cell = cell_of(grid_.shape(), origin_ + offset);
    const auto x = static_cast<std::uint64_t>(cell.x - region_.x);
    const auto y = static_cast<std::uint64_t>(cell.y - region_.y);
    const auto width = static_cast<std::uint64_t>(region_.width);
    return x < width && y < static_cast<std::uint64_t>(region_.height) ? y * width + x : outside();
  }
  [[nodiscard]] const SightCell& operator[](std::size_t index) const { return cells_[index]; }

  [[nodiscard]] bool has_barriers() const { return !barriers_.empty(); }
  /// Only if it `has_barriers`. A step between two cells for which this is false is open.
  [[nodiscard]] bool beside_barrier(std::size_t index) const { return beside_barrier_[index] != 0; }
  /// The level below which a line cannot pass between two neighbours. A diagonal step on squares
  /// takes the lower way round, so one sees past the end of a wall but never through its corner.
  [[nodiscard]] double barrier_top(Axial from, Axial to) const;

  /// Follows the line. Every product and sum is the same from the other end, so sight is exactly
  /// symmetric.
  [[nodiscard]] bool sees(Axial target) const;

 private:
  struct Barriers {
    std::vector<std::uint8_t> masks{};
    float height = 0;
  };

  void copy_barriers(const recipe::Spec& spec, const SightChunk& chunk, const ChunkSlice& slice);
  /// `barrier_top` for two cells that share a side.
  [[nodiscard]] double side_top(Axial from, Axial to) const;

  Grid grid_;
  Region region_;
  Eye eye_;
  Axial origin_;
  double eye_level_ = 0;
  std::vector<SightCell> cells_;
  /// The kinds that the region has.
  std::vector<Barriers> barriers_;
  std::vector<std::uint8_t> beside_barrier_;
};

}  // namespace ecotone::detail::strategy
