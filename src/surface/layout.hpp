#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "ecotone/mesh.hpp"

/// Meshing sees every grid as rows of cells: u runs along a row and v across the rows. Flat hexes
/// are pointy ones with x and y swapped. A patch is the quad between the centres of cells (u, v)
/// and (u + 1, v + 1); on hexes it leans, and its short diagonal joins two neighbours.
namespace ecotone::detail::surface {

/// The heap memory that some vectors hold.
template <class... Items>
[[nodiscard]] std::size_t bytes_of(const std::vector<Items>&... lists) {
  return ((lists.capacity() * sizeof(Items)) + ...);
}

/// A rectangle of patches, or of cells.
struct Block {
  std::int64_t u = 0;
  std::int64_t v = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] Block grown(int before, int after) const {
    return {u - before, v - before, width + before + after, height + before + after};
  }
};

/// A position in grid units: u counts cells along a row, and v counts rows.
struct GridPoint {
  double u = 0;
  double v = 0;
};

struct Axis {
  std::int64_t first = 0;
  std::int64_t last = 0;
  bool wraps = false;

  /// Wraps a coordinate, or clamps it to the map.
  [[nodiscard]] std::int64_t nearest(std::int64_t cell) const {
    if (!wraps) return std::clamp(cell, first, last);
    const std::int64_t size = last + 1;
    return (cell % size + size) % size;
  }
  [[nodiscard]] bool is_rim_before(std::int64_t cell) const { return !wraps && cell == first - 1; }
  [[nodiscard]] bool is_rim_after(std::int64_t cell) const { return !wraps && cell == last + 1; }
};

class Layout {
 public:
  explicit Layout(const Grid& grid);

  [[nodiscard]] bool hex() const { return hex_; }
  [[nodiscard]] bool swapped() const { return swapped_; }
  [[nodiscard]] const Axis& along() const { return along_; }
  [[nodiscard]] const Axis& across() const { return across_; }
  [[nodiscard]] double row_spacing() const { return row_spacing_; }

  /// The patches of a region's mesh. Throws for a region that cannot have one.
  [[nodiscard]] Block patches_of(Region region) const;
  /// The patches that touch the box between two points; nothing if it misses the map.
  [[nodiscard]] std::optional<Block> patches_between(GridPoint a, GridPoint b) const;
  /// A block of cells, without those past an open border.
  [[nodiscard]] Region region_of(const Block& cells) const;
  /// The patch under a point, if any.
  [[nodiscard]] std::optional<Block> patch_at(GridPoint place) const;

  /// How much each corner of a patch counts at a place in it, row by row. `s` and `t` go from 0 to
  /// 1 along its sides.
  [[nodiscard]] std::array<float, 4> corner_shares(float s, float t, bool odd_row) const {
    float last = s * t;
    if (hex_) last = odd_row ? std::min(s, t) : std::max(0.0F, s + t - 1);
    return {1 - s - t + last, s - last, t - last, last};
  }

  /// How far a cell's centre lies from (u, v). The cells just past an open border are moved inward,
  /// so that the map ends in a straight line.
  [[nodiscard]] GridPoint offset(std::int64_t u, std::int64_t v) const;

  [[nodiscard]] GridPoint place(Point point) const {
    return swapped_ ? GridPoint{point.y, point.x / row_spacing_}
                    : GridPoint{point.x, point.y / row_spacing_};
  }
  [[nodiscard]] Point point(GridPoint place) const {
    return swapped_ ? Point{place.v * row_spacing_, place.u}
                    : Point{place.u, place.v * row_spacing_};
  }
  /// From a vector whose x runs along the rows.
  [[nodiscard]] Vec3 unswapped(Vec3 vector) const {
    return swapped_ ? Vec3{vector.z, vector.y, vector.x} : vector;
  }
  /// The cell of the map that is nearest to a point on the mesh.
  [[nodiscard]] Cell cell_at(GridPoint place) const;

 private:
  bool hex_;
  bool swapped_;
  double row_spacing_;
  Axis along_;
  Axis across_;
};

/// Converts positions measured from a block's corner into a mesh's local coordinates.
class MeshSpace {
 public:
  MeshSpace(const Layout& layout, const Block& block, GridPoint origin)
      : swapped_(layout.swapped()),
        row_spacing_(static_cast<float>(layout.row_spacing())),
        u_(static_cast<float>(static_cast<double>(block.u) - origin.u)),
        v_(static_cast<float>(static_cast<double>(block.v) - origin.v)) {}

  [[nodiscard]] Vec3 position(float u, float v, float height) const {
    const float along = u + u_;
    const float across = (v + v_) * row_spacing_;
    return swapped_ ? Vec3{across, height, along} : Vec3{along, height, across};
  }

 private:
  bool swapped_;
  float row_spacing_;
  float u_;
  float v_;
};

/// The centre of a region's first cell.
[[nodiscard]] GridPoint origin_of(const Layout& layout, Region region);

}  // namespace ecotone::detail::surface
