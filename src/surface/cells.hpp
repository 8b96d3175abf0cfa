#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "surface/cliffs.hpp"
#include "surface/layout.hpp"

namespace ecotone::detail::surface {

/// Which cells to read from a world for a block, and where each of the block's cells lies among
/// them. Past an open border the outermost cells repeat.
class BlockReader {
 public:
  BlockReader(const Layout& layout, const Block& cells);

  [[nodiscard]] Region region() const { return region_; }
  [[nodiscard]] std::size_t index(int u, int v) const { return along_[u] + across_[v]; }

 private:
  Region region_;
  std::vector<std::size_t> along_;
  std::vector<std::size_t> across_;
};

/// How high the hill, or the mountain, stands on each cell.
[[nodiscard]] std::vector<float> read_hills(const WorldView& world, Region region);
[[nodiscard]] std::vector<float> read_mountains(const WorldView& world, Region region);

struct GroundCell : GroundLevel {
  /// The centre, measured from the first patch.
  float u = 0;
  float v = 0;
  /// How high its hill and its mountain stand. A prism's are part of its `height`.
  float hill = 0;
  float mountain = 0;

  [[nodiscard]] bool wet() const { return water_level > height; }
  friend bool operator==(const GroundCell&, const GroundCell&) = default;
};

/// The cells that decide the surface of a block of patches. (0, 0) is the first patch's first cell.
class Cells {
 public:
  /// Cells reach this far past the corners of the patches.
  static constexpr int margin = mesh_reach - 1;

  Cells(const WorldView& world, const Layout& layout, const Block& patches);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Block& patches() const { return patches_; }
  [[nodiscard]] const GroundCell& at(int u, int v) const {
    return cells_[static_cast<std::size_t>(v + margin) * stride_ + u + margin];
  }
  /// Whether another moment of the same patches has the same ground, relief and water.
  [[nodiscard]] bool same_levels(const Cells& other) const { return cells_ == other.cells_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_of(cells_); }
  [[nodiscard]] SurfaceStyle style() const { return style_; }
  [[nodiscard]] bool has_relief() const { return tallest_ > 0; }
  [[nodiscard]] bool odd_row(int v) const { return ((patches_.v + v) & 1) != 0; }

  /// A patch, and how far along its sides a place lies, from 0 to 1.
  struct Location {
    int u;
    int v;
    float s;
    float t;
  };
  /// Of a place that is measured from the first patch. One on the block's far side is in the patch
  /// past it, as it is for the next block.
  [[nodiscard]] Location locate(float place_u, float place_v) const {
    const int v = static_cast<int>(std::floor(place_v));
    const float t = place_v - static_cast<float>(v);
    const float along = place_u - (layout_.hex() ? (odd_row(v) ? 1 - t : t) / 2 : 0);
    const int u = std::clamp(static_cast<int>(std::floor(along)), 0, patches_.width);
    return {u, v, std::clamp(along - static_cast<float>(u), 0.0F, 1.0F), t};
  }

  [[nodiscard]] bool cliff_between(const GroundCell& a, const GroundCell& b) const {
    return cliffs_.parts(a, b);
  }
  /// Lower and upper bounds on the height of all ground and water over the patches. Curves
  /// overshoot the cells by less than the heights' whole range, and no river bed is 1 deep.
  [[nodiscard]] float floor() const { return lowest_ - (highest_ - lowest_) - 1; }
  [[nodiscard]] float ceiling() const { return highest_ + (highest_ - lowest_) + 3 * tallest_; }

 private:
  Layout layout_;
  Block patches_;
  std::size_t stride_;
  CliffRule cliffs_;
  SurfaceStyle style_;
  std::vector<GroundCell> cells_;
  float lowest_ = std::numeric_limits<float>::max();
  float highest_ = std::numeric_limits<float>::lowest();
  float tallest_ = 0;
};

}  // namespace ecotone::detail::surface
